"""Arithmetic whose result for a row does not depend on the other rows."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

# Two vectors of whole numbers, each of about this length, have no partial product above 2 ** 24.
_LENGTH = 4000


def product(rows: Matrix, weights: Matrix) -> Matrix:
    """`rows @ weights`, to three digits or so.

    BLAS adds in an order that depends on a row's place in its batch. So both sides are scaled and rounded to
    whole numbers small enough for every sum to be exact, in any order.
    """
    (rows, row_units), (columns, column_units) = _whole(rows), _whole(weights.T)
    result = rows @ columns.T
    result *= row_units[:, None]
    result *= column_units
    return result


def _whole(rows: Matrix) -> tuple[Matrix, Matrix]:
    rows = np.ascontiguousarray(rows, np.float32)
    units = np.sqrt(np.einsum("ij,ij->i", rows, rows)) / _LENGTH + 1e-15
    scaled = rows * (1 / units)[:, None]
    return np.rint(scaled, out=scaled), units


def softmax(scores: Matrix) -> Matrix:
    """Scores as probabilities along the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
