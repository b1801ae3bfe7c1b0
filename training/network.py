"""Trains the package's own networks with PyTorch, which is needed here and never at run time.

A script holds a dict of parameters, and calls the function that the package predicts with on a `Trainable`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, as_tensor
from torch.nn import functional

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.network import Network

Batch = TypeVar("Batch")
Parameters = dict[str, Tensor]


class Trainable(Network):
    """The operations of a `Network` in PyTorch, also on NumPy's arrays. `noise` multiplies dropout rates."""

    def __init__(self, weights: Mapping[str, Tensor], noise: float = 1) -> None:
        super().__init__(weights)
        self._noise = noise

    def relu(self, values: Tensor) -> Tensor:
        return values.relu()

    def dropout(self, values: Tensor, rate: float, *, vectors: bool = False) -> Tensor:
        rate *= self._noise
        kept = torch.rand((*values.shape[:-1], 1) if vectors else values.shape) >= rate
        return as_tensor(values) * (kept / (1 - rate))

    def join(self, parts: Sequence[Tensor], axis: int = 1) -> Tensor:
        return torch.cat([as_tensor(part) for part in parts], axis)

    def take(self, table: Tensor, rows: Indices) -> Tensor:
        found = as_tensor(table).index_select(0, _whole(rows.ravel()))
        return found.view(len(rows), rows.shape[1] * table.shape[1]) if rows.ndim > 1 else found

    def bag(self, table: Tensor, rows: Indices, weights: Matrix | None = None, bias: Tensor = 0) -> Tensor:
        present = rows >= 0
        sizes, factors = (
            present.sum(axis=1),
            None if weights is None else as_tensor(np.asarray(weights)[present]),
        )
        items, starts = _whole(rows[present]), _whole(sizes.cumsum() - sizes)
        return functional.embedding_bag(items, table, starts, mode="sum", per_sample_weights=factors) + bias

    def batched(self, function: Callable[[slice], Tensor], size: int) -> Tensor:
        return function(slice(None))

    def _product(self, inputs: Tensor, layer: str) -> Tensor:
        return as_tensor(inputs) @ self.weights[layer]


def _whole(indices: Indices) -> Tensor:
    return as_tensor(indices.astype(np.int64))


def layer(name: str, inputs: int, outputs: int, *, bias: bool = True) -> Parameters:
    """The initial parameters of a fully connected layer, drawn as PyTorch's own are."""
    shapes = {name: (inputs, outputs)} | ({f"{name}_bias": (outputs,)} if bias else {})
    return {key: (2 * torch.rand(shape) - 1) / inputs**0.5 for key, shape in shapes.items()}


def scaled(parameters: Parameters, scales: Mapping[str, float]) -> Parameters:
    """The parameters with some multiplied. A weight then learns that much faster than its parameter."""
    return parameters | {name: parameters[name] * scale for name, scale in scales.items()}


def arrays(weights: Mapping[str, Tensor]) -> dict[str, Matrix]:
    """A copy of the weights, for `Weights` or `Network`."""
    return {name: value.detach().numpy().copy() for name, value in weights.items()}


def fit(
    parameters: Parameters,
    loss: Callable[[Batch], Tensor],
    batches: Iterable[Batch],
    *,
    steps: int,
    rate: float = 3e-3,
    decay: float = 0.01,
    quiet: bool = False,
) -> None:
    """Lower `loss` over `steps` batches with AdamW. The rate warms up briefly, then falls in a line to 0."""
    # The moments of an idle weight shrink to denormal numbers, which are many times slower.
    torch.set_flush_denormal(True)
    tensors = [tensor.requires_grad_() for tensor in parameters.values()]
    optimizer = torch.optim.AdamW(tensors, lr=rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.03 * steps), 1 - step / steps)
    )
    recent = []
    for step, batch in enumerate(islice(batches, steps), 1):
        optimizer.zero_grad()
        value = loss(batch)
        value.backward()
        optimizer.step()
        schedule.step()
        recent.append(value.item())
        if step % max(steps // 10, 200) == 0 and not quiet:
            print(f"step {step} of {steps}: loss {np.mean(recent):.4f}", flush=True)
            recent.clear()
