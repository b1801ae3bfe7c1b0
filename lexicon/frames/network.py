"""A small network that scores each frame, and each role of a frame, for a pair of nouns."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.frames.features import hypernyms
from lexicon.frames.inventory import inventory
from lexicon.models.arithmetic import Matrix, product
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.text.distinct import factorize

IMPOSSIBLE = -1e4
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Network:
    """A noun's meaning is its vector, read by `reading`, plus a row of `concept` for each of its hypernyms.

    One hidden layer turns two meanings and their cues into a question, whose product with a row of `role`
    or of `frame` is that one's score. `concepts` and `cues` name the rows of their tables.
    """

    lang: Language
    concepts: NDArray[np.integer]
    cues: list[str]
    weights: dict[str, Matrix]

    def questions(self, pairs: pl.DataFrame) -> Matrix:
        """A question for each row of `features.pairs`."""
        weights = self.weights
        lemmas, noun = factorize(pl.concat(pairs["evoker", "filler"]).to_frame())
        numbers = pl.col("^cue_.*$").cast(pl.Enum(self.cues), strict=False).to_physical().cast(pl.Int64)
        links, link = factorize(pairs.select(numbers.fill_null(-1)))
        meanings, cues = self._meanings(lemmas.to_series()), np.pad(weights["cue"], ((0, 1), (0, 0)))
        joined = sum(cues[column.to_numpy()] for column in links)

        # Both layers read the inputs, and add up a part for each: so a noun is worked out once.
        size = len(weights["hidden_bias"])
        readers = np.split(np.hstack([weights["hidden"], weights["output"][size:]]), 3)
        parts = []
        for inputs, rows, reader in zip(
            (meanings, meanings, joined), (*np.split(noun, 2), link), readers, strict=True
        ):
            used, places = np.unique(rows, return_inverse=True)
            parts.append((product(np.asarray(inputs)[used], reader), places))
        found = np.empty((len(pairs), len(weights["output_bias"])), np.float32)
        for start in range(0, len(found), _ROWS_AT_ONCE):
            batch = slice(start, start + _ROWS_AT_ONCE)
            total, *others = (part.take(places[batch], axis=0) for part, places in parts)
            for other in others:
                total += other
            hidden = np.maximum(total[:, :size] + weights["hidden_bias"], 0)
            found[batch] = product(hidden, weights["output"][:size]) + total[:, size:]
        return found + weights["output_bias"]

    def frame_scores(
        self, questions: Matrix, rows: NDArray[np.integer], frames: NDArray[np.integer]
    ) -> Matrix:
        """The score of each of `frames` for the question in that place of `rows`."""
        table = self.weights["frame"]
        return np.einsum("ij,ij->i", questions[rows, -table.shape[1] :], table[frames])

    def role_scores(self, questions: Matrix, frames: NDArray[np.integer]) -> Matrix:
        """The score of each option of each question's frame, padded with `IMPOSSIBLE`. Frame -1 has none."""
        table, starts = self.weights["role"], inventory().starts
        scores = np.full((len(frames), np.diff(starts).max()), IMPOSSIBLE, np.float32)
        order = np.argsort(frames, kind="stable")
        distinct, firsts = np.unique(frames[order], return_index=True)
        for frame, rows in zip(distinct, np.split(order, firsts[1:]), strict=False):
            if frame >= 0:
                options = table[starts[frame] : starts[frame + 1]]
                scores[rows, : len(options)] = np.einsum(
                    "ij,kj->ik", questions[rows, : table.shape[1]], options
                )
        return scores

    def _meanings(self, lemmas: pl.Series) -> Matrix:
        found = product(vectors(self.lang)(lemmas), self.weights["reading"]) + self.weights["reading_bias"]
        above = hypernyms(lemmas, self.lang).filter(
            pl.col("concept").is_in(pl.Series(self.concepts).implode())
        )
        above = above.with_columns(place=pl.int_range(pl.len()).over("noun"))
        # Each noun's first concept, then each one's second: much faster than NumPy's ragged sums.
        for nouns, concepts, weights, _ in above.sort("place").partition_by("place"):
            rows = self.weights["concept"][np.searchsorted(self.concepts, concepts.to_numpy())]
            found[nouns.to_numpy()] += rows * weights.to_numpy()[:, None]
        return found
