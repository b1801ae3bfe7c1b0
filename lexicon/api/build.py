"""`build`: from texts or terms to a lexicon's folder."""

import dataclasses
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexicon.api.lexicon import Lexicon
from lexicon.building.builds import Build
from lexicon.building.corpus import bracketed_occurrences, counted_words
from lexicon.building.drafts import (
    chosen_settings,
    credits_of,
    former_relations,
    measured_accuracy,
    resource_versions,
    start_draft,
)
from lexicon.building.entries import merge
from lexicon.building.fields import stretch_fields
from lexicon.building.folder import TURTLE, Folder, Manifest, Settings
from lexicon.building.inputs import Inputs, common_reading
from lexicon.building.term_lists import reference_terms
from lexicon.building.workers import Workers
from lexicon.corrections.ledger import Ledger
from lexicon.corrections.log import Mark
from lexicon.corrections.sheet import Sheet, start_sheet
from lexicon.errors import InputError, some_of
from lexicon.rdf.details import given_details
from lexicon.resources.languages import language
from lexicon.seals import checksum, seal
from lexicon.terms.usage import word_counts
from lexicon.text.readers import find_sources
from lexicon.text.readers.sources import Paths
from lexicon.views.part_counts import part_counts
from lexicon.views.senses import induced_table
from lexicon.views.snapshot import Snapshot
from lexicon.views.stores import store_path
from lexicon.views.turtle import save_turtle
from lexicon.views.verbs import keep_verbs


