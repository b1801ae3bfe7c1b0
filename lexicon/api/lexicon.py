"""`Lexicon`: a built lexicon, to read, query, correct and export.

Its methods import what they need, so that a query loads neither Polars nor rdflib.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from lexicon.building.folder import Folder, Manifest
from lexicon.errors import InputError
from lexicon.views.snapshot import Snapshot, snapshot_of

if TYPE_CHECKING:
    import networkx
    import polars as pl
    import rdflib

    from lexicon.rdf.sparql import Result
    from lexicon.similarity.neighbourhood import Neighbours
    from lexicon.text.dataframes import DataFrame, Phrases
    from lexicon.views.articles import Article
    from lexicon.views.catalogue import Catalogue
    from lexicon.views.concordance import Concordance
    from lexicon.views.senses import Senses
    from lexicon.views.sketches import FrameSketch, Sketch


class Lexicon:
    """The lexicon in a folder. Each call sees the latest build and the latest corrections.

    >>> lexicon = Lexicon("reference")  # doctest: +SKIP
    >>> lexicon.query("nominals-of-noun", noun="cane").to_polars()  # doctest: +SKIP
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._folder = Folder(self.path)
        self._snapshot = snapshot_of(self.path)
        self._catalogue: Catalogue | None = None

    def __repr__(self) -> str:
        return f"Lexicon({str(self.path)!r})"

    def snapshot(self) -> Snapshot:
        """The lexicon as it is now. It is the same object until a build or a correction changes it."""
        if (latest := snapshot_of(self.path)) != self._snapshot:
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
        from lexicon.views.lookup import ranked, selected

        snapshot = self.snapshot()
        return ranked(snapshot.entries().filter(selected(snapshot, min_confidence, min_frequency, reviewed)))

    def lookup(self, text: str) -> pl.DataFrame:
        """The entry of a phrase or key, or else the entries of a noun."""
        from lexicon.views.lookup import look_up

        return look_up(self.snapshot(), text)

    def articles(self, entries: DataFrame) -> list[Article]:
        """Rows of `entries` or `lookup` for a person to read: relations spelt out, and synsets glossed."""
        from lexicon.text.dataframes import as_polars
        from lexicon.views.articles import articles

        snapshot, rows = self.snapshot(), as_polars(entries)
        return articles(rows, snapshot.build.wordnet, snapshot.manifest.inventory, snapshot.entries())

    def occurrences(self, phrase: str) -> pl.DataFrame:
        """Every occurrence of an entry in the corpus, with its place and context."""
        from lexicon.views.lookup import occurrences_of

        return occurrences_of(self.snapshot(), phrase)

    def concordance(
        self, text: str, *, pos: str | None = None, sort: str = "text", limit: int | None = 500, seed: int = 0
    ) -> Concordance:
        """A lemma or a nominal in context. Of more than `limit` lines, the seed draws that many.

        `pos` is a UPOS tag. `sort` is `text`, `left`, `right` or `phrase`.
        """
        from lexicon.views.concordance import concordance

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
        from lexicon.views.senses import Senses

        return Senses(self.snapshot(), word, pos=pos, method=method, detail=detail, limit=limit, seed=seed)

    def catalogue(self) -> Catalogue:
        """The entries in memory, for many look-ups. A correction does not make it read the build again."""
        from lexicon.views.catalogue import Catalogue

        snapshot = self.snapshot()
        if self._catalogue is None or self._catalogue.snapshot is not snapshot:
            self._catalogue = Catalogue(snapshot, self._catalogue)
        return self._catalogue

    def search(self, text: str, *, limit: int | None = 20) -> pl.DataFrame:
        """The senses whose words begin with the text's, blind to accents and case. The closest come first."""
        return self.catalogue().search(text, limit).rows

    def sketch(self, noun: str, *, limit: int = 10) -> Sketch:
        """A noun's synsets, and its strongest nominals for each relation and role."""
        from lexicon.views.sketches import sketch

        return sketch(self.catalogue(), noun, limit)

    def frame(self, name: str, *, limit: int = 10) -> FrameSketch:
        """A FrameNet frame, and its strongest nominals for each role."""
        from lexicon.views.sketches import frame_sketch

        return frame_sketch(self.catalogue(), name, limit)

    def counts(self, *columns: str) -> pl.DataFrame:
        """How many `senses` have each combination of values, as in `counts("prep", "relation")`."""
        return self.catalogue().counts(*columns)

    def review_queue(self, *, limit: int | None = 20, **facets: str) -> pl.DataFrame:
        """The senses to review, the least sure and most frequent first. `noun="casa"` narrows them."""
        return self.catalogue().review_queue(limit, 0, **facets).rows

    def classify(self, phrases: Phrases) -> pl.DataFrame:
        """`lexicon.classify`, with this lexicon's language, model and wordnet."""
        from lexicon.api.classify import classify

        build = self.snapshot().build
        return classify(phrases, lang=build.lang, model=build.model, wordnet=build.wordnet_file)

    def neighbours(self, phrase: str, **setting: Any) -> Neighbours:
        """The entries that are most like a phrase. The setting is that of `lexicon.neighbours`."""
        from lexicon.api.neighbours import neighbours

        return neighbours(phrase, lexicon=self, **setting)

    def paraphrase(self, phrases: Phrases, **options: Any) -> pl.DataFrame:
        """`lexicon.paraphrase`, with this lexicon's corpus and corrections."""
        from lexicon.api.paraphrase import paraphrase

        return paraphrase(phrases, lexicon=self, **options)

    def query(self, query: str | Path, /, *others: Lexicon, **bindings: str) -> Result:
        """Run SPARQL: a stock query's name, a file, or the text. `bindings` fill its variables.

        The query also sees the triples of any `others`, such as a lexicon of another language.
        """
        from lexicon.views.queries import query_snapshots

        return query_snapshots([lexicon.snapshot() for lexicon in (self, *others)], query, bindings)

    def graph(self) -> rdflib.Graph:
        """The lexicon as a read-only rdflib graph."""
        from lexicon.rdf.rdflib_graph import as_graph

        return as_graph(self.snapshot().store)

    def network(self, view: str = "nouns", *, k: int = 5, **filters: Any) -> networkx.DiGraph:
        """The lexicon as a NetworkX graph: of `nouns`, `synsets` or `neighbours`. See `lexicon.Networks`."""
        from lexicon.api.graph import Networks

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
        from lexicon.views.export import export
        from lexicon.views.lookup import selected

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
        from lexicon.corrections.editing import LONG_LEMMA, changes_long_lemma
        from lexicon.corrections.sheet import COLUMNS, append_correction, as_cells, checked
        from lexicon.views.lookup import nominal_of, senses_of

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
