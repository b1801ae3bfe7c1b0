"""Fits the logistic models that `lexicon.resources.linear` reads."""

from pathlib import Path

import numpy as np
import polars as pl
from lexicon.resources.linear import BIAS
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression


def vectorized(evidence: pl.DataFrame) -> tuple[csr_matrix, list[str]]:
    """A column for each number and for each value of a text, and the name of each."""
    vectorizer = DictVectorizer(separator="\t")
    rows = [{name: value for name, value in row.items() if value is not None} for row in evidence.to_dicts()]
    inputs = vectorizer.fit_transform(rows)
    return inputs, [name if "\t" in name else f"{name}\t" for name in vectorizer.feature_names_]


def write_weights(model: LogisticRegression, names: list[str], file: Path, *, least: float) -> None:
    """The weight of a text's value is not worth its line if it is nearer to zero than `least`."""
    weights: NDArray[np.float64] = model.coef_[0]
    kept = [(n, w) for n, w in zip(names, weights, strict=True) if abs(w) >= least or n.endswith("\t")]
    lines = [f"{name}\t{weight:.3f}\n" for name, weight in [(f"{BIAS}\t", model.intercept_[0]), *kept]]
    file.write_text("feature\tvalue\tweight\n" + "".join(lines), encoding="utf-8")
