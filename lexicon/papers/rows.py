"""The labelled rows that the papers' experiments learn from and test on."""

import warnings
import zlib

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.labels import read_labelled
from lexicon.relations.scores import lemmas
from lexicon.resources.languages import Language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE

# The share of a table that is tested on, where no other table is given for that.
HELD_OUT = 0.25
_FEWEST = 10


def shuffled_rows(table: Table | None, lang: Language, encoding: str | None) -> pl.DataFrame:
    """A table's labelled nominals in a fixed, arbitrary order, each with its `triple` of lemmas."""
    nominals = labelled_nominals(lang) if table is None else _read(table, lang, encoding)
    if len(nominals) < _FEWEST:
        raise InputError(
            f"at least {_FEWEST} labelled nominals are needed, and there are {len(nominals)}", file_of(table)
        )
    triples = nominals.select(triple=lemmas())
    order = pl.Series([zlib.crc32(triple.encode()) for triple in triples["triple"]])
    return nominals.hstack(triples).sort(order, "triple", "phrase", "relation")


def _read(table: Table, lang: Language, encoding: str | None) -> pl.DataFrame:
    rows = read_labelled(table, lang, encoding=encoding)
    if faults := rows.drop_nulls("error").select("phrase", "error", LINE).rows():
        phrase, error, line = faults[0]
        first = InputError(f"{phrase!r} is not a nominal: {error}", file_of(table), line)
        warnings.warn(f"{first}. Such rows are left out: {len(faults)} in all", stacklevel=4)
    return rows.filter(pl.col("error").is_null())


def held_out(nominals: pl.DataFrame, size: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to learn from, and about `size` others, whose lemmas never occur together in the first."""
    held = pl.col("triple").is_in(nominals["triple"].head(size).implode())
    if (train := nominals.filter(~held)).is_empty():
        raise InputError("the table needs more than one distinct nominal")
    return train, nominals.filter(held)
