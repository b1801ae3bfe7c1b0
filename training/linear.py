"""Fits the logistic models that `lexicon.models.linear` runs."""

import polars as pl
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from lexicon.models.weights import Weights


def vectorized(features: pl.DataFrame) -> tuple[csr_matrix, list[str]]:
    """A column for each number and for each value of a text, and the name of each."""
    vectorizer = DictVectorizer(separator="\t")
    rows = [{name: value for name, value in row.items() if value is not None} for row in features.to_dicts()]
    return vectorizer.fit_transform(rows), vectorizer.feature_names_


def as_weights(model: LogisticRegression, names: list[str], *, least: float) -> Weights:
    """The fitted model, less the coefficients of texts' values that are nearer to zero than `least`."""
    coefficients: dict[str, dict[str, float]] = {}
    for name, coefficient in zip(names, model.coef_[0].tolist(), strict=True):
        feature, is_text, value = name.partition("\t")
        if abs(coefficient) >= least or not is_text:
            coefficients.setdefault(feature, {})[value] = round(coefficient, 3)
    return Weights({}, {"intercept": round(float(model.intercept_[0]), 3), "coefficients": coefficients})
