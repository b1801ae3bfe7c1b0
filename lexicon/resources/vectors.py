"""Word vectors, read once from the files of a spaCy model, without spaCy, and then mapped from disk."""

import json
import struct
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.downloads import release
from lexicon.resources.encoders import Encoder
from lexicon.resources.languages import Language
from lexicon.resources.packages import spacy_model
from lexicon.resources.sorted_keys import places_in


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
    """The vectors of the language's spaCy model. If it has none, every word is unknown."""
    if not lang.spacy_vectors:
        return Vectors(np.zeros((1, 1), np.float32), pl.DataFrame({"word": [""], "row": [0]}))
    source = release(lang.spacy_model)

    def make(draft: Path) -> None:
        import msgpack

        vocab = spacy_model(source.name) / "vocab"
        with progress.task("Reading word vectors"):
            matrix = np.load(vocab / "vectors").astype(np.float32)
            matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)
            np.save(draft / "matrix.npy", np.pad(matrix, ((0, 1), (0, 0))))
            rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
            words = {_key(word): word for word in json.loads((vocab / "strings.json").read_bytes())}
            words.update(source.details.get("symbols", []))
            known = [(words[key], row) for key, row in rows.items() if key in words]
            index = pl.DataFrame(known, {"word": pl.String, "row": pl.Int32}, orient="row")
            index.sort("word").write_ipc(draft / "words.arrow")

    folder = cached(f"vectors-{source.name}-{source.version}-v2", make)
    return Vectors(np.load(folder / "matrix.npy", mmap_mode="r"), read_arrow(folder / "words.arrow"))


def _key(word: str) -> int:
    """The key of a word's vector in spaCy: the MurmurHash64A of its UTF-8, with seed 1."""
    data, factor, mask = word.encode(), 0xC6A4A7935BD1E995, (1 << 64) - 1
    whole = len(data) // 8
    key = 1 ^ (len(data) * factor & mask)
    for block in struct.unpack_from(f"<{whole}Q", data):
        block = block * factor & mask
        key = (key ^ (block ^ block >> 47) * factor) * factor & mask
    if rest := data[8 * whole :]:
        key = (key ^ int.from_bytes(rest, "little")) * factor & mask
    key = (key ^ key >> 47) * factor & mask
    return key ^ key >> 47
