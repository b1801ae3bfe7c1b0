"""Sparse tables as plain arrays. Importing `scipy.sparse` would slow `lexicon neighbours` by 0.1 s."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexicon.models.arithmetic import Indices


def starts_of(groups: Indices, size: int) -> Indices:
    """Where each of `size` groups begins once the items are sorted by group, and where the last one ends."""
    return np.concatenate([[0], np.bincount(groups, minlength=size).cumsum()])


@dataclass(frozen=True)
class Sparse:
    """A table whose row `r` has `values[starts[r] : starts[r + 1]]` in the same stretch of `columns`."""

    starts: Indices
    columns: Indices
    values: NDArray

    @classmethod
    def of(cls, rows: Indices, columns: Indices, values: NDArray, size: int) -> "Sparse":
        """The table of `size` rows with these cells. Those of a row keep their order."""
        order = np.argsort(rows, kind="stable")
        return cls(starts_of(rows, size), columns[order], values[order])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def row(self, row: int | np.integer) -> tuple[Indices, NDArray]:
        """The columns and values of one row."""
        cells = slice(self.starts[row], self.starts[row + 1])
        return self.columns[cells], self.values[cells]

    def cells(self) -> tuple[Indices, Indices, NDArray]:
        """The row, column and value of each cell."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts)), self.columns, self.values

    def take(self, rows: ArrayLike) -> "Sparse":
        """The table of these rows."""
        chosen = np.asarray(rows, np.intp)
        sizes = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.append(0, sizes.cumsum())
        places = np.repeat(self.starts[chosen] - starts[:-1], sizes) + np.arange(starts[-1])
        return Sparse(starts, self.columns[places], self.values[places])

    def transposed(self, width: int) -> "Sparse":
        """An inverted index: for each of `width` columns, the rows that have it."""
        rows, columns, values = self.cells()
        return Sparse.of(columns, rows, values, width)

    def normalized(self) -> "Sparse":
        """The table with rows of length 1."""
        rows, columns, values = self.cells()
        lengths = np.sqrt(np.bincount(rows, values**2, len(self)))
        return Sparse(self.starts, columns, (values / np.maximum(lengths, 1e-9)[rows]).astype(np.float32))

    def add_product(self, columns: Indices, weights: NDArray, out: NDArray) -> None:
        """Add to `out` the product of a sparse vector with this table."""
        for column, weight in zip(columns.tolist(), weights.tolist(), strict=True):
            places, values = self.row(column)
            out[places] += weight * values
