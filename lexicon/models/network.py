"""Runs a network.

A network is defined once, as a function that takes a `Network` and calls its operations on named weights:

    def scores(net, inputs):
        return net.linear("output", net.dropout(net.relu(net.linear("hidden", inputs)), 0.1))

This class computes them reproducibly in NumPy. Training calls the same function with a subclass whose
operations have gradients: `models.learning` for `lexicon train`, and `training/network.py` for PyTorch.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from lexicon.models.arithmetic import Indices, Matrix, Rounded, product, rounded

# An array of NumPy's, or in training one that records gradients.
Tensor = Any
# The activations of this many rows stay in the processor's cache.
_BATCH = 1024


class Network:
    """The operations that networks are made of, over `weights` by name.

    A layer NAME has the matrix NAME, with a row for each input, and may have the vector NAME_bias.
    """

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self._rounded: dict[str, Rounded] = {}

    def linear(self, layer: str, inputs: Tensor) -> Tensor:
        """The outputs of a fully connected layer, before any activation."""
        outputs = self._product(inputs, layer)
        if f"{layer}_bias" in self.weights:
            outputs += self.weights[f"{layer}_bias"]
        return outputs

    def relu(self, values: Tensor) -> Tensor:
        """The values, with 0 for the negative ones. The argument must not be used again."""
        return np.maximum(values, 0, out=values)

    def dropout(self, values: Tensor, rate: float, *, vectors: bool = False) -> Tensor:
        """In training, zero this share of the values, or of whole `vectors`. Otherwise change nothing."""
        return values

    def join(self, parts: Sequence[Tensor], axis: int = 1) -> Tensor:
        """The parts side by side, or with `axis=0` one below the other."""
        return np.concatenate(parts, axis)

    def take(self, table: Tensor, rows: Indices) -> Tensor:
        """The table's row for each index. Where `rows` is a matrix, each line's rows are set side by side."""
        found = table.take(rows, axis=0)
        return found.reshape(len(rows), rows.shape[1] * table.shape[1]) if rows.ndim > 1 else found

    def bag(self, table: Tensor, rows: Indices, weights: Matrix | None = None, bias: Tensor = 0) -> Tensor:
        """An embedding bag: for each line of `rows`, the `bias` plus the sum of those rows of the table.

        An index of -1 adds nothing. `weights`, of the shape of `rows`, multiply the rows.
        """
        total = np.full((len(rows), table.shape[1]), bias, np.float32)
        # A column at a time: that fixes the order of the sums, and is much faster than NumPy's ragged sums.
        for place, column in enumerate(rows.T):
            lines = slice(None) if (column >= 0).all() else np.flatnonzero(column >= 0)
            found = table.take(column[lines], axis=0)
            total[lines] += found if weights is None else found * weights[lines, place, None]
        return total

    def batched(self, function: Callable[[slice], Tensor], size: int) -> Tensor:
        """The rows that `function` gives for successive slices of `size` examples."""
        parts = [function(slice(start, start + _BATCH)) for start in range(0, max(size, 1), _BATCH)]
        return self.join(parts, axis=0) if len(parts) > 1 else parts[0]

    def _product(self, inputs: Tensor, layer: str) -> Tensor:
        if layer not in self._rounded:
            self._rounded[layer] = rounded(self.weights[layer].T)
        return product(inputs, self._rounded[layer])
