"""Ranks the frames that each noun may evoke, for `frame-heads.tsv`.

A noun of any language reaches frames through its synsets, its English translations and its vector. Boosted
trees weigh these paths against the labelled nominals.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.preprocessing import normalize

from lexicon.frames.inventory import inventory
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import synsets, wordnet
from training.frames_bridge import Bridge, Dense, Sparse, matrix, pruned, row_shares, sense_matrix
from training.frames_data import ENGLISH, FOLDS

_TRIED, _KEPT, _LEAST_CHANCE, _NOUNS_AT_ONCE, _FEW_ROWS = 14, 5, 0.015, 2000, 5


@cache
def _projection(bridge: Bridge, lang: Language) -> Dense:
    """A linear map from the language's vectors to the English ones, fitted on the wordnet."""
    lemmas = wordnet(lang).senses["lemma"].unique().sort()
    own, english = vectors(lang)(lemmas), _translated(bridge, sense_matrix(lemmas, lang) @ bridge.members)
    known = own.any(axis=1) & english.any(axis=1)
    own, english = own[known], english[known]
    return np.linalg.solve(own.T @ own + np.eye(own.shape[1], dtype=np.float32), own.T @ english)


def _translated(bridge: Bridge, translations: Sparse) -> Dense:
    used = np.unique(translations.indices)
    return normalize(translations[:, used] @ bridge.embedded(bridge.words.gather(used)))


class Nouns:
    """Nouns of one language, with their senses, their English words and their vectors in both languages."""

    def __init__(self, lemmas: pl.Series, lang: Language, bridge: Bridge) -> None:
        self.lemmas, self.lang, self.senses = lemmas, lang, sense_matrix(lemmas, lang)
        self.synonyms = Sparse(self.senses @ bridge.members)
        own = vectors(lang)(lemmas)
        if lang == ENGLISH:
            rows = bridge.rows(lemmas)
            self.words = matrix(np.arange(len(rows)), rows.clip(0), rows >= 0, self.synonyms.shape)
            self.own = direct = bridge.embedded(lemmas)
        else:
            self.words = row_shares(self.synonyms**2)
            self.own, direct = own, normalize(own @ _projection(bridge, lang))
        self.english = normalize(
            _translated(bridge, self.synonyms) + direct * (1 if lang == ENGLISH else 0.6)
        )


class LabelCounts:
    """What some labelled nominals, of any language, say of nouns and of synsets."""

    def __init__(self, rows: pl.DataFrame, heads: dict[str, Nouns], bridge: Bridge) -> None:
        self.heads, self.counts = heads, {}
        for code, nouns in heads.items():
            for annotated in (False, True):
                part = rows.filter(lang=code, annotated=annotated)
                cells = nouns.lemmas.search_sorted(part["evoker"]), inventory().numbers(part["frame"]) + 1
                self.counts[code, annotated] = matrix(*cells, 1, (len(nouns.lemmas), bridge.size + 1))
        self.shares = {code: row_shares(self.counts[code, False], 0.5)[:, 1:] for code in heads}
        links = sum(nouns.senses.T @ self.shares[code] for code, nouns in heads.items())
        self.of_synsets = bridge.spread(pruned(Sparse(links), 0.02))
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


def _candidates(nouns: Nouns, bridge: Bridge, labels: LabelCounts) -> tuple[pl.DataFrame, Dense]:
    """Some frames for each noun, with the synset that leads to each, and the evidence for them."""
    counts = labels.of_lemmas(nouns)
    linked = [row_shares(found, 0.3)[:, 1:] for found in counts]
    linked += [nouns.words @ links for links in (*bridge.of_words, labels.of_words)]
    linked += [nouns.synonyms @ links for links in (*bridge.of_words[:2], labels.of_words)]
    linked += [nouns.senses @ links for links in (*bridge.of_synsets, *labels.of_synsets)]
    nearest = np.zeros((len(nouns.lemmas), bridge.size), np.float32)
    framed, starts = np.unique(bridge.unit_frames, return_index=True)
    nearest[:, framed] = np.maximum.reduceat(nouns.english @ bridge.unit_vectors.T, starts, axis=1)
    near = [nearest, nouns.english @ bridge.centroids.T]
    near += [votes / (votes.sum(axis=1, keepdims=True) + 0.05) for votes in labels.of_neighbours(nouns)]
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
        *(fact[frame] for fact in (*bridge.frame_facts, labels.popularity)),
    ]
    facts += [np.full(len(noun), nouns.lang == ENGLISH), best[:, 2], best[:, -1]]

    support = Sparse(sum(bridge.of_synsets) + 0.3 * sum(labels.of_synsets))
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
        # Most nouns have no label at all, so each labelled head is also ranked with none of its own.
        rows = rows.with_columns(head_fold=FOLDS + pl.col("evoker").rank("dense").cast(pl.Int64) % FOLDS)
        tables, evidence = [], []
        for fold in range(2 * FOLDS):
            held = pl.col("fold" if fold < FOLDS else "head_fold") == fold
            labels = LabelCounts(rows.filter(~held), heads, bridge)
            for code in heads:
                lemmas = rows.filter(held, lang=code)["evoker"].unique().sort()
                table, found = _candidates(Nouns(lemmas, language(code), bridge), bridge, labels)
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
        self.labels = LabelCounts(rows, heads, bridge)

    def ranked(self, lemmas: pl.Series, lang: Language) -> Iterator[pl.DataFrame]:
        """The `frame`, `chance` and `synset` of the likeliest frames of each `evoker`."""
        for start in range(0, len(lemmas), _NOUNS_AT_ONCE):
            nouns = Nouns(lemmas.slice(start, _NOUNS_AT_ONCE), lang, self.bridge)
            table, evidence = _candidates(nouns, self.bridge, self.labels)
            chances = np.mean([trees.predict_proba(evidence)[:, 1] for trees in self.trees[:2]], axis=0)
            yield _likeliest(table.with_columns(chance=chances), ["evoker"])


def _likeliest(table: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    chance = pl.col("chance")
    table = table.with_columns(chance / (chance.sum().over(key) + 0.02).clip(1))
    table = table.sort(*key, -chance, "frame").with_columns(chance.round(2).clip(0.01))
    place = pl.int_range(pl.len()).over(key)
    return table.filter((place == 0) | ((place < _KEPT) & (chance >= _LEAST_CHANCE)))
