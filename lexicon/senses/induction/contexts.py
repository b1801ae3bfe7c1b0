"""A vector for each occurrence of a word, and the occurrences that are most like it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix, unit
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.induction.substitutes import NEARNESS, substitutes
from lexicon.senses.induction.windows import Windows

NEIGHBOURS = 10
# Beside the vectors' cosine, what counts for two occurrences' likeness: the words that their sentences share,
# those that the text around them shares, and how near they are (one sense for each discourse).
_SENTENCE, _BEYOND, _NEAR = 1.0, 0.6, 0.4
_DISCOURSE_TOKENS = 200
# A word that is commoner than one token in this many says nothing of a sense.
_TOO_COMMON = 20
# In every sense, a word's contexts point to the word itself. This share of that component is removed.
_OWN_DROPPED = 0.5
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class EncodedContexts:
    """The `vectors` of some occurrences, and `smoothed` with those of their `neighbours`."""

    vectors: Matrix
    smoothed: Matrix
    neighbours: Numbers


class ContextReader:
    """Encodes a `sample` of a word's occurrences. Any others then find their neighbours in that sample."""

    def __init__(self, index: Index, positions: Numbers, lang: Language) -> None:
        self._index, self._positions, self.lang = index, positions, lang
        self.hidden = np.unique(index.words[positions]).astype(np.int64)
        self.network = substitutes(lang)
        self._lemmas = index.vocabulary["lemma"].gather(self.hidden)
        windows = Windows.of(index, positions, self.hidden)
        vectors = self._vectors(windows)
        self._centre = vectors.mean(axis=0)
        self._centred = unit(vectors - self._centre)

        terms, weights = self._terms(windows)
        self._known = pl.Series(np.unique(terms[weights > 0]))
        self._has_term = np.zeros((len(self._known) + 1, len(positions)), np.float32)
        owners = np.broadcast_to(np.arange(len(positions))[:, None], terms.shape)
        self._has_term[self._places(terms), owners] = weights
        self._has_term[-1] = 0

        neighbours = self._neighbours(positions, windows, vectors)
        self._with_neighbours = vectors + vectors[neighbours].mean(axis=1)
        self.sample = EncodedContexts(vectors, self._smoothed(vectors, neighbours), neighbours)

    def smoothed(self, positions: Numbers) -> Matrix:
        """The smoothed vectors of any occurrences."""
        parts = []
        for start in range(0, len(positions), _ROWS_AT_ONCE):
            some = positions[start : start + _ROWS_AT_ONCE]
            windows = Windows.of(self._index, some, self.hidden)
            vectors = self._vectors(windows)
            parts.append(self._smoothed(vectors, self._neighbours(some, windows, vectors)))
        return np.concatenate(parts)

    def probabilities(self, centres: Matrix) -> Matrix:
        """For each vector, the probability of each other noun as a substitute."""
        return self.network.probabilities(centres, self._lemmas)

    def _smoothed(self, vectors: Matrix, neighbours: Numbers) -> Matrix:
        """One context is noisy, so the vectors of its neighbours, and of theirs, are added to it."""
        return unit(vectors + 2 * self._with_neighbours[neighbours].mean(axis=1))

    def _rarity(self, words: Numbers) -> Matrix:
        rarity = np.log(len(self._index.words) / _TOO_COMMON / self._index.counts[words]).clip(0)
        return np.where(words >= 0, rarity, 0).astype(np.float32)

    def _terms(self, windows: Windows) -> tuple[Numbers, Matrix]:
        """The words in and beyond each sentence as different terms, weighted for a dot product."""
        inside = _SENTENCE**0.5 * unit(self._rarity(windows.sentence) * NEARNESS)
        outside = _BEYOND**0.5 * unit(self._rarity(windows.beyond))
        return np.where(windows.sentence >= 0, 2 * windows.sentence, 2 * windows.beyond + 1), inside + outside

    def _places(self, terms: Numbers) -> Numbers:
        """Each term's row of `_has_term`. A term that the sample lacks has -1, the row of zeros."""
        return places_in(self._known, pl.Series(terms.ravel())).reshape(terms.shape)

    def _neighbours(self, positions: Numbers, windows: Windows, vectors: Matrix) -> Numbers:
        terms, weights = self._terms(windows)
        places = self._places(terms)
        likeness = unit(vectors - self._centre) @ self._centred.T
        for row, is_known in enumerate(places >= 0):
            likeness[row] += weights[row, is_known] @ self._has_term[places[row, is_known]]
        gaps = np.abs(positions[:, None] - self._positions).astype(np.float32)
        likeness += _NEAR * np.exp(-np.minimum(gaps / _DISCOURSE_TOKENS, 20))
        likeness[gaps == 0] = -np.inf
        return np.argpartition(-likeness, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]

    def _vectors(self, windows: Windows) -> Matrix:
        vectors = self.network.of_contexts(windows, self._index)
        own = unit(self.network.of_words(self._lemmas).sum(axis=0))
        return unit(vectors - (_OWN_DROPPED * np.outer(vectors @ own, own)).astype(np.float32))
