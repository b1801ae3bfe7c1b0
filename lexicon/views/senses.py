"""`senses`: the senses that a word has in a lexicon's text, with their lines, nominals, shares and graph."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.senses.induction.collocates import cooccurrence_graph
from lexicon.senses.induction.inducer import FEWEST, induce
from lexicon.text.results import gives_tables
from lexicon.views.concordance import lines_at, sorted_lines, words_of
from lexicon.views.snapshot import Snapshot

if TYPE_CHECKING:
    import networkx

ASSIGNED = 5000
_NOUNS = ("NOUN", "PROPN")
_DRAWN_COLLOCATES, _DRAWN_LINES = 15, 12
# The two nouns of a nominal are at most this many tokens apart: crescita economica di il paese.
_REACH = 5


def can_cluster(snapshot: Snapshot, noun: str) -> bool:
    """Whether the lexicon's text has the noun often enough to induce its senses."""
    if not snapshot.manifest.words:
        return False
    return snapshot.index.rows_of(noun).filter(pl.col("pos").is_in(_NOUNS))["count"].sum() >= FEWEST


def _words_to_cluster(snapshot: Snapshot, word: str, pos: str | None) -> pl.DataFrame:
    """The index's words for a typed word's commonest lemma, in its commonest part of speech."""
    words = words_of(snapshot, word, pos)
    lemma = words["lemma"][0]
    # A tagger takes a noun with a capital for a name, so the two go together.
    if pos and pos.upper() == "NOUN":
        words = snapshot.index.rows_of(lemma).filter(pl.col("pos").is_in(_NOUNS))
    kind = pl.col("pos").replace("PROPN", "NOUN")
    return words.filter(lemma=lemma).filter(kind == kind.sort_by(pl.col("count").sum().over(kind)).last())


