"""What some words are about, as a vector in the space of the synsets' glosses.

A *bag* is the sum of some words' rows of a table. Its last column adds up the words' weights, so bags can be
added to each other before their mean is taken. They hold whole numbers, whose sums are exact in any order.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.vocabulary import Vocabulary, indices

Bags = NDArray[np.int64]

# The table holds a weight of 1, and a coordinate of 1 in a vector of length 1, as this number.
STEPS = 48
# A document's field is judged anew for each stretch of this many paragraphs.
STRETCH = 32
# Each mean is taken as if this weight of empty words were added, so that a few words say less than many.
_SHRINKAGE = {"partner": 0.3, "sentence": 2, "stretch": 20, "corpus": 20}
_CORPUS_SHARE = 0.4
# The corpus's vector is rounded to these steps, so that one more page seldom changes the others' fields.
_CORPUS_STEPS = 256


class Topics:
    """A language's words, each with its row of `table`. The forms of one lemma share a row."""

    def __init__(self, words: Sequence[str], rows: Indices, table: NDArray[np.int8]) -> None:
        self._words, self._rows, self._table = Vocabulary(words), np.append(rows, -1), table

    def bags(self, words: pl.Series, owners: Indices, size: int) -> Bags:
        """One bag for each of `size` owners, given the owner of each word."""
        rows = self._rows[indices(words.cast(pl.String).str.to_lowercase(), self._words)]
        order = np.flatnonzero(rows >= 0)[np.argsort(owners[rows >= 0], kind="stable")]
        counts = np.bincount(owners[order], minlength=size)
        starts, found = counts.cumsum() - counts, np.zeros((size, self._table.shape[1]), np.int64)
        # Bags of one size are summed at once. SciPy could do it, but takes longer to import than to classify.
        for count in np.unique(counts[counts > 0]):
            bags = np.flatnonzero(counts == count)
            found[bags] = self._table[rows[order[starts[bags, None] + np.arange(count)]]].sum(1, np.int32)
        return found

    def of_texts(self, texts: pl.Series, owners: Indices, size: int) -> Bags:
        """The same, given the owner of each text."""
        words = texts.cast(pl.String).str.extract_all(r"\p{L}{3,}").to_frame("word")
        found = words.with_columns(owner=owners).explode("word")
        return self.bags(found["word"], found["owner"].to_numpy(), size)


def mean(bags: Bags, of: str) -> Matrix:
    """The mean vector of each bag. `of` says what the bags hold, as a key of `_SHRINKAGE`."""
    return (bags[:, :-1] / (bags[:, -1:] + STEPS * _SHRINKAGE[of])).astype(np.float32)


def fields(stretches: Bags) -> Matrix:
    """The field of each stretch of a corpus: what it is about, and what they are all about."""
    corpus = mean(stretches.sum(axis=0, keepdims=True), "corpus")
    corpus = np.round(corpus * _CORPUS_STEPS) / np.float32(_CORPUS_STEPS)
    return (1 - _CORPUS_SHARE) * mean(stretches, "stretch") + _CORPUS_SHARE * corpus
