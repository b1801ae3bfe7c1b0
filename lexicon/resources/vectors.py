"""Word vectors, read from a spaCy model once and then mapped from disk without importing spaCy."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.encoders import Encoder
from lexicon.resources.languages import Language
from lexicon.resources.packages import SPACY_VERSION, spacy_model


class Vectors:
    """Vectors of length 1. Many words share a row, and the last row, all zeros, is the unknown word's."""

    def __init__(self, folder: Path) -> None:
        self.matrix: NDArray[np.float32] = np.load(folder / "matrix.npy", mmap_mode="r")
        index = read_arrow(folder / "words.arrow")
        self.words, self._rows = index["word"], index["row"].to_numpy()

    @property
    def unknown(self) -> int:
        """The row of a word that has no vector."""
        return len(self.matrix) - 1

    def rows(self, words: Iterable[str]) -> NDArray[np.int32]:
        """The row of `matrix` for each word, in the letter case given."""
        wanted = words if isinstance(words, pl.Series) else pl.Series(list(words), dtype=pl.String)
        wanted = wanted.fill_null("")
        places = self.words.search_sorted(wanted).clip(upper_bound=len(self.words) - 1)
        found = (self.words.gather(places) == wanted).to_numpy()
        return np.where(found, self._rows[places.to_numpy()], self.unknown).astype(np.int32)

    def __call__(self, words: Iterable[str]) -> NDArray[np.float32]:
        """The vector of each word."""
        return np.asarray(self.matrix[self.rows(words)])


@cache
def vectors(lang: Language) -> Vectors | Encoder:
    """What gives the language's words their vectors, when it is called with them."""
    return Encoder(lang.encoder) if lang.encoder else vector_table(lang)


@cache
def vector_table(lang: Language) -> Vectors:
    """The vectors of the language's spaCy model."""

    def make(draft: Path) -> None:
        from spacy.vocab import Vocab

        model = spacy_model(lang.spacy_model)
        with progress.task("Reading word vectors"):
            vocab = Vocab().from_disk(model / "vocab")
            matrix = np.asarray(vocab.vectors.data, dtype=np.float32)
            matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
            np.save(draft / "matrix.npy", np.pad(matrix, ((0, 1), (0, 0))))
            rows = vocab.vectors.key2row
            index = {"word": [vocab.strings[key] for key in rows], "row": list(rows.values())}
            pl.DataFrame(index).cast({"row": pl.Int32}).sort("word").write_ipc(draft / "words.arrow")

    return Vectors(cached(f"vectors-{lang.spacy_model}-{SPACY_VERSION}-v1", make))
