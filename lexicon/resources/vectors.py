"""Word vectors. A language's table is unpacked once, and then mapped from disk."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.files import read_arrow
from lexicon.models.arithmetic import unit
from lexicon.models.weights import SUFFIX, Weights
from lexicon.resources.cache import cached
from lexicon.resources.encoders import Encoder
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in

VECTORS = "vectors"


class Vectors:
    """Vectors of length 1. Many words share a row, and the last row, all zeros, is the unknown word's."""

    def __init__(self, matrix: NDArray[np.float32], index: pl.DataFrame) -> None:
        self.matrix = matrix
        self.words, self._rows = index["word"], index["row"].to_numpy()

    @property
    def unknown(self) -> int:
        """The row of a word that has no vector."""
        return len(self.matrix) - 1

    def rows(self, words: Iterable[str]) -> NDArray[np.int32]:
        """The row of `matrix` for each word, in the letter case given."""
        wanted = words if isinstance(words, pl.Series) else pl.Series(list(words), dtype=pl.String)
        places = places_in(self.words, wanted)
        return np.where(places >= 0, self._rows[places], self.unknown).astype(np.int32)

    def __call__(self, words: Iterable[str]) -> NDArray[np.float32]:
        """The vector of each word."""
        return np.asarray(self.matrix[self.rows(words)])


@cache
def vectors(lang: Language) -> Vectors | Encoder:
    """What gives the language's words their vectors, when it is called with them."""
    return Encoder(lang.encoder) if lang.encoder else vector_table(lang)


@cache
def vector_table(lang: Language) -> Vectors:
    """The vectors of the language's model `vectors`. If it has none, every word is unknown."""
    if not lang.has_model(VECTORS):
        return Vectors(np.zeros((1, 1), np.float32), pl.DataFrame({"word": [""], "row": [0]}))
    file = lang.file(VECTORS + SUFFIX)

    def make(draft: Path) -> None:
        with progress.task("Reading word vectors"):
            table = Weights.load(file)
            np.save(
                draft / "matrix.npy",
                np.pad(unit(table.arrays["matrix"].astype(np.float32)), ((0, 1), (0, 0))),
            )
            words = table.arrays["words"].tobytes().decode().split("\n")
            index = pl.DataFrame({"word": words, "row": table.arrays["rows"].astype(np.int32)})
            index.sort("word").write_ipc(draft / "words.arrow")

    with ZipFile(file) as archive:  # it lists a checksum of each array
        state = "".join(
            f"{member.CRC:08x}" for member in archive.infolist() if member.filename != "header.npy"
        )
    folder = cached(f"vectors-{lang.code}-{state}", make)
    return Vectors(np.load(folder / "matrix.npy", mmap_mode="r"), read_arrow(folder / "words.arrow"))
