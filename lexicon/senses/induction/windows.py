"""The words around each occurrence, as the clustering reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon.senses.induction.index import CONTENT_WORDS, Index, Numbers

# The neighbours on each side that are read in their places. Determiners are passed over.
NEIGHBOURS = 3
SLOTS = 2 * NEIGHBOURS + 1
_REACH = 64
OFFSETS = np.r_[-_REACH:0, 1 : _REACH + 1]


class Windows(NamedTuple):
    """Words are rows of the index's vocabulary, and -1 is none.

    `slots` has the neighbours, nearest first and left before right, and last the determiner. `sentence` has
    the content word at each of `OFFSETS` within the sentence, and `beyond` the one outside it.
    """

    slots: Numbers
    sentence: Numbers
    beyond: Numbers

    @classmethod
    def of(cls, index: Index, positions: Numbers, hidden: Sequence[int] | Numbers = ()) -> "Windows":
        """The windows at some positions. The word itself is left out wherever it recurs, as are `hidden`."""
        wanted = positions[:, None] + OFFSETS
        words = index.words[wanted.clip(0, len(index.words) - 1)].astype(np.int64)
        is_other = (words != index.words[positions, None]) & ~np.isin(words, hidden)
        words = np.where(is_other & (wanted >= 0) & (wanted < len(index.words)), words, -1)
        starts, ends = index.sentences(positions)
        inside = (wanted >= starts[:, None]) & (wanted < ends[:, None])
        near = np.where(inside, words, -1)
        sides = near[:, _REACH - 1 :: -1][:, : 3 * NEIGHBOURS], near[:, _REACH : _REACH + 3 * NEIGHBOURS]
        left, right = (_first(side, index.has_pos(side, ["DET"])) for side in sides)
        determiner = np.where(index.has_pos(sides[0][:, :1], ["DET"]), sides[0][:, :1], -1)
        slots = np.hstack([np.stack([left, right], axis=2).reshape(len(positions), -1), determiner])
        content = np.where(index.has_pos(words, CONTENT_WORDS), words, -1)
        return cls(slots, np.where(inside, content, -1), np.where(inside, -1, content))

    def renumbered(self) -> tuple[Numbers, "Windows"]:
        """The distinct words, and the windows with each word's place among those."""
        places = np.zeros(max(part.max(initial=0) for part in self) + 2, np.int64)
        for part in self:
            places[part] = 1
        words = np.flatnonzero(places[:-1])
        places[words], places[-1] = np.arange(len(words)), -1
        return words, Windows(*(places[part] for part in self))


def _first(side: Numbers, skipped: NDArray[np.bool_]) -> Numbers:
    return np.take_along_axis(side, np.argsort(skipped, axis=1, kind="stable")[:, :NEIGHBOURS], axis=1)
