"""A classifier of the rows of a table: one hidden layer over named features and word vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Indices, Matrix, product
from lexicon.models.network import Network, Tensor
from lexicon.models.vocabulary import Vocabulary, indices
from lexicon.models.weights import Weights

_DROPOUT, _VALUE_DROPOUT, _VECTOR_DROPOUT = 0.3, 0.25, 0.25


class FeatureTable(NamedTuple):
    """`table` has a categorical or numeric column for each feature.

    `words` has a few words for each row of the table, as indices into `vectors`, or -1 for none.
    """

    table: pl.DataFrame
    words: Indices
    vectors: Matrix


class NetworkInputs(NamedTuple):
    """The features as the network reads them: standardized, as indices, and on their principal axes."""

    numbers: Matrix
    values: Indices
    vectors: Matrix


def tabular_scores(net: Network, inputs: NetworkInputs) -> Tensor:
    """Each row's score for each class."""

    def scores(batch: slice) -> Tensor:
        numbers, values, vectors = inputs.numbers[batch], inputs.values[batch], inputs.vectors[batch]
        kept = net.dropout(np.ones(values.shape, np.float32), _VALUE_DROPOUT)
        dense = net.join([numbers, net.dropout(vectors, _VECTOR_DROPOUT)])
        hidden = net.relu(net.bag(net.weights["values"], values, kept, bias=net.linear("input", dense)))
        return net.linear("output", net.join([net.dropout(hidden, _DROPOUT), numbers]))

    return net.batched(scores, len(inputs.numbers))


@dataclass(frozen=True)
class TabularModel:
    """A trained classifier. Its `weights` hold the network's arrays and the word vectors' principal `axes`.

    Their settings hold the `classes`, the known `values` of each categorical feature, and under `numbers`
    the mean and standard deviation of each numeric one.
    """

    weights: Weights

    @property
    def classes(self) -> list[str]:
        return self.weights.settings["classes"]

    def scores(self, features: FeatureTable) -> Matrix:
        """For each row, the logarithm of each class's probability, up to a constant."""
        return tabular_scores(self._network, self.inputs(features))

    def inputs(self, features: FeatureTable) -> NetworkInputs:
        table, start, values = features.table, 0, []
        for name, known in self._vocabularies.items():
            # Each feature's first row is for a value that is rare or missing.
            values.append(start + 1 + indices(table[name].cast(pl.String), known))
            start += 1 + len(known.names)
        scales = self.weights.settings["numbers"].items()
        numbers = table.select(
            (pl.col(name).cast(pl.Float32) - mean) / spread for name, (mean, spread) in scales
        )
        reduced = np.pad(product(features.vectors, self.weights.arrays["axes"]), ((0, 1), (0, 0)))
        return NetworkInputs(
            numbers.fill_null(0).to_numpy().astype(np.float32),
            np.column_stack(values),
            reduced[features.words].reshape(len(table), features.words.shape[1] * reduced.shape[1]),
        )

    @cached_property
    def _network(self) -> Network:
        return Network(self.weights.arrays)

    @cached_property
    def _vocabularies(self) -> Mapping[str, Vocabulary]:
        return {name: Vocabulary(known) for name, known in self.weights.settings["values"].items()}
