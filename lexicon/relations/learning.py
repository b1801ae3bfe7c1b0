"""Fits a `Network` by gradient descent. It is small enough for NumPy, so training needs no other library."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.progress import Advance
from lexicon.relations.features import Encoded, Features
from lexicon.relations.layers import Layers
from lexicon.relations.network import Network
from lexicon.senses.arithmetic import Matrix, softmax

_BATCH, _LEAST_STEPS = 256, 300
_RATE = 4e-3
# Weight decay over a whole run, whatever its length.
_DECAY = 5.0
_INPUT_DROPOUT, _HIDDEN_DROPOUT, _CUE_DROPOUT = 0.1, 0.15, 0.1
# The share of rows that are shown without their context, as a term of a list is.
_CONTEXT_DROPOUT = 0.2
# And of nouns that are shown as if `nouns.tsv` lacked them: it lacks more of a new text's nouns.
_LISTING_DROPOUT = 0.12
# How far each pair of nouns is pushed toward a wrong answer before it is learned (Miyato et al. 2017).
_PUSH = 1.5
# A cue is one input among hundreds, and would learn too slowly at the nouns' rate.
_CUE_PACE = 3.0
# The layers with few classes and little to teach the others count for less.
_LAYER_WEIGHTS = {"head": 0.3, "type1": 0.3, "type2": 0.3}
# How fast the inherited hidden layers learn beside the output, at `_FULL_ROWS`; slower with fewer.
_INHERITED_PACE, _FULL_ROWS = 0.5, 10_000


@dataclass(frozen=True)
class Lesson:
    """Nominals, encoded with their contexts and then again without, and the chances to learn for each."""

    encoded: Encoded
    unlisted: Matrix
    layers: Layers
    targets: Matrix

    @classmethod
    def of(cls, nominals: pl.DataFrame, features: Features, layers: Layers, targets: Matrix) -> "Lesson":
        twice = pl.concat([nominals, nominals.drop("left", "right", strict=False)], how="diagonal")
        return cls(features.encode(twice), features.unlisted(twice), layers, targets)


def new_network(
    features: Features, lesson: Lesson, random: np.random.Generator, *, lower: int = 384, upper: int = 192
) -> Network:
    """Small random weights, with hidden layers of these widths."""
    inputs, outputs = len(features.centre), lesson.targets.shape[1]

    def weights(rows: int, columns: int) -> Matrix:
        return random.standard_normal((rows, columns), np.float32) / np.float32(np.sqrt(3 * rows))

    def zeros(*shape: int) -> Matrix:
        return np.zeros(shape, np.float32)

    return Network(
        first=weights(inputs, lower),
        second=weights(inputs, lower),
        cues=zeros(len(features.cues) + 1, lower),
        company=zeros(lesson.encoded.company.shape[1], lower),
        lower_bias=zeros(lower),
        upper=weights(lower, upper),
        upper_bias=zeros(upper),
        output=weights(lower + upper, outputs),
        output_bias=zeros(outputs),
    )


def inherit(parent: Network, sources: Sequence[int]) -> Network:
    """A copy with other outputs. Each starts as the parent's at its place in `sources`, or blank at -1."""
    output, bias = np.pad(parent.output, ((0, 0), (0, 1))), np.pad(parent.output_bias, (0, 1))
    copy = Network(*(weights.copy() for weights in parent))
    return copy._replace(output=output.take(sources, axis=1), output_bias=bias.take(sources))


