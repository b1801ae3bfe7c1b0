"""CN2 (Clark & Boswell 1991): unordered rules, so that each can be read and trusted alone.

For each class, a beam search finds the best conjunction of conditions, the rows of that class that it covers
are set aside, and the search starts again. Quality is the m-estimate of precision, which favours wide rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices
from lexicon.similarity.sparse import Sparse

_BEAM = 6
# The m of the estimate, and the fewest new rows that a rule must explain, as shares of the table.
_M_SHARE, _LEAST_SHARE = 0.002, 0.001
# The likelihood ratio that a rule reaches by chance once in a hundred times.
_SIGNIFICANT = 6.63
# What one more condition must add to a rule's quality to be worth reading.
_GAIN = 0.02

Conjunction = tuple[int, ...]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    """The conditions that each row meets, and the rows that meet each condition."""

    of_row: Sparse
    of_condition: Sparse

    @classmethod
    def of(cls, rows: Indices, conditions: Indices, shape: tuple[int, int]) -> "Examples":
        of_row = Sparse.of(rows, conditions, np.ones(len(rows), np.bool_), shape[0])
        return cls(of_row, of_row.transposed(shape[1]))

    def covered(self, conjunction: Conjunction) -> Mask:
        """Which rows meet all the conditions."""
        met = np.zeros(len(self.of_row), np.int8)
        for condition in conjunction:
            met[self.of_condition.row(condition)[0]] += 1
        return met == len(conjunction)

    def counts(self, rows: Mask) -> Indices:
        """How many of these rows meet each condition."""
        return np.bincount(self.of_row.take(np.flatnonzero(rows)).columns, minlength=len(self.of_condition))


def induce(
    examples: Examples, positive: Mask, negative: Mask, *, min_precision: float, conditions: int
) -> Iterator[Conjunction]:
    """Rules that tell the `positive` rows from the `negative` ones. Of equal conditions, the earlier wins."""
    search = _Search(examples, positive, negative, min_precision)
    while found := search.best(positive, conditions):
        yield found
        positive = positive & ~examples.covered(found)


class _Search:
    def __init__(self, examples: Examples, positive: Mask, negative: Mask, min_precision: float) -> None:
        self._examples, self._negative, self._min_precision = examples, negative, min_precision
        size = int(positive.sum() + negative.sum())
        self._prior = min(int(positive.sum()) / size, 0.999)
        self._m, self._least = max(_M_SHARE * size, 2), max(_LEAST_SHARE * size, 3)
        # The negative rows are never set aside, so their counts serve every search.
        self._against: dict[Conjunction, Indices] = {}

    def best(self, positive: Mask, conditions: int) -> Conjunction:
        """The best rule for the positive rows that are left; none if no rule is good enough."""
        beam: list[Conjunction] = [()]
        best: tuple[float, Conjunction] = (0, ())
        for length in range(1, conditions + 1):
            candidates: dict[Conjunction, float] = {}
            for conjunction in beam:
                quality, promise = self._specializations(conjunction, positive)
                if (merit := quality.max() - _GAIN * length) > best[0]:
                    best = merit, (*conjunction, int(quality.argmax()))
                for condition in np.argsort(-promise, kind="stable")[:_BEAM].tolist():
                    if promise[condition] > 0:
                        candidates[tuple(sorted((*conjunction, condition)))] = promise[condition]
            beam = sorted(candidates, key=lambda found: -candidates[found])[:_BEAM]
        return tuple(sorted(best[1]))

    def _specializations(self, conjunction: Conjunction, positive: Mask) -> tuple[NDArray, NDArray]:
        """With each condition added: the rule's quality, 0 if it is no rule, and its promise for the beam."""
        covered = self._examples.covered(conjunction)
        if conjunction not in self._against:
            self._against[conjunction] = self._examples.counts(covered & self._negative).astype(np.int32)
        right, wrong = self._examples.counts(covered & positive), self._against[conjunction]
        precision = right / np.maximum(right + wrong, 1)
        is_narrower = wrong < (covered & self._negative).sum()
        useful = (right >= self._least) & is_narrower & (precision > self._prior)
        estimate = (right + self._m * self._prior) / (right + wrong + self._m)
        ratio = 2 * (
            right * np.log(np.maximum(precision, 1e-9) / max(self._prior, 1e-9))
            + wrong * np.log(np.maximum(1 - precision, 1e-9) / (1 - self._prior))
        )
        good = useful & (ratio >= _SIGNIFICANT) & (precision >= self._min_precision)
        return estimate * good, estimate * useful
