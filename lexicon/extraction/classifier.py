"""The classifier of candidates: a small network in NumPy, which `training/extraction.py` trains.

Like the tagger's, its numbers lie on a grid that float32 sums without rounding, so that a candidate's verdict
cannot depend on the batch that it is in.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lexicon.extraction.evidence import COUNTS, Evidence
from lexicon.resources.languages import Language
from lexicon.text.fast_tagger import Floats, on_grid

MODEL = "extraction"
VERDICTS = (None, "fixed-phrase", "attachment", "proper-noun", "not-noun")
# A count is kept as this many times the natural logarithm of one more than itself.
COUNT_SCALE = 8
# On that scale, a count that is within this of another is about three quarters of it.
_MOSTLY = 2
_ACTIVATION_GRID = 64
_BATCH = 512


def numbers(counts: NDArray[np.uint8], facts: Floats) -> Floats:
    """The network's numeric inputs, all of about the same size."""
    return on_grid(np.hstack([counts.astype(np.float32) / (4 * COUNT_SCALE), facts]), _ACTIVATION_GRID)


class Classifier:
    """Gives each candidate's chance of each of the `VERDICTS`."""

    def __init__(self, arrays: Mapping[str, NDArray]) -> None:
        self._counts = arrays["counts"]
        self._weights = {name: values.copy() for name, values in arrays.items() if name != "counts"}
        for table in ("vectors", "shapes"):
            on_grid(self._weights[table], _ACTIVATION_GRID)

    def predict_proba(self, evidence: Evidence) -> NDArray[np.float64]:
        """One row for each candidate, and one column for each verdict."""
        numeric = numbers(self._counts[evidence.counts], evidence.facts)
        scores = self._weights["crosses"].take(evidence.crosses.T, axis=0).sum(axis=0)
        for start in range(0, len(scores), _BATCH):
            batch = slice(start, start + _BATCH)
            words = self._weights["vectors"].take(evidence.vectors[batch], axis=0)
            words += self._weights["shapes"].take(evidence.shapes[batch], axis=0)
            values = np.hstack([words.reshape(len(words), -1), numeric[batch]])
            for layer in ("input", "hidden"):
                values = on_grid(self._layer(layer, values).clip(0), _ACTIVATION_GRID)
            scores[batch] += self._layer("output", values)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        return odds / odds.sum(axis=1, keepdims=True)

    def opens_with_noun(self, evidence: Evidence) -> NDArray[np.bool_]:
        """Whether the training corpus has each first word mostly as a noun, if it has it at all."""
        seen, nouns = (evidence.counts[:, COUNTS.index((table, "n1.word"))] for table in ("word", "noun"))
        return self._counts[nouns] + _MOSTLY >= self._counts[seen]

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[name] + self._weights[f"{name}_bias"]


@cache
def classifier(lang: Language) -> Classifier:
    """The language's shipped classifier."""
    return Classifier(lang.weights(MODEL).arrays)
