"""Ties FrameNet's lexical units to synsets, and spreads them along WordNet's hierarchy and derivations."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from lexicon.frames.inventory import inventory
from lexicon.models.vocabulary import indices
from lexicon.resources.framenet import lexical_units
from lexicon.resources.languages import Language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, synsets, wordnet
from lexicon.senses.priors import sense_priors
from training.frames_data import ENGLISH

Dense = NDArray[np.float32]
Sparse = sparse.csr_array

_AXES = 192


def matrix(rows: object, columns: object, values: object, shape: tuple[int, int]) -> Sparse:
    """A sparse matrix in which the values of a cell add up."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return Sparse((np.broadcast_to(np.asarray(values, np.float32), len(cells[0])), cells), shape)


def row_shares(counts: Sparse, prior: float = 1e-9) -> Sparse:
    return Sparse(sparse.diags_array((1 / (counts.sum(axis=1) + prior)).astype(np.float32)) @ counts)


def sense_matrix(lemmas: pl.Series, lang: Language) -> Sparse:
    senses = sense_priors(wordnet(lang), lemmas)
    return matrix(senses["noun"], senses["synset"], senses["prior"], (len(lemmas), SIZE))


class Bridge:
    """The paths from English words and from synsets to frames."""

    def __init__(self, annotations: pl.DataFrame) -> None:
        self.size = len(inventory().frames)
        units = lexical_units().filter(pl.col("pos").is_in(["N", "V", "A"]))
        senses = wordnet(ENGLISH).senses
        self.words = pl.concat([senses["lemma"], units["lemma"]]).unique().sort()
        # A synset's commonest words translate it best.
        order = pl.int_range(pl.len()).over("synset")
        weights = senses.select((pl.col("count") + 1 / (1 + order)).sqrt()).to_series()
        self.members = row_shares(
            matrix(senses["synset"], self.rows(senses["lemma"]), weights, (SIZE, len(self.words)))
        )
        nouns = annotations.filter(pos="N").rename({"evoker": "lemma"})
        self.of_words = [self._by_word(units.filter(pos=pos), 1) for pos in "NVA"]
        self.of_words += [
            row_shares(self.of_words[0]),
            row_shares(self._by_word(nouns, nouns["len"]), 2),
            self._by_word(nouns.filter(link="compound"), 1),
        ]
        listed = units.filter(pos="N")
        self.frame_facts = [
            self.of_words[0].sum(axis=0),
            self.of_words[1].sum(axis=0),
            self.of_words[-1].sum(axis=0),
        ]

        above = synsets().select("synset", "ancestors", "distances").explode("ancestors", "distances")
        above = above.filter(pl.col("distances") > 0)
        self.above = matrix(
            above["synset"], above["ancestors"], 0.5 ** above["distances"].to_numpy(), (SIZE, SIZE)
        )
        direct = above.filter(distances=1)
        self.parents = matrix(direct["synset"], direct["ancestors"], 1, (SIZE, SIZE))
        self.units = units.filter(~pl.col("lemma").str.contains(" ")).sort("frame", maintain_order=True)
        raw = vectors(ENGLISH)(self.units["lemma"])
        self._centre = raw.mean(axis=0)
        self._axes = np.linalg.svd(raw - self._centre, full_matrices=False)[2][:_AXES].T
        self.unit_vectors = self.embedded(self.units["lemma"])
        self.unit_frames = inventory().numbers(self.units["frame"])
        belong = matrix(self.unit_frames, np.arange(len(self.units)), 1, (self.size, len(self.units)))
        self.centroids = normalize(belong @ self.unit_vectors)
        self.aligned = self._aligned(listed)
        verbs = self.of_words[1] + self.of_words[2]
        self.of_synsets = [*self.spread(self.aligned), row_shares(self._derivations()) @ row_shares(verbs)]
        self.of_synsets.append(self.parents @ self.of_synsets[-1])

    def rows(self, words: pl.Series) -> NDArray[np.integer]:
        """The place of each among `words`, or -1."""
        return indices(words, self.words)

    def embedded(self, words: pl.Series) -> Dense:
        """English words' vectors, without what all of them share."""
        raw = vectors(ENGLISH)(words)
        return normalize((raw - self._centre) @ self._axes) * raw.any(axis=1, keepdims=True)

    def spread(self, links: Sparse) -> list[Sparse]:
        """Synsets' frames, with those of their hypernyms, of their hyponyms and of their sisters."""
        below = row_shares(Sparse(self.parents.T @ links), 1)
        return [links, self.above @ links, below, self.parents @ below]

    def _by_word(self, table: pl.DataFrame, values: object) -> Sparse:
        cells = self.rows(table["lemma"]), inventory().numbers(table["frame"])
        return matrix(
            cells[0].clip(0), cells[1], np.asarray(values) * (cells[0] >= 0), (len(self.words), self.size)
        )

    def _aligned(self, units: pl.DataFrame) -> Sparse:
        """Each lexical unit goes to the synsets whose gloss, synonyms and neighbours agree with it."""
        senses = sense_priors(wordnet(ENGLISH), units["lemma"])
        unit, synset = senses["noun"].to_numpy(), senses["synset"].to_numpy()
        frame = inventory().numbers(units["frame"])[unit]
        glosses = synsets()["gloss"].str.replace('".*', "") + " " + synsets()["lemmas"].list.join(" ")
        reader = TfidfVectorizer(token_pattern=r"\b(\w{3,6})\w*", max_df=0.03, dtype=np.float32)
        read = Sparse(reader.fit_transform(glosses))
        defined = Sparse(reader.transform(units["definition"]))
        every = lexical_units()
        whole = matrix(inventory().numbers(every["frame"]), np.arange(len(every)), 1, (self.size, len(every)))
        topics = Sparse(normalize(whole @ reader.transform(every["definition"] + " " + every["lemma"])))
        gloss = (read + 0.5 * self.parents @ read)[synset]
        listed = Sparse((self.members > 0).astype(np.float32) @ self.of_words[0])
        around = Sparse(self.parents @ listed + self.parents.T @ listed)
        scores = 5 * (gloss * defined[unit]).sum(axis=1) + 5 * (gloss * topics[frame]).sum(axis=1)
        scores += 1.5 * np.log(listed[synset, frame].clip(1)) + np.log1p(around[synset, frame])
        weights = senses["prior"].to_numpy() ** 0.5 * np.exp(scores)
        best = np.zeros(len(units))
        np.maximum.at(best, unit, weights)
        return pruned(matrix(synset, frame, weights / best[unit], (SIZE, self.size)).sqrt(), 0.25)

    def _derivations(self) -> Sparse:
        """The verbs and adjectives that each synset's nouns come from."""
        folder = nltk_corpus("wordnet")
        lines = {
            pos: [line for line in (folder / f"data.{name}").read_text().splitlines() if line[0] != " "]
            for pos, name in {"n": "noun", "v": "verb", "a": "adj"}.items()
        }
        others = {(pos, line[:8]): line for pos in "va" for line in lines[pos]}
        found = [
            (synset, re.sub(r"\(.*", "", others[pos, offset].split()[2 + 2 * int(word, 16)]).lower())
            for synset, line in enumerate(lines["n"])
            for offset, pos, word in re.findall(r"\+ (\d{8}) ([va]) ..(..)", line)
        ]
        sources, words = pl.DataFrame(found, orient="row")
        rows = self.rows(words)
        return matrix(sources.to_numpy()[rows >= 0], rows[rows >= 0], 1, (SIZE, len(self.words)))


def pruned(links: Sparse, least: float) -> Sparse:
    return Sparse(links * (links >= least))
