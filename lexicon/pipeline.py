"""`build`: from texts or terms to a lexicon's folder."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lexicon import progress
from lexicon.corrections import read_corrections, start_file
from lexicon.errors import InputError
from lexicon.folder import TURTLE, Folder, Manifest, Settings, digest
from lexicon.inputs import Inputs
from lexicon.lexicons import Lexicon
from lexicon.merging import Build, merge
from lexicon.rdf.turtle import check_base_iri, write_turtle
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.encoders import RELEASES
from lexicon.resources.languages import language
from lexicon.resources.ngrams import PACKAGES
from lexicon.resources.packages import SPACY_VERSION
from lexicon.resources.wordnet import Wordnet
from lexicon.shards import bracketed_occurrences
from lexicon.snapshots import Snapshot
from lexicon.terms import read_listed, reference_terms
from lexicon.text.readers import find_sources, read_source
from lexicon.text.readers.sources import Paths
from lexicon.workers import Workers


def build(
    paths: Paths = (),
    output: str | Path | None = None,
    *,
    terms: bool = False,
    add: bool = False,
    replace: bool = False,
    lang: str | None = None,
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    base_iri: str | None = None,
    min_frequency: int | None = None,
    adjectives: bool | None = None,
    tagger: str | None = None,
    senses: int | str | Iterable[str] | None = None,
    store: bool = True,
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Lexicon:
    """Build a lexicon in the folder `output` (by default `out`), and open it.

    `paths` are texts and folders of texts or, with `terms`, lists of nominals. With none, this builds the
    reference lexicon, in `reference`. With `add` they join the lexicon that is there, and the options left
    out stay as they were. A build that would drop that lexicon's inputs needs `replace`. `senses` names
    nouns, or says how many of the commonest, whose induced senses go into the triples.

    >>> build("corpus.txt", "out").entries().head(3)  # doctest: +SKIP
    """
    sources = find_sources(paths, encoding=encoding)
    folder = Folder(Path(output or ("out" if sources or add else "reference")))
    if add and replace:
        raise InputError("a build can add to a lexicon or replace it, not both")
    if add:
        folder.manifest()
    options: dict[str, Any] = {"lang": lang, "base_iri": base_iri, "tagger": tagger}
    options |= {"min_frequency": min_frequency, "adjectives": adjectives}
    if senses is not None:
        options["senses"] = str(senses) if isinstance(senses, int | str) else ",".join(senses)
    workers = Workers(jobs, scheduler)

    with folder.building() as old:
        kept, earlier = old if add else None, None if replace else old
        if earlier and base_iri is None:  # others may have linked to its entries
            options["base_iri"] = earlier.settings.base_iri
        settings = _settings(kept, options)
        draft = Build(folder.build(os.urandom(6).hex()), settings.lang)
        _take_files(draft, Build(folder.build(kept.build), settings.lang) if kept else None, model, wordnet)
        # A slip in the corrections should cost no tagging.
        read_corrections(folder.corrections, draft.interpreter.labels, _former_relations(old, draft))

        inputs = Inputs(folder, kept, settings)
        inputs.take(sources, terms=terms, earlier=earlier)
        if not sources and not add:
            inputs.take_reference(reference_terms(draft.wordnet))
        if earlier:
            inputs.refuse_to_drop(earlier)
            _refuse_to_drop_files(earlier, draft, folder)
        inputs.read(
            partial(read_source, lang=settings.lang, encoding=encoding, format=input_format, column=column),
            lambda source: read_listed(
                source.path, language(settings.lang), encoding=encoding, column=column
            ),
            workers,
        )
        snapshot = _assemble(folder, draft, inputs, settings, workers, old)
        if store:
            snapshot.store_path()
        folder.commit(snapshot.manifest)
    return Lexicon(folder.path)


def _settings(kept: Manifest | None, options: dict[str, Any]) -> Settings:
    chosen = {name: value for name, value in options.items() if value is not None}
    if "lang" in chosen:
        chosen["lang"] = language(chosen["lang"]).code
    if "base_iri" in chosen:
        chosen["base_iri"] = check_base_iri(chosen["base_iri"])
    for name in ("lang", "adjectives", "tagger"):
        if kept and name in chosen and chosen[name] != (was := getattr(kept.settings, name)):
            raise InputError(f"this lexicon was built with {name}={was}: to change that, build it all again")
    return Settings(**(asdict(kept.settings) if kept else {}) | chosen)


def _refuse_to_drop_files(old: Manifest, draft: Build, folder: Folder) -> None:
    for name, file in {"model": draft.model, "wordnet": draft.wordnet_file}.items():
        if name in old.resources and not file:
            raise InputError(
                f"{folder.path} was built with your own {name}: give --{name} again, or --replace"
            )


def _take_files(
    draft: Build, kept: Build | None, model: str | Path | None, wordnet: str | Path | None
) -> None:
    """The lexicon keeps its own copy of the user's model and wordnet: corrections and `add` need them."""
    draft.folder.mkdir()
    if model or wordnet:  # so that a fault in one is reported under the user's name for it
        nouns = Wordnet(language(draft.lang), Path(wordnet) if wordnet else None)
        Interpreter(nouns.lang, model=Path(model) if model else None, wordnet=nouns)
        len(nouns.senses)
    if model := model or (kept.model if kept else None):
        shutil.copyfile(model, draft.folder / "model")
    if wordnet := wordnet or (kept.wordnet_file if kept else None):
        shutil.copyfile(wordnet, draft.folder / f"wordnet{Path(wordnet).suffix or '.xml'}")


