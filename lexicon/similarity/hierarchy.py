"""WordNet's noun hierarchy as arrays. A synset is its row in `resources.wordnet.synsets()`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices
from lexicon.resources.cache import cached
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.wordnet import SIZE, synsets
from lexicon.similarity.sparse import Sparse, starts_of

# Kim & Baldwin used WordNet::Similarity, whose counts are SemCor's. With one added, none is zero.
COUNTS = "ic-semcor-add1.dat"


@dataclass(frozen=True)
class Hierarchy:
    """Each row of `ancestors` goes from the root down to the synset, so the last one shared is the lowest.

    Its values are the steps to each ancestor. `depth` is the longest path to the root, and `information`
    is -log of a synset's probability.
    """

    ancestors: Sparse
    depth: Indices
    information: NDArray[np.float64]

    def lowest_shared(self, first: int, second: int) -> int:
        """The lowest common hypernym of two synsets, which may be one of them."""
        theirs = set(self.ancestors.row(second)[0].tolist())
        return next(up for up in reversed(self.ancestors.row(first)[0].tolist()) if up in theirs)


@cache
def hierarchy() -> Hierarchy:
    """The hierarchy, mapped from the cache."""
    folder = cached("hierarchy-v2", _write)
    starts, ancestors, steps, depth, information = (
        np.asarray(np.load(folder / f"{place}.npy", mmap_mode="r")) for place in range(5)
    )
    return Hierarchy(Sparse(starts, ancestors, steps), depth, information)


def _write(draft: Path) -> None:
    depth, information = synsets()["depth"].to_numpy(), _information()
    pairs = _shortest_paths()
    below, above = pairs["synset"].to_numpy(), pairs["above"].to_numpy()
    # Of two common hypernyms that are equally deep, wn takes the more frequent.
    order = np.lexsort((-above, -information[above], depth[above], below))
    steps = pairs["steps"].to_numpy().astype(np.int16)
    for place, array in enumerate([starts_of(below, SIZE), above[order], steps[order], depth, information]):
        np.save(draft / f"{place}.npy", array)


def _shortest_paths() -> pl.DataFrame:
    """The `steps` from each `synset` to each one `above`.

    Where a synset has two parents, the shortest way may pass the ancestor by and come down to it again.
    """
    up = synsets().select("synset", above="ancestors", steps="distances").explode("above", "steps")
    tangled = synsets().filter(pl.col("ancestors").list.len() > pl.col("depth") + 1)
    detours = (
        up.join(tangled, on="synset", how="semi")
        .join(up.select(above="synset", top="above", down="steps"), on="above")
        .join(up.select("synset", top="above", rise="steps"), on=["synset", "top"])
        .select("synset", "above", steps=pl.col("rise") + pl.col("down"))
    )
    return pl.concat([up, detours]).group_by("synset", "above").min()


def _information() -> NDArray[np.float64]:
    lines = (nltk_corpus("wordnet_ic") / COUNTS).read_text(encoding="ascii").splitlines()[1:]
    counts = {int(name[:-1]): float(count) for name, count, *_ in map(str.split, lines) if name[-1] == "n"}
    ordered = np.array([counts[offset] for offset in sorted(counts)])
    return np.log(ordered.max() / ordered)
