"""`Lexicon`: a built lexicon, to read, query, correct and export.

Its methods import what they need, so that a query loads neither Polars nor rdflib.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from lexicon.building.folder import Folder, Manifest
from lexicon.errors import InputError
from lexicon.text.results import gives_tables
from lexicon.views.snapshot import Snapshot, one_or_more, snapshot_of

if TYPE_CHECKING:
    import networkx
    import polars as pl
    import rdflib

    from lexicon.rdf.sparql import Result
    from lexicon.similarity.neighbourhood import Neighbours
    from lexicon.text.dataframes import DataFrame, Phrases, Strings
    from lexicon.views.articles import Article
    from lexicon.views.catalogue import Catalogue
    from lexicon.views.comparison.comparison import Comparison
    from lexicon.views.concordance import Concordance
    from lexicon.views.method import Method
    from lexicon.views.senses import Senses
    from lexicon.views.sketches import FrameSketch, Sketch


class Lexicon:
    """The lexicon in a folder. Each call sees the latest build and the latest decisions.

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
        self._snapshot = Snapshot.now(self._folder)
        self._tolerates_sheet_errors = False
        self._catalogue: Catalogue | None = None

    def __repr__(self) -> str:
        return f"Lexicon({str(self.path)!r})"

    def _repr_html_(self) -> str:
        from lexicon.views.notebook import notebook_html

        return notebook_html("lexicon", self.snapshot().about.title, self.catalogue(in_memory=False))

    def snapshot(self) -> Snapshot:
        """Give the lexicon as it is now.

        Returns:
            The same object, until a build or a correction changes the lexicon.
        """
        return self._latest() if self._tolerates_sheet_errors else self._latest().checked()

    def _latest(self) -> Snapshot:
        if (latest := Snapshot.now(self._folder)) != self._snapshot:
            latest.continue_from(self._snapshot)
            self._snapshot = latest
        return self._snapshot

    def _tolerating_sheet_errors(self) -> Lexicon:
        """For a server: while the sheet has a mistake, it goes on with the decisions that are logged."""
        served = copy.copy(self)
        served._tolerates_sheet_errors = True
        return served

    @property
    def manifest(self) -> Manifest:
        """What it was built from, and how."""
        return self.snapshot().manifest

    @gives_tables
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

    @gives_tables
    def terms(self, *, top: int | None = None) -> pl.DataFrame:
        """List the entries that are terms of the corpus's field, best first.

        The ranking learns from the entries that you have confirmed and rejected.

        Args:
            top: The most terms to list. None gives all.

        Returns:
            A row for each concept, under its preferred `phrase`: its `termhood` from 0 to 1, `frequency`,
            `relation`, `example`, `documents` and `key`. Its `variants`, with any acronym, are joined by |,
            and so are the written `forms` of the term and of its variants.

        Raises:
            InputError: The lexicon has no text, an earlier release built it, or `top` is below 1.
        """
        from lexicon.views.terms import term_table

        return term_table(self.catalogue(in_memory=False), top)

    @gives_tables
    def lookup(self, text: str) -> pl.DataFrame:
        """Find an entry, or the entries of a noun, as `lexicon show` does.

        Args:
            text: A nominal in any of its forms, an entry's key, or a noun.

        Returns:
            Rows of `entries`; none if nothing matches.
        """
        return self.catalogue(in_memory=False).look_up(text)

    def entry(self, phrase: str) -> Article:
        """Give one entry as an article, which a notebook shows as HTML.

        Args:
            phrase: The entry, in any of its forms, or its key.

        Returns:
            Its `row`, `senses`, `tree` and `links`.

        Raises:
            InputError: There is no such entry.
        """
        catalogue = self.catalogue(in_memory=False)
        if (senses := catalogue.senses_of(phrase)).is_empty():
            raise InputError(f"{self.path} has no entry for {phrase!r}")
        return catalogue.articles(senses)[0]

    def articles(self, entries: DataFrame) -> list[Article]:
        """Turn entries into articles for a person to read, with relations spelt out and synsets glossed.

        Args:
            entries: Rows of `entries` or `lookup`.

        Returns:
            An article for each entry, in order.
        """
        from lexicon.text.dataframes import as_polars

        return self.catalogue(in_memory=False).articles(as_polars(entries))

    @gives_tables
    def occurrences(self, phrase: str) -> pl.DataFrame:
        """List every occurrence of an entry in the corpus.

        Args:
            phrase: A nominal, in any of its forms.

        Returns:
            Each with its context, document, line, subcorpus and year, in text order.
        """
        return self.catalogue(in_memory=False).occurrences(phrase)

    @gives_tables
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

    @gives_tables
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

    @gives_tables
    def counts(self, *columns: str) -> pl.DataFrame:
        """Count the senses by their labels.

        Args:
            *columns: Columns of `entries`, such as `"prep"` and `"relation"`, or `"subcorpus"` or `"year"`.

        Returns:
            The number of `senses` with each combination of values, the commonest first. By subcorpus or
            year, a sense counts in each part where its entry occurs, and `tokens` counts those occurrences
            under the entry's first sense. To compare the parts, use `compare`.

        Raises:
            InputError: A column is unknown.
        """
        return self.catalogue().counts(*columns)

    @gives_tables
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

    @gives_tables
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

    def annotate(self, texts: Strings) -> pl.DataFrame:
        """Call `lexicon.annotate` with this lexicon's language, model and wordnet.

        Args:
            texts: One string, any iterable of them, or a Polars or pandas column.

        Returns:
            A row for each nominal, interpreted in its own context.
        """
        from lexicon.api.annotate import annotate

        build = self.snapshot().build
        return annotate(texts, lang=build.lang, model=build.model, wordnet=build.wordnet_file)

    def compare(self, by: str = "subcorpus", **options: Any) -> Comparison:
        """Call `lexicon.compare` on this lexicon's corpus.

        Args:
            by: `subcorpus` or `year`.
            **options: The options of `lexicon.compare`.

        Returns:
            The counts, with their intervals and tests.
        """
        from lexicon.api.compare import compare

        return compare(self, by, **options)

    @gives_tables
    def method(self) -> Method:
        """Say how the lexicon was made, for a paper.

        Returns:
            The versions, resources, accuracy and works to cite. `str` gives them as Markdown.
        """
        from lexicon.views.method import method_of

        return method_of(self.snapshot())

    @gives_tables
    def neighbours(self, phrase: str, **options: Any) -> Neighbours:
        """Call `lexicon.neighbours` on this lexicon's entries.

        Args:
            phrase: A nominal, in any of its forms.
            **options: The options of `lexicon.neighbours`.

        Returns:
            The neighbours and their vote.
        """
        from lexicon.api.neighbours import neighbours

        return neighbours(phrase, lexicon=self, **options)

    @gives_tables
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

    @gives_tables
    def translate(self, phrases: Phrases | None = None, *, other: str | Path | Lexicon) -> pl.DataFrame:
        """Call `lexicon.translate` on this lexicon's entries.

        Args:
            phrases: One phrase, several, or a table with a `phrase` column. None takes each term.
            other: A lexicon of another language, or its folder.

        Returns:
            A row for each phrase, with its `translation` or null.
        """
        from lexicon.api.translate import translate

        return translate(self, phrases, other=other)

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
            view: `nouns`, `synsets`, `kinds` or `neighbours`.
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
        others: Iterable[str | Path | Lexicon] = (),
        title: str | None = None,
        creator: str | None = None,
        licence: str | None = None,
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
            others: More lexicons, or their folders, which join this one in one graph. A glossary gets its
                translations from them.
            title: The dataset's title, in place of the build's.
            creator: Who made it: a name, or an address such as an ORCID.
            licence: Its licence: a URL, or a name such as `CC-BY-4.0`.

        Raises:
            InputError: The format is unknown, `output` is one of the lexicon's own files, or `top` is given
                for a lexicon that ranked no terms.
        """
        from lexicon.rdf.details import given_details
        from lexicon.views.collection import Collection
        from lexicon.views.export import Selection, export

        snapshots = list(map(snapshot_of, [self, *one_or_more(others)]))
        wanted = Selection(top, quote, all_columns, min_confidence, min_frequency, reviewed)
        export(Collection(snapshots, given_details(title, creator, licence)), output, format, wanted)

    def publish(
        self,
        url: str,
        *,
        graph: str | None = None,
        update_url: str | None = None,
        quote: str | None = None,
        others: Iterable[str | Path | Lexicon] = (),
        title: str | None = None,
        creator: str | None = None,
        licence: str | None = None,
    ) -> None:
        """Replace a named graph of a triple store with the lexicon, by the Graph Store Protocol.

        Args:
            url: The address of the graph store.
            graph: The named graph. By default, the lexicon's base IRI.
            update_url: The store's address for SPARQL updates, if it is not found beside `url`.
            quote: How much of the corpus to quote: `tenth`, `all` or `none`. By default, as the lexicon was
                built.
            others: More lexicons, or their folders, which join this one in the graph.
            title: The dataset's title, in place of the build's.
            creator: Who made it: a name, or an address such as an ORCID.
            licence: Its licence: a URL, or a name such as `CC-BY-4.0`.

        Raises:
            LexiconError: The store refuses, or does not answer. The message says what state the graph is in.
        """
        from tempfile import TemporaryDirectory

        from lexicon.rdf.publishing import publish

        with TemporaryDirectory() as scratch:
            turtle = Path(scratch, "lexicon.ttl")
            self.export(turtle, quote=quote, others=others, title=title, creator=creator, licence=licence)
            publish(turtle, url, graph=graph or self.snapshot().about.base_iri, update_url=update_url)

    def correct(
        self,
        /,
        phrase: str,
        action: str = "change",
        *,
        by: str | None = None,
        version: str | None = None,
        **values: str | None,
    ) -> int:
        """Confirm, change, reject or add an entry. The decision is in the log when this returns.

        Args:
            phrase: The entry, in any of its forms, or its key. With the action `noun`, a noun.
            action: `confirm`, `change`, `reject` or `add`; or `noun`, to give a noun its `synset1` in every
                entry.
            by: Who decides. By default, the system's name for the user.
            version: What `version` gave when the entry was shown. A changed entry is then refused.
            **values: Other columns of `corrections.tsv`, such as `relation="CE"`, or your own, such as
                `translation="hunting dog"`. A `note` or your own columns alone leave the entry as it is.

        Returns:
            The decision's number, for `undo`.

        Raises:
            InputError: There is no such entry or sense, a value is not one that its column takes, or a new
                column's name looks like a misspelling of one of ours.
            ConflictError: The entry is no longer at this `version`. The message says who changed it, and how.

        >>> mine = Lexicon("out")
        >>> undone = mine.undo(mine.correct("fumo degli incendi", relation="CE", order="LT"))
        """
        from lexicon.corrections.checking import COLUMNS, checked, typed_row
        from lexicon.views.catalogue import Catalogue
        from lexicon.views.typed_text import nominal_of

        snapshot = self._latest()
        own = snapshot.editor.sheet().own_columns if values.keys() - set(COLUMNS) else []
        row = typed_row(phrase, action, values, own, by)
        decision = checked(row, snapshot.manifest.relations)
        if decision.action == "add" and Catalogue(snapshot).present_or_rejected(phrase).is_empty():
            nominal_of(phrase, snapshot.manifest.settings.lang)  # this says why a phrase is not one
        return snapshot.editor.decide(decision, version)

    def version(self, phrase: str) -> str:
        """Name the present state of an entry, for `correct`.

        Args:
            phrase: The entry, in any of its forms, or its key. It may be rejected.

        Returns:
            A text that changes with each decision on the entry, and with a build that reads it otherwise.

        Raises:
            InputError: There is no such entry.
        """
        catalogue = self.catalogue(in_memory=False)
        if (senses := catalogue.present_or_rejected(phrase)).is_empty():
            raise InputError(f"{self.path} has no entry for {phrase!r}")
        return catalogue.version(senses)

    def undo(self, number: int, *, by: str | None = None) -> int:
        """Take a decision back. The entry is then what the other decisions make of it.

        Args:
            number: The decision's number, as `correct` or `decisions` gives it. It may be that of an undo.
            by: Who undoes it. By default, the system's name for the user.

        Returns:
            The number of the undo.

        Raises:
            InputError: There is no such decision.
            ConflictError: It is already undone.
        """
        from lexicon.corrections.checking import as_cell

        return self._latest().editor.undo(number, as_cell(by or ""))

    @gives_tables
    def decisions(self, phrase: str | None = None) -> pl.DataFrame:
        """List the log of decisions, the latest first.

        Args:
            phrase: Only those on this entry, which may be rejected, or on this noun.

        Returns:
            A row for each: its `number`, `time` in UTC, `user`, `phrase`, the `decision` in words, the
            relations and orders that the user `saw`, its `status`, `action` and `key`. The status is
            `in force`, `undone`, or the reason why it does not apply.
        """
        from lexicon.views.decisions import latest_decisions

        if phrase is None:
            return latest_decisions(self._latest())
        return self.catalogue(in_memory=False).decisions_on(phrase)

    @gives_tables
    def rejected(self) -> pl.DataFrame:
        """List the entries that you have rejected.

        Returns:
            The first sense of each, as a row of `entries`, the commonest first.
        """
        return self.catalogue(in_memory=False).rejected().rows

    def export_decisions(self, output: str | Path) -> None:
        """Write the decisions in force, each with the reading that it saw, for `apply_decisions`.

        Args:
            output: A TSV, CSV or XLSX file. It has the columns of `corrections.tsv`.

        Raises:
            InputError: `output` is one of the lexicon's own files.
        """
        from lexicon.text.tables import write_table
        from lexicon.views.decisions import exported_decisions

        if self._folder.needs(Path(output)):
            raise InputError("this file is a part of the lexicon: choose another name", output)
        write_table(exported_decisions(self.snapshot()), output)

    def apply_decisions(self, source: str | Path | Lexicon) -> int:
        """Take the decisions of another lexicon, with who made them and when. None is taken twice.

        Args:
            source: A file of `export_decisions`, any table like `corrections.tsv`, or a lexicon.

        Returns:
            The number of new decisions. One whose entry this lexicon lacks is reported, and kept.

        Raises:
            InputError: A row has a mistake, or the other lexicon has another language. Nothing is then taken.
        """
        from lexicon.corrections.sheet import read_decisions
        from lexicon.views.decisions import exported_decisions
        from lexicon.views.snapshot import snapshot_and_language

        snapshot = self.snapshot()
        manifest, other = snapshot.manifest, None
        if isinstance(source, Lexicon) or Path(source).is_dir():
            other, _ = snapshot_and_language(source, manifest.settings.lang)
        table = exported_decisions(other) if other else Path(str(source))
        return snapshot.editor.take(read_decisions(table, [*manifest.relations, *manifest.former_relations]))

    def unmatched_corrections(self) -> list[tuple[int, str]]:
        """List the decisions in force that do not apply to this build.

        Returns:
            The line in `corrections.tsv`, or 0 for a decision made elsewhere, and the phrase of each.
        """
        return sorted((line, decision.phrase) for line, decision, _ in self.snapshot().editor.faults())
