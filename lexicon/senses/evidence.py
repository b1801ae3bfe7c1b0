"""What a noun's company, vector and ending say about its sense.

A network turns the words around a noun into a vector, and a sense's vector is the sum of its hypernyms'.
Their product estimates how much likelier that sense is in this context than anywhere. No sense-tagged text is
needed to learn it: what is said of all the kinds of fruit tells *pesca* the peach from *pesca* the fishing.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, synsets
from lexicon.senses.arithmetic import Matrix, product, softmax
from lexicon.text.distinct import factorize

WEIGHTS = "senses.npz"
# The first NEAR offsets are read each in its place; all of them are read as a bag.
OFFSETS = np.array([sign * distance for distance in range(1, 9) for sign in (-1, 1)])
NEAR = 6
CONTEXT_LAYERS = [
    f"{layer}.{part}" for layer in ("near", "bag", "hidden", "output") for part in ("weight", "bias")
]
_ENDING_SIZES = (2, 3, 4, 5)
_NOUNS_AT_ONCE = 2048

Weights = dict[str, Matrix]


@dataclass(frozen=True)
class Contexts:
    """For each noun, the row of `words` that stands at each of `OFFSETS`; -1 beyond its sentence."""

    words: pl.Series
    around: NDArray[np.intp]

    @classmethod
    def of(cls, lemmas: pl.Series, sentences: NDArray[np.integer], nouns: NDArray[np.integer]) -> "Contexts":
        """The contexts of the rows `nouns` of a running text."""
        words, places = factorize(lemmas.cast(pl.String).to_frame())
        wanted = nouns[:, None] + OFFSETS
        rows = wanted.clip(0, len(lemmas) - 1)
        inside = (rows == wanted) & (sentences[rows] == sentences[nouns, None])
        return cls(words.to_series().str.to_lowercase(), np.where(inside, places[rows], -1))

    def read(self, weights: Weights, lang: Language) -> Matrix:
        """A vector for each context, by the weights of `CONTEXT_LAYERS`."""
        embedded = vectors(lang)(self.words)
        near, bag = (np.pad(_layer(weights, name, embedded), ((0, 1), (0, 0))) for name in ("near", "bag"))
        found = np.empty((len(self.around), len(weights["output.bias"])), np.float32)
        for start in range(0, len(found), _NOUNS_AT_ONCE):
            around = self.around[start : start + _NOUNS_AT_ONCE]
            company = np.zeros((len(around), bag.shape[1]), np.float32)
            for column in around.T[around.max(axis=0) >= 0]:
                company += bag.take(column, axis=0)
            placed = near.take(around[:, :NEAR], axis=0).reshape(len(around), -1)
            hidden = np.maximum(_layer(weights, "hidden", np.hstack([placed, company])), 0)
            found[start : start + len(around)] = _layer(weights, "output", hidden)
        return found


def _layer(weights: Weights, name: str, values: Matrix) -> Matrix:
    return product(values, weights[f"{name}.weight"].T) + weights[f"{name}.bias"]


def endings(lemmas: pl.Series) -> pl.DataFrame:
    """The last letters of each `noun`, as a few `ending`s such as `-ione`."""
    nouns, lemma = lemmas.cast(pl.String).to_frame("lemma").with_row_index("noun"), pl.col("lemma")
    return pl.concat(
        nouns.filter(lemma.str.len_chars() > size).select("noun", ending="-" + lemma.str.tail(size))
        for size in _ENDING_SIZES
    )


class Evidence:
    """The weights that `training/senses.py` writes."""

    def __init__(self, lang: Language, arrays: dict[str, NDArray[np.generic]]) -> None:
        self._vectors = vectors(lang)
        self._endings = pl.Enum(arrays["endings"].tolist())
        self._concepts = np.full(SIZE, -1)
        self._concepts[arrays["concepts"].astype(np.intp)] = np.arange(len(arrays["concepts"]))
        self.weights = {
            name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"
        }

    def guess(self, lemmas: pl.Series) -> Matrix:
        """The chance of each supersense, from the word alone."""
        scores = _layer(self.weights, "guess", self._vectors(lemmas))
        found = endings(lemmas).with_columns(pl.col("ending").cast(self._endings, strict=False).to_physical())
        nouns, known = (column.to_numpy() for column in found.drop_nulls())
        np.add.at(scores, nouns, self.weights["ending"][known])
        return softmax(scores)

    def of_senses(self, senses: pl.DataFrame) -> Matrix:
        """A vector for each `synset`, or for its `supersense` alone where it is null."""
        found = self.weights["supersense"][senses["supersense"].to_numpy()]
        above = synsets()["ancestors"].gather(senses["synset"]).to_frame().with_row_index("sense")
        rows, ancestors = (column.to_numpy() for column in above.explode("ancestors").drop_nulls())
        concepts = self._concepts[ancestors]
        rows, concepts = rows[concepts >= 0], concepts[concepts >= 0]
        distinct, starts = np.unique(rows, return_index=True)
        found[distinct] += np.add.reduceat(self.weights["concept"][concepts], starts)
        return found


@cache
def evidence(lang: Language) -> Evidence | None:
    """The language's weights, if it has any."""
    if not lang.file(WEIGHTS).exists():
        return None
    with np.load(lang.file(WEIGHTS)) as arrays:
        return Evidence(lang, dict(arrays))
