"""Logistic regression over named features, whose coefficients are a model's settings."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.vocabulary import indices
from lexicon.models.weights import Weights


def log_odds(features: pl.DataFrame, model: Weights) -> NDArray[np.float64]:
    """The log-odds of each row, less the intercept, which is `model.settings["intercept"]`.

    Args:
        features: A column for each feature. A categorical value picks a coefficient, and a number is
            multiplied by one.
        model: Its `coefficients` are by feature and then by value. A numeric feature's only value is "".
    """
    known, total = model.settings["coefficients"], np.zeros(len(features))
    for column in (column for column in features if column.name in known):
        coefficients = known[column.name]
        if column.dtype == pl.String:
            total += np.array([*coefficients.values(), 0.0])[indices(column, list(coefficients))]
        else:
            total += column.cast(pl.Float64).fill_null(0).to_numpy() * coefficients[""]
    return total
