"""Arithmetic whose result for a row does not depend on the other rows."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_BLOCK = 192


def product(rows: Matrix, weights: Matrix) -> Matrix:
    """`rows @ weights`. BLAS rounds differently for each shape, so it is always given the same one."""
    whole = len(rows) - len(rows) % _BLOCK
    result = np.empty((whole + _BLOCK, weights.shape[1]), np.float32)
    for start in range(0, whole, _BLOCK):
        np.matmul(rows[start : start + _BLOCK], weights, out=result[start : start + _BLOCK])
    if whole < len(rows):
        last = np.zeros((_BLOCK, rows.shape[1]), np.float32)
        last[: len(rows) - whole] = rows[whole:]
        np.matmul(last, weights, out=result[whole:])
    return result[: len(rows)]


def softmax(scores: Matrix) -> Matrix:
    """Scores as probabilities along the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
