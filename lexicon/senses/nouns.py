"""The one encoding of a noun, which the models of relations, prepositions, paraphrases and frames read."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.models.vocabulary import WordTable
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.priors import described_nouns, sense_priors, supersense_priors

PROFILES = "profiles"
# The profiles are stored as whole numbers, and this many make one standard deviation.
PROFILE_STEPS = 4
_ENDING_SIZES, _ENDING_WEIGHT = (2, 3, 4, 5), 0.3


@dataclass(frozen=True)
class Nouns:
    """What is known of some `lemmas` out of context. In a table, `noun` is a lemma's place among them.

    Without `listed`, they are encoded as if the language's `nouns.tsv` lacked them all.
    """

    lemmas: pl.Series
    lang: Language
    listed: bool = True

    def vectors(self) -> Matrix:
        """The word vectors."""
        return vectors(self.lang)(self.lemmas)

    def traits(self) -> pl.DataFrame:
        """Each `noun`'s sparse features: a `trait`, once for each sense that has it, and a `weight`.

        The traits are the ids of its synsets and their hypernyms, at the sense's prior, and its endings.
        """
        above = self._senses.with_columns(trait=synsets()["ancestors"].gather(self._senses["synset"]))
        above = above.explode("trait")
        above = above.select("noun", trait=synsets()["id"].gather(above["trait"]), weight="prior")
        return pl.concat([above, self.endings()])

    def endings(self) -> pl.DataFrame:
        """Those of the `traits` that are last letters, such as `-ione`."""
        nouns, lemma = self.lemmas.cast(pl.String).to_frame("lemma").with_row_index("noun"), pl.col("lemma")
        return pl.concat(
            nouns.filter(lemma.str.len_chars() > size).select("noun", trait="-" + lemma.str.tail(size))
            for size in _ENDING_SIZES
        ).with_columns(weight=pl.lit(_ENDING_WEIGHT, pl.Float32))

    def kinds(self) -> pl.DataFrame:
        """Each `noun`'s kinds as a head in `nouns.tsv`, as a `trait` whose `weight` falls with its rank."""
        nouns = self.lemmas.to_frame("lemma").with_row_index("noun").filter(self.listed)
        kinds = nouns.join(described_nouns(self.lang), on="lemma")
        kinds = kinds.with_columns(rank=pl.int_ranges(pl.col("kinds").list.len())).explode("kinds", "rank")
        return kinds.select("noun", trait="kinds", weight=1 / (1 + pl.col("rank")) ** 2)

    def supersenses(self) -> Matrix:
        """The prior of each supersense."""
        return supersense_priors(self._senses, len(self.lemmas))

    def profiles(self) -> Matrix:
        """A summary of a larger model's vector and of the glosses. Empty if the language has none."""
        if not self.lang.has_model(PROFILES):
            return np.zeros((len(self.lemmas), 0), np.float32)
        return _profiles(self.lang)(self.lemmas.str.to_lowercase()) / np.float32(PROFILE_STEPS)

    @cached_property
    def _senses(self) -> pl.DataFrame:
        return sense_priors(wordnet(self.lang), self.lemmas, listed=self.listed)


@cache
def _profiles(lang: Language) -> WordTable:
    model = lang.weights(PROFILES)
    return WordTable(model.settings["nouns"], model.arrays["matrix"])
