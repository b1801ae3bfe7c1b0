"""The layers of annotation that are learned together, and how they are decoded without contradiction.

Order, head and phrase type mean little without the relation, so each is learned paired with it. A *reading*
is a combination of the four that the table attests, and nothing else is ever predicted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.models.vocabulary import indices

READING = ("relation", "order", "head", "phrase_type")
NOUN_LAYERS = ("supersense1", "supersense2", "type1", "type2")
LAYERS = (*READING, *NOUN_LAYERS)
# A combination that fewer than this share of its relation's rows have is probably a labelling mistake.
_RARE_READING = 0.002
# The runner-up is kept as `relation2` if it has this share of the winner's probability (Kim & Baldwin 2013).
_CLOSE = 0.5


@dataclass(frozen=True)
class Layers:
    """The classes of each layer of a table, and its readings, which have a value for each of `paired`."""

    classes: dict[str, list[str]]
    readings: list[list[str | None]]

    @classmethod
    def fit(cls, labels: pl.DataFrame) -> "Layers":
        """The layers that a table fills, with the classes and the readings that it attests."""
        names = [name for name in LAYERS if name in labels and labels[name].count()]
        classes = {
            name: labels.select(_class(name)).to_series().drop_nulls().unique().sort().to_list()
            for name in names
        }
        reading = [name for name in names if name in READING]
        filled = pl.sum_horizontal(pl.col(reading).is_not_null())
        counts = labels.filter(filled == filled.max().over("relation")).group_by(reading).len()
        counts = counts.filter(pl.col("len") >= _RARE_READING * pl.col("len").max().over("relation"))
        return cls(classes, [list(row) for row in counts.select(reading).sort(reading).rows()])

    @property
    def relations(self) -> list[str]:
        return self.classes["relation"]

    @cached_property
    def paired(self) -> list[str]:
        """The layers of a reading that the table has."""
        return [name for name in READING if name in self.classes]

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each layer lies among the network's outputs."""
        ends = np.cumsum([len(classes) for classes in self.classes.values()]).tolist()
        return {
            name: slice(end - len(self.classes[name]), end)
            for name, end in zip(self.classes, ends, strict=True)
        }

    @property
    def outputs(self) -> list[tuple[str, str]]:
        """The layer and the class of each output."""
        return [(name, value) for name, classes in self.classes.items() for value in classes]

    def targets(self, labels: pl.DataFrame) -> Matrix:
        """For each row, 1 at its class in each layer. A layer that it leaves empty is all zeros."""
        parts = [
            indices(labels.select(_class(name)).to_series(), classes)[:, None] == np.arange(len(classes))
            for name, classes in self.classes.items()
        ]
        return np.hstack(parts, dtype=np.float32)

    def decode(self, probabilities: Matrix, known: pl.DataFrame) -> pl.DataFrame:
        """The best class in each layer, and the relation's `confidence`, under the values already `known`."""
        relations = probabilities[:, self.spans["relation"]]
        best = pl.Series(self.relations).gather(relations.argmax(axis=1))
        known = known.with_columns(pl.col("relation").fill_null(best))
        scores = self.reading_scores(probabilities, known)
        possible = pl.Series(scores.max(axis=1) > -np.inf)
        found = self.reading_table[scores.argmax(axis=1)].select(pl.when(possible).then(pl.all()))
        nouns = [
            pl.Series(name, self.classes[name]).gather(probabilities[:, self.spans[name]].argmax(axis=1))
            for name in NOUN_LAYERS
            if name in self.classes
        ]
        return found.with_columns(*nouns, *two_best(relations, self.relations).drop("relation"))

    @cached_property
    def reading_table(self) -> pl.DataFrame:
        """The readings, with a column for each of `paired`."""
        return pl.DataFrame(self.readings, schema=dict.fromkeys(self.paired, pl.String), orient="row")

    def reading_scores(self, probabilities: Matrix, known: pl.DataFrame) -> Matrix:
        """Each reading's log-probability, summed over its layers. -inf if it clashes with `known`."""
        readings = self.reading_table
        scores = np.zeros((len(probabilities), len(readings)), np.float32)
        for name in self.paired:
            places = indices(readings.select(_class(name)).to_series(), self.classes[name])
            scores += np.log(probabilities[:, self.spans[name]] + 1e-9)[:, places] * (places >= 0)
            if name in known.columns:
                rows, values = known[name].is_not_null().to_numpy(), readings[name].drop_nulls().unique()
                clash = indices(known[name], values)[rows, None] != indices(readings[name], values)
                scores[rows] = np.where(clash, -np.inf, scores[rows])
        return scores


def two_best(probabilities: Matrix, names: Sequence[str]) -> pl.DataFrame:
    """The likeliest `relation` with its `confidence`, and the next as `relation2` where it is close."""
    rows, first, rest = np.arange(len(probabilities)), probabilities.argmax(axis=1), probabilities.copy()
    rest[rows, first] = -1
    codes, best = pl.Series(names), probabilities[rows, first]
    close = pl.Series(rest.max(axis=1) >= _CLOSE * best)
    return pl.select(
        relation=codes.gather(first),
        confidence=pl.Series(best, dtype=pl.Float64),
        relation2=pl.when(close).then(codes.gather(rest.argmax(axis=1))),
    )


def _class(layer: str) -> pl.Expr:
    """A row's class in a layer. Order, head and phrase type have the relation and a tab before them."""
    return pl.concat_str("relation", layer, separator="\t") if layer in READING[1:] else pl.col(layer)
