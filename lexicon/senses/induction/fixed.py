"""Detects a cluster that is only one fixed string, like the paper's *Quelli che il calcio* (section 4.2)."""

import numpy as np
from numpy.typing import NDArray

from lexicon.senses.induction.index import Index, Numbers

# The share of the occurrences that must have the string, and its most words on each side.
_SHARE, _REACH = 0.8, 8
# An article, a comma or a preposition next to a word makes no string.
_LIGHT = ("ADP", "CCONJ", "DET", "PUNCT")


def fixed_string(index: Index, positions: Numbers) -> tuple[int, int] | None:
    """The longest string that nearly all the occurrences are in, as the ends of one instance."""
    words = index.window(positions, np.arange(-_REACH, _REACH + 1))
    sharing, first, last = np.ones(len(positions), bool), _REACH, _REACH
    while True:
        adjacent = [at for at in (first - 1, last + 1) if 0 <= at <= 2 * _REACH]
        steps = [(_commonest(words[:, at], sharing), at) for at in adjacent]
        rest, at = max(steps, key=lambda step: step[0].sum(), default=(sharing & False, 0))
        if rest.mean() < _SHARE:
            break
        sharing, first, last = rest, min(first, at), max(last, at)
    row = int(sharing.argmax())
    offsets, string = np.arange(first, last + 1) - _REACH, words[row, first : last + 1]
    offsets = offsets[(offsets == 0) | ~index.has_pos(string, ["PUNCT"])]
    if len(offsets) < 3 or index.has_pos(words[row, offsets[offsets != 0] + _REACH], _LIGHT).all():
        return None
    return int(positions[row] + offsets[0]), int(positions[row] + offsets[-1])


def _commonest(words: Numbers, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which of the rows `among` have their commonest word."""
    found, counts = np.unique(words[among & (words >= 0)], return_counts=True)
    return among & (words == found[counts.argmax()]) if len(found) else among & False
