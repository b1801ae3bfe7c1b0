"""The Polars table that a public function returns. It needs no PyArrow to become a pandas one."""

from importlib.util import find_spec
from typing import Any

import polars as pl


class ResultTable(pl.DataFrame):
    """A DataFrame whose `to_pandas` works without PyArrow, which would add 190 MB to an install."""

    def to_pandas(self, **options: Any) -> Any:
        if options or find_spec("pyarrow"):
            return super().to_pandas(**options)
        import pandas

        return pandas.DataFrame({column.name: _cells(column) for column in self})


def _cells(column: pl.Series) -> Any:
    return column.to_numpy() if column.dtype.is_numeric() else column.to_list()
