"""A vector for each occurrence of a word, and the occurrences that are most like it."""

from dataclasses import dataclass

import numpy as np

from lexicon.resources.languages import Language
from lexicon.senses.arithmetic import Matrix
from lexicon.senses.induction.company import Company
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.induction.substitutes import NEARNESS, substitutes, unit

NEIGHBOURS = 10
# Beside the vectors' cosine, what counts for two occurrences' likeness: the words that their sentences share,
# those that the text around them shares, and how near they stand (one sense for each discourse).
_SENTENCE, _BEYOND, _NEAR = 1.0, 0.6, 0.4
_DISCOURSE_TOKENS = 200
# A word that is commoner than one token in this many says nothing of a sense.
_TOO_COMMON = 20
# All the senses of a word that the network knows point to that word. This much of that is taken out.
_OWN_DROPPED = 0.5
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Contexts:
    """The `vectors` of some occurrences, and `smoothed` with those of their `neighbours`."""

    vectors: Matrix
    smoothed: Matrix
    neighbours: Numbers


class ContextReader:
    """Reads the `sample` of a word's occurrences, and then any others in its light."""

    def __init__(self, index: Index, positions: Numbers, lang: Language) -> None:
        self._index, self._positions = index, positions
        self.hidden = np.unique(index.words[positions]).astype(np.int64)
        self.network = substitutes(lang)
        self._lemmas = index.vocabulary["lemma"].gather(self.hidden)
        company = Company.of(index, positions, self.hidden)
        vectors = self._vectors(company)
        self._centre = vectors.mean(axis=0)
        self._centred = unit(vectors - self._centre)

        terms, weights = self._terms(company)
        self._known = np.unique(terms[weights > 0])
        self._has_term = np.zeros((len(self._known) + 1, len(positions)), np.float32)
        owners = np.broadcast_to(np.arange(len(positions))[:, None], terms.shape)
        self._has_term[_places(self._known, terms), owners] = weights
        self._has_term[-1] = 0

        neighbours = self._neighbours(positions, company, vectors)
        self._lent = vectors + vectors[neighbours].mean(axis=1)
        self.sample = Contexts(vectors, self._smoothed(vectors, neighbours), neighbours)

    def smoothed(self, positions: Numbers) -> Matrix:
        """The smoothed vectors of any occurrences."""
        parts = []
        for start in range(0, len(positions), _ROWS_AT_ONCE):
            some = positions[start : start + _ROWS_AT_ONCE]
            company = Company.of(self._index, some, self.hidden)
            vectors = self._vectors(company)
            parts.append(self._smoothed(vectors, self._neighbours(some, company, vectors)))
        return np.concatenate(parts)

    def chances(self, centres: Matrix) -> Matrix:
        """For each vector, the chance of each other noun as a substitute."""
        return self.network.chances(centres, self._lemmas)

    def _smoothed(self, vectors: Matrix, neighbours: Numbers) -> Matrix:
        """One context is a noisy witness, so its neighbours and theirs are heard too."""
        return unit(vectors + 2 * self._lent[neighbours].mean(axis=1))

    def _rarity(self, words: Numbers) -> Matrix:
        rarity = np.log(len(self._index.words) / _TOO_COMMON / self._index.counts[words]).clip(0)
        return np.where(words >= 0, rarity, 0).astype(np.float32)

    def _terms(self, company: Company) -> tuple[Numbers, Matrix]:
        """The words in and beyond each sentence as different terms, weighted for a dot product."""
        inside = _SENTENCE**0.5 * unit(self._rarity(company.sentence) * NEARNESS)
        outside = _BEYOND**0.5 * unit(self._rarity(company.beyond))
        return np.where(company.sentence >= 0, 2 * company.sentence, 2 * company.beyond + 1), inside + outside

    def _neighbours(self, positions: Numbers, company: Company, vectors: Matrix) -> Numbers:
        terms, weights = self._terms(company)
        places = _places(self._known, terms)
        likeness = unit(vectors - self._centre) @ self._centred.T
        for row, is_known in enumerate(places < len(self._known)):
            likeness[row] += weights[row, is_known] @ self._has_term[places[row, is_known]]
        gaps = np.abs(positions[:, None] - self._positions).astype(np.float32)
        likeness += _NEAR * np.exp(-np.minimum(gaps / _DISCOURSE_TOKENS, 20))
        likeness[gaps == 0] = -np.inf
        return np.argpartition(-likeness, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]

    def _vectors(self, company: Company) -> Matrix:
        vectors = self.network.of_contexts(company, self._index)
        own = unit(self.network.of_words(self._lemmas).sum(axis=0))
        return unit(vectors - (_OWN_DROPPED * np.outer(vectors @ own, own)).astype(np.float32))


def _places(known: Numbers, wanted: Numbers) -> Numbers:
    """The place of each wanted number among the sorted known ones, or the place after the last."""
    places = np.searchsorted(known, wanted)
    return np.where(np.append(known, -2)[places] == wanted, places, len(known))
