"""Trains a network without PyTorch, so that `lexicon train` needs none: autograd's gradients, and AdamW."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import autograd.numpy as differentiable
import numpy as np
from autograd import make_vjp
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from scipy.sparse import csr_array

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.network import Network, Tensor

# autograd's own rules for indexing and for `dot` are several times slower than these.
_product = primitive(lambda left, right: left @ right)
defvjp(
    _product,
    lambda result, left, right: lambda gradient: gradient @ right.T,
    lambda result, left, right: lambda gradient: left.T @ gradient,
)
_slice = primitive(lambda table, rows: table[rows])
defvjp(_slice, lambda result, table, rows: partial(_placed, table.shape, rows))
# A variable hands its gradient to `keep`. autograd would copy that of a dict's entry twice.
_variable = primitive(lambda origin, array, keep: array)
defvjp(_variable, lambda result, origin, array, keep: lambda gradient: keep(gradient) or 0.0)


def _placed(shape: tuple[int, ...], rows: slice, values: Matrix) -> Matrix:
    """Zeros of this shape, with the values in these rows."""
    table = np.zeros(shape, values.dtype)
    table[rows] = values
    return table


def gradients(
    function: Callable[[dict[str, Tensor]], Tensor],
    arrays: Mapping[str, Matrix],
    errors: Callable[[Matrix], Matrix],
) -> dict[str, Matrix]:
    """The gradient of a loss at each of the arrays, by backpropagation.

    Args:
        function: Gives scores, from the arrays by name.
        arrays: The variables.
        errors: Gives the gradient of the loss at the scores.
    """
    found: dict[str, Matrix] = {}

    def traced(origin: float) -> Tensor:
        return function(
            {name: _variable(origin, arrays[name], partial(found.__setitem__, name)) for name in arrays}
        )

    backward, scores = make_vjp(traced)(0.0)
    backward(errors(scores))
    return found


class Differentiable(Network):
    """The operations of a `Network`, for autograd to differentiate. `random` draws the dropout."""

    def __init__(self, weights: Mapping[str, Tensor], random: np.random.Generator) -> None:
        super().__init__(weights)
        self._random = random

    def relu(self, values: Tensor) -> Tensor:
        return values * (getval(values) > 0)

    def dropout(self, values: Tensor, rate: float, *, vectors: bool = False) -> Tensor:
        kept = self._random.random((len(values), 1) if vectors else values.shape, np.float32) >= rate
        return values * (kept * np.float32(1 / (1 - rate)))

    def join(self, parts: Sequence[Tensor], axis: int = 1) -> Tensor:
        return differentiable.concatenate(parts, axis)

    def take(self, table: Tensor, rows: Indices) -> Tensor:
        # A batch's rows are consecutive, and a slice is much faster than a sparse product.
        if rows.ndim == 1 and len(rows) and rows[0] >= 0 and (rows[1:] - rows[:-1] == 1).all():
            return table if len(rows) == len(table) else _slice(table, slice(rows[0], rows[-1] + 1))
        return self.bag(table, rows.reshape(-1, 1)).reshape(len(rows), -1)

    def bag(self, table: Tensor, rows: Indices, weights: Matrix | None = None, bias: Tensor = 0) -> Tensor:
        present = rows >= 0
        factors = np.ones(present.sum(), np.float32) if weights is None else weights[present]
        cells = factors, rows[present], np.append(0, present.sum(axis=1).cumsum())
        return _product(csr_array(cells, (len(rows), len(table))), table) + bias

    def _product(self, inputs: Tensor, layer: str) -> Tensor:
        return _product(inputs, self.weights[layer])


class AdamW:
    """Changes `weights` in place (Loshchilov & Hutter 2019, with betas of 0.9 and 0.99).

    Args:
        weights: The arrays, by name.
        rates: The learning rate of each.
        decay: The share of each weight that a step at the full rate takes away.
    """

    def __init__(self, weights: dict[str, Matrix], rates: Mapping[str, float], decay: float) -> None:
        self._weights, self._rates, self._decay, self._steps = weights, rates, decay, 0
        self._moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}

    def step(self, gradients: Mapping[str, Matrix], schedule: float) -> None:
        """Follow the gradients, which are overwritten, at this share of the learning rates."""
        self._steps += 1
        correction = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, gradient in gradients.items():
            # The moments are kept unscaled, which saves two passes: 0.1 / sqrt(0.01) is 1.
            mean, square = moments = self._moments[name]
            mean *= 0.9
            mean += gradient
            square *= 0.99
            square += np.square(gradient, out=gradient)
            np.sqrt(square, out=gradient)
            gradient += 1e-7
            np.divide(mean, gradient, out=gradient)
            gradient *= self._rates[name] * schedule * correction
            if self._decay:
                self._weights[name] *= 1 - self._decay * schedule
            self._weights[name] -= gradient
            if self._steps % 100 == 0:
                # The moments of an idle weight shrink to denormal numbers, which are many times slower.
                moments[np.abs(moments) < 1e-25] = 0
