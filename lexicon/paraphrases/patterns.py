"""The patterns that may join a head to its modifier.

A language's `paraphrases.tsv` lists them by the readings that they express. Its labelled table may give each
nominal's own.
"""

import re
from collections.abc import Mapping
from functools import cache

import polars as pl

from lexicon.extraction.labelled import TABLE
from lexicon.resources.languages import Language

PREPOSITION, VERB = KINDS = ("preposition", "verb")
PATTERNS = "paraphrases.tsv"
# A row of `PATTERNS` may leave the later ones of these columns empty, and then fits any value.
READING = ("relation", "order", "phrase_type")
# The forms of a word that agrees with the head, fatt[o|a|i|e], or with the modifier: {avviene|avvengono}.
AGREEING = re.compile(r"[\[{]([^|\]}]*)\|([^\]}]*)[\]}]")
# How the modifier is written after a pattern: stone, the heart, a virus, olives, the lungs.
BARE, DEFINITE, INDEFINITE = "bare", "definite", "indefinite"
PLURAL, DEFINITE_PLURAL = "plural", "definite-plural"


@cache
def listed(lang: Language) -> pl.DataFrame:
    """The rows of `PATTERNS`. `pattern` is the `template` as a dictionary would cite it."""
    table = lang.table(PATTERNS)
    absent = [pl.lit(None, pl.String).alias(name) for name in READING if name not in table.columns]
    table = table.with_columns(*absent).with_columns(pl.col("phrase_type").str.split(" "))
    return table.explode("phrase_type").with_columns(
        pattern=pl.col("template").str.replace_all(AGREEING.pattern, "$1").str.strip_suffix(" DET")
    )


def of_reading(reading: Mapping[str, str | None], lang: Language, kind: str) -> list[str]:
    """The listed patterns of one kind that express a reading, best first. The most exact rows come first."""
    values = [reading.get(name) for name in READING]
    keys = ((kind, *values[:size], *[None] * (len(READING) - size)) for size in range(len(READING), 0, -1))
    return list(dict.fromkeys(pattern for key in keys for pattern in _by_reading(lang).get(key, ())))


@cache
def _by_reading(lang: Language) -> dict[tuple[str | None, ...], list[str]]:
    found: dict[tuple[str | None, ...], list[str]] = {}
    for *key, pattern in listed(lang).select("kind", *READING, "pattern").iter_rows():
        found.setdefault(tuple(key), []).append(pattern)
    return found


@cache
def labelled(lang: Language) -> pl.DataFrame:
    """The labelled paraphrases: `n1`, `n2`, `kind`, `pattern`, and its `share` of the kind.

    Where no preposition fits a nominal, that is a pattern too: the empty one.
    """
    columns = ["n1", "n2", "relation", "preposition", "verbs"]
    table = lang.table(TABLE)
    blank = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    table = table.select(columns) if "verbs" in table else blank
    table = table.filter(pl.col("relation") != "X").unique(["n1", "n2"], keep="first", maintain_order=True)
    lists = {PREPOSITION: pl.col("preposition").fill_null(""), VERB: pl.col("verbs")}
    found = pl.concat(
        table.select("n1", "n2", kind=pl.lit(kind), pattern=texts.str.split("; "))
        for kind, texts in lists.items()
    )
    return with_shares(found.explode("pattern").drop_nulls(), ["n1", "n2", "kind"])


def with_shares(ranked: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The rows, each with a `share` that falls with its rank among those that have the same `keys`."""
    ranked = ranked.with_columns(share=1 / (pl.int_range(pl.len()).over(keys) + 2))
    return ranked.with_columns(pl.col("share") / pl.sum("share").over(keys))
