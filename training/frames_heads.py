"""Ranks the frames that each noun may evoke, for `frame-heads.tsv`.

FrameNet's lexical units are tied to synsets by their definitions, and spread along WordNet's hierarchy and
derivations. A noun of any language reaches them through its synsets, its English translations and its vector.
Boosted trees weigh these paths against the labelled nominals.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from lexicon.frames.inventory import inventory
from lexicon.resources.framenet import lexical_units
from lexicon.resources.languages import Language, language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, synsets, wordnet
from lexicon.senses.priors import sense_priors
from training.frames_data import ENGLISH, FOLDS

Dense = NDArray[np.float32]
Sparse = sparse.csr_array

_TRIED, _KEPT, _LEAST_CHANCE, _NOUNS_AT_ONCE = 14, 5, 0.015, 2000
_AXES, _FEW_ROWS = 192, 5


def matrix(rows: object, columns: object, values: object, shape: tuple[int, int]) -> Sparse:
    """A sparse matrix in which the values of a cell add up."""
    cells = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return Sparse((np.broadcast_to(np.asarray(values, np.float32), len(cells[0])), cells), shape)


def _shares(counts: Sparse, prior: float = 1e-9) -> Sparse:
    return Sparse(sparse.diags_array((1 / (counts.sum(axis=1) + prior)).astype(np.float32)) @ counts)


def _priors(lemmas: pl.Series, lang: Language) -> Sparse:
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
        self.members = _shares(
            matrix(senses["synset"], self.rows(senses["lemma"]), weights, (SIZE, len(self.words)))
        )
        nouns = annotations.filter(pos="N").rename({"evoker": "lemma"})
        self.of_words = [self._by_word(units.filter(pos=pos), 1) for pos in "NVA"]
        self.of_words += [
            _shares(self.of_words[0]),
            _shares(self._by_word(nouns, nouns["len"]), 2),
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
        self.of_synsets = [*self.spread(self.aligned), _shares(self._derivations()) @ _shares(verbs)]
        self.of_synsets.append(self.parents @ self.of_synsets[-1])

    def rows(self, words: pl.Series) -> NDArray[np.integer]:
        """The place of each among `words`, or -1."""
        return (
            words.cast(pl.Enum(self.words), strict=False)
            .to_physical()
            .cast(pl.Int64)
            .fill_null(-1)
            .to_numpy()
        )

    def embedded(self, words: pl.Series) -> Dense:
        """English words' vectors, without what all of them share."""
        raw = vectors(ENGLISH)(words)
        return normalize((raw - self._centre) @ self._axes) * raw.any(axis=1, keepdims=True)

    def spread(self, links: Sparse) -> list[Sparse]:
        """Synsets' frames, with those of their hypernyms, of their hyponyms and of their sisters."""
        below = _shares(Sparse(self.parents.T @ links), 1)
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
        return _pruned(matrix(synset, frame, weights / best[unit], (SIZE, self.size)).sqrt(), 0.25)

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


def _pruned(links: Sparse, least: float) -> Sparse:
    return Sparse(links * (links >= least))


@cache
def _projection(bridge: Bridge, lang: Language) -> Dense:
    """A linear map from the language's vectors to the English ones, fitted on the wordnet."""
    lemmas = wordnet(lang).senses["lemma"].unique().sort()
    own, english = vectors(lang)(lemmas), _translated(bridge, _priors(lemmas, lang) @ bridge.members)
    known = own.any(axis=1) & english.any(axis=1)
    own, english = own[known], english[known]
    return np.linalg.solve(own.T @ own + np.eye(own.shape[1], dtype=np.float32), own.T @ english)


def _translated(bridge: Bridge, translations: Sparse) -> Dense:
    used = np.unique(translations.indices)
    return normalize(translations[:, used] @ bridge.embedded(bridge.words.gather(used)))


class Nouns:
    """Nouns of one language, with their senses, their English words and their vectors in both languages."""

    def __init__(self, lemmas: pl.Series, lang: Language, bridge: Bridge) -> None:
        self.lemmas, self.lang, self.senses = lemmas, lang, _priors(lemmas, lang)
        self.synonyms = Sparse(self.senses @ bridge.members)
        own = vectors(lang)(lemmas)
        if lang == ENGLISH:
            rows = bridge.rows(lemmas)
            self.words = matrix(np.arange(len(rows)), rows.clip(0), rows >= 0, self.synonyms.shape)
            self.own = direct = bridge.embedded(lemmas)
        else:
            self.words = _shares(self.synonyms**2)
            self.own, direct = own, normalize(own @ _projection(bridge, lang))
        self.english = normalize(
            _translated(bridge, self.synonyms) + direct * (1 if lang == ENGLISH else 0.6)
        )