def _assemble(
    folder: Folder, draft: Build, inputs: Inputs, settings: Settings, workers: Workers, old: Manifest | None
) -> Snapshot:
    lang = language(settings.lang)
    occurrences = bracketed_occurrences(inputs.shards, lang, parts=True, counts_file=draft.pairs_file)
    entries = merge(occurrences, draft, min_frequency=settings.min_frequency, workers=workers)
    if not entries:
        often = f" {settings.min_frequency} times or more" if settings.min_frequency > 1 else ""
        raise InputError(f"no {lang.name} nominal stands{often} in {', '.join(list(inputs.by_name)[:3])}")
    with folder.correcting():
        start_file(folder.corrections)
    corrections = folder.read_corrections()
    manifest = Manifest(
        build=draft.folder.name,
        settings=settings,
        inputs=dict(sorted(inputs.by_name.items())),
        analysis=inputs.analysis,
        shards=[shard.folder.name for shard in inputs.shards],
        words=sum(shard.words() for shard in inputs.shards),
        entries=entries,
        corrections=digest(corrections),
        inventory=draft.interpreter.inventory,
        relations=list(draft.interpreter.labels),
        resources=_resources(draft),
        former_relations=_former_relations(old, draft),
    )
    snapshot = Snapshot(folder, manifest, corrections)
    if old:
        snapshot.inherit(Snapshot(folder, old, corrections))
    if manifest.words:
        snapshot.index_path()
    with progress.task("Writing Turtle"), (draft.folder / TURTLE).open("wb") as file:
        write_turtle(file, snapshot.batches(), snapshot.about)
    return snapshot


def _former_relations(old: Manifest | None, draft: Build) -> list[str]:
    return sorted({*old.relations, *old.former_relations} - set(draft.interpreter.labels)) if old else []


def _resources(draft: Build) -> dict[str, str]:
    lang = language(draft.lang)
    own = {
        name: digest(file.read_bytes())
        for name, file in {"model": draft.model, "wordnet": draft.wordnet_file}.items()
        if file
    }
    wordnets = {} if draft.wordnet_file else dict.fromkeys(lang.wordnets, "1.4")
    return (
        {name: version(name) for name in ("nominal-lexicon", "spacy-lookups-data")}
        | {lang.spacy_model: SPACY_VERSION, "omw-en": "1.4", "framenet": "1.7"}
        | ({lang.ngrams: PACKAGES[lang.ngrams][0]} if lang.ngrams else {})
        | ({lang.encoder: RELEASES[lang.encoder].revision} if lang.encoder else {})
        | wordnets
        | own
    )
