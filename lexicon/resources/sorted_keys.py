"""Binary search in a sorted column, which needs no hash table and so no time to start."""

import numpy as np
import polars as pl
from numpy.typing import NDArray


def places_in(keys: pl.Series, wanted: pl.Series) -> NDArray[np.intp]:
    """The place of each wanted value among the sorted `keys`, and -1 for a null or a missing one.

    >>> places_in(pl.Series(["cane", "gatto"]), pl.Series(["gatto", "lupo", None])).tolist()
    [1, -1, -1]
    """
    if keys.is_empty():
        return np.full(len(wanted), -1)
    places = keys.search_sorted(wanted).clip(upper_bound=len(keys) - 1)
    is_found = (keys.gather(places) == wanted).fill_null(False)
    return np.where(is_found.to_numpy(), places.to_numpy().astype(np.intp), -1)