class Memory:
    """What some labelled nominals, of any language, say of nouns and of synsets."""

    def __init__(self, rows: pl.DataFrame, heads: dict[str, Nouns], bridge: Bridge) -> None:
        self.heads, self.counts = heads, {}
        for code, nouns in heads.items():
            for annotated in (False, True):
                part = rows.filter(lang=code, annotated=annotated)
                cells = nouns.lemmas.search_sorted(part["evoker"]), inventory().numbers(part["frame"]) + 1
                self.counts[code, annotated] = matrix(*cells, 1, (len(nouns.lemmas), bridge.size + 1))
        self.shares = {code: _shares(self.counts[code, False], 0.5)[:, 1:] for code in heads}
        links = sum(nouns.senses.T @ self.shares[code] for code, nouns in heads.items())
        self.of_synsets = bridge.spread(_pruned(Sparse(links), 0.02))
        self.of_words = Sparse(sum(nouns.words.T @ self.shares[code] for code, nouns in heads.items()))
        self.popularity = sum(shares.sum(axis=0) for shares in self.shares.values())

    def of_lemmas(self, nouns: Nouns) -> list[Sparse]:
        """The counts of the nouns themselves, with those of no frame first."""
        known = self.heads[nouns.lang.code].lemmas
        rows = known.search_sorted(nouns.lemmas).clip(upper_bound=len(known) - 1)
        same = matrix(np.arange(len(rows)), rows, known.gather(rows) == nouns.lemmas, (len(rows), len(known)))
        return [same @ self.counts[nouns.lang.code, annotated] for annotated in (False, True)]

    def of_neighbours(self, nouns: Nouns) -> list[Dense]:
        """The frames of the labelled nouns whose vectors are near, in the language and in English."""

        def votes(these: Dense, those: Dense, code: str) -> Dense:
            return np.exp(10 * (these @ those.T - 1)) @ self.shares[code]

        across = sum(votes(nouns.english, heads.english, code) for code, heads in self.heads.items())
        return [votes(nouns.own, self.heads[nouns.lang.code].own, nouns.lang.code), across]


def _candidates(nouns: Nouns, bridge: Bridge, memory: Memory) -> tuple[pl.DataFrame, Dense]:
    """Some frames for each noun, with the synset that leads to each, and the evidence for them."""
    counts = memory.of_lemmas(nouns)
    linked = [_shares(found, 0.3)[:, 1:] for found in counts]
    linked += [nouns.words @ links for links in (*bridge.of_words, memory.of_words)]
    linked += [nouns.synonyms @ links for links in (*bridge.of_words[:2], memory.of_words)]
    linked += [nouns.senses @ links for links in (*bridge.of_synsets, *memory.of_synsets)]
    nearest = np.zeros((len(nouns.lemmas), bridge.size), np.float32)
    framed, starts = np.unique(bridge.unit_frames, return_index=True)
    nearest[:, framed] = np.maximum.reduceat(nouns.english @ bridge.unit_vectors.T, starts, axis=1)
    near = [nearest, nouns.english @ bridge.centroids.T]
    near += [votes / (votes.sum(axis=1, keepdims=True) + 0.05) for votes in memory.of_neighbours(nouns)]
    rough = (
        sum(found.sqrt() for found in linked).toarray()
        + 2 * sum(near)
        + 9 * (counts[0] + counts[1] > 0)[:, 1:].toarray()
    )
    frame = np.argsort(-rough, axis=1, kind="stable")[:, :_TRIED].ravel()
    noun = np.repeat(np.arange(len(rough)), _TRIED)
    evidence = np.stack([found[noun, frame] for found in (*linked, *near, rough)], axis=1)
    grouped = evidence.reshape(len(rough), _TRIED, -1)
    best = grouped.max(axis=1)[noun]
    of_noun = [
        *(found.sum(axis=1) for found in counts),
        counts[0][:, [0]].sum(axis=1),
        np.diff(nouns.senses.indptr),
    ]
    facts = [
        *(fact[noun] for fact in of_noun),
        *(fact[frame] for fact in (*bridge.frame_facts, memory.popularity)),
    ]
    facts += [np.full(len(noun), nouns.lang == ENGLISH), best[:, 2], best[:, -1]]

    support = Sparse(sum(bridge.of_synsets) + 0.3 * sum(memory.of_synsets))
    senses = nouns.senses[noun].tocoo()
    paths = pl.DataFrame(
        {
            "row": senses.row,
            "synset": senses.col,
            "weight": senses.data**0.5 * support[senses.col, frame[senses.row]],
        }
    )
    paths = paths.filter(pl.col("weight") > 0).sort("weight", "synset").unique("row", keep="last")
    through = (
        pl.Series([], dtype=pl.String)
        .clear(len(noun))
        .scatter(paths["row"], synsets()["id"].gather(paths["synset"]))
    )
    table = pl.DataFrame(
        {"evoker": nouns.lemmas.gather(noun), "frame": inventory().frames.gather(frame), "synset": through}
    )
    return table, np.column_stack([evidence, evidence - best, *facts]).astype(np.float32)


