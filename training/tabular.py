"""Fits the classifiers that `lexicon.models.tabular` runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix, softmax
from lexicon.models.network import Network
from lexicon.models.tabular import FeatureTable, NetworkInputs, TabularModel, tabular_scores
from lexicon.models.weights import Weights
from lexicon.relations.features import principal_axes
from training.job import Job
from training.network import Trainable, arrays, fit, layer

_BATCH, _HIDDEN, _FOLDS = 128, 32, 5


@dataclass(frozen=True)
class Examples:
    """Each row's features, and which `classes` its label allows.

    `linear` has more features, which add to the scores with no hidden layer.
    """

    features: FeatureTable
    labels: NDArray[np.bool_]
    classes: Sequence[str]
    linear: Matrix

    @classmethod
    def of(
        cls,
        parts: Sequence[FeatureTable],
        labels: pl.Series,
        classes: Sequence[str],
        linear: Matrix | None = None,
    ) -> "Examples":
        """From several texts' features, and their rows' labels. `not-X` allows every class but X."""
        starts = np.cumsum([0, *(len(part.vectors) for part in parts)])
        words = np.concatenate(
            [
                np.where(part.words < 0, -1, part.words + start)
                for part, start in zip(parts, starts[:-1], strict=True)
            ]
        )
        used, places = np.unique(words, return_inverse=True)
        table = pl.concat((part.table for part in parts), how="vertical_relaxed")
        features = FeatureTable(
            table,
            np.where(words < 0, -1, places.reshape(words.shape)),
            np.concatenate([part.vectors for part in parts])[used],
        )
        denied = labels.replace(list(classes), [None] * len(classes)).str.strip_prefix("not-")
        allowed = np.column_stack(
            [((labels == name) | (denied != name)).fill_null(False) for name in classes]
        )
        return cls(
            features, allowed, classes, np.zeros((len(table), 0), np.float32) if linear is None else linear
        )

    def __getitem__(self, rows: Indices) -> "Examples":
        return Examples(rows_of(self.features, rows), self.labels[rows], self.classes, self.linear[rows])

    def probabilities(self, model: TabularModel) -> Matrix:
        return softmax(model.scores(self.features) + self.linear @ model.weights.arrays["linear"])


def rows_of(features: FeatureTable, rows: Indices) -> FeatureTable:
    return FeatureTable(features.table[rows], features.words[rows], features.vectors)


@dataclass(frozen=True)
class Learner:
    """Trains `members` networks apart, and joins them as one that gives the mean of their scores.

    A text's value is known if `least` rows have it, and each word's vector is cut to its first `axes`.
    """

    job: Job
    epochs: int = 5
    members: int = 4
    axes: int = 48
    least: int = 2
    decay: float = 0.5

    def fit(self, examples: Examples) -> TabularModel:
        """One model of all the rows."""
        mean = np.eye(len(examples.classes)) / self.members
        return self._fit(
            examples, [(np.arange(len(examples.labels)), mean)] * self.members, list(examples.classes)
        )

    def fit_unanimous(self, examples: Examples, shares: Sequence[Indices], judges: Matrix) -> TabularModel:
        """For two classes: a model that gives the second only as far as each of some judges does.

        Each share of the rows has its own networks. A judge is a row of weights for their log-odds. The
        model's first class is that second one, and then it has a class for each judge's objection.
        """
        members = []
        for rows, weights in zip(shares, judges.T, strict=True):
            members += [(rows, np.outer([1, -1], [0, *weights]) / self.members)] * self.members
        objections = (f"objection {number}" for number in range(1, len(judges) + 1))
        return self._fit(examples, members, [examples.classes[1], *objections])

    def _fit(
        self, examples: Examples, members: Sequence[tuple[Indices, Matrix]], classes: list[str]
    ) -> TabularModel:
        """A member has the rows that it learns from, and a matrix from its scores to the model's."""
        untrained = self._untrained(examples.features, classes)
        inputs = TabularModel(untrained).inputs(examples.features)
        size = sum(1 + len(known) for known in untrained.settings["values"].values())
        found = []
        for seed, (rows, mix) in enumerate(members):
            member = self._member(inputs, examples, rows, size, seed)
            found.append(
                member
                | {
                    name: (member[name] @ mix).astype(np.float32)
                    for name in ("output", "output_bias", "linear")
                }
            )
        weights = {
            name: np.concatenate([each[name] for each in found], axis=-1)
            for name in ("input", "input_bias", "values")
        }
        weights |= {name: sum(each[name] for each in found) for name in ("output_bias", "linear")}
        # The output layer reads each member's hidden units, and then the numbers, which they share.
        outputs = [each["output"] for each in found]
        weights["output"] = np.concatenate(
            [*(each[:_HIDDEN] for each in outputs), sum(each[_HIDDEN:] for each in outputs)]
        )
        return TabularModel(replace(untrained, arrays=weights | untrained.arrays))

    def _untrained(self, features: FeatureTable, classes: list[str]) -> Weights:
        """The vocabularies, scales and axes that suit the features."""
        texts = [column for column in features.table if column.dtype == pl.String]
        numbers = features.table.select(pl.exclude(pl.String).cast(pl.Float64))
        settings = {
            "classes": classes,
            "values": {column.name: _common(column, self.least) for column in texts},
            "numbers": {
                column.name: [round(column.mean() or 0, 4), round(max(column.std() or 0, 0.1), 4)]
                for column in numbers
            },
        }
        return Weights({"axes": principal_axes(features.vectors, self.axes) * 0.5}, settings)

    def held_out(self, examples: Examples, groups: Indices | None = None) -> Matrix:
        """Each row's probabilities by a model that saw neither it nor its group."""
        groups = np.arange(len(examples.labels)) % _FOLDS if groups is None else groups
        found = np.zeros((len(groups), len(examples.classes)), np.float32)
        for group in np.unique(groups):
            model = replace(self, members=min(self.members, 2)).fit(examples[np.flatnonzero(groups != group)])
            found[groups == group] = examples[np.flatnonzero(groups == group)].probabilities(model)
        return found

    def _member(
        self, inputs: NetworkInputs, examples: Examples, share: Indices, values: int, seed: int
    ) -> dict[str, Matrix]:
        torch.manual_seed(seed)
        numbers, classes = inputs.numbers.shape[1], len(examples.classes)
        parameters = layer("input", numbers + inputs.vectors.shape[1], _HIDDEN) | layer(
            "output", _HIDDEN + numbers, classes
        )
        parameters |= {
            "values": 0.01 * torch.randn(max(values, 1), _HIDDEN),
            "linear": torch.zeros(examples.linear.shape[1], classes),
        }
        net: Network = Trainable(parameters)

        def loss(rows: Indices) -> torch.Tensor:
            scores = tabular_scores(net, NetworkInputs(*(part[rows] for part in inputs)))
            scores = scores + torch.as_tensor(examples.linear[rows]) @ parameters["linear"]
            allowed = scores.masked_fill(torch.as_tensor(~examples.labels[rows]), -1e4)
            return (scores.logsumexp(1) - allowed.logsumexp(1)).mean()

        steps = self.job.steps(max(self.epochs * len(share) // _BATCH, 50))
        fit(
            parameters,
            loss,
            _batches(share, seed),
            steps=steps,
            rate=8e-3,
            decay=self.decay,
            quiet=True,
        )
        return arrays(parameters)


def _common(values: pl.Series, least: int) -> list[str]:
    counts = values.drop_nulls().rename("value").value_counts()
    return counts.filter(pl.col("count") >= least)["value"].sort().to_list()


def _batches(rows: Indices, seed: int) -> Iterator[Indices]:
    random = np.random.default_rng(seed)
    while True:
        yield from np.array_split(random.permutation(rows), max(len(rows) // _BATCH, 1))
