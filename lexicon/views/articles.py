"""An entry as a dictionary's article: its codes spelt out, and its synsets glossed."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl

from lexicon.bracketing.trees import Tree, tree_of
from lexicon.extraction.keys import PARTS
from lexicon.relations.inventories import inventory
from lexicon.resources.wordnet import Wordnet, synsets

Row = Mapping[str, Any]
_POLES = {"TL": ("trajector", "landmark"), "LT": ("landmark", "trajector")}


@dataclass(frozen=True)
class Noun:
    """One of a sense's two nouns. `pole` is trajector or landmark, and `english` names the synset."""

    lemma: str
    pole: str | None
    is_head: bool
    supersense: str | None
    type: str | None
    synset: str | None
    english: str | None
    gloss: str | None


@dataclass(frozen=True)
class Sense:
    """`row` is the sense's row of the entries table."""

    row: Row
    label: str | None
    definition: str | None
    nouns: tuple[Noun, Noun]


@dataclass(frozen=True)
class Article:
    """`row` is the first sense's, which has all that is said of the entry as a whole.

    A long compound has a `tree`, with the first sense's relation at each node.
    """

    row: Row
    senses: list[Sense]
    tree: Tree | None = None


def articles(
    entries: pl.DataFrame, wordnet: Wordnet, inventory_name: str | None, lexicon: pl.LazyFrame
) -> list[Article]:
    """An article for each entry of the table, in its order. Their parts are looked up in `lexicon`."""
    parts = _parts(entries, lexicon)
    wanted = pl.concat([entries["synset1"], entries["synset2"]]).implode()
    named = synsets().filter(pl.col("id").is_in(wanted))
    own = wordnet.senses.drop_nulls("gloss").unique("synset", keep="first").select("synset", own="gloss")
    glossed = named.join(own, on="synset", how="left").select(
        "id",
        pl.col("lemmas").list.head(3).list.join(", "),
        pl.coalesce("own", pl.col("gloss").str.replace(r'; ".*', "")),
    )
    glosses = {key: (english, gloss) for key, english, gloss in glossed.iter_rows()}
    relations = inventory(inventory_name) if inventory_name else None

    def noun(row: Row, slot: int) -> Noun:
        synset = row[f"synset{slot}"]
        pole = _POLES.get(row["order"], (None, None))[slot - 1]
        is_head = (row["head"] or "MM")[slot - 1] == "H"
        classes = row[f"supersense{slot}"], row[f"type{slot}"]
        return Noun(row[f"n{slot}"], pole, is_head, *classes, synset, *glosses.get(synset, (None, None)))

    def sense(row: Row) -> Sense:
        code = row["relation"]
        texts = (relations.labels.get(code), relations.definitions.get(code)) if relations else (None, None)
        return Sense(row, *texts, (noun(row, 1), noun(row, 2)))

    grouped = (
        [sense(row) for row in rows] for _, rows in groupby(entries.iter_rows(named=True), itemgetter("key"))
    )

    def tree(row: Row) -> Tree | None:
        return tree_of(row, row["phrase"], parts) if any(row[name] for name in PARTS) else None

    return [Article(senses[0].row, senses, tree(senses[0].row)) for senses in grouped]


def _parts(entries: pl.DataFrame, lexicon: pl.LazyFrame) -> dict[str, Row]:
    """The first sense of each part of the entries, and of each part of those."""
    keys = pl.concat(entries[name] for name in PARTS).drop_nulls()
    if keys.is_empty():
        return {}
    found = lexicon.filter(pl.col("key").is_in(keys.implode()), sense=1)
    rows = found.select("key", "relation", "pattern", "prep", "determiner", *PARTS).collect()
    return {row["key"]: row for row in rows.iter_rows(named=True)} | _parts(rows, lexicon)
