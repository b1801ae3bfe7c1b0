"""The patterns that may join a head to its modifier, and the one that suits each sense best.

A language's `paraphrases.tsv` lists patterns by relation. Its labelled table may give each nominal's own.
"""

import re
from collections.abc import Mapping
from functools import cache

import polars as pl

from lexicon.extraction.labelled import TABLE
from lexicon.extraction.nominals import in_main_order
from lexicon.extraction.shapes import main_pattern
from lexicon.resources.languages import Language

PREPOSITION, VERB = "preposition", "verb"
PATTERNS = "paraphrases.tsv"
# From the most exact to the most general. A row of `PATTERNS` may leave the later columns empty.
LEVELS = (("relation", "order", "phrase_type"), ("relation", "order"), ("relation",))
# The forms of a word that agrees with the head: fatt[o|a|i|e], [contiene|contengono].
AGREEING = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")


@cache
def listed(lang: Language) -> pl.DataFrame:
    """The rows of `PATTERNS`. `pattern` is the `template` as a dictionary would cite it."""
    table = lang.table(PATTERNS)
    absent = [pl.lit(None, pl.String).alias(name) for name in LEVELS[0] if name not in table.columns]
    table = table.with_columns(*absent).with_columns(pl.col("phrase_type").str.split(" "))
    return table.explode("phrase_type").with_columns(
        pattern=pl.col("template").str.replace_all(AGREEING.pattern, "$1").str.strip_suffix(" DET")
    )


def of_reading(reading: Mapping[str, str | None], lang: Language, kind: str) -> list[str]:
    """A reading's listed patterns of one kind, best first, from the most exact level that has any."""
    for level in LEVELS:
        if found := _by_reading(lang).get(
            tuple(reading.get(name) if name in level else None for name in LEVELS[0])
        ):
            return [pattern for its_kind, pattern in found if its_kind == kind]
    return []


@cache
def _by_reading(lang: Language) -> dict[tuple[str | None, ...], list[tuple[str, str]]]:
    found: dict[tuple[str | None, ...], list[tuple[str, str]]] = {}
    for *reading, kind, pattern in listed(lang).select(*LEVELS[0], "kind", "pattern").iter_rows():
        found.setdefault(tuple(reading), []).append((kind, pattern))
    return found


@cache
def labelled(lang: Language) -> pl.DataFrame:
    """The labelled paraphrases: `n1`, `n2`, `relation`, `kind`, `pattern`, and its `share` of the kind.

    Where no preposition fits a nominal, that is a pattern too: the empty one.
    """
    columns = ["n1", "n2", "relation", "preposition", "verbs"]
    table = lang.table(TABLE)
    table = (
        table.select(columns) if "verbs" in table else pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    )
    table = table.filter(pl.col("relation") != "X").unique(["n1", "n2"], keep="first", maintain_order=True)
    lists = {PREPOSITION: pl.col("preposition").fill_null(""), VERB: pl.col("verbs")}
    found = pl.concat(
        table.select(*columns[:3], kind=pl.lit(kind), pattern=texts.str.split("; "))
        for kind, texts in lists.items()
    )
    found = found.with_columns(rank=pl.int_ranges(pl.col("pattern").list.len())).explode("pattern", "rank")
    weight = 1 / (pl.col("rank") + 2)
    return found.drop_nulls().with_columns(share=weight / weight.sum().over("n1", "n2", "kind")).drop("rank")


def with_best_verb(senses: pl.DataFrame, lang: Language, inventory: str | None) -> pl.DataFrame:
    """The senses with a `paraphrase`, by look-ups alone, which cost a build next to nothing.

    It is the nominal's own labelled verb; or else the commonest among the labelled nominals with its head
    and relation; or else the first that is listed for its reading. Another `inventory` than the
    language's own gets none.
    """
    found = pl.Series("paraphrase", [], pl.String).clear(len(senses))
    if inventory != lang.inventory:
        return senses.with_columns(found)
    asked = in_main_order(senses, lang)
    readings = asked.select(LEVELS[0]).unique()
    general = [next(iter(of_reading(row, lang, VERB)), None) for row in readings.iter_rows(named=True)]
    choices = [*_commonest(lang), readings.with_columns(paraphrase=pl.Series(general, dtype=pl.String))]
    for choice in choices:
        keys = choice.columns[:-1]
        fitting = asked.select(keys).join(
            choice, on=keys, how="left", nulls_equal=True, maintain_order="left"
        )
        found = found.fill_null(fitting["paraphrase"])
    return senses.with_columns(found)


@cache
def _commonest(lang: Language) -> list[pl.DataFrame]:
    verbs, head = labelled(lang).filter(kind=VERB), "n1" if main_pattern(lang).head_first else "n2"
    found = []
    # One nominal's verbs, such as `carry` for a water pipe, are too particular to lend to another.
    for keys, least in ((["n1", "n2", "relation"], 0.0), ([head, "relation"], 1.0)):
        shares = (
            verbs.group_by(*keys, "pattern").agg(pl.sum("share").round(6)).filter(pl.col("share") >= least)
        )
        best = shares.sort("share", "pattern", descending=[True, False]).unique(keys, keep="first")
        found.append(best.select(*keys, paraphrase="pattern"))
    return [table for table in found if len(table)]
