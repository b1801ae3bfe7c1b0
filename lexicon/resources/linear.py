"""Linear models, kept as tables that a person can read: `feature`, `value` and `weight`."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language

BIAS = "bias"


def log_odds(evidence: pl.DataFrame, lang: Language, file: str) -> NDArray[np.float64]:
    """The sum of each row's weights, without the bias. A text picks a weight, and a number multiplies one."""
    known, total = weights(lang, file), np.zeros(len(evidence))
    for column in (column for column in evidence if column.name in known):
        if column.dtype == pl.String:
            terms = column.replace_strict(known[column.name], default=0.0, return_dtype=pl.Float64)
        else:
            terms = column.cast(pl.Float64) * known[column.name][""]
        total += terms.fill_null(0).to_numpy()
    return total


def bias(lang: Language, file: str) -> float:
    """The log-odds before any evidence."""
    return weights(lang, file)[BIAS][""]


@cache
def weights(lang: Language, file: str) -> dict[str, dict[str, float]]:
    """The weight of each value of each feature. A number's stands under the empty value."""
    found: dict[str, dict[str, float]] = {}
    for feature, value, weight in lang.table(file).iter_rows():
        found.setdefault(feature, {})[value or ""] = float(weight)
    return found
