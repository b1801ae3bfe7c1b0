"""Fits the network of `pair_scores` to labelled nominals, by gradient descent with adversarial training."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from lexicon.models.arithmetic import Indices, Matrix, softmax
from lexicon.models.learning import AdamW, Differentiable, gradients
from lexicon.models.network import Tensor
from lexicon.progress import Advance
from lexicon.relations.features import Features
from lexicon.relations.layers import Layers
from lexicon.relations.network import Pairs, pair_scores

_BATCH, _LEAST_STEPS = 256, 300
_RATE = 4e-3
# Weight decay over a whole run, whatever its length.
_DECAY = 5.0
_INPUT_DROPOUT, _CUE_DROPOUT = 0.1, 0.1
# The share of rows that are shown without their context, as a term of a list is.
_CONTEXT_DROPOUT = 0.2
# And of nouns that are shown as if `nouns.tsv` lacked them: it lacks more of a new text's nouns.
_LISTING_DROPOUT = 0.12
# The length of the adversarial perturbation of each pair of nouns (Miyato et al. 2017).
_PERTURBATION = 1.5
# A cue is one input among hundreds, and would learn too slowly at the nouns' rate.
_CUE_RATE = 3.0
# The layers with few classes and little to teach the others count for less in the loss.
_LOSS_WEIGHTS = {"head": 0.3, "type1": 0.3, "type2": 0.3}
# How fast pretrained hidden layers learn beside the output, at `_FULL_ROWS`; slower with fewer.
_PRETRAINED_RATE, _FULL_ROWS = 0.5, 10_000


@dataclass(frozen=True)
class TrainingSet:
    """Nominals, encoded with their contexts and then again without, and the probabilities to learn for each.

    `unlisted` has the rows of `pairs.nouns` as they would be if `nouns.tsv` lacked them.
    """

    pairs: Pairs
    unlisted: Matrix
    layers: Layers
    targets: Matrix

    @classmethod
    def of(cls, nominals: pl.DataFrame, features: Features, layers: Layers, targets: Matrix) -> "TrainingSet":
        """Encode the nominals. `targets` has a row for each, and a column for each of the layers' outputs."""
        twice = pl.concat([nominals, nominals.drop("left", "right", strict=False)], how="diagonal")
        return cls(features.encode(twice), features.unlisted(twice), layers, targets)

    def batch(self, rows: Indices, random: np.random.Generator) -> Pairs:
        """These rows with dropout, each with its own two rows of `nouns`."""
        pairs, order, noise = self.pairs, np.arange(len(rows)), Differentiable({}, random)
        rows = rows + len(self.targets) * (random.random(len(rows)) < _CONTEXT_DROPOUT)
        used, links = np.concatenate([pairs.first[rows], pairs.second[rows]]), pairs.links[pairs.link[rows]]
        is_unlisted = random.random((len(used), 1)) < _LISTING_DROPOUT
        nouns = np.where(is_unlisted, self.unlisted[used], pairs.nouns[used])
        links = np.where(random.random(links.shape) < _CUE_DROPOUT, -1, links)
        nouns, context = (noise.dropout(inputs, _INPUT_DROPOUT) for inputs in (nouns, pairs.context[rows]))
        return Pairs(nouns, order, order + len(rows), links, order, context)

    def errors(self, scores: Matrix, rows: Indices) -> Matrix:
        """The gradient of the layers' cross-entropies at the scores. A layer with no target gives none."""
        errors, targets = np.empty_like(scores), self.targets[rows]
        for name, span in self.layers.spans.items():
            error = softmax(scores[:, span]) * targets[:, span].sum(axis=1, keepdims=True) - targets[:, span]
            errors[:, span] = error * (_LOSS_WEIGHTS.get(name, 1) / len(scores))
        return errors


# The matrices are small. More BLAS threads gain nothing, and on a busy machine they spin for minutes.
@threadpool_limits.wrap(limits=1)
def learn(
    weights: dict[str, Matrix],
    data: TrainingSet,
    rows: Indices,
    *,
    epochs: int,
    random: np.random.Generator,
    pretrained: bool = False,
    distilling: bool = False,
    advance: Advance = lambda amount: None,
) -> None:
    """Change a network's weights in place, to fit some rows of a training set.

    Args:
        weights: Those of `pair_scores`.
        data: The training set.
        rows: The rows to learn from.
        epochs: How often each is seen. A small table is seen more often.
        random: Shuffles the rows, and draws the dropout.
        pretrained: Keep most of what the hidden layers know.
        distilling: The targets are a model's, and have no noise to resist: no perturbation, and less decay.
        advance: Is told of progress, 1 in all.
    """
    size = min(_BATCH, max(len(rows) // 16, min(len(rows), 16)))
    steps = max(epochs * len(rows) // size, _LEAST_STEPS // (2 if pretrained else 1))
    order = np.concatenate([random.permutation(rows) for _ in range(steps * size // len(rows) + 1)])
    rate = _RATE * (size / _BATCH) ** 0.5
    hidden = rate * _PRETRAINED_RATE * min(1, len(rows) / _FULL_ROWS) ** 0.5 if pretrained else rate
    rates = dict.fromkeys(weights, hidden) | {"cues": hidden * _CUE_RATE, "output": rate, "output_bias": rate}
    optimizer = AdamW(weights, rates, decay=0 if pretrained else _DECAY / (2 if distilling else 1) / steps)

    def forward(pairs: Pairs, variables: dict[str, Tensor]) -> Tensor:
        net = Differentiable(weights | variables, random)
        return pair_scores(net, pairs._replace(nouns=variables.get("nouns", pairs.nouns)))

    for step, batch in enumerate(order[: steps * size].reshape(steps, size)):
        pairs, errors = data.batch(batch, random), partial(data.errors, rows=batch)
        if not distilling:
            ascent = gradients(partial(forward, pairs), {"nouns": pairs.nouns}, errors)["nouns"]
            ascent = ascent.reshape(2, size, -1)
            ascent *= (_PERTURBATION / np.sqrt(np.einsum("ijk,ijk->j", ascent, ascent) + 1e-20))[:, None]
            pairs.nouns[:] += ascent.reshape(2 * size, -1)
        schedule = min(20 * (step + 1) / steps, 1 - step / steps)
        optimizer.step(gradients(partial(forward, pairs), weights, errors), schedule)
        advance(1 / steps)


def with_new_outputs(weights: Mapping[str, Matrix], sources: list[int]) -> dict[str, Matrix]:
    """A copy with other outputs. Each starts as the old one that `sources` names, or blank at -1."""
    output, bias = np.pad(weights["output"], ((0, 0), (0, 1))), np.pad(weights["output_bias"], (0, 1))
    copy = {name: array.copy() for name, array in weights.items()}
    return copy | {"output": output.take(sources, axis=1), "output_bias": bias.take(sources)}


def smoothed(targets: Matrix, layers: Layers, share: float = 0.04) -> Matrix:
    """Label smoothing: the targets with this share of each spread over its layer."""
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
