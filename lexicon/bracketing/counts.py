"""How often nouns go together: in a user's corpus, and in the lists that come with a language."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from lexicon.extraction.exclusions import KEPT
from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.members import MEMBERS
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import wordnet
from lexicon.text.totals import Totals

PAIR = ["n1", "prep", "n2"]
# `alone` counts the pair's occurrences as a whole nominal, where its bracketing is not in doubt, `inside`
# those that were judged whole though they touch another member, and `within` the different longer compounds
# that have its nouns side by side.
COUNTS = pl.Schema(
    {**dict.fromkeys(PAIR, pl.String()), **dict.fromkeys(["alone", "inside", "within"], pl.Int64())}
)
LONG = pl.Schema({"key": pl.String(), "form": pl.String(), "pattern": pl.String(), "members": MEMBERS})
_READING = ("key", "form", "pattern")


def count_pairs(occurrences: Iterable[pl.DataFrame]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `COUNTS` of a corpus; and each of its `LONG` nominals, in its commonest form."""
    pairs = Totals.by(COUNTS.to_frame().drop("within"), *PAIR)
    readings = Totals(LONG.to_frame().with_columns(times=pl.lit(0, pl.Int64)), _each_reading_once)
    # A listed term is no evidence of how often it is written.
    one, short = pl.col("quotation").is_not_null().cast(pl.Int64), pl.col("members").is_null()
    touches = pl.col("prep").is_null() & pl.col("matched").ne_missing(KEPT)
    touches &= pl.any_horizontal(pl.col("preceding", "following").is_not_null())
    for found in occurrences:
        found = found.filter(pl.col("excluded").is_null()).cast(dict.fromkeys(PAIR, pl.String))
        pairs.add(found.filter(short).select(*PAIR, alone=one * ~touches, inside=one * touches))
        readings.add(found.filter(~short).select(*LONG, times=one))
    long = readings.table().sort("key", -pl.col("times"), *_READING[1:])
    long = long.filter(pl.col("key").is_first_distinct()).drop("times")
    members = long.select("key", "members").explode("members", empty_as_null=False).unnest("members")
    beside = members.select("prep", n1=pl.col("noun").shift().over("key"), n2="noun")
    within = (
        beside.filter(pl.col("prep").is_null())
        .drop_nulls("n1")
        .group_by(PAIR)
        .agg(within=pl.len().cast(pl.Int64))
    )
    counts = pairs.table().join(within, on=PAIR, how="full", coalesce=True, nulls_equal=True)
    return counts.fill_null(0).sort(PAIR), long


def _each_reading_once(long: pl.DataFrame) -> pl.DataFrame:
    return long.with_columns(pl.sum("times").over(_READING)).filter(pl.struct(_READING).is_first_distinct())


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
