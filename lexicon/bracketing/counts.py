"""How often nouns go together: in a user's corpus, and in the lists that come with a language."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from lexicon.extraction.labelled import labelled_nominals
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import wordnet

PAIR = ["n1", "prep", "n2"]
# `alone` counts the pair's occurrences as a whole nominal, where its bracketing is not in doubt, and
# `within` the different longer compounds that have its nouns side by side.
COUNTS = pl.Schema({**dict.fromkeys(PAIR, pl.String), "alone": pl.Int64, "within": pl.Int64})


def count_pairs(occurrences: Iterable[pl.DataFrame]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `COUNTS` of a corpus; and the `key`, `nouns` and commonest `form` of each of its long compounds."""
    pairs = COUNTS.to_frame().drop("within")
    long = pl.Schema({**dict.fromkeys(["key", "nouns", "form"], pl.String), "times": pl.Int64}).to_frame()
    # A listed term is no evidence of how often it is written.
    one, short = pl.col("quotation").is_not_null().cast(pl.Int64), pl.col("nouns").is_null()
    for found in occurrences:
        found = found.filter(pl.col("excluded").is_null()).cast(dict.fromkeys([*PAIR, "nouns"], pl.String))
        pairs = pl.concat([pairs, found.filter(short).select(*PAIR, alone=one)]).group_by(PAIR).sum()
        new = found.filter(~short).select("key", "nouns", "form", times=one)
        long = pl.concat([long, new]).group_by("key", "nouns", "form").sum()
    long = long.sort("key", "times", "form", descending=[False, True, False])
    long = long.unique("key", keep="first", maintain_order=True).drop("times")
    nouns = long.select("key", n1=pl.col("nouns").str.split(" ")).explode("n1")
    beside = nouns.with_columns(prep=pl.lit(None, pl.String), n2=pl.col("n1").shift(-1).over("key"))
    within = beside.drop_nulls("n2").group_by(PAIR).agg(within=pl.len().cast(pl.Int64))
    counts = pairs.join(within, on=PAIR, how="full", coalesce=True, nulls_equal=True)
    return counts.fill_null(0).sort(PAIR), long


@cache
def listed_terms(lang: Language) -> pl.Series:
    """The wordnet's nouns of several words."""
    lemmas = wordnet(lang).senses["lemma"]
    return lemmas.filter(lemmas.str.contains("[ '-]")).str.replace_all("-", " ").unique()


@cache
def listed_openings(lang: Language) -> pl.Series:
    """The first two words of the wordnet's longer terms: it lacks tumor suppressor, but has its gene."""
    return listed_terms(lang).str.extract(r"^(\S+ \S+) \S+$").drop_nulls().unique()


@cache
def listed_roles(lang: Language) -> pl.DataFrame:
    """In how many of the wordnet's terms and our table's nominals each `lemma` comes `first`, and `last`."""
    words, table = listed_terms(lang).str.extract_all(r"[^ ']+").list, labelled_nominals(lang)
    first, last = (
        pl.concat([ends, table[slot]]).alias("lemma").value_counts(name=name)
        for name, ends, slot in (("first", words.first(), "n1"), ("last", words.last(), "n2"))
    )
    return first.join(last, on="lemma", how="full", coalesce=True).fill_null(0)
