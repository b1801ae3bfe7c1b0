"""`Networks`: a lexicon as NetworkX graphs, and what they show."""

from functools import cached_property
from pathlib import Path

import networkx as nx
import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.files import check_output, replacing
from lexicon.graph import analyses, views
from lexicon.similarity.search import MEASURE, check
from lexicon.text.results import gives_tables
from lexicon.views.catalogue import Catalogue, selected
from lexicon.views.neighbours import neighbourhood
from lexicon.views.snapshot import LexiconLike, snapshot_of

# Each view, with the most nominals that a page of it can show legibly.
VIEWS = {"nouns": 400, "synsets": 60, "kinds": 80, "neighbours": 300}
_NEIGHBOURS = 5


class Networks:
    """A lexicon as NetworkX graphs, and what they show.

    Args:
        lexicon: A lexicon, or its folder.
        around: Keep only the nominals of this noun.
        min_confidence: Leave out the senses whose relation has a lower confidence.
        min_frequency: Leave out the entries that occur less often.
        reviewed: Keep only the senses that you have confirmed, added or corrected.

    Raises:
        InputError: No nominal has the noun `around`.

    >>> Networks("out").path("statua", "pietra")["phrase"].to_list()
    ['statua di pietra']
    """

    def __init__(
        self,
        lexicon: LexiconLike,
        *,
        around: str | None = None,
        min_confidence: float = 0,
        min_frequency: int = 0,
        reviewed: bool = False,
    ) -> None:
        self._snapshot = snapshot_of(lexicon)
        keep = selected(self._snapshot, min_confidence, min_frequency, reviewed)
        self._senses = views.senses_of(self._snapshot.entries().filter(keep))
        if around is not None:
            self._senses = self._senses.filter(pl.any_horizontal(pl.col("n1", "n2") == self._noun(around)))
            if self._senses.is_empty():
                raise InputError(f"no nominal here has the noun {around!r}")

    def network(self, view: str = "nouns", *, k: int = _NEIGHBOURS) -> nx.DiGraph:
        """Make one view of the lexicon.

        Args:
            view: `nouns`, `synsets`, `kinds` or `neighbours`.
            k: The number of neighbours of each nominal, in that view.

        Returns:
            A directed graph: of nouns, or of nominals with their synsets, what they are kinds of, or their
            neighbours.

        Raises:
            InputError: The view is unknown.
        """
        return self._view(view, self._senses, k)

    @gives_tables
    def hubs(self, limit: int = 20) -> pl.DataFrame:
        """List the nouns that occur in the most nominals.

        Args:
            limit: The most rows.

        Returns:
            Each noun, with its counts as first and as second noun, its partners and its commonest relations.
        """
        return analyses.hubs(self._nouns, limit)

    @gives_tables
    def communities(self, limit: int = 20) -> pl.DataFrame:
        """List the largest groups of nouns that combine with each other.

        Args:
            limit: The most rows.

        Returns:
            A row for each group.
        """
        return analyses.describe_communities(self._nouns, self._communities[:limit])

    @gives_tables
    def path(self, start: str, end: str) -> pl.DataFrame:
        """Find the shortest chain of nominals from one noun to another.

        Args:
            start: A noun, in any form.
            end: Another.

        Returns:
            A row for each nominal on the way.

        Raises:
            InputError: No nominal has one of the nouns, or no chain joins them.
        """
        return analyses.path(self._nouns, self._noun(start), self._noun(end))

    @gives_tables
    def disagreements(self, limit: int = 20, *, among: int | None = None) -> pl.DataFrame:
        """List the entries whose nearest known labels vote for another relation.

        Args:
            limit: The most rows.
            among: Examine only this many of the most frequent entries.

        Returns:
            Each with the `vote`, its `share` and the `nearest` voter, the most outvoted first.
        """
        senses = self._most_frequent(among)
        votes = neighbourhood(self._snapshot, MEASURE).votes(senses["key"])
        columns = ("phrase", "relation", "source", "frequency", "vote", "share", "support", "nearest")
        # An entry with several senses agrees if any of them does.
        agreeing = votes.join(self._senses, left_on=["key", "vote"], right_on=["key", "relation"], how="semi")
        found = senses.join(votes.join(agreeing, on="key", how="anti"), on=["key", "relation"])
        found = found.sort(pl.col("support") - pl.col("share"), -pl.col("frequency"), "key")
        return found.select(columns).head(limit)

    def write(self, path: str | Path, view: str = "nouns", *, k: int = _NEIGHBOURS) -> None:
        """Write a view to a file.

        Args:
            path: A `.graphml` file for the whole view, or an `.html` page for its most frequent nominals.
            view: `nouns`, `synsets`, `kinds` or `neighbours`.
            k: The number of neighbours of each nominal, in that view.

        Raises:
            InputError: The name has another suffix, or the view is unknown.
        """
        path = check_output(path, "graph", ".graphml", ".html")
        if path.suffix.lower() == ".html":
            self._write_page(path, view, k)
            return
        network = self.network(view, k=k)
        if view == "nouns":
            numbers = {noun: number for number, group in enumerate(self._communities, 1) for noun in group}
            nx.set_node_attributes(network, numbers, "community")
        with progress.task(f"Writing {path.name}"), replacing(path) as draft, draft.open("wb") as file:
            views.write_graphml(network, file)

    @cached_property
    def _nouns(self) -> nx.MultiDiGraph:
        return views.noun_network(self._senses)

    @cached_property
    def _communities(self) -> list[list[str]]:
        with progress.task("Finding communities"):
            return analyses.communities(self._nouns)

    def _view(self, view: str, senses: pl.DataFrame, k: int) -> nx.DiGraph:
        if view == "nouns":
            return views.noun_network(senses)
        if view == "synsets":
            return views.synset_network(senses)
        if view == "kinds":
            return views.kind_network(senses, self._snapshot.entries(), self._snapshot.build.wordnet.lang)
        if view == "neighbours":
            check(k)
            links = neighbourhood(self._snapshot, MEASURE).links(senses["key"], k)
            return views.neighbour_network(senses, links)
        raise InputError(f"unknown view {view!r}: choose from {', '.join(VIEWS)}")

    def _noun(self, typed: str) -> str:
        return Catalogue(self._snapshot).noun(typed).lower()

    def _most_frequent(self, limit: int | None, *, two_nouns: bool = False) -> pl.DataFrame:
        """The most frequent senses. In a list of terms, those whose nouns are both the best connected."""
        connected = pl.min_horizontal(pl.count("n1").over("n1"), pl.count("n2").over("n2"))
        senses = self._senses.drop_nulls(["n1", "n2"]) if two_nouns else self._senses
        ranked = senses.sort("frequency", connected, descending=True, maintain_order=True)
        return ranked[:limit].sort("key", "sense")

    def _write_page(self, path: Path, view: str, k: int) -> None:
        from lexicon.graph.drawing import draw, main_part
        from lexicon.views.plot_pages import write_page

        if self._senses.is_empty():
            raise InputError("no entry passes the filters, so there is nothing to draw")
        if (shown := self._most_frequent(VIEWS.get(view), two_nouns=view == "nouns")).is_empty():
            raise InputError(
                "none of these nominals joins two nouns, so the view `nouns` is empty: try `synsets`"
            )
        title = f"{self._snapshot.folder.path.resolve().name}: {view}"
        note = (
            f"Of {self._senses['key'].n_unique():,} nominals, as many of the most frequent as fit. "
            "Point at a dot for details, drag to zoom, and click a relation to hide it."
        )
        with progress.task(f"Drawing {path.name}"):
            write_page(path, [draw(main_part(self._view(view, shown, k)))], title=title, note=note)
