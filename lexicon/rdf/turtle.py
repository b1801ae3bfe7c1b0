"""Writes a lexicon as Turtle. docs/reference/rdf.md describes the triples."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import polars as pl

from lexicon.rdf.about import About, description, header
from lexicon.rdf.induced import induced_senses
from lexicon.rdf.nominals import nominals, prepared
from lexicon.rdf.paraphrases import relation_mappings
from lexicon.rdf.shared import Shared, shipped_concepts
from lexicon.threads import in_threads

# Polars needs several times the size of the text, so it writes this many rows at a time.
_ROWS = 20_000


def write_turtle(file: BinaryIO, batches: Iterable[pl.DataFrame], about: About) -> None:
    """Write the entries, then what they share. All the senses of an entry must be in one batch.

    The bytes depend on the order of the entries, but not on where the batches are cut.
    """
    file.write(header(about))
    for text in paragraphs(batches, about):
        file.write(text)


def paragraphs(batches: Iterable[pl.DataFrame], about: About) -> Iterator[bytes]:
    """The Turtle after the header, in pieces that each hold whole statements."""

    def written(batch: pl.DataFrame) -> tuple[pl.DataFrame, list[bytes]]:
        rows = prepared(batch, about)
        parts = rows.with_columns(part=pl.col("first").cum_sum() // _ROWS).partition_by("part")
        return rows, [nominals(part, about) for part in parts]

    shared = Shared(about)
    for rows, texts in in_threads(written, batches):
        shared.add(rows)
        yield from texts
    yield from shared.turtle()
    yield induced_senses(about)
    yield shared.tallies()
    yield shipped_concepts(about)
    yield relation_mappings(about)
    yield description(about, shared.entries)
