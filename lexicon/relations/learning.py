"""Fits a `Network` by gradient descent. It is small enough for NumPy, so training needs no other library."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexicon.progress import Advance
from lexicon.relations.features import CONTEXT_CUES, Encoded
from lexicon.relations.layers import Layers
from lexicon.relations.network import Network
from lexicon.senses.arithmetic import Matrix, softmax

_LOWER, _UPPER = 384, 192
_BATCH, _LEAST_STEPS = 256, 300
_RATE = 4e-3
# Weight decay over a whole run, whatever its length.
_DECAY = 5.0
_INPUT_DROPOUT, _HIDDEN_DROPOUT, _CUE_DROPOUT = 0.3, 0.2, 0.1
# The share of rows that are shown without their context, as a term of a list is.
_CONTEXT_DROPOUT = 0.2
_SMOOTHING = 0.08
# A cue is one input among hundreds, and would learn too slowly at the nouns' rate.
_CUE_PACE = 3.0
# The layers with few classes and little to teach the others count for less.
_LAYER_WEIGHTS = {"head": 0.3, "type1": 0.3, "type2": 0.3}
# How fast the inherited hidden layers learn beside the output, with a table of `_FULL_ROWS`; slower with less.
_INHERITED_PACE, _FULL_ROWS = 0.5, 10_000


@dataclass(frozen=True)
class Lesson:
    """Nominals, and the place of each one's class in each layer: -1 where it has none."""

    encoded: Encoded
    layers: Layers
    targets: NDArray[np.intp]


def new_network(inputs: int, cues: int, outputs: int, random: np.random.Generator) -> Network:
    """Small random weights."""

    def weights(rows: int, columns: int) -> Matrix:
        return random.standard_normal((rows, columns), np.float32) / np.float32(np.sqrt(3 * rows))

    def zeros(*shape: int) -> Matrix:
        return np.zeros(shape, np.float32)

    return Network(
        first=weights(inputs, _LOWER),
        second=weights(inputs, _LOWER),
        cues=zeros(cues + 1, _LOWER),
        lower_bias=zeros(_LOWER),
        upper=weights(_LOWER, _UPPER),
        upper_bias=zeros(_UPPER),
        output=weights(_LOWER + _UPPER, outputs),
        output_bias=zeros(outputs),
    )


def inherit(parent: Network, sources: Sequence[int]) -> Network:
    """A copy with other outputs. Each starts as the parent's output at its place in `sources`, or blank at -1."""
    output, bias = np.pad(parent.output, ((0, 0), (0, 1))), np.pad(parent.output_bias, (0, 1))
    copy = Network(*(weights.copy() for weights in parent))
    return copy._replace(output=output.take(sources, axis=1), output_bias=bias.take(sources))


