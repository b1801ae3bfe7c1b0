"""Gives each noun a supersense and a synset."""

import numpy as np
import polars as pl

from lexicon.resources.wordnet import SUPERSENSES, Wordnet, synsets
from lexicon.senses.arithmetic import Matrix
from lexicon.senses.priors import sense_priors, supersense_priors
from lexicon.text.distinct import factorize


class SenseTagger:
    """Chooses among a wordnet's senses."""

    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet = wordnet

    def tag(self, tokens: pl.DataFrame) -> pl.DataFrame:
        """The tokens with `supersense` and `synset`, which are null for all but nouns."""
        nouns = tokens.with_row_index("_row").filter(pl.col("pos") == "NOUN")
        found = self.choose(nouns["lemma"], pl.repeat(None, len(nouns), dtype=pl.String, eager=True))
        empty = pl.repeat(None, len(tokens), dtype=pl.String, eager=True)
        return tokens.with_columns(empty.clone().scatter(nouns["_row"], c).alias(c.name) for c in found)

    def choose(self, lemmas: pl.Series, supersenses: pl.Series) -> pl.DataFrame:
        """The `supersense` and `synset` of each noun. A supersense that is given is kept."""
        distinct, places = factorize(lemmas.to_frame())
        senses = sense_priors(self.wordnet, distinct.to_series())
        priors: Matrix = supersense_priors(senses, len(distinct))
        priors[:, SUPERSENSES.index("act")] += 1e-6
        best = pl.Series(SUPERSENSES).gather(priors.argmax(axis=1)[places])
        rows = pl.DataFrame({"noun": places.astype(np.uint32), "supersense": supersenses.fill_null(best)})
        senses = senses.select(
            "noun",
            synset=synsets()["id"].gather(senses["synset"]),
            supersense=pl.Series(SUPERSENSES).gather(senses["supersense"]),
        )
        keys = ["noun", "supersense"]
        rows = rows.join(senses.unique(keys, keep="first"), on=keys, how="left", maintain_order="left")
        first = senses.unique("noun", keep="first").select("noun", first="synset")
        rows = rows.join(first, on="noun", how="left", maintain_order="left")
        return rows.select("supersense", synset=pl.coalesce("synset", "first"))