def build(
    paths: Paths | None = (),
    output: str | Path | None = None,
    *,
    terms: bool = False,
    add: bool = False,
    replace: bool = False,
    lang: str | None = None,
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    base_iri: str | None = None,
    title: str | None = None,
    creator: str | None = None,
    licence: str | None = None,
    min_frequency: int | None = None,
    patterns: str | None = None,
    adjectives: bool | None = None,
    tagger: str | None = None,
    senses: int | str | Iterable[str] | None = None,
    quote: str | None = None,
    store: bool = True,
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Lexicon:
    """Build a lexicon in a folder, and open it.

    In a folder that already has a lexicon, each option that you leave out stays as it was.

    Args:
        paths: Files and folders of text; `-` is standard input. With none, this builds the reference lexicon.
        output: The lexicon's folder. By default `out`, or `reference` for the reference lexicon.
        terms: The files are lists of nominals, not running text.
        add: Add the files to the lexicon that is in the folder.
        replace: Allow the build to drop that lexicon's inputs, model and wordnet.
        lang: The language's code. At first `it`.
        model: A model from `train`, in place of ours. The lexicon keeps a copy.
        wordnet: A WN-LMF wordnet, linked by ILI. The lexicon keeps a copy.
        base_iri: What the IRIs of the entries start with.
        title: The dataset's title.
        creator: Who made it: a name, or an address such as an ORCID.
        licence: Its licence: a URL, or a name such as `CC-BY-4.0`.
        min_frequency: Leave out the nominals that occur less often. Listed terms are always kept.
        patterns: `all` shapes of nominal, or only the `paper`'s. At first `all`.
        adjectives: Take nominals with an adjective, such as *insufficienza renale*. At first true with
            `all` patterns, and false with the paper's.
        tagger: `fast`, or `spacy` for spaCy's own model.
        senses: The nouns whose induced senses go into the triples, or how many of the commonest.
        quote: How much of the corpus the triples may quote: `tenth`, `all` or `none`.
        store: Load the SPARQL store now, and not at the first query.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.
        input_format: The files' format, if neither their names nor their openings show it.
        column: The column of a table, or the field of a JSON record, that holds the text.
        jobs: The number of processes. By default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then do the work.

    Returns:
        The new lexicon.

    Raises:
        InputError: A file or an option cannot be used, the text has no nominal or is mostly in another
            language, or the build would drop an input. The old lexicon is then unchanged.
        ResourceError: A resource is missing, and cannot be downloaded.

    >>> build("corpus.txt", "mine").lookup("cani da caccia")["phrase"].item()
    'cane da caccia'
    """
    paths = [paths] if isinstance(paths, str | Path) else list(paths or ())
    folder = Folder(Path(output or ("out" if paths or add else "reference")))
    if add and replace:
        raise InputError("a build can add to a lexicon or replace it, not both")
    there = folder.manifest() if add or folder.is_built() else None
    sources = find_sources(paths, encoding=encoding or common_reading(there).get("encoding"))
    options: dict[str, Any] = {"lang": lang, "base_iri": base_iri, "tagger": tagger, "quote": quote}
    options |= {"min_frequency": min_frequency, "patterns": patterns, "adjectives": adjectives}
    options |= given_details(title, creator, licence)
    if senses is not None:
        options["senses"] = str(senses) if isinstance(senses, int | str) else ",".join(senses)
    asked = {"encoding": encoding, "format": input_format, "column": column}
    reading = {name: value for name, value in asked.items() if value is not None}
    workers = Workers(jobs, scheduler)

    with folder.building() as old:
        kept, earlier = old if add else None, None if replace else old
        settings = chosen_settings(folder, old, options, add=add, replace=replace)
        draft = start_draft(folder, settings.lang, earlier, model=model, wordnet=wordnet)
        _take_decisions(folder, old, draft)

        inputs = Inputs(folder, kept, settings)
        inputs.take(sources, terms=terms, reading=reading, earlier=old)
        if (not sources and not add) or inputs.lacks_reference:
            inputs.take_reference(reference_terms(draft.wordnet, settings))
        if earlier:
            inputs.refuse_to_drop(earlier)
        inputs.read(workers)
        lender = _lender(folder, kept, draft)
        words, entries = _write_tables(draft, inputs, settings, workers, lender)
        manifest = dataclasses.replace(
            _manifest(draft, inputs, settings, words=words, entries=entries),
            former_relations=former_relations(old, draft),
            lineage=earlier.lineage if earlier else draft.folder.name,
        )
        snapshot = _with_turtle(_with_decisions(folder, manifest), workers, lender)
        if store:
            store_path(snapshot, kept)
        snapshot.ledger.keep_spare()
        folder.commit(snapshot.manifest)
    return Lexicon(folder.path)


def _lender(folder: Folder, kept: Manifest | None, draft: Build) -> Build | None:
    """The build that text is added to, if the draft can take its readings over."""
    earlier = kept and Build(folder.build(kept.build), draft.lang)
    return earlier if earlier and earlier.can_lend_to(draft) else None


def _take_decisions(folder: Folder, old: Manifest | None, draft: Build) -> None:
    """Log the sheet's new rows while their entries are there. A mistake should cost no tagging."""
    logged: dict[int, str] = {}
    if old:
        ledger = Ledger(folder, old)
        ledger.mark()  # a build must not go on without the log
        with suppress(InputError):  # this build is what mends a damaged one
            Snapshot.now(folder, old)
        if not ledger.mark().number and ledger.confirmations_file.exists():
            shutil.copy(ledger.confirmations_file, draft.folder)
        if not ledger.unread_sheet():
            return
        logged = ledger.log.sheet_rows()
    if sheet := folder.sheet():
        Sheet(folder.corrections, sheet).changes(
            logged, [*draft.interpreter.labels, *former_relations(old, draft)]
        )


def _write_tables(
    draft: Build, inputs: Inputs, settings: Settings, workers: Workers, lender: Build | None
) -> tuple[int, int]:
    """Pass 2. Gives the number of words, and that of entries."""
    lang = language(settings.lang)
    words = counted_words(inputs.shards, lang)
    occurrences = bracketed_occurrences(
        inputs.shards, lang, parts=True, counts_file=draft.pairs_file, scratch=draft.folder
    )
    counts = word_counts(shard.scan("tokens") for shard in inputs.shards if shard.has_text)
    if (fields := stretch_fields(inputs.shards, lang)) is not None:
        fields.write_parquet(draft.fields_file)
    entries = merge(
        occurrences, draft, counts, min_frequency=settings.min_frequency, workers=workers, earlier=lender
    )
    if not entries:
        often = f" {settings.min_frequency} times or more" if settings.min_frequency > 1 else ""
        raise InputError(f"no {lang.name} nominal occurs{often} in {some_of(list(inputs.by_name))}")
    seal(draft.folder)
    return words, entries


def _manifest(draft: Build, inputs: Inputs, settings: Settings, *, words: int, entries: int) -> Manifest:
    credits = credits_of(draft, settings)
    return Manifest(
        build=draft.folder.name,
        settings=settings,
        inputs=dict(sorted(inputs.by_name.items())),
        analysis=inputs.analysis,
        shards=[shard.folder.name for shard in inputs.shards],
        words=words,
        entries=entries,
        corrections=str(Mark()),
        inventory=draft.interpreter.inventory,
        relations=list(draft.interpreter.labels),
        resources=resource_versions(draft, credits),
        credits=credits,
        accuracy=measured_accuracy(draft),
        language_files=language(settings.lang).users_files(),
    )


def _with_decisions(folder: Folder, manifest: Manifest) -> Snapshot:
    """The new build under all the decisions so far, which its manifest then names."""
    ledger = Ledger(folder, manifest)
    start_sheet(folder.corrections, ledger.log.sheet())
    was_logged, mark = ledger.mark().number, Snapshot.now(folder, manifest).checked().mark
    snapshot = Snapshot(folder, dataclasses.replace(manifest, corrections=str(mark)), mark)
    snapshot.editor.warn_of_faults(until=was_logged)
    return snapshot


def _with_turtle(snapshot: Snapshot, workers: Workers, lender: Build | None) -> Snapshot:
    """Write the Turtle and the index. The snapshot that comes back has the Turtle's checksum."""
    manifest, turtle = snapshot.manifest, snapshot.path(TURTLE)
    part_counts(snapshot, workers, lender)
    keep_verbs(snapshot, workers, lender)
    with ThreadPoolExecutor(1) as thread:  # neither the index nor the Turtle keeps all the cores busy
        indexed = thread.submit(lambda: snapshot.index_path() if manifest.words else None)
        if manifest.settings.senses not in ("", "0"):
            indexed.result()
            if (induced := induced_table(snapshot, manifest.settings.senses)) is not None:
                snapshot.store_induced(induced)
        save_turtle(snapshot, turtle)
        indexed.result()
    return dataclasses.replace(
        snapshot, manifest=dataclasses.replace(manifest, turtle_checksum=checksum(turtle))
    )
