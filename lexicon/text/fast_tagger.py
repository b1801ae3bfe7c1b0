"""The fast tagger: a small network in NumPy that `training/tagger.py` distils from spaCy and treebanks.

Each distinct word is encoded once, and its code alone settles most tokens. Only the rest pay for the
layers that read a window of codes.

Weights and activations lie on a grid so coarse that float32 sums them without rounding. The order of the
sums, which BLAS picks by processor and by batch, therefore cannot change a tag.
"""

from array import array
from functools import cache, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.vectors import vector_table
from lexicon.text.word_features import features, vector_rows, word_types

MODEL = "tagger"
REACH = 3
WEIGHT_GRID, _ACTIVATION_GRID = 256, 32
# A word is sure if its best tag leads the next by this many nats.
SURE = 4.5
# Batches of this size stay in the processor's cache.
_BATCH = 1024

Floats = NDArray[np.float32]


def padded(types: NDArray[np.intp], sentence: NDArray[np.int32], pad: int) -> tuple[NDArray[np.intp], ...]:
    """The types in a row, with `pad` around each sentence so that no window leaves it; and their places."""
    places = np.arange(len(types)) + REACH * np.cumsum(np.diff(sentence, prepend=-1) != 0)
    row = np.full(places.max(initial=0) + 1 + REACH, pad)
    row[places] = types
    return row, places


def on_grid(values: Floats, steps: int) -> Floats:
    """The values, rounded in place to multiples of 1 / `steps`."""
    values *= steps
    np.rint(values, out=values)
    values *= 1 / steps
    return values


class FastTagger:
    """Predicts UPOS and number together, as one tag."""

    def __init__(self, lang: Language, model: Weights) -> None:
        self._lang, self._lexicon = lang, full_forms(lang)
        self._weights, names = model.arrays, model.settings["features"]
        self._ids = dict(zip(names, range(1, len(names) + 1), strict=True))
        pos, number = zip(*model.settings["tags"], strict=True)
        self._tags = pl.DataFrame({"pos": pos, "number": [value or None for value in number]})
        self._feature_ids = lru_cache(1 << 18)(self._packed_ids)

    def tag(self, words: pl.DataFrame) -> pl.DataFrame:
        """The `pos` and `number` of each `form`, in its `sentence`. A `pos` that `words` gives is obeyed."""
        if words.is_empty():
            return self._tags.clear()
        types, places = word_types(words, self._lang)
        codes = self._codes(types)
        priors = self._layer("prior", codes)
        best = priors.argmax(axis=1)
        second, first = np.sort(priors, axis=1)[:, -2:].T
        tags, unsure = best[places], (first - second < SURE)[places]

        given, barred = self._constraints(words)
        unsure |= barred[given, tags] < 0
        row, centres = padded(places, words["sentence"].to_numpy(), len(types))
        open_tokens = np.flatnonzero(unsure)
        for start in range(0, len(open_tokens), _BATCH):
            batch = open_tokens[start : start + _BATCH]
            window = row[centres[batch, None] + np.arange(-REACH, REACH + 1)]
            hidden = self._activated("window", codes.take(window, axis=0).reshape(len(batch), -1))
            scores = self._layer("output", self._activated("hidden", hidden))
            tags[batch] = (scores + priors[places[batch]] + barred[given[batch]]).argmax(axis=1)
        return self._tags[tags]

    def _constraints(self, words: pl.DataFrame) -> tuple[NDArray[np.intp], Floats]:
        """For each word, a row of the matrix that is -inf for the tags that its given UPOS rules out."""
        classes = self._tags["pos"].unique(maintain_order=True).to_list()
        fits = np.array([[True] * len(self._tags), *(self._tags["pos"] == pos for pos in classes)])
        given = np.zeros(len(words), dtype=np.intp)
        if "pos" in words.columns:
            given += words["pos"].replace_strict(classes, range(1, len(fits)), default=0).to_numpy()
        return given, np.where(fits, np.float32(0), np.float32(-np.inf))

    def _packed_ids(self, word: str, case: int) -> bytes:
        return array("i", [self._ids.get(name, 0) for name in features(word, case, self._lexicon)]).tobytes()

    def _codes(self, types: pl.DataFrame) -> Floats:
        """The code of each type, and last that of the padding."""
        packed = b"".join(map(self._feature_ids, types["word"].to_list(), types["case"].to_list()))
        ids = np.frombuffer(packed, dtype=np.intc).reshape(len(types), -1)
        total = np.zeros((len(types), self._weights["embedding"].shape[1]), dtype=np.float32)
        for name, rows in zip(("small", "capital"), vector_rows(types, self._lang).T, strict=False):
            distinct, places = np.unique(rows, return_inverse=True)
            found = on_grid(vector_table(self._lang).matrix[distinct], WEIGHT_GRID)
            total += self._layer(name, found).take(places, axis=0)
        for start in range(0, len(types), _BATCH):
            batch = slice(start, start + _BATCH)
            total[batch] += self._weights["embedding"].take(ids[batch].T, axis=0).sum(axis=0)
        codes = on_grid(self._layer("code", _rectified(total)), _ACTIVATION_GRID)
        return np.concatenate([codes, self._weights["pad"]])

    def _layer(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._weights[name]
        outputs += self._weights[f"{name}_bias"]
        return outputs

    def _activated(self, name: str, inputs: Floats) -> Floats:
        return _rectified(self._layer(name, inputs))


def _rectified(values: Floats) -> Floats:
    return on_grid(np.maximum(values, 0, out=values), _ACTIVATION_GRID)


@cache
def _tagger(lang: Language) -> FastTagger:
    return FastTagger(lang, lang.weights(MODEL))


def fast_tags(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """`FastTagger.tag`, with the language's shipped weights."""
    return _tagger(lang).tag(words)
