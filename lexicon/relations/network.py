"""A small network over two nouns and their link, in NumPy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon.relations.features import Encoded
from lexicon.senses.arithmetic import Matrix, product

_ROWS_AT_ONCE = 2048


class Network(NamedTuple):
    """Two hidden layers, both read by `output`.

    The lower adds up a part for each noun, each cue and the company, so a noun is worked out only once.
    Row 0 of `cues` is all zeros.
    """

    first: Matrix
    second: Matrix
    cues: Matrix
    company: Matrix
    lower_bias: Matrix
    upper: Matrix
    upper_bias: Matrix
    output: Matrix
    output_bias: Matrix

    def scores(self, encoded: Encoded) -> Matrix:
        """The unnormalised score of each output for each nominal."""
        first, at_first = _parts(encoded.nouns, encoded.first, self.first)
        second, at_second = _parts(encoded.nouns, encoded.second, self.second)
        links = np.tile(self.lower_bias, (len(encoded.links), 1))
        for cue in encoded.links.T:
            links += self.cues[cue]
        scores = np.empty((len(at_first), len(self.output_bias)), np.float32)
        for start in range(0, len(scores), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            lower = product(encoded.company[rows], self.company)
            lower += first[at_first[rows]]
            lower += second[at_second[rows]]
            lower += links[encoded.link[rows]]
            np.maximum(lower, 0, out=lower)
            upper = np.maximum(product(lower, self.upper) + self.upper_bias, 0)
            scores[rows] = product(np.hstack([lower, upper]), self.output)
        return scores + self.output_bias


def _parts(nouns: Matrix, rows: NDArray[np.intp], weights: Matrix) -> tuple[Matrix, NDArray[np.intp]]:
    used, places = np.unique(rows, return_inverse=True)
    return product(nouns[used], weights), places
