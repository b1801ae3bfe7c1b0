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

    Args:
        path: The folder that `build` wrote.

    Raises:
        InputError: The folder holds no lexicon. Any method raises it too if the folder is damaged, or if
            `corrections.tsv` has a mistake.

    >>> Lexicon("out").query("nominals-of-noun", noun="cane").to_polars()["phrase"].to_list()
    ['cane da caccia']
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._folder = Folder(self.path)
        self._snapshot = snapshot_of(self.path)
        self._catalogue: Catalogue | None = None

    def __repr__(self) -> str:
        return f"Lexicon({str(self.path)!r})"

    def snapshot(self) -> Snapshot:
        """Give the lexicon as it is now.

        Returns:
            The same object, until a build or a correction changes the lexicon.
        """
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
        """List the entries, as corrected.

        Args:
            min_confidence: Leave out the senses whose relation has a lower confidence.
            min_frequency: Leave out the entries that occur less often.
            reviewed: Keep only the senses that you have confirmed, added or corrected.

        Returns:
            A row for each sense of each entry, by termhood. Those with none go by logDice.

        Raises:
            InputError: `min_confidence` is not between 0 and 1.
        """
        from lexicon.views.catalogue import selected

        catalogue = self.catalogue(in_memory=False)
        return catalogue.rows(selected(catalogue.snapshot, min_confidence, min_frequency, reviewed))

    def terms(self, *, top: int | None = None) -> pl.DataFrame:
        """List the entries that are terms of the corpus's field, best first.

        The ranking learns from the entries that you have confirmed and rejected.

        Args:
            top: The most terms to list. None gives all.

        Returns:
            A row for each term: its `phrase`, its written `forms` joined by |, its `termhood` from 0 to 1,
            its `frequency`, `relation`, `example`, `documents` and `key`.

        Raises:
            InputError: The lexicon has no text, an earlier release built it, or `top` is below 1.
        """
        from lexicon.views.terms import term_table

        return term_table(self.catalogue(in_memory=False), top)

    def lookup(self, text: str) -> pl.DataFrame:
        """Find an entry, or the entries of a noun, as `lexicon show` does.

        Args:
            text: A nominal in any of its forms, an entry's key, or a noun.

        Returns:
            Rows of `entries`; none if nothing matches.
        """
        return self.catalogue(in_memory=False).look_up(text)

    def articles(self, entries: DataFrame) -> list[Article]:
        """Turn entries into articles for a person to read, with relations spelt out and synsets glossed.

        Args:
            entries: Rows of `entries` or `lookup`.

        Returns:
            An article for each entry, in order.
        """
        from lexicon.text.dataframes import as_polars

        return self.catalogue(in_memory=False).articles(as_polars(entries))

    def occurrences(self, phrase: str) -> pl.DataFrame:
        """List every occurrence of an entry in the corpus.

        Args:
            phrase: A nominal, in any of its forms.

        Returns:
            Each with its context, document, line, subcorpus and year, in text order.
        """
        return self.catalogue(in_memory=False).occurrences(phrase)

    def concordance(
        self, text: str, *, pos: str | None = None, sort: str = "text", limit: int | None = 500, seed: int = 0
    ) -> Concordance:
        """Show a word or a nominal in context.

        Args:
            text: A lemma, an inflected form or a nominal.
            pos: Only as this UPOS tag.
            sort: `text`, `left`, `right` or `phrase`.
            limit: Of more occurrences, draw a sample of this many. None takes all.
            seed: Another seed draws another sample.

        Returns:
            The `lines`, and the `total` in the corpus.

        Raises:
            InputError: The corpus does not have the text, or the lexicon was built from terms alone.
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
        """Induce a word's senses from the corpus, and name them.

        Args:
            word: A lemma, or an inflected form.
            pos: Its UPOS tag. By default, the commonest.
            method: `contexts`, or the paper's `plain` procedure.
            detail: 1 or 2 gives finer senses, and -1 coarser ones.
            limit: Of more occurrences, draw a sample of this many. None takes all.
            seed: Another seed draws another sample.

        Returns:
            The senses, with their `table`, `lines`, `nominals`, `shares` and `graph`.

        Raises:
            InputError: The word occurs fewer than 30 times, or the lexicon was built from terms alone.
        """
        from lexicon.views.senses import Senses

        return Senses(self.snapshot(), word, pos=pos, method=method, detail=detail, limit=limit, seed=seed)

    def catalogue(self, *, in_memory: bool = True) -> Catalogue:
        """Get the catalogue, which answers every look-up.

        Args:
            in_memory: Hold the entries in memory, for many look-ups. Otherwise each look-up scans them on
                disk, unless they are held already.

        Returns:
            The catalogue. A correction does not make it read the build again.
        """
        from lexicon.views.catalogue import Catalogue

        snapshot = self.snapshot()
        if self._catalogue is None or self._catalogue.snapshot is not snapshot:
            if not in_memory:
                return Catalogue(snapshot)
            self._catalogue = Catalogue.in_memory(snapshot, self._catalogue)
        return self._catalogue

    def search(self, text: str, *, limit: int | None = 20) -> pl.DataFrame:
        """Find the entries whose words begin with a text's, whatever their accents and letter case.

        Args:
            text: The beginnings of words, in any order.
            limit: The most rows. None gives all.

        Returns:
            Rows of `entries`, the closest first.
        """
        return self.catalogue().search(text, limit).rows

    def sketch(self, noun: str, *, limit: int = 10) -> Sketch:
        """Sum up a noun: its synsets, and its strongest nominals for each relation and role.

        Args:
            noun: The noun's lemma.
            limit: The most nominals in each column.

        Returns:
            The sketch, with the fullest column first.
        """
        from lexicon.views.sketches import sketch

        return sketch(self.catalogue(), noun, limit)

    def frame(self, name: str, *, limit: int = 10) -> FrameSketch:
        """Sum up a FrameNet frame: its strongest nominals for each role.

        Args:
            name: The frame's name, in any letter case.
            limit: The most nominals for each role.

        Returns:
            The sketch, with the fullest role first.

        Raises:
            InputError: FrameNet 1.7 has no such frame.
        """
        from lexicon.views.sketches import frame_sketch

        return frame_sketch(self.catalogue(), name, limit)

    def counts(self, *columns: str) -> pl.DataFrame:
        """Count the senses by their labels.

        Args:
            *columns: Columns of `entries`, such as `"prep"` and `"relation"`.

        Returns:
            The number of `senses` with each combination of values, the commonest first.

        Raises:
            InputError: A column is unknown.
        """
        return self.catalogue().counts(*columns)

    def review_queue(self, *, limit: int | None = 20, **facets: str) -> pl.DataFrame:
        """List the senses to review: first the likely terms that are most in doubt.

        Args:
            limit: The most rows. None gives all.
            **facets: Labels that the senses must have, such as `relation="OP"` or `noun="casa"`.

        Returns:
            Rows of `entries`.

        Raises:
            InputError: A facet is unknown.
        """
        return self.catalogue().review_queue(limit, 0, **facets).rows

    def classify(self, phrases: Phrases) -> pl.DataFrame:
        """Call `lexicon.classify` with this lexicon's language, model and wordnet.

        Args:
            phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
                DataFrame.

        Returns:
            A row for each phrase. One that the lexicon has gets the reading of its entry's first sense.
        """
        from lexicon.api.classify import classify
        from lexicon.views.readings import with_own_readings

        snapshot = self.snapshot()
        build = snapshot.build
        found = classify(phrases, lang=build.lang, model=build.model, wordnet=build.wordnet_file)
        return with_own_readings(found, snapshot)

    def neighbours(self, phrase: str, **setting: Any) -> Neighbours:
        """Call `lexicon.neighbours` on this lexicon's entries.

        Args:
            phrase: A nominal, in any of its forms.
            **setting: The options of `lexicon.neighbours`.

        Returns:
            The neighbours and their vote.
        """
        from lexicon.api.neighbours import neighbours

        return neighbours(phrase, lexicon=self, **setting)

    def paraphrase(self, phrases: Phrases, **options: Any) -> pl.DataFrame:
        """Call `lexicon.paraphrase` with this lexicon's corpus and corrections.

        Args:
            phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
                DataFrame.
            **options: The options of `lexicon.paraphrase`.

        Returns:
            A row for each paraphrase.
        """
        from lexicon.api.paraphrase import paraphrase

        return paraphrase(phrases, lexicon=self, **options)

    def query(self, query: str | Path, /, *others: Lexicon, **bindings: str) -> Result:
        """Run SPARQL on the lexicon.

        Args:
            query: A stock query's name, a file, or SPARQL text.
            *others: More lexicons that the query also sees, such as one of another language.
            **bindings: A value for some of the query's variables.

        Returns:
            The columns and the rows.

        Raises:
            QueryError: The query is malformed or refused, a binding does not fit it, or the store fails.
            InputError: The lexicon is missing or damaged.
        """
        from lexicon.views.queries import query_snapshots

        return query_snapshots([lexicon.snapshot() for lexicon in (self, *others)], query, bindings)

    def graph(self) -> rdflib.Graph:
        """Give the lexicon to rdflib.

        Returns:
            A read-only graph over the store. Nothing is copied.
        """
        from lexicon.rdf.rdflib_graph import as_graph
        from lexicon.views.stores import store_of

        return as_graph(store_of(self.snapshot()))

    def network(self, view: str = "nouns", *, k: int = 5, **filters: Any) -> networkx.DiGraph:
        """Give the lexicon to NetworkX.

        Args:
            view: `nouns`, `synsets` or `neighbours`.
            k: The number of neighbours of each nominal, in that view.
            **filters: The filters of `lexicon.Networks`.

        Returns:
            A directed graph.

        Raises:
            InputError: The view is unknown.
        """
        from lexicon.api.graph import Networks

        return Networks(self, **filters).network(view, k=k)

    def export(
        self,
        output: str | Path | BinaryIO,
        format: str | None = None,
        *,
        top: int | None = None,
        all_columns: bool = False,
        min_confidence: float = 0,
        min_frequency: int = 0,
        reviewed: bool = False,
        quote: str | None = None,
    ) -> None:
        """Write the lexicon, with your corrections, for another tool.

        Args:
            output: A file's name, or a binary stream. A file is replaced whole, or not at all.
            format: `turtle`, `ntriples`, `jsonld`, `rdfxml`, `wn-lmf`, `graphml`, `tbx`, `tbx-2008`, `tsv`,
                `csv` or `xlsx`. By default, the one that the file's suffix names.
            top: Write only this many terms, best first, of those that pass the filters. A table is then a
                glossary. None writes every entry, or in TBX every term.
            all_columns: With `top`, write the full table in place of the glossary.
            min_confidence: Leave out the senses whose relation has a lower confidence.
            min_frequency: Leave out the entries that occur less often.
            reviewed: Keep only the senses that you have confirmed, added or corrected.
            quote: How much of the corpus to quote: `tenth`, `all` or `none`. By default, as the lexicon was
                built.

        Raises:
            InputError: The format is unknown, `output` is one of the lexicon's own files, or `top` is given
                for a lexicon that ranked no terms.
        """
        from lexicon.views.catalogue import selected
        from lexicon.views.export import Selection, export

        snapshot, filters = self.snapshot(), (min_confidence, min_frequency, reviewed)
        keep = selected(snapshot, *filters) if any(filters) else None
        export(snapshot, output, format, Selection(keep, top, quote, all_columns))

    def publish(
        self, url: str, *, graph: str | None = None, update_url: str | None = None, quote: str | None = None
    ) -> None:
        """Replace a named graph of a triple store with the lexicon, by the Graph Store Protocol.

        Args:
            url: The address of the graph store.
            graph: The named graph. By default, the lexicon's base IRI.
            update_url: The store's address for SPARQL updates, if it is not found beside `url`.
            quote: How much of the corpus to quote: `tenth`, `all` or `none`. By default, as the lexicon was
                built.

        Raises:
            LexiconError: The store refuses, or does not answer. The message says what state the graph is in.
        """
        from tempfile import TemporaryDirectory

        from lexicon.rdf.publishing import publish

        with TemporaryDirectory() as scratch:
            self.export(turtle := Path(scratch, "lexicon.ttl"), quote=quote)
            publish(turtle, url, graph=graph or self.snapshot().about.base_iri, update_url=update_url)

    def correct(self, phrase: str, action: str = "change", **values: str | None) -> None:
        """Confirm, change, reject or add an entry. The row is in `corrections.tsv` when this returns.

        Args:
            phrase: The entry, in any of its forms, or its key.
            action: `confirm`, `change`, `reject` or `add`.
            **values: Other columns of `corrections.tsv`, such as `relation="CE"`, or your own, such as
                `translation="hunting dog"`. A `note` or your own columns alone leave the entry as it is.

        Raises:
            InputError: There is no such entry or sense, a value is not one that its column takes, or a new
                column's name looks like a misspelling of one of ours.

        >>> Lexicon("out").correct("fumo degli incendi", relation="CE", order="LT")
        """
        from lexicon.corrections.editing import LONG_LEMMA, changes_long_lemma
        from lexicon.corrections.sheet import append_correction, checked, new_row
        from lexicon.views.typed_text import nominal_of

        row, snapshot = new_row(self._folder.corrections, phrase, action, values), self.snapshot()
        correction = checked(row, snapshot.manifest.relations)
        catalogue = self.catalogue(in_memory=False)  # this also refuses a file that has a mistake
        known = catalogue.senses_of(phrase, rejected=True)
        meant = known.to_dicts()
        if correction.action == "add":
            meant.append(nominal_of(phrase, snapshot.manifest.settings.lang))
        elif known.is_empty():
            raise InputError(f"{self.path} has no entry for {phrase!r}: the action `add` makes one")
        elif (
            correction.sense
            and correction.sense not in catalogue.senses_of(phrase)["relation"]
            and not snapshot.would_apply(correction)  # it does if the sense was only rejected
        ):
            raise InputError(f"{phrase!r} has no sense {correction.sense}")
        if changes_long_lemma(correction, meant[0]):
            raise InputError(f"{phrase!r}: {LONG_LEMMA}")
        with self._folder.correcting():
            append_correction(self._folder.corrections, row)

    def unmatched_corrections(self) -> list[tuple[int, str]]:
        """List the corrections that do not apply to this build.

        Returns:
            The line and the phrase of each.
        """
        return [(line, phrase) for line, phrase in self.snapshot().revision.unmatched]
