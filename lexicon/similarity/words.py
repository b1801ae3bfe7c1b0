"""How alike two nouns are. Each measure compares a noun with a whole vocabulary at once."""

import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.models.arithmetic import Matrix
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, SUPERSENSES
from lexicon.senses.priors import supersense_codes
from lexicon.similarity import synsets
from lexicon.similarity.hierarchy import hierarchy
from lexicon.similarity.nouns import NounSenses, typical_vector
from lexicon.similarity.sparse import Sparse

MEASURES = ("blend", *synsets.MEASURES, "vectors", "random")
# The share of each cosine in the blend, fitted to held-out rows of the Italian table.
_VECTOR, _KINDS, _SUPERSENSES, _HYPERNYMS = 0.32, 0.29, 0.19, 0.20
# A sense that is rarer adds next to nothing to a noun's hypernyms.
_RARE_SENSE = 0.03
# What a word scores with itself, where that is not 1.
_SAME = {"jcn": np.inf, "lch": np.log(2 * synsets.DEPTH)}

Comparison = Callable[[NounSenses], Matrix]


def comparison(measure: str, vocabulary: NounSenses) -> Comparison:
    """A function that gives a row for each of some nouns, with its similarity to each of the vocabulary."""
    if measure not in MEASURES:
        raise InputError(f"unknown measure {measure!r}: choose from {', '.join(MEASURES)}")
    if measure == "random":
        return _by_chance(vocabulary)
    prepare = {"blend": _by_blend, "vectors": _by_vectors}.get(measure, partial(_by_senses, measure))
    compare = prepare(vocabulary)

    def similarities(nouns: NounSenses) -> Matrix:
        found = compare(nouns)
        for noun in np.flatnonzero(np.diff(nouns.senses.starts) == 0).tolist():  # it is like itself alone
            found[noun, (vocabulary.lemmas == nouns.lemmas[noun]).to_numpy()] = _SAME.get(measure, 1)
        return found

    return similarities


def _by_senses(measure: str, vocabulary: NounSenses) -> Comparison:
    """As in the paper, two words are as alike as their two closest senses."""
    distinct, places = np.unique(vocabulary.senses.columns, return_inverse=True)
    compare = getattr(synsets.Synsets(distinct), measure)
    known = np.flatnonzero(np.diff(vocabulary.senses.starts))

    def similarities(nouns: NounSenses) -> Matrix:
        found = np.zeros((len(nouns), len(vocabulary)), np.float32)
        for noun in np.flatnonzero(np.diff(nouns.senses.starts)):
            best = np.max([compare(synset) for synset in nouns.senses.row(noun)[0].tolist()], axis=0)
            found[noun, known] = np.maximum.reduceat(best[places], vocabulary.senses.starts[known])
        return found

    return similarities


def _by_vectors(vocabulary: NounSenses) -> Comparison:
    embedded = _embedded(vocabulary)
    return lambda nouns: np.clip(_embedded(nouns) @ embedded.T, 0, 1)


def _by_blend(vocabulary: NounSenses) -> Comparison:
    """A weighted mean of four cosines: of word vectors, kinds, supersenses and hypernyms."""
    profiles, under = _profiles(vocabulary), _hypernyms(vocabulary).transposed(SIZE)

    def similarities(nouns: NounSenses) -> Matrix:
        mine, above = _profiles(nouns), _hypernyms(nouns)
        # For a lookup's two nouns, BLAS would spend longer repacking the vocabulary than multiplying.
        found = mine @ profiles.T if len(nouns) > 2 else np.stack([profiles @ row for row in mine])
        for noun, row in enumerate(found):
            ancestors, weights = above.row(noun)
            under.add_product(ancestors, _HYPERNYMS * weights, row)
        return np.clip(found, 0, 1, out=found)

    return similarities


def _by_chance(vocabulary: NounSenses) -> Comparison:
    """The baseline. A pair of words always draws the same number."""

    def seeds(lemmas: pl.Series) -> np.ndarray:
        return np.array([zlib.crc32(lemma.encode()) for lemma in lemmas], np.uint32)

    theirs = seeds(vocabulary.lemmas)

    def similarities(nouns: NounSenses) -> Matrix:
        mixed = (seeds(nouns.lemmas)[:, None] + theirs) * np.uint32(0x9E3779B1)
        return ((mixed ^ mixed >> 15) * np.uint32(0x85EBCA6B) / 2**32).astype(np.float32)

    return similarities


def _embedded(nouns: NounSenses) -> Matrix:
    table = vectors(nouns.lang)
    embedded = table(nouns.lemmas)
    lacking = np.flatnonzero(~embedded.any(axis=1))
    embedded[lacking] = table(nouns.read_as.gather(lacking))
    embedded -= typical_vector(nouns.lang) * embedded.any(axis=1, keepdims=True)
    return _scaled(embedded, 1)


def _profiles(nouns: NounSenses) -> Matrix:
    """The blend's dense parts, side by side. Those that a noun has make up for one that it lacks."""
    noun, synset, prior = nouns.senses.cells()
    supersenses = np.zeros((len(nouns), len(SUPERSENSES)), np.float32)
    np.add.at(supersenses, (noun, supersense_codes()[synset]), prior)
    parts = [(_embedded(nouns), _VECTOR), (nouns.kinds.copy(), _KINDS), (np.sqrt(supersenses), _SUPERSENSES)]
    return _scaled(np.hstack([_scaled(*part) for part in parts]), 1 - _HYPERNYMS)


def _scaled(rows: Matrix, square: float) -> Matrix:
    """The rows, changed in place so that each one's product with itself is `square`."""
    rows *= np.sqrt(square / np.maximum(np.einsum("ij,ij->i", rows, rows), 1e-9))[:, None]
    return rows


def _hypernyms(nouns: NounSenses) -> Sparse:
    """Each noun's hypernyms, weighted by their information and by the senses that have them."""
    noun, synset, prior = nouns.senses.cells()
    common = prior >= _RARE_SENSE * prior[nouns.senses.starts[noun]]
    sense, above, _ = hierarchy().ancestors.take(synset[common]).cells()
    cells, places = np.unique(noun[common][sense] * SIZE + above, return_inverse=True)
    weights = np.sqrt(np.bincount(places, prior[common][sense]) * hierarchy().information[cells % SIZE])
    kept = weights > 0
    return Sparse.of(cells[kept] // SIZE, cells[kept] % SIZE, weights[kept], len(nouns)).normalized()
