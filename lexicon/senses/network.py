"""What a noun's context, vector and ending say about its sense.

An encoder turns the words around a noun into a vector, which the models of relations read. It learned from
raw text which kinds of noun stand where. A guesser gives the supersense of a noun that no list ranks.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Indices, Matrix, softmax
from lexicon.models.network import Network, Tensor
from lexicon.models.vocabulary import Vocabulary, bags, indices
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.senses.nouns import Nouns
from lexicon.text.distinct import factorize

MODEL = "senses"
# The first NEAR offsets are read each in its place; all of them are read as a bag.
OFFSETS = np.array([sign * distance for distance in range(1, 9) for sign in (-1, 1)])
NEAR = 6
# What the names of the context encoder's weights start with.
ENCODER = "encoder."


def context_vectors(net: Network, words: Tensor, around: Indices) -> Tensor:
    """The context encoder: a vector for each line of `around`, which has rows of the vectors `words`."""
    near, bag = net.linear("encoder.near", words), net.linear("encoder.bag", words)
    near = net.join([np.zeros((1, near.shape[1]), np.float32), near], axis=0)

    def encode(rows: slice) -> Tensor:
        inputs = net.join([net.take(near, around[rows, :NEAR] + 1), net.bag(bag, around[rows])])
        return net.linear("encoder.output", net.relu(net.linear("encoder.hidden", inputs)))

    return net.batched(encode, len(around))


def supersense_scores(net: Network, words: Tensor, endings: Indices) -> Tensor:
    """The guesser: a score for each supersense, from a word's vector and the indices of its endings."""
    return net.bag(net.weights["ending"], endings, bias=net.linear("guess", words))


@dataclass(frozen=True)
class Contexts:
    """For each noun, the row of `words` that stands at each of `OFFSETS`; -1 beyond its sentence."""

    words: pl.Series
    around: Indices

    @classmethod
    def of(cls, lemmas: pl.Series, sentences: Indices, nouns: Indices) -> "Contexts":
        """The contexts of the rows `nouns` of a running text, given each word's lemma and sentence."""
        words, places = factorize(lemmas.cast(pl.String).to_frame())
        wanted = nouns[:, None] + OFFSETS
        rows = wanted.clip(0, len(lemmas) - 1)
        inside = (rows == wanted) & (sentences[rows] == sentences[nouns, None])
        return cls(words.to_series().str.to_lowercase(), np.where(inside, places[rows], -1))

    def encode(self, net: Network, lang: Language) -> Matrix:
        """A vector for each context, by a network that has the encoder's weights."""
        return context_vectors(net, vectors(lang)(self.words), self.around)


class SenseModel:
    """The language's shipped weights, which `training/senses.py` makes."""

    def __init__(self, lang: Language) -> None:
        model = lang.weights(MODEL)
        self.net, self._endings = Network(model.arrays), Vocabulary(model.settings["endings"])

    def guess(self, nouns: Nouns) -> Matrix:
        """The probability of each supersense for each noun, from the word alone."""
        owners, endings, _ = nouns.endings()
        rows, _ = bags(owners.to_numpy(), indices(endings, self._endings), len(nouns.lemmas))
        return softmax(supersense_scores(self.net, nouns.vectors(), rows))


@cache
def sense_model(lang: Language) -> SenseModel | None:
    """The language's model, loaded once in a process. None if it has none."""
    return SenseModel(lang) if lang.has_model(MODEL) else None
