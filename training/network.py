"""The training loop that the small networks share. PyTorch is needed here, and never at run time."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

Batch = TypeVar("Batch")


def fit(
    model: torch.nn.Module,
    loss: Callable[[Batch], torch.Tensor],
    batches: Iterable[Batch],
    *,
    steps: int,
    rate: float = 3e-3,
    decay: float = 0.01,
) -> None:
    """Lower `loss` over `steps` batches with AdamW. The rate warms up briefly, then falls in a line to 0."""
    optimizer = torch.optim.AdamW(model.parameters(), lr=rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.03 * steps), 1 - step / steps)
    )
    model.train()
    recent = []
    for step, batch in enumerate(islice(batches, steps), 1):
        optimizer.zero_grad()
        value = loss(batch)
        value.backward()
        optimizer.step()
        schedule.step()
        recent.append(value.item())
        if step % max(steps // 10, 1) == 0:
            print(f"step {step} of {steps}: loss {np.mean(recent):.4f}", flush=True)
            recent.clear()
    model.eval()


def half_weights(model: torch.nn.Module) -> dict[str, NDArray[np.float16]]:
    """The model's weights by name, ready for `np.savez_compressed`."""
    return {name: value.numpy().astype(np.float16) for name, value in model.state_dict().items()}
