"""What could stand in a word's place: a small network's guess from the context alone.

Two occurrences have one sense if the same words could replace them (Başkaya and others, 2013). The network
gives each context a vector that points to those of its substitutes.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix, softmax, unit
from lexicon.models.network import Network, Tensor
from lexicon.models.vocabulary import WordTable
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.senses.induction.index import Index
from lexicon.senses.induction.windows import OFFSETS, Windows
from lexicon.senses.priors import described_nouns

MODEL = "induction"
NEARNESS = (1 / np.sqrt(np.abs(OFFSETS) + 2)).astype(np.float32)
# Lower than in training: a sense is told by its many fair substitutes, and not by its best one.
_INVERSE_TEMPERATURE = 8


def word_embeddings(net: Network, word_vectors: Tensor, own: Tensor) -> Tensor:
    """A word's embedding is a projection of its vector, plus its `own` row, which a rare word lacks."""
    return net.linear("code", word_vectors) + own


def context_vectors(net: Network, embeddings: Tensor, windows: Windows) -> Tensor:
    """A vector for each window, whose words are rows of `embeddings`."""
    padded = net.join([np.zeros((1, embeddings.shape[1]), np.float32), embeddings], axis=0)
    parts = [net.take(padded, windows.slots + 1)]
    for words, nearness in ((windows.sentence, NEARNESS), (windows.beyond, np.float32(1))):
        weights = (words >= 0) * nearness
        # A bag is about as long whatever it holds.
        weights /= np.sqrt((weights**2).sum(axis=1, keepdims=True) + nearness.max() ** 2)
        parts.append(net.bag(embeddings, words, weights))
    inputs = net.join(parts)
    return net.linear("output", net.relu(net.linear("hidden", inputs))) + net.linear("direct", inputs)


def vectors_of(model: Weights, lang: Language) -> Callable[[pl.Series], Matrix]:
    """What gives a model its word vectors: the table that is stored with it, or else the language."""
    if "vectors" not in model.arrays:
        return vectors(lang)
    table = WordTable(model.settings["words"], model.arrays["vectors"])
    return lambda lemmas: unit(table(lemmas))


class Substitutes:
    """The language's shipped network, which `training/induction.py` makes.

    Attributes:
        nouns: The common nouns among which substitutes are sought.
    """

    def __init__(self, lang: Language) -> None:
        model = lang.weights(MODEL)
        self._net, self.vectors = Network(model.arrays), vectors_of(model, lang)
        self._own = WordTable(model.settings["lemmas"], model.arrays["own"])
        lemmas = pl.Series(model.settings["lemmas"])
        common = described_nouns(lang)["lemma"]
        if common.is_empty():
            common = wordnet(lang).senses.filter(pl.col("count") > 1)["written"]
        self.nouns = lemmas.filter(lemmas.is_in(common.implode()))
        self._substitutes = self.of_words(self.nouns)

    def of_contexts(self, windows: Windows, index: Index) -> Matrix:
        """A vector of length 1 for each window of the indexed text."""
        words, renumbered = windows.renumbered()
        embeddings = self._embeddings(index.vocabulary["lemma"].gather(words))
        return unit(context_vectors(self._net, embeddings, renumbered))

    def of_words(self, lemmas: pl.Series) -> Matrix:
        """A vector of length 1 for each word as a substitute; zeros for a word that has no vector."""
        return unit(self._net.linear("substitute", self._embeddings(lemmas)))

    def probabilities(self, contexts: Matrix, replaced: pl.Series) -> Matrix:
        """For each context's vector, the probability of each of `nouns` as a substitute for `replaced`."""
        scores = _INVERSE_TEMPERATURE * contexts @ self._substitutes.T
        scores[:, self.nouns.is_in(replaced.implode()).to_numpy()] = -np.inf
        return softmax(scores)

    def z_scores(self, contexts: Matrix, words: Matrix) -> Matrix:
        """How well each word's vector suits each context's, in standard deviations above the common nouns."""
        usual = contexts @ self._substitutes.T
        spread = np.maximum(usual.std(axis=1, keepdims=True), 1e-9)
        return (contexts @ words.T - usual.mean(axis=1, keepdims=True)) / spread * words.any(axis=1)

    def _embeddings(self, lemmas: pl.Series) -> Matrix:
        return word_embeddings(self._net, self.vectors(lemmas), self._own(lemmas))


@cache
def substitutes(lang: Language) -> Substitutes:
    """The language's network, loaded once in a process.

    Raises:
        ResourceError: The language has none.
    """
    return Substitutes(lang)
