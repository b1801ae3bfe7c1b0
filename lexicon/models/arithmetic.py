"""Arithmetic whose result for a row does not depend on the other rows, nor on the processor.

BLAS adds in an order that depends on both. So the two sides of a product are rounded to whole numbers that
are small enough for every sum to be exact in any order. That keeps about three digits.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Indices = NDArray[np.integer]

# Two vectors of whole numbers, each of about this length, have no partial product above 2 ** 24.
_LENGTH = 4000


class Rounded(NamedTuple):
    """Vectors of whole numbers, and what each must be multiplied by to be what it was."""

    vectors: Matrix
    scales: Matrix


def rounded(vectors: Matrix) -> Rounded:
    """The rows of a matrix, each scaled to a fixed length and rounded to whole numbers."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    scales = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) / _LENGTH + 1e-15
    scaled = vectors * (1 / scales)[:, None]
    return Rounded(np.rint(scaled, out=scaled), scales)


def product(inputs: Matrix, weights: Matrix | Rounded) -> Matrix:
    """`inputs @ weights`, with the same result for a row whatever batch it is in.

    Args:
        inputs: A row for each example.
        weights: A column for each output. To use them often, pass `rounded(weights.T)`.
    """
    rows, columns = rounded(inputs), weights if isinstance(weights, Rounded) else rounded(weights.T)
    result = rows.vectors @ columns.vectors.T
    result *= rows.scales[:, None]
    result *= columns.scales
    return result


def softmax(scores: Matrix) -> Matrix:
    """Scores as probabilities along the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def unit(vectors: Matrix) -> Matrix:
    """The vectors along the last axis, at length 1. One of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
