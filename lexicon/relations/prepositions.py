"""The second task of Celli & Nissim (2009, section 4): which preposition joins two nouns in a relation."""

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.models.vocabulary import indices
from lexicon.relations.model import shipped_model
from lexicon.resources.languages import Language

# The relation classifier's network over the two nouns alone, with a layer of prepositions for each relation.
MODEL = "prepositions"


def preposition_probabilities(pairs: pl.DataFrame, lang: Language) -> Matrix:
    """The probability of each of `lang.prepositions`, for each row's `n1`, `n2` and `relation`.

    Raises:
        ResourceError: The language has no such model.
    """
    model = shipped_model(lang, MODEL)
    probabilities = model.layer_probabilities(pairs.select("n1", "n2"))
    probabilities = probabilities.reshape(len(pairs), -1, len(lang.prepositions))
    return probabilities[np.arange(len(pairs)), indices(pairs["relation"], list(model.layers.classes))]
