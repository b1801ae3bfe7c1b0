"""The WordNet measures of Kim & Baldwin (2013), from one synset to many at once.

An inverted index lists the synsets under each hypernym. So a comparison takes one array operation for each
ancestor of the synset in hand, whatever the number of the others. The values are wn's.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from lexicon.files import read_arrow
from lexicon.models.arithmetic import Indices
from lexicon.resources.cache import cached
from lexicon.resources.wordnet import SIZE, synsets
from lexicon.similarity.hierarchy import hierarchy
from lexicon.similarity.sparse import Sparse, starts_of

MEASURES = ("wup", "lch", "jcn", "lin", "lesk", "path")
# The longest path from a noun to the root: wn's `taxonomy_depth`.
DEPTH = 19
# A word that occurs in a larger share of the glosses, such as "the", is a stop word.
_STOP_SHARE = 0.03

Values = NDArray[np.float64]


class Synsets:
    """Some synsets, by row. Each measure compares another synset with all of them.

    >>> Synsets([10815, 11048]).wup(10815).round(3)  # dog, with dog and cat
    array([1.   , 0.857])
    """

    def __init__(self, rows: ArrayLike) -> None:
        self.rows = np.asarray(rows, np.intp)
        self._hierarchy = hierarchy()

    def wup(self, synset: int) -> Values:
        """Wu & Palmer: the depth k of the lowest common hypernym, against the steps i and j up to it."""
        found = np.empty(len(self.rows))
        for above, i, places, j in self._shared(synset):
            k = int(self._hierarchy.depth[above]) + 1
            found[places] = (2 * k) / (i + j + 2 * k)
        return found

    def path(self, synset: int) -> Values:
        """The inverse of the number of synsets on the shortest path."""
        return 1 / self._path_length(synset)

    def lch(self, synset: int) -> Values:
        """Leacock & Chodorow: -log of the shortest path, as a share of the longest possible."""
        return np.log(2 * DEPTH / self._path_length(synset))

    def lin(self, synset: int) -> Values:
        """Lin: the information that the two share, as a part of all that they hold."""
        shared, whole = self._information(synset)
        return 2 * shared / np.where(whole > 0, whole, 1)

    def jcn(self, synset: int) -> Values:
        """Jiang & Conrath: the inverse of the information that the two do not share. It may be infinite."""
        shared, whole = self._information(synset)
        with np.errstate(divide="ignore"):
            return np.where(whole > 0, 1 / (whole - 2 * shared), 0)

    def lesk(self, synset: int) -> Values:
        """Lesk: the overlap of the glosses, with those of the direct hypernyms, as a cosine. wn has none."""
        found = np.zeros(len(self.rows))
        self._with_word.add_product(*_glosses().row(synset), found)
        return np.minimum(found, 1)

    @cached_property
    def _under(self) -> Sparse:
        return self._hierarchy.ancestors.take(self.rows).transposed(SIZE)

    @cached_property
    def _with_word(self) -> Sparse:
        return _glosses().take(self.rows).transposed(int(_glosses().columns.max()) + 1)

    def _shared(self, synset: int) -> Iterator[tuple[int, int, Indices, Indices]]:
        """From the root down: an ancestor, the steps to it, those of ours under it, and their steps."""
        ancestors, steps = self._hierarchy.ancestors.row(synset)
        for above, mine in zip(ancestors.tolist(), steps.tolist(), strict=True):
            yield above, mine, *self._under.row(above)

    def _path_length(self, synset: int) -> Values:
        steps = np.full(len(self.rows), 2 * DEPTH, np.int16)
        for _, mine, places, theirs in self._shared(synset):
            steps[places] = np.minimum(steps[places], theirs + mine)
        return steps.astype(np.float64) + 1

    def _information(self, synset: int) -> tuple[Values, Values]:
        """The information content of each lowest common hypernym, and the sum of the two synsets'."""
        information, shared = self._hierarchy.information, np.empty(len(self.rows))
        for above, _, places, _ in self._shared(synset):
            shared[places] = information[above]
        return shared, information[self.rows] + information[synset]


def bounded(measure: str, values: NDArray) -> NDArray:
    """A measure's values between 0 and 1, in the same order, so that two of them can be added."""
    if measure == "jcn":
        return 1 - 1 / (1 + np.abs(values))
    return values / float(np.log(2 * DEPTH)) if measure == "lch" else values


@cache
def _glosses() -> Sparse:
    """The words that describe each synset, by number."""

    def make(draft: Path) -> None:
        definition = pl.col("gloss").str.replace(r'; ".*', "")
        text = pl.concat_str(pl.col("lemmas").list.join(" "), definition, separator=" ")
        own = synsets().select("synset", word=text.str.to_lowercase().str.extract_all("[a-z]+"))
        own = own.explode("word").unique().filter(pl.len().over("word") < _STOP_SHARE * SIZE)
        parents = synsets().select("hypernyms", child="synset").explode("hypernyms")
        inherited = parents.join(own, left_on="hypernyms", right_on="synset")
        inherited = inherited.select(synset="child", word="word")
        words = pl.concat([own, inherited]).unique().with_columns(pl.col("word").rank("dense"))
        words.sort("synset", "word").write_ipc(draft / "words.arrow")

    owners, words = (column.to_numpy() for column in read_arrow(cached("glosses-v1", make) / "words.arrow"))
    return Sparse(starts_of(owners, SIZE), words, np.ones(len(words), np.float32)).normalized()
