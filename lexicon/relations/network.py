"""A small network over two nouns and their link, in NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexicon.relations.features import Encoded
from lexicon.senses.arithmetic import Matrix, product

_ROWS_AT_ONCE = 768


@dataclass(frozen=True)
class Network:
    """The hidden layer adds up a part for each noun and each cue, so a noun is worked out once."""

    first: Matrix
    second: Matrix
    cues: Matrix
    output: Matrix
    bias: Matrix

    def scores(self, encoded: Encoded) -> Matrix:
        """The unnormalised score of each output for each nominal."""
        (first, at_first), (second, at_second) = (
            _parts(encoded.nouns, encoded.first, self.first),
            _parts(encoded.nouns, encoded.second, self.second),
        )
        scores = np.empty((len(at_first), len(self.bias)), np.float32)
        for start in range(0, len(scores), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            hidden = first[at_first[rows]] + second[at_second[rows]]
            for cue in encoded.cues[rows].T:
                hidden += self.cues[cue]
            scores[rows] = product(np.maximum(hidden, 0, out=hidden), self.output) + self.bias
        return scores


def _parts(nouns: Matrix, rows: NDArray[np.intp], weights: Matrix) -> tuple[Matrix, NDArray[np.intp]]:
    used, places = np.unique(rows, return_inverse=True)
    return product(nouns[used], weights), places
