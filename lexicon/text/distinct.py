"""Computes a result once for each distinct word, however often it occurs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray


def expand(
    table: pl.DataFrame,
    keys: Sequence[str],
    function: Callable[..., Sequence[tuple[Any, ...]]],
    schema: Mapping[str, Any],
) -> pl.DataFrame:
    """Replace the columns `keys` of each row by the rows that `function` makes of them, in order.

    `function` is called once for each distinct value of the keys. It may give one row, several or none.
    """
    keys = list(keys)
    distinct, places = factorize(table.select(keys))
    results = list(map(function, *(column.to_list() for column in distinct)))
    # zip(*rows) would make an iterator for each row, and so set off the garbage collector.
    rows = list(chain.from_iterable(results))
    columns = {name: list(map(itemgetter(place), rows)) for place, name in enumerate(schema)}
    made = pl.DataFrame(columns, schema=dict(schema))
    sizes = np.fromiter(map(len, results), np.intp, len(results))
    counts = sizes[places]
    sources = np.repeat(np.arange(len(table)), counts)
    shifts = sizes.cumsum()[places] - counts.cumsum()
    return table.drop(keys)[sources].hstack(made[shifts[sources] + np.arange(len(sources))])


def factorize(table: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    """The distinct rows of a table in order of appearance, and the place of each row among them."""
    numbered = table.with_row_index("_row")
    first = numbered.select(pl.col("_row").first().over(table.columns)).to_series().to_numpy()
    is_first = first == np.arange(len(first))
    return table[np.flatnonzero(is_first)], (is_first.cumsum() - 1)[first]
