"""Logistic regression over named features, whose coefficients are a model's settings."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.weights import Weights


def log_odds(features: pl.DataFrame, model: Weights) -> NDArray[np.float64]:
    """The log-odds of each row, less the intercept, which is `model.settings["intercept"]`.

    Args:
        features: A column for each feature. A text picks a coefficient, and a number multiplies one.
        model: Its `coefficients` are by feature and then by value. A number's is under the empty value.
    """
    known, total = model.settings["coefficients"], np.zeros(len(features))
    for column in (column for column in features if column.name in known):
        if column.dtype == pl.String:
            terms = column.replace_strict(known[column.name], default=0.0, return_dtype=pl.Float64)
        else:
            terms = column.cast(pl.Float64) * known[column.name][""]
        total += terms.fill_null(0).to_numpy()
    return total
