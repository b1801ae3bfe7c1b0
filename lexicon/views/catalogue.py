"""A lexicon held in memory, for a program that looks up many things: search, listings, the review queue.

A build is indexed once. The corrected rows get a small index of their own, which is laid over it.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.patterns import unaccented
from lexicon.views.articles import Article, articles
from lexicon.views.lookup import lemma_of, nominal_of, ranked
from lexicon.views.snapshot import Snapshot

FACETS = (
    "relation",
    "prep",
    "phrase_type",
    "supersense1",
    "supersense2",
    "source",
    "set_term",
    "frame",
    "role",
)
PLACES = ("trajector", "landmark", "first", "last")
# A wrong entry does more harm the more it is met, but one common entry must not outweigh all doubt.
_DOUBT = (1 - pl.col("confidence")) * (pl.col("frequency") + 2).log(2)
_LAST_LETTER = "\U0010ffff"


class Listing(NamedTuple):
    """Some rows of the entries table, out of `total`."""

    rows: pl.DataFrame
    total: int


def folded(text: pl.Expr) -> pl.Expr:
    """The text's words in lower case, without accents or signs.

    >>> pl.select(folded(pl.lit("Città d’Arte"))).item()
    'citta d arte'
    """
    bare = unaccented(text).str.to_lowercase()
    return bare.str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars()


class _Postings:
    """The rows that have each name. Names are sorted, so those with one beginning lie together."""

    def __init__(self, rows: pl.DataFrame, names: pl.Expr) -> None:
        pairs = rows.select(name=names).with_row_index("place").explode("name").drop_nulls()
        pairs = pairs.unique().sort("name", "place")
        firsts = pairs["name"].is_first_distinct()
        self._names = pairs["name"].filter(firsts).to_list()
        self._starts = np.append(firsts.arg_true().to_numpy(), np.uint32(len(pairs)))
        self._places = pairs["place"].to_numpy()

    def of(self, name: str) -> np.ndarray:
        return self._between(name, name + "\0")

    def starting(self, start: str) -> np.ndarray:
        return self._between(start, start + _LAST_LETTER)

    def _between(self, low: str, high: str) -> np.ndarray:
        first, last = (self._starts[bisect_left(self._names, name)] for name in (low, high))
        return self._places[first:last]


class _Index:
    """Entries in rank order, and the places of their keys, nouns and words."""

    def __init__(self, entries: pl.LazyFrame) -> None:
        self.rows = rows = ranked(entries).rechunk()
        self.folded = rows.select(folded(pl.col("phrase"))).to_series()
        self.keys = _Postings(rows, pl.concat_list("key"))
        self.nouns = _Postings(rows, pl.concat_list("n1", "n2"))
        words = pl.concat_str(self.folded, folded(pl.concat_str("n1", "n2", separator=" ")), separator=" ")
        self.words = _Postings(rows, words.str.split(" "))
        self.lemmas = rows.select(lemma=pl.concat_list("n1", "n2").explode().drop_nulls().unique())
        self.lemmas = self.lemmas.with_columns(folded=folded(pl.col("lemma")))
        self.doubtful = _doubtful(rows.with_row_index("place"))["place"].to_numpy()

    def matching(self, text: str) -> np.ndarray:
        """The rows in which each word of the folded text begins a word, the best match first."""
        met = np.ones(len(self.rows), bool)
        for word in set(text.split()):
            has = np.zeros_like(met)
            has[self.words.starting(word)] = True
            met &= has
        places = np.flatnonzero(met)
        found = pl.DataFrame([self.folded[places], *self.rows["frequency", "key", "sense"][places]])
        return _closest(found.with_columns(place=places), pl.col("phrase"), text)["place"].to_numpy()


def _doubtful(rows: pl.DataFrame) -> pl.DataFrame:
    unseen = rows.filter(pl.col("source") != "corrected")
    return unseen.sort(-_DOUBT, "key", "sense", nulls_last=True)


def _closest(rows: pl.DataFrame, phrase: pl.Expr, text: str) -> pl.DataFrame:
    whole_words = (" " + phrase + " ").str.contains(f" {text} ", literal=True)
    order = (phrase == text, whole_words, phrase.str.starts_with(text), "frequency", "key", "sense")
    return rows.sort(order, descending=[True] * 4 + [False] * 2)


class Catalogue:
    """The entries of a snapshot. `earlier` lends its index, if it is of the same build."""

    def __init__(self, snapshot: Snapshot, earlier: "Catalogue | None" = None) -> None:
        self.snapshot, self.manifest, self.about = snapshot, snapshot.manifest, snapshot.about
        same = earlier if earlier and earlier.manifest == snapshot.manifest else None
        self._built: _Index = same._built if same else _Index(snapshot.build.scan("entries"))
        self._corrected = _Index(snapshot.revision.rows.lazy())
        self._moved = snapshot.revision.moved
        self._standing = np.ones(len(self._built.rows), bool)
        for key in snapshot.revision.replaced:
            self._standing[self._built.keys.of(key)] = False

    def _gather(
        self,
        places: Callable[[_Index], np.ndarray],
        order: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: ranked(rows.lazy()),
        limit: int | None = None,
        offset: int = 0,
    ) -> Listing:
        """The rows that `places` picks from both indexes. It gives each index's in this `order`."""
        if offset < 0 or (limit or 0) < 0:
            raise InputError("a limit or an offset cannot be negative")
        built, corrected = places(self._built), places(self._corrected)
        built, end = built[self._standing[built]], None if limit is None else offset + limit
        rows = self._built.rows[built[:end]]
        if len(corrected):
            rows = order(pl.concat([rows, self._corrected.rows[corrected[:end]]]))
        return Listing(rows.slice(offset, limit), len(built) + len(corrected))

    def entry(self, key: str) -> pl.DataFrame:
        """The senses of the entry with this key, or of the one that a corrected lemma moved it to."""
        return self._gather(lambda index: index.keys.of(self._moved.get(key, key))).rows

    def is_rejected(self, key: str) -> bool:
        """Whether the build has this entry, and the corrections leave it out."""
        return len(self._built.keys.of(key)) > 0 and self.entry(key).is_empty()

    def entry_of(self, phrase: str) -> pl.DataFrame:
        """The senses of the entry that a typed phrase reads as."""
        try:
            return self.entry(nominal_of(phrase, self.about.lang)["key"])
        except InputError:
            return self._built.rows.clear()

    def of_noun(self, lemma: str, limit: int | None = None) -> Listing:
        """The senses that have this noun, by association."""
        return self._gather(lambda index: index.nouns.of(lemma), limit=limit)

    def has_noun(self, lemma: str) -> bool:
        """Whether any entry has this noun."""
        return bool(self._standing[self._built.nouns.of(lemma)].any() or len(self._corrected.nouns.of(lemma)))

    def articles(self, rows: pl.DataFrame) -> list[Article]:
        """Entries, or rows of `classify`, for a person to read."""
        if rows.columns != self._built.rows.columns:
            rows = pl.concat([self._built.rows.clear(), rows], how="diagonal_relaxed")
        return articles(rows, self.about.wordnet, self.manifest.inventory, self._all)

    def search(self, text: str, limit: int | None = 20, offset: int = 0) -> Listing:
        """The senses whose words begin with the text's, blind to accents and case; else with its lemmas."""
        found = self._matching(text, limit, offset)
        if found.total or not text.strip():
            return found
        if len(entry := self.entry_of(text)):
            return Listing(entry.slice(offset, limit), len(entry))
        return (
            found if " " in text.strip() else self._matching(lemma_of(text, self.about.lang), limit, offset)
        )

    def _matching(self, typed: str, limit: int | None, offset: int) -> Listing:
        if not (text := _fold(typed)):
            return Listing(self._built.rows.clear(), 0)
        return self._gather(
            lambda index: index.matching(text),
            lambda rows: _closest(rows, folded(pl.col("phrase")), text),
            limit,
            offset,
        )

    def nouns(self, text: str = "", limit: int = 20) -> list[tuple[str, int]]:
        """The nouns that begin with the text, each with its number of senses: itself, then the commonest."""
        start = _fold(text)
        found = self._noun_counts.filter(pl.col("folded").str.starts_with(start) & bool(start or not text))
        found = found.sort(pl.col("folded") != start, maintain_order=True).head(limit)
        return [(lemma, senses) for lemma, _, senses in found.iter_rows()]

    @cached_property
    def _noun_counts(self) -> pl.DataFrame:
        second = pl.col("n2").filter(pl.col("n2") != pl.col("n1"))
        counts = self._all.select(lemma=pl.col("n1").append(second)).group_by("lemma").len().collect()
        lemmas = pl.concat([self._built.lemmas, self._corrected.lemmas]).unique("lemma")
        return lemmas.join(counts, on="lemma").sort("len", "lemma", descending=[True, False])

    def review_queue(self, limit: int | None = 20, offset: int = 0, **facets: str) -> Listing:
        """The senses that you have not reviewed, by (1 − confidence) × log₂(2 + frequency)."""

        def places(index: _Index) -> np.ndarray:
            return index.doubtful[_has(index.rows, facets)[index.doubtful]]

        return self._gather(places, _doubtful, limit, offset)

    def listing(self, limit: int | None = 50, offset: int = 0, **facets: str) -> Listing:
        """The senses with these values of the `FACETS`, or with a `noun` in a `place`, by association."""
        return self._gather(
            lambda index: np.flatnonzero(_has(index.rows, facets)), limit=limit, offset=offset
        )

    def counts(self, *columns: str) -> pl.DataFrame:
        """How many `senses` have each combination of values in these columns, the commonest first."""
        known = [name for name, kind in self._built.rows.schema.items() if not kind.is_nested()]
        if not columns or len(set(known).intersection(columns)) < len(columns):
            raise InputError(f"count by one or more of these, each once: {', '.join(known)}")
        counted = self._all.group_by(columns).len("senses")
        return counted.sort("senses", *columns, descending=[True] + [False] * len(columns)).collect()

    @cached_property
    def size(self) -> int:
        """The number of entries."""
        return self._all.select(pl.col("key").n_unique()).collect().item()

    @cached_property
    def _all(self) -> pl.LazyFrame:
        return pl.concat(
            [self._built.rows.lazy().filter(pl.Series(self._standing)), self._corrected.rows.lazy()]
        )


