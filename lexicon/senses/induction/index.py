"""A corpus as arrays on disk, so that a look-up reads only the places where its word occurs.

    vocabulary.arrow   a row for each word: a lemma in lower case and a part of speech, in alphabetical order
    words              the vocabulary's row for each token. A token's place in this array is its position
    postings           the positions of each word in turn. Function words have none: they are found by a scan
    sentences          the position at which each sentence starts, and then the end. Likewise `passages`
    stretches.arrow    a row for each run of passages with one shard, document, subcorpus and year

Sources are in alphabetical order, so a position does not depend on how the corpus was cut or added to.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.files import read_arrow

Numbers = NDArray[np.int64]

NUMBER = np.dtype("<u4")
FUNCTION_WORDS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
CONTENT_WORDS = ("NOUN", "PROPN", "ADJ", "VERB")
TOKENS_AT_ONCE = 1 << 22


class Index:
    """The index in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.words, self._postings = self._mapped("words"), self._mapped("postings")
        self._sentences, self._passages = self._mapped("sentences"), self._mapped("passages")
        # `lemma`, `pos`, `count`, and `start`: where its postings begin, if it has any.
        self.vocabulary = read_arrow(folder / "vocabulary.arrow")
        self._tagged: dict[tuple[str, ...], NDArray[np.bool_]] = {}

    def _mapped(self, name: str) -> NDArray[np.uint32]:
        file = self._folder / name
        return np.asarray(np.memmap(file, NUMBER, "r")) if file.stat().st_size else np.empty(0, NUMBER)

    @cached_property
    def stretches(self) -> pl.DataFrame:
        """Their `position`, `passage` and `place`; their `shard`, and first `token` in it; their origin."""
        return read_arrow(self._folder / "stretches.arrow")

    @cached_property
    def counts(self) -> Numbers:
        """How often each word occurs."""
        return self.vocabulary["count"].to_numpy()

    def rows_of(self, lemma: str) -> pl.DataFrame:
        """The vocabulary's rows for a lemma, each with its number as `word`."""
        lemmas = self.vocabulary["lemma"]
        first, last = lemmas.search_sorted(lemma, "left"), lemmas.search_sorted(lemma, "right")
        return self.vocabulary[first:last].with_row_index("word", first)

    def has_pos(self, words: NDArray[np.integer], tags: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each word has one of these parts of speech. -1 has none."""
        if (key := tuple(tags)) not in self._tagged:
            self._tagged[key] = np.append(self.vocabulary["pos"].is_in(key).to_numpy(), False)
        return self._tagged[key][words]

    def positions(self, words: Sequence[int], *, most: int | None = None, seed: int = 0) -> Numbers:
        """Where the words occur, in order. Of more than `most` places, a sample of that many."""
        ends = self.counts[list(words)].cumsum()
        chosen = sample(int(ends[-1]), most, seed)
        found = []
        for word, end in zip(words, ends, strict=True):
            first = end - self.counts[word]
            nth = chosen[(chosen >= first) & (chosen < end)] - first
            start = self.vocabulary["start"][int(word)]
            found.append(self._scanned(word, nth) if start is None else self._postings[start + nth])
        return np.sort(np.concatenate(found).astype(np.int64))

    def _scanned(self, word: int, nth: Numbers) -> Numbers:
        found, seen = [], 0
        for start in range(0, len(self.words), TOKENS_AT_ONCE):
            places = np.flatnonzero(self.words[start : start + TOKENS_AT_ONCE] == word)
            found.append(start + places[nth[(nth >= seen) & (nth < seen + len(places))] - seen])
            seen += len(places)
        return np.concatenate(found)

    def sentences(self, positions: Numbers) -> tuple[Numbers, Numbers]:
        """Where the sentence of each position starts and ends."""
        after = np.searchsorted(self._sentences, positions.astype(NUMBER), "right")
        return self._sentences[after - 1].astype(np.int64), self._sentences[after].astype(np.int64)

    def window(self, positions: Numbers, offsets: Numbers) -> Numbers:
        """The word at each offset from each position; -1 beyond its sentence."""
        starts, ends = self.sentences(positions)
        wanted = positions[:, None] + offsets
        inside = (wanted >= starts[:, None]) & (wanted < ends[:, None])
        return np.where(inside, self.words[np.where(inside, wanted, 0)].astype(np.int64), -1)

    def origins(self, positions: Numbers) -> pl.DataFrame:
        """The `document`, `subcorpus`, `year` and `place` of each position, and its `shard` and `token`."""
        wanted = pl.Series(positions)
        found = self.stretches[self.stretches["position"].search_sorted(wanted, "right") - 1]
        passages = np.searchsorted(self._passages, positions.astype(NUMBER), "right") - 1
        return found.with_columns(
            position=wanted,
            place=pl.col("place") + pl.Series(passages) - pl.col("passage"),
            token=pl.col("token") + wanted - pl.col("position"),
        ).drop("passage")


def sample(size: int, most: int | None, seed: int) -> Numbers:
    """The numbers below `size`, or `most` of them drawn by the seed, in order."""
    if most is None or size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))
