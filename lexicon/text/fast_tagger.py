"""The fast tagger: a small network that `training/tagger.py` distils from a larger one.

Each distinct word is encoded once, and its code alone settles most tokens. Only the rest pay for the
layers that read a window of codes.
"""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.network import Network, Tensor
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.vectors import vector_table
from lexicon.text.word_features import features, vector_rows, word_types

MODEL = "tagger"
REACH = 3
# A word needs no context if its best tag leads the next by this many nats.
SURE = 4.5


def word_codes(net: Network, feature_ids: Indices, vectors: Matrix, rows: Sequence[Indices]) -> Tensor:
    """A code for each word type.

    Args:
        net: Has the weights.
        feature_ids: A line for each type.
        vectors: The table of word vectors.
        rows: Each type's row of that table in lower case, and then capitalised. Empty if there is none.
    """
    projected = []
    for layer, column in zip(("small", "capital"), rows, strict=False):
        used, places = np.unique(column, return_inverse=True)
        projected.append((net.linear(layer, vectors[used]), places))

    def encode(batch: slice) -> Tensor:
        total = sum(net.take(part, places[batch]) for part, places in projected)
        return net.linear("code", net.relu(net.bag(net.weights["embedding"], feature_ids[batch], bias=total)))

    return net.batched(encode, len(feature_ids))


def context_scores(net: Network, codes: Tensor, types: Indices, sentence: Indices, tokens: Indices) -> Tensor:
    """What the window around each of some tokens adds to the score of each tag.

    Args:
        net: Has the weights.
        codes: The code of each word type.
        types: The type of each token of a text.
        sentence: The sentence of each. A window is padded where it leaves its sentence.
        tokens: The tokens to score.
    """
    places = np.arange(len(types)) + REACH * np.cumsum(np.diff(sentence, prepend=-1) != 0)
    padded = np.full(places.max() + 1 + REACH, len(codes))
    padded[places] = types
    codes = net.join([codes, net.weights["pad"]], axis=0)

    def scores(batch: slice) -> Tensor:
        window = net.take(codes, padded[places[tokens[batch], None] + np.arange(-REACH, REACH + 1)])
        return net.linear("output", net.relu(net.linear("hidden", net.relu(net.linear("window", window)))))

    return net.batched(scores, len(tokens))


class FastTagger:
    """Predicts UPOS and number together, as one tag."""

    def __init__(self, lang: Language, model: Weights) -> None:
        self._lang, self._lexicon = lang, full_forms(lang)
        self._net, names = Network(model.arrays), model.settings["features"]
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
        priors = self._net.linear("prior", codes)
        best = priors.argmax(axis=1)
        second, first = np.sort(priors, axis=1)[:, -2:].T
        tags, unsure = best[places], (first - second < SURE)[places]

        given, barred = self._constraints(words)
        unsure |= barred[given, tags] < 0
        tokens = np.flatnonzero(unsure)
        scores = context_scores(self._net, codes, places, words["sentence"].to_numpy(), tokens)
        tags[tokens] = (scores + priors[places[tokens]] + barred[given[tokens]]).argmax(axis=1)
        return self._tags[tags]

    def _constraints(self, words: pl.DataFrame) -> tuple[NDArray[np.intp], Matrix]:
        """For each word, a row of the matrix that is -inf for the tags that its given UPOS rules out."""
        classes = self._tags["pos"].unique(maintain_order=True).to_list()
        fits = np.array([[True] * len(self._tags), *(self._tags["pos"] == pos for pos in classes)])
        given = np.zeros(len(words), dtype=np.intp)
        if "pos" in words.columns:
            given += words["pos"].replace_strict(classes, range(1, len(fits)), default=0).to_numpy()
        return given, np.where(fits, np.float32(0), np.float32(-np.inf))

    def _packed_ids(self, word: str, case: int) -> bytes:
        return array("i", [self._ids.get(name, 0) for name in features(word, case, self._lexicon)]).tobytes()

    def _codes(self, types: pl.DataFrame) -> Matrix:
        packed = b"".join(map(self._feature_ids, types["word"].to_list(), types["case"].to_list()))
        ids = np.frombuffer(packed, dtype=np.intc).reshape(len(types), -1)
        rows = list(vector_rows(types, self._lang).T)
        return word_codes(
            self._net, ids, vector_table(self._lang).matrix if rows else np.empty(0, np.float32), rows
        )


@cache
def _tagger(lang: Language) -> FastTagger:
    return FastTagger(lang, lang.weights(MODEL))


def fast_tags(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """`FastTagger.tag`, with the language's shipped weights."""
    return _tagger(lang).tag(words)
