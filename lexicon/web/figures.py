"""The geometry of the explorer's figures. Templates draw them as SVG, so they need no script."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexicon.extraction.nominals import with_nouns_only
from lexicon.views.catalogue import Catalogue

_LINE_HEIGHT = 26
_NOMINALS_PER_NOUN = 7


@dataclass(frozen=True)
class Bar:
    """The senses with one value. A segment is a relation, its count, and its start and width in percent."""

    value: str | None
    total: int
    segments: list[tuple[str, int, float, float]]


def bars(catalogue: Catalogue, column: str, limit: int = 12) -> list[Bar]:
    """The share of each relation, for the commonest values of a column."""
    counts = catalogue.counts(column, "relation").drop_nulls(column)
    found = []
    for (value,), rows in counts.partition_by(column, as_dict=True).items():
        senses = dict(rows.select("relation", "senses").iter_rows())
        total, start, segments = sum(senses.values()), 0.0, []
        for code in filter(senses.__contains__, catalogue.manifest.relations):
            width = 100 * senses[code] / total
            segments.append((code, senses[code], round(start, 2), round(width, 2)))
            start += width
        found.append(Bar(value, total, segments))
    return sorted(found, key=lambda bar: -bar.total)[:limit]


@dataclass(frozen=True)
class NounGraph:
    """A nominal between its nouns, and their other nominals. Each comes with its y coordinate."""

    nouns: dict[str, int]
    nominals: list[tuple[dict[str, Any], int]]
    height: int


def noun_graph(catalogue: Catalogue, entry: pl.DataFrame) -> NounGraph:
    """The first noun's strongest nominals above the entry, and the last noun's below it."""
    own = entry.row(0, named=True)
    seen, fans = {own["key"]}, {}
    for lemma in dict.fromkeys(filter(None, with_nouns_only(entry).select("n1", "n2").row(0))):
        senses = catalogue.listing(4 * _NOMINALS_PER_NOUN, noun=lemma).rows
        rows = senses.unique("key", keep="first", maintain_order=True)
        fans[lemma] = rows.filter(~pl.col("key").is_in(seen)).head(_NOMINALS_PER_NOUN).to_dicts()
        seen |= {row["key"] for row in fans[lemma]}
    above, below = [*fans.values(), []][:2]
    lines = [None, *above, None, own, None, *below, *[None] * (len(fans) - 1)]
    heights = [place * _LINE_HEIGHT + _LINE_HEIGHT // 2 for place in range(len(lines))]
    return NounGraph(
        dict(zip(fans, (heights[0], heights[-1]), strict=False)),
        [(row, height) for row, height in zip(lines, heights, strict=True) if row],
        len(lines) * _LINE_HEIGHT,
    )
