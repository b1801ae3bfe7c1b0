"""A text cut into pieces at its nominals, so that a page can mark them. Nominals nest, and may overlap."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import polars as pl

Row = dict[str, Any]


class Piece(NamedTuple):
    """Text that lies `within` these nominals, the shortest first. Those `ending` with it get their tag."""

    text: str
    within: list[Row]
    ending: list[Row]


def marked_pieces(text: str, annotations: pl.DataFrame) -> Iterator[Piece]:
    """The whole text, in order. `annotations` are its rows from `annotate`."""
    opening: dict[int, list[Row]] = defaultdict(list)
    rows = annotations.filter(pl.col("end") <= len(text)).to_dicts()
    for row in rows:
        opening[row["start"]].append(row)
    within: list[Row] = []
    for start, end in pairwise(sorted({0, len(text), *opening, *(row["end"] for row in rows)})):
        within = [row for row in (*within, *opening[start]) if row["end"] > start]
        within.sort(key=lambda row: row["end"] - row["start"])
        yield Piece(text[start:end], within, [row for row in within if row["end"] == end])