def _fold(text: str) -> str:
    return pl.select(folded(pl.lit(text))).item()


def place_of(noun: str) -> pl.Expr:
    """Which of the `PLACES` a noun has in a sense: its pole, or else where it stands."""
    first, order = pl.col("n1") == noun, pl.col("order")
    trajector, landmark, opens, closes = map(pl.lit, PLACES)
    pole = pl.when(first == (order == "TL")).then(trajector).otherwise(landmark)
    return pl.when(order.is_not_null()).then(pole).when(first).then(opens).otherwise(closes)


def _has(rows: pl.DataFrame, facets: dict[str, str]) -> np.ndarray:
    noun = facets.get("noun", "")
    tests = {name: pl.col(name) == value for name, value in facets.items() if name in FACETS}
    if noun:
        tests["noun"] = (pl.col("n1") == noun) | (pl.col("n2") == noun)
    if noun and "place" in facets:
        tests["place"] = place_of(noun) == facets["place"]
    if unknown := facets.keys() - tests.keys():
        choices = f"{', '.join(FACETS)}, noun, or noun with place"
        raise InputError(f"entries cannot be listed by {min(unknown)!r}: choose {choices}")
    met = pl.all_horizontal(pl.col("key").is_not_null(), *tests.values()).fill_null(False)
    return rows.select(met).to_series().to_numpy()
