"""Detects idioms, of which no paraphrase of the words is true: luna di miele, red herring."""

import numpy as np
import polars as pl

from lexicon.extraction.listed import listed_synsets
from lexicon.models.arithmetic import unit
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import wordnet
from lexicon.senses.disambiguation import disambiguator
from lexicon.senses.priors import usual_senses

# The whole of an idiom is less like each sense of its nouns than this, by the cosine of their glosses.
_OPAQUE = 0.35


def are_idioms(nominals: pl.DataFrame, lang: Language) -> pl.Series:
    """Which nominals the wordnet lists whole, with a meaning that is far from every sense of both nouns."""
    wholes, model = listed_synsets(nominals, wordnet(lang)), disambiguator(lang)
    rows, found = wholes.is_not_null().arg_true(), pl.repeat(False, len(nominals), eager=True)
    if model is None or rows.is_empty():
        return found
    nouns = pl.concat(nominals[name].cast(pl.String)[rows] for name in ("n1", "n2"))
    senses = usual_senses(wordnet(lang), nouns)
    owners, meanings = senses["noun"].to_numpy() % len(rows), unit(model.meanings(wholes[rows].to_numpy()))
    likeness = np.einsum("ij,ij->i", unit(model.meanings(senses["synset"].to_numpy())), meanings[owners])
    nearest = np.zeros(len(rows))
    np.maximum.at(nearest, owners, likeness)
    return found.scatter(rows, pl.Series((nearest < _OPAQUE) & meanings.any(axis=1)))