class Ranker:
    """Trees that give the chance of a frame for a noun.

    `held_out` has the candidates of each fold's heads, ranked with no label of that fold.
    """

    def __init__(self, rows: pl.DataFrame, annotations: pl.DataFrame) -> None:
        self.bridge = bridge = Bridge(annotations)
        heads = {
            code: Nouns(part["evoker"].unique().sort(), language(code), bridge)
            for (code,), part in rows.group_by("lang", maintain_order=True)
        }
        # Few labelled heads are as unknown as most nouns are, so each is also ranked with none of its own labels.
        rows = rows.with_columns(head_fold=FOLDS + pl.col("evoker").rank("dense").cast(pl.Int64) % FOLDS)
        tables, evidence = [], []
        for fold in range(2 * FOLDS):
            held = pl.col("fold" if fold < FOLDS else "head_fold") == fold
            memory = Memory(rows.filter(~held), heads, bridge)
            for code in heads:
                lemmas = rows.filter(held, lang=code)["evoker"].unique().sort()
                table, found = _candidates(Nouns(lemmas, language(code), bridge), bridge, memory)
                tables.append(table.with_columns(lang=pl.lit(code), fold=pl.lit(fold, pl.Int64)))
                evidence.append(found)
        table, found, key = pl.concat(tables), np.concatenate(evidence), ["lang", "fold", "evoker"]
        gold = rows.with_columns(gold="frame", own="fold")
        rare = gold.filter(~pl.col("annotated"), pl.len().over("lang", "evoker") <= _FEW_ROWS)
        gold = pl.concat([gold, rare.with_columns(fold="head_fold")]).select(*key, "gold", "own")
        uses = table.with_row_index("row").join(gold, on=key)
        uses = (
            uses.group_by("row", "own", right=pl.col("frame").eq_missing(pl.col("gold"))).len().sort(pl.all())
        )
        chances, self.trees = np.zeros(len(table)), []
        for fold in range(FOLDS):
            part = uses.filter(pl.col("own") != fold)
            trees = HistGradientBoostingClassifier(
                learning_rate=0.08, max_iter=110, max_leaf_nodes=20, min_samples_leaf=40, l2_regularization=5,
                max_features=0.25, max_bins=63, early_stopping=False, random_state=fold,
            )  # fmt: skip
            self.trees.append(trees.fit(found[part["row"]], part["right"], sample_weight=part["len"].sqrt()))
            unseen = (table["fold"] == fold).to_numpy()
            chances[unseen] = trees.predict_proba(found[unseen])[:, 1]
        self.held_out = _likeliest(table.with_columns(chance=chances).filter(pl.col("fold") < FOLDS), key)
        self.memory = Memory(rows, heads, bridge)

    def ranked(self, lemmas: pl.Series, lang: Language) -> Iterator[pl.DataFrame]:
        """The `frame`, `chance` and `synset` of the likeliest frames of each `evoker`."""
        for start in range(0, len(lemmas), _NOUNS_AT_ONCE):
            nouns = Nouns(lemmas.slice(start, _NOUNS_AT_ONCE), lang, self.bridge)
            table, evidence = _candidates(nouns, self.bridge, self.memory)
            chances = np.mean([trees.predict_proba(evidence)[:, 1] for trees in self.trees[:2]], axis=0)
            yield _likeliest(table.with_columns(chance=chances), ["evoker"])


def _likeliest(table: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    chance = pl.col("chance")
    table = table.with_columns(chance / (chance.sum().over(key) + 0.02).clip(1))
    table = table.sort(*key, -chance, "frame").with_columns(chance.round(2).clip(0.01))
    place = pl.int_range(pl.len()).over(key)
    return table.filter((place == 0) | ((place < _KEPT) & (chance >= _LEAST_CHANCE)))
