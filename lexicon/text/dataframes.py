"""The tables and columns that a caller holds in memory. pandas is accepted, and never imported."""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from lexicon.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame as PandasFrame
else:
    PandasFrame = Any

DataFrame: TypeAlias = pl.DataFrame | pl.LazyFrame | PandasFrame
Table: TypeAlias = str | Path | DataFrame
Strings: TypeAlias = str | Iterable[str] | DataFrame
Phrases: TypeAlias = Path | Strings


def file_of(table: Table | None) -> str | Path | None:
    """The table's file, to name in an error. A table in memory has none."""
    return table if isinstance(table, str | Path) else None


def is_frame(given: object) -> bool:
    """Whether this is a table in memory, and not a column or a list."""
    return isinstance(given, pl.DataFrame | pl.LazyFrame | dict) or (
        _is_pandas(given) and hasattr(given, "columns")
    )


def as_polars(frame: DataFrame) -> pl.DataFrame:
    """A Polars or pandas table as a Polars one. Each of pandas' missing values becomes null."""
    if isinstance(frame, pl.DataFrame):
        return frame
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if isinstance(frame, dict):  # of columns
        return pl.DataFrame(frame, strict=False)
    if not is_frame(frame):
        kind = type(frame).__name__
        raise InputError(f"a table must be a file's path, or a Polars or pandas DataFrame, not {kind}")
    # `set_index("phrase")` moves a column out of `columns`.
    if indexed := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(indexed)
    names = [str(name) for name in frame.columns]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"two columns are named {twice!r}")
    return pl.DataFrame([_series(name, frame.iloc[:, place]) for place, name in enumerate(names)])


def as_strings(given: Strings, column: str) -> pl.Series:
    """One string, several, a Polars or pandas Series, or a table's `column`, as a Series of that name.

    >>> as_strings("tazza da tè", "phrase").to_list()
    ['tazza da tè']
    """
    if is_frame(given):
        table = as_polars(given)
        if column not in table.columns:
            raise InputError(f"the table has no column `{column}`")
        return table[column].cast(pl.String)
    if _is_pandas(given):
        return _series(column, given).cast(pl.String)
    return pl.Series(column, list(cells_of(given)), pl.String, strict=False)


def cells_of(given: Any) -> Iterator[Any]:
    """One string, or the items of a column as they come, with None for each kind of missing value."""
    if getattr(given, "ndim", None) == 0:  # NumPy's array of one value, which cannot be iterated
        given = [given.item()]
    for cell in [given] if isinstance(given, str) else given:
        is_missing = (isinstance(cell, Real) and math.isnan(cell)) or type(cell).__name__ in (
            "NAType",
            "NaTType",
        )
        yield None if is_missing else cell


def _is_pandas(given: object) -> bool:
    return any(kind.__module__.partition(".")[0] == "pandas" for kind in type(given).__mro__)


def _series(name: str, column: Any) -> pl.Series:
    """`polars.from_pandas` would need PyArrow, which pandas does not bring."""
    cells = [None if missing else cell for cell, missing in zip(column.tolist(), column.isna(), strict=True)]
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {float} and all(cell is None or (cell.is_integer() and abs(cell) < 2**53) for cell in cells):
        # One empty cell makes pandas hold the label 1 as 1.0.
        return pl.Series(name, [cell if cell is None else int(cell) for cell in cells])
    if len(kinds) == 1 and kinds <= {bool, int, float, list}:
        return pl.Series(name, cells, strict=False)
    return pl.Series(name, [cell if cell is None else str(cell) for cell in cells], pl.String)
