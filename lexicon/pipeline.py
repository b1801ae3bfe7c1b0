"""`build`: from texts or terms to a lexicon's folder."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from lexicon import progress
from lexicon.corrections import read_corrections, start_file
from lexicon.errors import InputError
from lexicon.folder import TURTLE, Folder, Manifest, Settings, digest
from lexicon.lexicons import Lexicon
from lexicon.merging import Build, merge
from lexicon.rdf.turtle import check_base_iri, write_turtle
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import language
from lexicon.resources.ngrams import PACKAGES
from lexicon.resources.packages import SPACY_VERSION
from lexicon.resources.wordnet import Wordnet
from lexicon.shards import Shard, bracketed_occurrences, fingerprint, followed, make_shards, packed
from lexicon.snapshots import Snapshot
from lexicon.terms import read_listed, reference_terms
from lexicon.text.passages import Passage
from lexicon.text.readers import Source, find_sources, read_source
from lexicon.text.readers.sources import Paths
from lexicon.workers import Workers

REFERENCE = "reference lexicon"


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
    out stay as they were. A build that would drop that lexicon's inputs needs `replace`.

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
    workers = Workers(jobs, scheduler)

    with folder.building() as old:
        kept = old if add else None
        settings = _settings(kept, options)
        if old and not add and not replace:
            _refuse_to_drop(old, [source.name for source in sources] or [REFERENCE], folder)
        draft = Build(folder.build(os.urandom(6).hex()), settings.lang)
        _take_files(draft, kept and Build(folder.build(kept.build), settings.lang), model, wordnet)
        read_corrections(folder.corrections, draft.interpreter.labels)  # a slip there should cost no tagging

        inputs = _Inputs(folder, kept)
        if terms:
            for source in sources:
                inputs.add_terms(source.name, read_listed(source.path, language(settings.lang), encoding))
        elif sources:
            reading = partial(read_source, encoding=encoding, format=input_format, column=column)
            inputs.add_texts(sources, reading, settings, workers)
        elif not add:
            inputs.add_terms(REFERENCE, reference_terms(draft.wordnet))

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


def _refuse_to_drop(old: Manifest, names: list[str], folder: Folder) -> None:
    if dropped := sorted(old.inputs.keys() - set(names)):
        some = ", ".join(dropped[:3]) + (f" and {len(dropped) - 3} more" if len(dropped) > 3 else "")
        raise InputError(f"this build would drop {some} from {folder.path}: use --add to keep, or --replace")


def _take_files(
    draft: Build, kept: Build | None, model: str | Path | None, wordnet: str | Path | None
) -> None:
    """The lexicon keeps its own copy of the user's model and wordnet: corrections and `add` need them."""
    draft.folder.mkdir()
    if model or wordnet:  # so that a fault in one is reported under the user's name for it
        nouns = Wordnet(language(draft.lang), Path(wordnet) if wordnet else None)
        Interpreter(nouns.lang, model=Path(model) if model else None, wordnet=nouns)
        len(nouns.senses)
    if model := model or (kept and kept.model):
        shutil.copyfile(model, draft.folder / "model")
    if wordnet := wordnet or (kept and kept.wordnet_file):
        shutil.copyfile(wordnet, draft.folder / f"wordnet{Path(wordnet).suffix or '.xml'}")


class _Inputs:
    """The sources of a build, by name and digest, and their shards."""

    def __init__(self, folder: Folder, kept: Manifest | None) -> None:
        self._folder = folder
        self.digests = dict(kept.inputs) if kept else {}
        self.shards = [Shard(folder.shard(name)) for name in kept.shards] if kept else []

    def add_terms(self, name: str, occurrences: pl.DataFrame) -> None:
        content = digest(occurrences.write_csv().encode())
        if name not in self.digests:
            self.shards.append(Shard.store(self._folder.shard(content), packed(occurrences=occurrences)))
        self._record(name, content)

    def add_texts(
        self,
        sources: Sequence[Source],
        read: Callable[[Source], Iterable[Passage]],
        settings: Settings,
        workers: Workers,
    ) -> None:
        def passages(source: Source, advance: progress.Advance) -> Iterator[Passage]:
            content, is_new = hashlib.sha256(), source.name not in self.digests
            for passage in followed(read(source), source.size, advance):
                content.update(fingerprint(passage))
                if is_new:
                    yield passage
            self._record(source.name, digest(content.digest()))

        with progress.task("Tagging", sum(source.size for source in sources) or None) as advance:
            texts = (passages(source, advance) for source in sources)
            self.shards += make_shards(texts, self._folder.shard(""), settings, workers)

    def _record(self, name: str, content: str) -> None:
        if self.digests.setdefault(name, content) != content:
            cure = "rename it to add it, or build again from all the files to replace it"
            raise InputError(f"the lexicon already has another {name}: {cure}")


def _assemble(
    folder: Folder, draft: Build, inputs: _Inputs, settings: Settings, workers: Workers, old: Manifest | None
) -> Snapshot:
    lang = language(settings.lang)
    occurrences = bracketed_occurrences(inputs.shards, lang, parts=True, counts_file=draft.pairs_file)
    entries = merge(occurrences, draft, min_frequency=settings.min_frequency, workers=workers)
    if not entries:
        often = f" {settings.min_frequency} times or more" if settings.min_frequency > 1 else ""
        raise InputError(f"no {lang.name} nominal stands{often} in {', '.join(list(inputs.digests)[:3])}")
    with folder.correcting():
        start_file(folder.corrections)
    corrections = folder.read_corrections()
    manifest = Manifest(
        build=draft.folder.name,
        settings=settings,
        inputs=dict(sorted(inputs.digests.items())),
        shards=[shard.folder.name for shard in inputs.shards],
        words=sum(shard.words() for shard in inputs.shards),
        entries=entries,
        corrections=digest(corrections),
        inventory=draft.interpreter.inventory,
        relations=list(draft.interpreter.labels),
        resources=_resources(draft),
    )
    snapshot = Snapshot(folder, manifest, corrections)
    if old:
        snapshot.inherit(Snapshot(folder, old, corrections))
    if manifest.words:
        snapshot.index_path()
    with progress.task("Writing Turtle"), (draft.folder / TURTLE).open("wb") as file:
        write_turtle(file, snapshot.batches(), snapshot.about)
    return snapshot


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
        | {lang.spacy_model: SPACY_VERSION, "omw-en": "1.4"}
        | ({lang.ngrams: PACKAGES[lang.ngrams][0]} if lang.ngrams else {})
        | wordnets
        | own
    )
