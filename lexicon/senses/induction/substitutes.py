"""What could stand in a word's place: a small network's guess from the company alone.

Two occurrences have one sense if the same words could replace them (Başkaya and others, 2013). The network
gives each context a vector that points to those of its substitutes.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.senses.arithmetic import Matrix, softmax
from lexicon.senses.induction.company import OFFSETS, Company
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.priors import described_nouns

WEIGHTS = "induction.npz"
NEARNESS = (1 / np.sqrt(np.abs(OFFSETS) + 2)).astype(np.float32)
# Lower than in training: a sense is told by its many fair substitutes, and not by its best one.
_SHARPNESS = 8


def bag_weights(words: Numbers, nearness: Matrix | float) -> Matrix:
    """The weight of each word in a bag, which is as long whatever it holds."""
    weights = ((words >= 0) * nearness).astype(np.float32)
    return weights / np.sqrt((weights**2).sum(axis=1, keepdims=True) + float(np.max(nearness)) ** 2)


def unit(rows: Matrix) -> Matrix:
    """The rows at length 1. A row of zeros stays so."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


class WordTable:
    """A row of numbers for each of some sorted `lemmas`, which are stored as lines of UTF-8."""

    def __init__(self, lines: NDArray[np.generic], rows: NDArray[np.generic]) -> None:
        self.lemmas, self._rows = pl.Series(lines.tobytes().decode().split("\n")), rows

    def __call__(self, lemmas: pl.Series) -> Matrix:
        """Each lemma's row; zeros for one that has none."""
        places = self.lemmas.search_sorted(lemmas).clip(upper_bound=len(self.lemmas) - 1)
        known = (self.lemmas.gather(places) == lemmas).to_numpy()
        return self._rows[places.to_numpy()].astype(np.float32) * known[:, None]


def word_vectors(lang: Language, arrays: dict[str, NDArray[np.generic]]) -> Callable[[pl.Series], Matrix]:
    """The vectors that a network reads: those stored with it, or else the language's."""
    if "vectors" not in arrays:
        return vectors(lang)
    table = WordTable(arrays["words"], arrays["vectors"])
    return lambda lemmas: unit(table(lemmas))


def _common_nouns(lang: Language) -> pl.Series:
    """Those that the language describes, or else those that its wordnet has counted in use."""
    if len(described := described_nouns(lang)["lemma"]):
        return described
    return wordnet(lang).senses.filter(pl.col("count") > 1)["written"]


class Substitutes:
    """The weights that `training/induction.py` writes."""

    def __init__(self, lang: Language, arrays: dict[str, NDArray[np.generic]]) -> None:
        self.vectors = word_vectors(lang, arrays)
        self._own = WordTable(arrays["lemmas"], arrays["own"])
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items() if "." in name}
        # The common nouns among which substitutes are sought.
        self.nouns = self._own.lemmas.filter(self._own.lemmas.is_in(_common_nouns(lang).implode()))
        self._substitutes = self.of_words(self.nouns)

    def of_contexts(self, company: Company, index: Index) -> Matrix:
        """A vector of length 1 for each occurrence."""
        parts = company.slots, company.sentence, company.beyond
        words = np.unique(np.concatenate([part[part >= 0] for part in parts]))
        codes = np.pad(self._codes(index.vocabulary["lemma"].gather(words)), ((0, 1), (0, 0)))
        rows = np.full(words.max(initial=0) + 2, len(words), np.int32)
        rows[words] = np.arange(len(words))
        inputs = [codes[rows[company.slots]].reshape(len(company.slots), -1)]
        for bag, nearness in ((company.sentence, NEARNESS), (company.beyond, 1.0)):
            weights = bag_weights(bag, nearness)
            inputs.append(
                np.stack([weight @ codes[row] for weight, row in zip(weights, rows[bag], strict=True)])
            )
        read = np.hstack(inputs)
        return unit(
            self._layer("output", np.maximum(self._layer("hidden", read), 0)) + self._layer("direct", read)
        )

    def of_words(self, lemmas: pl.Series) -> Matrix:
        """A vector of length 1 for each word as a substitute; zeros for a word that has no vector."""
        return unit(self._layer("substitute", self._codes(lemmas)))

    def chances(self, contexts: Matrix, replaced: pl.Series) -> Matrix:
        """For each context's vector, the chance of each of `nouns` as a substitute for the `replaced`."""
        scores = _SHARPNESS * contexts @ self._substitutes.T
        scores[:, self.nouns.is_in(replaced.implode()).to_numpy()] = -np.inf
        return softmax(scores)

    def standing(self, contexts: Matrix, words: Matrix) -> Matrix:
        """How well each word's vector suits each context's, in standard deviations above the common nouns."""
        usual = contexts @ self._substitutes.T
        spread = np.maximum(usual.std(axis=1, keepdims=True), 1e-9)
        return (contexts @ words.T - usual.mean(axis=1, keepdims=True)) / spread * words.any(axis=1)

    def _codes(self, lemmas: pl.Series) -> Matrix:
        return self._layer("code", self.vectors(lemmas)) + self._own(lemmas)

    def _layer(self, name: str, values: Matrix) -> Matrix:
        return values @ self._weights[f"{name}.weight"].T + self._weights.get(f"{name}.bias", 0)


@cache
def substitutes(lang: Language) -> Substitutes:
    """The language's network."""
    with np.load(lang.file(WEIGHTS)) as arrays:
        return Substitutes(lang, dict(arrays))