def learn(
    network: Network,
    lesson: Lesson,
    rows: NDArray[np.intp],
    *,
    epochs: int,
    random: np.random.Generator,
    inherited: bool = False,
    gentle: bool = False,
    advance: Advance = lambda amount: None,
) -> None:
    """Change the network's weights to fit these rows of the lesson, with AdamW. `advance` gets 1 in all.

    An `inherited` network keeps most of what it knows. `gentle` suits a model's own targets, which have
    no noise to resist: the nouns are not pushed, and the weights decay less.
    """
    size = min(_BATCH, max(len(rows) // 16, min(len(rows), 16)))
    steps = max(epochs * len(rows) // size, _LEAST_STEPS // (2 if inherited else 1))
    order = np.concatenate([random.permutation(rows) for _ in range(steps * size // len(rows) + 1)])
    base = _RATE * (size / _BATCH) ** 0.5
    hidden = _INHERITED_PACE * min(1, len(rows) / _FULL_ROWS) ** 0.5 if inherited else 1
    paces = [hidden, hidden, hidden * _CUE_PACE, hidden, hidden, hidden, hidden, 1, 1]
    decay = 0 if inherited else _DECAY / (2 if gentle else 1) / steps
    means, squares = ([np.zeros_like(weights) for weights in network] for _ in range(2))
    dropout = _Dropout(random)
    for step, batch in enumerate(order[: steps * size].reshape(steps, size), 1):
        phase = min(20 * step / steps, 1 - (step - 1) / steps)
        rate = base * phase * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = _gradients(network, lesson, batch, dropout, pushed=not gentle)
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
        self._strips = {share: ((draws >= share) / (1 - share)).astype(np.float32) for share in shares}

    def mask(self, shape: tuple[int, ...], share: float) -> Matrix:
        strip, size = self._strips[share], int(np.prod(shape))
        start = self.random.integers(len(strip) - size)
        return strip[start : start + size].reshape(shape)


def _gradients(
    network: Network, lesson: Lesson, rows: NDArray[np.intp], dropout: _Dropout, *, pushed: bool
) -> Network:
    encoded, targets = lesson.encoded, lesson.targets[rows]
    rows = rows + len(lesson.targets) * (dropout.random.random(len(rows)) < _CONTEXT_DROPOUT)
    first, second = (_nouns(lesson, slot[rows], dropout.random) for slot in (encoded.first, encoded.second))
    company = encoded.company[rows]
    for inputs in (first, second, company):
        inputs *= dropout.mask(inputs.shape, _INPUT_DROPOUT)
    numbers, cues = encoded.links[encoded.link[rows]], np.zeros((len(rows), len(network.cues)), np.float32)
    np.put_along_axis(cues, numbers, dropout.mask(numbers.shape, _CUE_DROPOUT) * (numbers > 0), axis=1)
    link = cues @ network.cues + company @ network.company + network.lower_bias

    def there_and_back() -> tuple[Matrix, Matrix, Matrix, Matrix]:
        """The hidden layers, and the loss's gradient at the lower, the upper and the output."""
        lower = first @ network.first + second @ network.second + link
        lower_gate = (lower > 0) * dropout.mask(lower.shape, _HIDDEN_DROPOUT)
        lower *= lower_gate
        upper = lower @ network.upper + network.upper_bias
        upper_gate = (upper > 0) * dropout.mask(upper.shape, _HIDDEN_DROPOUT)
        both = np.hstack([lower, upper * upper_gate])
        errors = _errors(both @ network.output + network.output_bias, lesson.layers, targets)
        at_lower, at_upper = np.hsplit(errors @ network.output.T, [lower.shape[1]])
        at_upper = at_upper * upper_gate
        return both, (at_lower + at_upper @ network.upper.T) * lower_gate, at_upper, errors

    if pushed:
        at_lower = there_and_back()[1]
        pushes = at_lower @ network.first.T, at_lower @ network.second.T
        scale = _PUSH / np.sqrt(sum(np.einsum("ij,ij->i", push, push) for push in pushes) + 1e-20)
        for nouns, push in zip((first, second), pushes, strict=True):
            nouns += push * scale[:, None]
    both, at_lower, at_upper, errors = there_and_back()
    return Network(
        first=first.T @ at_lower,
        second=second.T @ at_lower,
        cues=cues.T @ at_lower,
        company=company.T @ at_lower,
        lower_bias=at_lower.sum(axis=0),
        upper=both[:, : at_lower.shape[1]].T @ at_upper,
        upper_bias=at_upper.sum(axis=0),
        output=both.T @ errors,
        output_bias=errors.sum(axis=0),
    )


def _nouns(lesson: Lesson, rows: NDArray[np.intp], random: np.random.Generator) -> Matrix:
    nouns, unlisted = lesson.encoded.nouns[rows], random.random(len(rows)) < _LISTING_DROPOUT
    nouns[unlisted] = lesson.unlisted[rows[unlisted]]
    return nouns


def _errors(scores: Matrix, layers: Layers, targets: Matrix) -> Matrix:
    """The gradient of the layers' cross-entropies at the scores. A layer with no target gives none."""
    errors = np.empty_like(scores)
    for name, span in layers.spans.items():
        error = softmax(scores[:, span]) * targets[:, span].sum(axis=1, keepdims=True) - targets[:, span]
        errors[:, span] = error * (_LAYER_WEIGHTS.get(name, 1) / len(scores))
    return errors


def smoothed(targets: Matrix, layers: Layers, share: float = 0.04) -> Matrix:
    """The targets with this share of each spread over its layer: labels are not always right."""
    parts = (targets[:, span] for span in layers.spans.values())
    return np.hstack([(1 - share) * part + share * part.mean(axis=1, keepdims=True) for part in parts])


def temperature(scores: Matrix, targets: Matrix) -> float:
    """What to divide the scores of held-out rows by, so that their probabilities are calibrated.

    Guo et al. (2017), with a prior at 1 that holds when the rows are few.
    """
    candidates = np.geomspace(1 / 3, 3, 61)
    fits = np.array([(targets * np.log(softmax(scores / value) + 1e-9)).sum() for value in candidates])
    costs = 8 * np.log(candidates) ** 2 - fits
    return round(float(candidates[np.argmin(costs)]), 3)
