"""Finds the nominals that the wordnet lists whole."""

from functools import cache

import polars as pl

from lexicon.extraction.nominals import head_is_first, is_long
from lexicon.resources.wordnet import Wordnet, synsets


def listed_synsets(nominals: pl.DataFrame, wordnet: Wordnet) -> pl.Series:
    """Each nominal's synset as a row of `synsets()`, or null: by its `form`, also with the head's lemma."""
    if "form" not in nominals.columns:
        return pl.repeat(None, len(nominals), dtype=pl.Int32, eager=True).alias("synset")
    form = pl.col("form").cast(pl.String)
    if {"phrase", "nouns"} <= set(nominals.columns):  # a long one's form may have only its two heads
        form = pl.when(is_long()).then(pl.col("phrase").cast(pl.String)).otherwise(form)
    form = form.str.to_lowercase()
    opening = pl.col("n1").cast(pl.String) + form.str.replace(r"^\S+", "")
    closing = form.str.replace(r"\S+$", "") + pl.col("n2").cast(pl.String)
    spellings = form, pl.when(head_is_first(wordnet.lang)).then(opening).otherwise(closing)
    found = (spelling.replace_strict(*_compounds(wordnet), default=None) for spelling in spellings)
    return nominals.select(synset=pl.coalesce(found)).to_series()


@cache
def _compounds(wordnet: Wordnet) -> tuple[pl.Series, pl.Series]:
    """The wordnet's lemmas of several words, and the commonest synset of each."""
    senses = wordnet.senses.filter(pl.col("lemma").str.contains("[ ']")).select("lemma", "synset")
    ranked = senses.sort(-pl.lit(synsets()["count"]).gather("synset"), "synset").unique("lemma", keep="first")
    return ranked["lemma"], ranked["synset"]