class Senses:
    """The senses of one word. `Lexicon.senses` describes the options.

    `total` is how often the word occurs. Fewer `occurrences` are a sample, and all counts are of that.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        word: str,
        *,
        pos: str | None = None,
        method: str = "contexts",
        detail: float = 0,
        limit: int | None = ASSIGNED,
        seed: int = 0,
    ) -> None:
        if (limit is not None and limit < FEWEST) or seed < 0:
            raise InputError(f"senses need a limit of {FEWEST} or more, and a seed of 0 or more")
        if not -5 <= detail <= 5:
            raise InputError(f"the detail must be between -5 and 5, not {detail:g}")
        self._snapshot, self._index = snapshot, snapshot.index
        words = _words_to_cluster(snapshot, word, pos)
        self.lemma: str = words["lemma"][0]
        self.pos: str = words["pos"][0]
        self.total = int(words["count"].sum())
        if self.total < FEWEST:
            often = "once" if self.total == 1 else f"{self.total} times"
            raise InputError(
                f"{self.lemma!r} occurs only {often}, too rare to cluster: that takes {FEWEST}. "
                "`lexicon concordance` prints its lines"
            )
        positions = self._index.positions(words["word"].to_list(), most=limit, seed=seed)
        noun = self.lemma if self.pos in _NOUNS else None
        self._induced = induce(
            self._index, positions, snapshot.build.wordnet, noun, method=method, detail=detail, seed=seed
        )

    def __repr__(self) -> str:
        return f"<{len(self._induced.senses)} senses of {self.lemma!r}>"

    @property
    def is_sample(self) -> bool:
        return len(self._induced.occurrences) < self.total

    @property
    def extent(self) -> str:
        """How many occurrences the counts are of, in words."""
        drawn = f"A sample of {len(self._induced.occurrences):,} of " if self.is_sample else ""
        return f"{drawn}{self.total:,} occurrences"

    @cached_property
    @gives_tables
    def table(self) -> pl.DataFrame:
        """A row for each sense, the commonest first. docs/reference/analyses.md describes the columns."""
        senses = self._induced.senses
        fixed = [self._written(*span) if span else None for span in senses["span"].to_list()]
        return senses.drop("words", "span").with_columns(fixed=pl.Series(fixed, dtype=pl.String))

    @staticmethod
    def remarks(sense: Mapping[str, Any]) -> list[str]:
        """What a reader should know of a row of the `table`."""
        missing = ["missing from the wordnet"] if sense["in_wordnet"] is False else []
        return missing + ([f"only the fixed string “{sense['fixed']}”"] if sense["fixed"] else [])

    def _written(self, first: int, last: int) -> str:
        return str(lines_at(self._snapshot, np.array([first]), last - first)["phrase"][0])

    @cached_property
    def occurrences(self) -> pl.DataFrame:
        """Each occurrence's `sense` and `confidence`, and its `document`, `subcorpus`, `year` and `place`."""
        found = self._induced.occurrences
        origins = self._index.origins(found["position"].to_numpy())
        return found.hstack(origins.select("document", "subcorpus", "year", "place"))

    @gives_tables
    def lines(self, *, sort: str = "text", each: int | None = None) -> pl.DataFrame:
        """Give the concordance, sense by sense.

        Args:
            sort: `text`, `left`, `right` or `phrase`.
            each: Keep this many lines of each sense, spread over the text.

        Returns:
            Each line with its `sense` and `confidence`.
        """
        found = self._induced.occurrences
        if each is not None:
            step = (pl.int_range(pl.len()) * each // pl.len()).is_first_distinct()
            found = found.filter(step.over("sense"))
        lines = found.drop("position").hstack(lines_at(self._snapshot, found["position"].to_numpy()))
        return sorted_lines(lines, sort).sort("sense", maintain_order=True)

    @gives_tables
    def shares(self, by: str = "subcorpus") -> pl.DataFrame:
        """Compare the senses between parts of the corpus.

        Args:
            by: `subcorpus`, `year` or `document`.

        Returns:
            The `occurrences` and `share` of each sense in each part.

        Raises:
            InputError: The input does not say which part any occurrence is in.
        """
        if by not in ("subcorpus", "year", "document"):
            raise InputError(f"senses are compared by subcorpus, year or document, not by {by!r}")
        if (found := self.occurrences.drop_nulls(by)).is_empty():
            raise InputError(f"the input gives no {by} for any text with {self.lemma!r}")
        grid = found.select(by).unique().join(self.table.select("sense", "label"), how="cross")
        counts = grid.join(found.group_by(by, "sense").len("occurrences"), on=[by, "sense"], how="left")
        count = pl.col("occurrences").fill_null(0)
        return counts.with_columns(count, share=count / count.sum().over(by)).sort(by, "sense")

    @gives_tables
    def nominals(self) -> pl.DataFrame:
        """List the entries that have the word.

        Returns:
            Each under the `sense` with the most `votes` among its `occurrences`.
        """
        votes = self._in_nominals().group_by("key", "sense").agg(votes=pl.col("position").n_unique())
        votes = votes.with_columns(occurrences=pl.sum("votes").over("key"))
        chosen = votes.sort("votes", "sense", descending=[True, False]).unique("key", keep="first")
        entries = self._snapshot.entries().filter(pl.col("key").is_in(chosen["key"].implode()))
        phrases = entries.select("key", "phrase").unique("key").collect()
        found = chosen.join(phrases, on="key").select("sense", "phrase", "occurrences", "votes", "key")
        return found.sort("sense", "occurrences", "key", descending=[False, True, False])

    def _in_nominals(self) -> pl.DataFrame:
        """Each occurrence with the `key` of any nominal in its passage whose other noun stands beside it."""
        lemma = {slot: pl.col(slot).str.to_lowercase() for slot in ("n1", "n2")}
        spellings = [self.lemma, self.lemma.upper(), self.lemma.title()]
        scanned = self._snapshot.build.scan("occurrences").select("key", "n1", "n2", "document", "place")
        stored = scanned.filter(pl.col("n1").is_in(spellings) | pl.col("n2").is_in(spellings)).collect()
        parts = []
        for own, other, side in (("n1", "n2", 1), ("n2", "n1", -1)):
            near = self._index.window(
                self.occurrences["position"].to_numpy(), side * np.arange(1, _REACH + 1)
            )
            rows, columns = np.nonzero(near >= 0)
            beside = self.occurrences[rows].with_columns(
                other=self._index.vocabulary["lemma"].gather(near[rows, columns])
            )
            nominals = stored.filter(lemma[own] == self.lemma).select(
                "key", "document", "place", other=lemma[other]
            )
            parts.append(beside.join(nominals, on=["document", "place", "other"]))
        return pl.concat(parts).with_columns(pl.col("key").replace(self._snapshot.revision.moved))

    def graph(self) -> networkx.Graph:
        """Join the collocates where they attract each other.

        Returns:
            A NetworkX graph. Each node has a `label`, a `sense` and a log-likelihood `ratio`.
        """
        columns = ("words", "collocates", "ratios")
        drawn = self._induced.senses.select("sense", pl.col(columns).list.head(_DRAWN_COLLOCATES))
        found = drawn.explode(columns).drop_nulls().sort("ratios", descending=True, maintain_order=True)
        found = found.unique("collocates", keep="first", maintain_order=True)
        graph = cooccurrence_graph(self._index, found["words"].to_list())
        for sense, word, label, ratio in found.iter_rows():
            graph.nodes[word].update(label=label, sense=sense, ratio=ratio)
        return graph

    def write_html(self, path: str | Path) -> None:
        """Write the graph in 3D, with each sense's lines beside it, as a page that needs no network.

        Args:
            path: The page's name.

        Raises:
            InputError: Another kind of file has that name.
        """
        from lexicon.views.sense_plots import write_senses

        senses = self.table.with_columns(remarks=pl.Series(map(self.remarks, self.table.to_dicts())))
        write_senses(Path(path), self.lemma, senses, self.graph(), self.lines(each=_DRAWN_LINES), self.extent)


def induced_table(snapshot: Snapshot, wanted: str) -> pl.DataFrame | None:
    """The senses for the triples. `wanted` lists nouns, or how many of the commonest, between commas."""
    vocabulary = snapshot.index.vocabulary.filter(pl.col("count") >= FEWEST, pos="NOUN")
    nouns = vocabulary.filter(pl.col("lemma").str.contains(r"^\p{L}{2}"))
    commonest = nouns.sort("count", descending=True, maintain_order=True)
    lemmas: set[str] = set()
    for item in filter(None, map(str.strip, wanted.split(","))):
        lemmas |= set(commonest["lemma"].head(min(int(item), len(commonest)))) if item.isdecimal() else {item}
    tables = {}
    with progress.task("Inducing senses", len(lemmas)) as advance:
        for lemma in sorted(lemmas):
            try:
                senses = Senses(snapshot, lemma, pos="NOUN")
            except InputError as error:
                warnings.warn(f"no senses are induced for {lemma!r}: {error}", stacklevel=2)
            else:
                keys = senses.nominals().group_by("sense").agg(keys=pl.col("key").sort())
                tables[senses.lemma] = senses.table.join(keys, on="sense", how="left").with_columns(
                    lemma=pl.lit(senses.lemma)
                )
            advance(1)
    return pl.concat(tables.values()).sort("lemma", "sense") if tables else None
