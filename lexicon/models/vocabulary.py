"""Turns names into the indices that a network reads."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix

# For fewer values, a dictionary answers before Polars has started.
_FEW = 200


class Vocabulary:
    """Some distinct names, ready for many look-ups."""

    def __init__(self, names: Sequence[str] | pl.Series) -> None:
        self.names = names

    @cached_property
    def kind(self) -> pl.Enum:
        return pl.Enum(self.names)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}


def indices(values: pl.Series, vocabulary: Sequence[str] | pl.Series | Vocabulary) -> NDArray[np.int64]:
    """The place of each value in the vocabulary, and -1 for a null or an unknown one.

    >>> indices(pl.Series(["da", "verso"]), ["di", "da"]).tolist()
    [1, -1]
    """
    known = vocabulary if isinstance(vocabulary, Vocabulary) else Vocabulary(vocabulary)
    if len(values) < _FEW:
        return np.array([known.places.get(value, -1) for value in values.to_list()], np.int64)
    return values.cast(known.kind, strict=False).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()


def bags(owners: Indices, items: Indices, size: int, weights: Matrix | float = 1) -> tuple[Indices, Matrix]:
    """Lists of unequal length as the `rows` and `weights` of `Network.bag`.

    Args:
        owners: The line that each item belongs to, from 0 to `size` - 1.
        items: Rows of a table. Those of -1 are left out.
        size: The number of lines.
        weights: The weight of each item.
    """
    kept = np.flatnonzero(items >= 0)
    kept = kept[np.argsort(owners[kept], kind="stable")]
    cells = owners[kept], np.arange(len(kept)) - np.searchsorted(owners[kept], owners[kept])
    rows = np.full((size, cells[1].max(initial=-1) + 1), -1, np.int32)
    factors = np.zeros(rows.shape, np.float32)
    rows[cells], factors[cells] = items[kept], np.broadcast_to(weights, len(items))[kept]
    return rows, factors


class WordTable:
    """A row of numbers for each of some `words`."""

    def __init__(self, words: Sequence[str], rows: NDArray[np.generic]) -> None:
        self._words, self._rows = Vocabulary(words), rows

    def __call__(self, words: pl.Series) -> Matrix:
        """Each word's row, and zeros for a word that has none."""
        places = indices(words, self._words)
        return self._rows[places].astype(np.float32) * (places >= 0)[:, None]
