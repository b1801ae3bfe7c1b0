"""`Lexicon`: a built lexicon, to read, query, correct and export.

Its methods import what they need, so that a query loads neither Polars nor rdflib.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from lexicon.errors import InputError
from lexicon.folder import Folder, Manifest
from lexicon.snapshots import Snapshot

if TYPE_CHECKING:
    import networkx
    import polars as pl
    import rdflib

    from lexicon.articles import Article
    from lexicon.catalogue import Catalogue
    from lexicon.concordances import Concordance
    from lexicon.rdf.sparql import Result
    from lexicon.similarity.neighbourhood import Neighbours
    from lexicon.sketches import FrameSketch, Sketch
    from lexicon.text.dataframes import DataFrame, Phrases
    from lexicon.word_senses import Senses


class Lexicon:
    """The lexicon in a folder. Each call sees the latest build and the latest corrections.

    >>> lexicon = Lexicon("reference")  # doctest: +SKIP
    >>> lexicon.query("nominals-of-noun", noun="cane").to_polars()  # doctest: +SKIP
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._folder = Folder(self.path)
        self._snapshot = self._latest()
        self._catalogue: Catalogue | None = None

    def __repr__(self) -> str:
        return f"Lexicon({str(self.path)!r})"

    def _latest(self) -> Snapshot:
        return Snapshot(self._folder, self._folder.manifest(), self._folder.read_corrections())

    def snapshot(self) -> Snapshot:
        """The lexicon as it is now. It is the same object until a build or a correction changes it."""
        if (latest := self._latest()) != self._snapshot:
            self._snapshot = latest
        return self._snapshot

    @property
    def manifest(self) -> Manifest:
        """What it was built from, and how."""
        return self.snapshot().manifest

    def entries(
        self, *, min_confidence: float = 0, min_frequency: int = 0, reviewed: bool = False
    ) -> pl.DataFrame:
        """One row for each sense of each entry, ranked by logDice. `reviewed` keeps the corrected ones."""
        from lexicon.selection import ranked, selected

        snapshot = self.snapshot()
        return ranked(snapshot.entries().filter(selected(snapshot, min_confidence, min_frequency, reviewed)))

    def lookup(self, text: str) -> pl.DataFrame:
        """The entry of a phrase or key, or else the entries of a noun."""
        from lexicon.selection import look_up

        return look_up(self.snapshot(), text)

    def articles(self, entries: DataFrame) -> list[Article]:
        """Rows of `entries` or `lookup` for a person to read: relations spelt out, and synsets glossed."""
        from lexicon.articles import articles
        from lexicon.text.dataframes import as_polars

        snapshot, rows = self.snapshot(), as_polars(entries)
        return articles(rows, snapshot.build.wordnet, snapshot.manifest.inventory, snapshot.entries())

    def occurrences(self, phrase: str) -> pl.DataFrame:
        """Every occurrence of an entry in the corpus, with its place and context."""
        from lexicon.selection import occurrences_of

        return occurrences_of(self.snapshot(), phrase)

    def concordance(
        self, text: str, *, pos: str | None = None, sort: str = "text", limit: int | None = 500, seed: int = 0
    ) -> Concordance:
        """A lemma or a nominal in context. Of more than `limit` lines, the seed draws that many.

        `pos` is a UPOS tag. `sort` is `text`, `left`, `right` or `phrase`.
        """
        from lexicon.concordances import concordance

        return concordance(self.snapshot(), text, pos=pos, sort=sort, limit=limit, seed=seed)

    def senses(
        self,
        word: str,
        *,
        pos: str | None = None,
        method: str = "contexts",
        detail: float = 0,
        limit: int | None = 5000,
        seed: int = 0,
    ) -> Senses:
        """A word's senses, induced from the text. Of more than `limit` occurrences, the seed draws that many.

        `pos` is by default the word's commonest. The `plain` method is the paper's. A `detail` of 1 or 2
        gives finer senses, and -1 coarser.

        >>> lexicon.senses("calcio").table.select("label", "occurrences")  # doctest: +SKIP
        """
        from lexicon.word_senses import Senses

        return Senses(self.snapshot(), word, pos=pos, method=method, detail=detail, limit=limit, seed=seed)

    def catalogue(self) -> Catalogue:
        """The entries in memory, for many look-ups. A correction does not make it read the build again."""
        from lexicon.catalogue import Catalogue

        snapshot = self.snapshot()
        if self._catalogue is None or self._catalogue.snapshot is not snapshot:
            self._catalogue = Catalogue(snapshot, self._catalogue)
        return self._catalogue

    def search(self, text: str, *, limit: int | None = 20) -> pl.DataFrame:
        """The senses whose words begin with the text's, blind to accents and case. The closest come first."""
        return self.catalogue().search(text, limit).rows

    def sketch(self, noun: str, *, limit: int = 10) -> Sketch:
        """A noun's synsets, and its strongest nominals for each relation and role."""
        from lexicon.sketches import sketch

        return sketch(self.catalogue(), noun, limit)

    def frame(self, name: str, *, limit: int = 10) -> FrameSketch:
        """A FrameNet frame, and its strongest nominals for each role."""
        from lexicon.sketches import frame_sketch

        return frame_sketch(self.catalogue(), name, limit)

    def counts(self, *columns: str) -> pl.DataFrame:
        """How many `senses` have each combination of values, as in `counts("prep", "relation")`."""
        return self.catalogue().counts(*columns)

    def review_queue(self, *, limit: int | None = 20, **facets: str) -> pl.DataFrame:
        """The senses to review, the least sure and most frequent first. `noun="casa"` narrows them."""
        return self.catalogue().review_queue(limit, 0, **facets).rows

    def classify(self, phrases: Phrases) -> pl.DataFrame:
        """`lexicon.classify`, with this lexicon's language, model and wordnet."""
        from lexicon.classification import classify

        build = self.snapshot().build
        return classify(phrases, lang=build.lang, model=build.model, wordnet=build.wordnet_file)

    def neighbours(self, phrase: str, **setting: Any) -> Neighbours:
        """The entries that are most like a phrase. The setting is that of `lexicon.neighbours`."""
        from lexicon.analogies import neighbours

        return neighbours(phrase, lexicon=self, **setting)

    def paraphrase(self, phrases: Phrases, **options: Any) -> pl.DataFrame:
        """`lexicon.paraphrase`, with this lexicon's corpus and corrections."""
        from lexicon.paraphrasing import paraphrase

        return paraphrase(phrases, lexicon=self, **options)

    def query(self, query: str | Path, /, *others: Lexicon, **bindings: str) -> Result:
        """Run SPARQL: a stock query's name, a file, or the text. `bindings` fill its variables.

        The query also sees the triples of any `others`, such as a lexicon of another language.
        """
        return self._query(query, others, bindings)

    def _query(
        self, query: str | Path, others: Iterable[Lexicon], bindings: dict[str, str], graph: str | None = None
    ) -> Result:
        from lexicon.functions import sparql_functions
        from lexicon.rdf.sparql import Result, run_query
        from lexicon.rdf.stock import query_text, stock_queries

        text = query_text(query)  # a slip in the name should not wait for a store to load
        snapshot, *rest = (lexicon.snapshot() for lexicon in (self, *others))
        store, functions = snapshot.store_with(rest), sparql_functions(lambda: snapshot)
        result = run_query(store, text, bindings=bindings, graph=graph, functions=functions)
        name = next((name for name in bindings if name.lstrip("?$") == "phrase"), None)
        if name is None or all(text != stock.text for stock in stock_queries()):
            return result
        if (first := next(result.rows, None)) is not None:
            return Result(result.columns, chain([first], result.rows))
        # Only a phrase that gave nothing as typed pays for the tables.
        from lexicon.selection import senses_of

        forms = (form for state in (snapshot, *rest) for form in senses_of(state, bindings[name])["phrase"])
        bindings[name] = next(forms, bindings[name])
        return run_query(store, text, bindings=bindings, graph=graph, functions=functions)

    def graph(self) -> rdflib.Graph:
        """The lexicon as a read-only rdflib graph."""
        from lexicon.rdf.store import as_graph

        return as_graph(self.snapshot().store)

    def network(self, view: str = "nouns", *, k: int = 5, **filters: Any) -> networkx.DiGraph:
        """The lexicon as a NetworkX graph: of `nouns`, `synsets` or `neighbours`. See `lexicon.Networks`."""
        from lexicon.networks import Networks

        return Networks(self, **filters).network(view, k=k)

    def export(
        self,
        output: str | Path | BinaryIO,
        format: str | None = None,
        *,
        min_confidence: float = 0,
        min_frequency: int = 0,
        reviewed: bool = False,
        quote: str | None = None,
    ) -> None:
        """Write the lexicon, as corrected. The format is by default the one that the file's suffix names.

        `quote` overrides the option of that name in `build`.
        """
        from lexicon.exporting import export
        from lexicon.selection import selected

        snapshot, filters = self.snapshot(), (min_confidence, min_frequency, reviewed)
        export(snapshot, output, format, selected(snapshot, *filters) if any(filters) else None, quote)

    def publish(
        self, url: str, *, graph: str | None = None, update_url: str | None = None, quote: str | None = None
    ) -> None:
        """Load the lexicon into a named graph of a triple store, by the Graph Store Protocol."""
        from tempfile import TemporaryDirectory

        from lexicon.rdf.publishing import publish

        with TemporaryDirectory() as scratch:
            self.export(turtle := Path(scratch, "lexicon.ttl"), quote=quote)
            publish(turtle, url, graph=graph or self.snapshot().about.base_iri, update_url=update_url)

    def correct(self, phrase: str, action: str = "change", **values: str | None) -> None:
        """Confirm, change, reject or add an entry. The row is in `corrections.tsv` when this returns.

        >>> lexicon.correct("fumo di sigaretta", relation="CE", order="LT")  # doctest: +SKIP
        """
        from lexicon.corrections import COLUMNS, append_correction, as_cells, checked
        from lexicon.editing import LONG_LEMMA, changes_long_lemma
        from lexicon.selection import nominal_of, senses_of

        if unknown := values.keys() - set(COLUMNS):
            raise InputError(f"a correction has no {min(unknown)!r}: choose from {', '.join(COLUMNS[2:])}")
        row, snapshot = as_cells({"phrase": phrase, "action": action, **values}), self.snapshot()
        correction = checked(row, snapshot.manifest.relations)
        known = senses_of(snapshot, phrase, rejected=True)  # this also refuses a file that has a slip
        meant = known.to_dicts()
        if correction.action == "add":
            meant.append(nominal_of(phrase, snapshot.manifest.settings.lang))
        elif known.is_empty():
            raise InputError(f"{self.path} has no entry for {phrase!r}: the action `add` makes one")
        elif (
            correction.sense
            and correction.sense not in senses_of(snapshot, phrase)["relation"]
            and not snapshot.would_apply(correction)  # it does if the sense was only rejected
        ):
            raise InputError(f"{phrase!r} has no sense {correction.sense}")
        if changes_long_lemma(correction, meant[0]):
            raise InputError(f"{phrase!r}: {LONG_LEMMA}")
        with self._folder.correcting():
            append_correction(self._folder.corrections, row)

    def unmatched_corrections(self) -> list[tuple[int, str]]:
        """The line and phrase of each correction that does not apply to this build."""
        return [(line, phrase) for line, phrase in self.snapshot().revision.unmatched]


def query(
    source: str | Path,
    query: str | Path,
    bindings: Mapping[str, str] | None = None,
    *,
    graph: str | None = None,
    others: Iterable[str | Path] = (),
) -> Result:
    """Run SPARQL on a lexicon's folder, or on an endpoint's URL. `graph` names the lexicon's graph.

    A folder's query also sees the lexicons in the folders `others`.
    """
    from lexicon.rdf.sparql import is_url, run_query

    if is_url(source):
        if others:
            raise InputError(
                "an endpoint cannot see a folder: publish both lexicons, and name both with FROM"
            )
        return run_query(source, query, bindings=bindings, graph=graph)
    return Lexicon(source)._query(query, map(Lexicon, others), dict(bindings or {}), graph)
