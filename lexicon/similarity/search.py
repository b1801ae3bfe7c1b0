"""Exact nearest neighbours among nominals, by S = α·S1 + (1 − α)·S2 (Kim & Baldwin 2013).

Each distinct noun is compared once, and a nominal's score is gathered from those of its nouns. Queries go
through in blocks, so memory does not grow with their number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.errors import InputError
from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.vocabulary import indices
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.similarity.nouns import NounSenses
from lexicon.similarity.synsets import bounded
from lexicon.similarity.words import comparison

# The best setting on held-out rows of the Italian table.
K, MEASURE, ALPHA = 15, "blend", 0.6
# What is left of S where two nominals differ in the link between their nouns. A compound has no link.
LINK = {"prep": 0.4, "determiner": 0.78, "number2": 0.92}
# The similarities of words that are held at a time.
_CELLS = 1 << 24
# `best` bounds the scores by the maxima of groups of this size.
_GROUP = 64


@dataclass(frozen=True)
class Nearest:
    """For each query, its neighbours, nearest first: their `rows`, S, S1 and S2.

    Where there are too few, the rest have the row -1 and the similarity -1.
    """

    rows: Indices
    similarity: Matrix
    first: Matrix
    second: Matrix


@dataclass(frozen=True)
class Compared:
    """A query's similarities: of its N1 and N2 to each noun of an index, and of its link to each row's."""

    place: int
    first: Matrix
    second: Matrix
    link: Matrix | None


class NominalIndex:
    """Nominals to search: a table with `n1` and `n2`, and with any of the columns of `LINK`."""

    def __init__(self, nominals: pl.DataFrame, lang: Language, measure: str = MEASURE) -> None:
        self.lang, self.measure = lang, measure
        lemmas, self.first, self.second = _vocabulary(nominals)
        self.nouns = NounSenses.of(lemmas, lang)
        self._compare = comparison(measure, self.nouns)
        links = _links(nominals)
        ranks = links.select(pl.struct(pl.all()).rank("dense") - 1).to_series()
        self._link_places = ranks.to_numpy().astype(np.intp)
        self._links = links[np.unique(self._link_places, return_index=True)[1]].rows()
        self._factors: dict[tuple[str | None, ...], Matrix] = {}

    def __len__(self) -> int:
        return len(self.first)

    def __getstate__(self) -> dict[str, Any]:
        """scikit-learn's users pickle their estimators, and a comparison is a closure."""
        return {name: value for name, value in vars(self).items() if name != "_compare"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _compare=comparison(state["measure"], state["nouns"]))

    def nearest(
        self,
        queries: pl.DataFrame,
        k: int = K,
        *,
        alpha: float = ALPHA,
        link: bool = True,
        skip: Indices | None = None,
    ) -> Nearest:
        """The `k` nearest rows to each query. `skip` has for each a row to pass over, its own, or -1."""
        check(k, alpha)
        shape = len(queries), min(k, len(self))
        found = Nearest(np.full(shape, -1), *np.full((3, *shape), -1, np.float32))
        with progress.task("Finding neighbours", len(queries)) as advance:
            for query in self.compared(queries, link=link):
                scores = self.scores(query, alpha)
                if skip is not None and skip[query.place] >= 0:
                    scores[skip[query.place]] = -1
                rows = best(scores, k)
                cells = query.place, slice(len(rows))
                found.rows[cells], found.similarity[cells] = rows, scores[rows]
                found.first[cells] = query.first[self.first[rows]]
                found.second[cells] = query.second[self.second[rows]]
                advance(1)
        return found

    def scores(self, query: Compared, alpha: float) -> Matrix:
        """S of a query with every row."""
        scores = (np.float32(alpha) * query.first).take(self.first)
        scores += (np.float32(1 - alpha) * query.second).take(self.second)
        if query.link is not None:
            scores *= query.link
        return scores

    def compare_one(self, query: pl.DataFrame, *, link: bool = True) -> tuple[NounSenses, Compared]:
        """A single query's two nouns, and the query compared."""
        nouns = self._described(pl.Series([query["n1"][0].lower(), query["n2"][0].lower()]))
        first, second = bounded(self.measure, self._compare(nouns))
        return nouns, Compared(0, first, second, self._factor(_links(query).row(0)) if link else None)

    def compared(self, queries: pl.DataFrame, *, link: bool = True) -> Iterator[Compared]:
        """Each query with its nouns compared, in the order that repeats the least work."""
        if queries.is_empty() or not len(self):
            return
        lemmas, first, second = _vocabulary(queries)
        nouns, links = self._described(lemmas), _links(queries).rows()
        for places in _tiles(first, second, max(_CELLS // len(self.nouns) // 2, 1)):
            needed, rows = np.unique([first[places], second[places]], return_inverse=True)
            words = bounded(self.measure, self._compare(nouns.take(needed)))
            for place, one, other in zip(places.tolist(), *rows.reshape(2, -1), strict=True):
                yield Compared(place, words[one], words[other], self._factor(links[place]) if link else None)

    def _described(self, lemmas: pl.Series) -> NounSenses:
        places = places_in(self.nouns.lemmas, lemmas)
        return self.nouns.take(places) if (places >= 0).all() else NounSenses.of(lemmas, self.lang)

    def _factor(self, link: tuple[str | None, ...]) -> Matrix:
        """For each row, what S is multiplied by for the ways in which its link differs from this one."""
        if link not in self._factors:
            factors = np.ones(len(self._links), np.float32)
            for mine, theirs, factor in zip(link, zip(*self._links, strict=True), LINK.values(), strict=True):
                factors[[None not in (mine, other) and mine != other for other in theirs]] *= factor
            self._factors[link] = factors[self._link_places]
        return self._factors[link]


def check(k: int, alpha: float = ALPHA) -> None:
    """Refuse a `k` or an `alpha` that is out of range."""
    if k < 1:
        raise InputError(f"k, the number of neighbours, must be 1 or more, not {k}")
    if not 0 <= alpha <= 1:
        raise InputError(f"alpha must be between 0 and 1, not {alpha:g}")


def best(scores: Matrix, k: int) -> Indices:
    """The places of the `k` highest scores that are not negative, highest first. Ties go to the earlier."""
    floor = np.float32(0)
    if (width := len(scores) // _GROUP) >= k:
        # Each of k groups has a score as high as the kth of their maxima, so no lower score is needed.
        maxima = scores[: width * _GROUP].reshape(_GROUP, width).max(axis=0)
        floor = max(floor, np.partition(maxima, -k)[-k])
    places = np.flatnonzero(scores >= floor)
    return places[np.argsort(-scores[places], kind="stable")[:k]]


def _vocabulary(nominals: pl.DataFrame) -> tuple[pl.Series, Indices, Indices]:
    """The distinct nouns, sorted, and the place among them of each N1 and N2."""
    nouns = pl.concat([nominals[name].cast(pl.String) for name in ("n1", "n2")])
    nouns = nouns.fill_null("").str.to_lowercase()
    lemmas = nouns.unique().sort()
    places = indices(nouns, lemmas)
    return lemmas, places[: len(nominals)], places[len(nominals) :]


def _links(nominals: pl.DataFrame) -> pl.DataFrame:
    absent = pl.repeat(None, len(nominals), dtype=pl.String, eager=True)
    return pl.DataFrame({name: nominals.get_column(name, default=absent).cast(pl.String) for name in LINK})


def _tiles(first: Indices, second: Indices, side: int) -> Iterator[NDArray[np.intp]]:
    """The queries in groups, each with at most `side` distinct first nouns and as many second ones."""
    bands = np.unique(first, return_inverse=True)[1] // side
    for band in range(bands.max() + 1):
        places = np.flatnonzero(bands == band)
        tiles = np.unique(second[places], return_inverse=True)[1] // side
        yield from (places[tiles == tile] for tile in range(tiles.max() + 1))