def learn(
    network: Network,
    lesson: Lesson,
    rows: NDArray[np.intp],
    *,
    epochs: int,
    inherited: bool,
    random: np.random.Generator,
    advance: Advance,
) -> None:
    """Change the network's weights to fit these rows of the lesson, with AdamW. `advance` gets 1 in all."""
    size = min(_BATCH, max(len(rows) // 16, min(len(rows), 16)))
    steps = max(epochs * len(rows) // size, _LEAST_STEPS // (2 if inherited else 1))
    order = np.concatenate([random.permutation(rows) for _ in range(steps * size // len(rows) + 1)])
    base = _RATE * (size / _BATCH) ** 0.5
    hidden = _INHERITED_PACE * min(1, len(rows) / _FULL_ROWS) ** 0.5 if inherited else 1
    paces = [hidden, hidden, hidden * _CUE_PACE, hidden, hidden, hidden, 1, 1]
    decay = 0 if inherited else _DECAY / steps
    means, squares = ([np.zeros_like(weights) for weights in network] for _ in range(2))
    dropout = _Dropout(random)
    for step, batch in enumerate(order[: steps * size].reshape(steps, size), 1):
        phase = min(20 * step / steps, 1 - (step - 1) / steps)
        rate = base * phase * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = _gradients(network, lesson, batch, dropout)
        for weights, gradient, mean, square, pace in zip(
            network, gradients, means, squares, paces, strict=True
        ):
            # The moments are kept unscaled, which saves two passes: 0.1 / sqrt(0.01) is 1.
            mean *= 0.9
            mean += gradient
            square *= 0.99
            square += np.square(gradient, out=gradient)
            np.sqrt(square, out=gradient)
            gradient += 1e-7
            np.divide(mean, gradient, out=gradient)
            gradient *= rate * pace
            weights *= 1 - decay * phase
            weights -= gradient
        if step % 100 == 0:
            # The moments of an idle weight shrink to denormal numbers, which are many times slower.
            for moment in (*means, *squares):
                moment[np.abs(moment) < 1e-25] = 0
        advance(1 / steps)


class _Dropout:
    """Masks cut from a long random strip: drawing each anew would cost as much as the step."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        draws = random.random(1 << 20, np.float32)
        shares = (_INPUT_DROPOUT, _HIDDEN_DROPOUT, _CUE_DROPOUT)
        self._strips = {share: (draws >= share) / np.float32(1 - share) for share in shares}

    def mask(self, shape: tuple[int, ...], share: float) -> Matrix:
        strip, size = self._strips[share], int(np.prod(shape))
        start = self.random.integers(len(strip) - size)
        return strip[start : start + size].reshape(shape)


def _gradients(network: Network, lesson: Lesson, rows: NDArray[np.intp], dropout: _Dropout) -> Network:
    encoded = lesson.encoded
    first, second = encoded.nouns[encoded.first[rows]], encoded.nouns[encoded.second[rows]]
    for nouns in (first, second):
        nouns *= dropout.mask(nouns.shape, _INPUT_DROPOUT)
    numbers = encoded.links[encoded.link[rows]]
    numbers[dropout.random.random(len(rows)) < _CONTEXT_DROPOUT, -CONTEXT_CUES:] = 0
    cues = np.zeros((len(rows), len(network.cues)), np.float32)
    np.put_along_axis(cues, numbers, dropout.mask(numbers.shape, _CUE_DROPOUT) * (numbers > 0), axis=1)

    lower = first @ network.first + second @ network.second + cues @ network.cues + network.lower_bias
    lower_gate = (lower > 0) * dropout.mask(lower.shape, _HIDDEN_DROPOUT)
    lower *= lower_gate
    upper = lower @ network.upper + network.upper_bias
    upper_gate = (upper > 0) * dropout.mask(upper.shape, _HIDDEN_DROPOUT)
    both = np.hstack([lower, upper * upper_gate])

    errors = _errors(both @ network.output + network.output_bias, lesson.layers, lesson.targets[rows])
    at_lower, at_upper = np.hsplit(errors @ network.output.T, [lower.shape[1]])
    at_upper = at_upper * upper_gate
    at_lower = (at_lower + at_upper @ network.upper.T) * lower_gate
    return Network(
        first=first.T @ at_lower,
        second=second.T @ at_lower,
        cues=cues.T @ at_lower,
        lower_bias=at_lower.sum(axis=0),
        upper=lower.T @ at_upper,
        upper_bias=at_upper.sum(axis=0),
        output=both.T @ errors,
        output_bias=errors.sum(axis=0),
    )


def _errors(scores: Matrix, layers: Layers, targets: NDArray[np.intp]) -> Matrix:
    """The gradient of the layers' cross-entropies, with smoothed labels, at the scores."""
    errors = np.empty_like(scores)
    for (name, span), target in zip(layers.spans.items(), targets.T, strict=True):
        error = softmax(scores[:, span])
        error -= _SMOOTHING / error.shape[1]
        error[np.arange(len(target)), target] -= 1 - _SMOOTHING
        errors[:, span] = error * (target >= 0)[:, None] * (_LAYER_WEIGHTS.get(name, 1) / len(target))
    return errors


def temperature(scores: Matrix, targets: NDArray[np.intp]) -> float:
    """What to divide the scores of held-out rows by, so that their probabilities are calibrated.

    Guo et al. (2017), with a prior at 1 that holds when the rows are few.
    """
    candidates = np.geomspace(1 / 3, 3, 61)
    costs = [
        8 * np.log(candidate) ** 2
        - np.log(softmax(scores / candidate)[np.arange(len(targets)), targets] + 1e-9).sum()
        for candidate in candidates
    ]
    return round(float(candidates[np.argmin(costs)]), 3)
