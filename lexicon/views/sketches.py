"""Word sketches. A noun's has a column for each relation and pole, and a frame's for each role."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexicon.frames.inventory import frame_name
from lexicon.resources import framenet
from lexicon.views.articles import Noun
from lexicon.views.catalogue import INSIDE, Catalogue, place_of, with_noun

_SHOWN = ("key", "phrase", "frequency", "termhood", "log_dice", "confidence", "source")


@dataclass(frozen=True)
class Column:
    """The strongest of `total` nominals. `role` is the noun's pole, or with no poles `first` or `last`."""

    relation: str | None
    role: str
    total: int
    nominals: list[dict[str, Any]]


@dataclass(frozen=True)
class Sketch:
    """`meanings` has each synset that the noun takes, with the number of senses in which it does.

    `inside` has the long nominals that have the noun further in, and no relation.
    """

    lemma: str
    senses: int
    meanings: list[tuple[Noun, int]]
    columns: list[Column]
    inside: Column


def sketch(catalogue: Catalogue, noun: str, limit: int = 10) -> Sketch:
    """The noun's nominals by termhood, `limit` in each column. The fullest column comes first."""
    lemma = catalogue.noun(noun)
    rows = catalogue.rows(with_noun(lemma))
    first = pl.col("n1") == lemma
    groups = rows.group_by("relation", role=place_of(lemma)).agg(pl.len(), pl.struct(_SHOWN).head(limit))
    groups = groups.sort("len", "relation", "role", descending=[True, False, False])
    columns = [Column(*group) for group in groups.iter_rows()]

    synsets = rows.select(pl.when(first).then("synset1").otherwise("synset2")).to_series()
    counts = Counter(synsets.drop_nulls())
    examples = catalogue.articles(rows.filter(synsets.is_first_distinct() & synsets.is_not_null()))
    nouns = [sense.nouns[sense.row["n1"] != lemma] for article in examples for sense in article.senses]
    meanings = sorted(((found, counts[found.synset]) for found in nouns), key=lambda meaning: -meaning[1])
    longer, total = catalogue.listing(limit, noun=lemma, place=INSIDE)
    return Sketch(
        lemma, len(rows), meanings, columns, Column(None, INSIDE, total, longer.select(_SHOWN).to_dicts())
    )


@dataclass(frozen=True)
class RoleColumn:
    """The strongest of the `total` nominals that incorporate a role. Those with none have a null `role`."""

    role: str | None
    definition: str | None
    total: int
    nominals: list[dict[str, Any]]


@dataclass(frozen=True)
class FrameSketch:
    """A frame with FrameNet's definition, and the number of senses that evoke it."""

    frame: str
    definition: str
    senses: int
    columns: list[RoleColumn]


def frame_sketch(catalogue: Catalogue, name: str, limit: int = 10) -> FrameSketch:
    """The frame's nominals by termhood, `limit` for each role. The fullest role comes first."""
    frame = frame_name(name)
    rows = catalogue.listing(None, frame=frame).rows
    rows = rows.with_columns(
        confidence=pl.coalesce("role_confidence", "frame_confidence"), source="frame_source"
    )
    groups = rows.group_by("role").agg(pl.len(), nominals=pl.struct(_SHOWN).head(limit))
    groups = groups.join(framenet.elements().filter(frame=frame), on="role", how="left")
    groups = groups.sort(pl.col("role").is_null(), "len", "role", descending=[False, True, False])
    columns = [RoleColumn(*group) for group in groups["role", "definition", "len", "nominals"].iter_rows()]
    return FrameSketch(frame, framenet.frames().filter(frame=frame)["definition"].item(), len(rows), columns)
