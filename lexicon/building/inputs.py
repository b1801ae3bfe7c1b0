"""What a lexicon is built from, and the shards that hold it."""

import hashlib
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

import polars as pl

from lexicon import progress
from lexicon.building.duplicates import Documents
from lexicon.building.folder import Folder, Input, Manifest, Settings, digest
from lexicon.building.shards import Shard, followed, make_shards, packed
from lexicon.building.stored_text import stored_sources
from lexicon.building.term_lists import parsed_again, read_listed
from lexicon.building.workers import Workers
from lexicon.errors import InputError, some_of
from lexicon.extraction.labelled import analysis_digest
from lexicon.extraction.nominals import NOMINAL
from lexicon.resources.languages import language
from lexicon.text.passages import Passage
from lexicon.text.readers import Source, read_source

REFERENCE = "reference lexicon"
_REFERENCE = Input(content=REFERENCE, place=REFERENCE, terms=True)


def common_reading(earlier: Manifest | None) -> dict[str, str]:
    """The options of reading, such as `encoding`, with which all the texts of a lexicon were read."""
    readings = (
        [set(known.reading.items()) for known in earlier.inputs.values() if not known.terms]
        if earlier
        else []
    )
    return dict(sorted(set.intersection(*readings))) if readings else {}


class Inputs:
    """The inputs of a build, by name. `kept` is the lexicon that they are added to.

    If it `lacks_reference`, it had the reference lexicon's terms, which must be taken again.
    """

    def __init__(self, folder: Folder, kept: Manifest | None, settings: Settings) -> None:
        self._folder, self._settings, self._lang = folder, settings, language(settings.lang)
        self.by_name = dict(kept.inputs) if kept else {}
        self.analysis = analysis_digest(self._lang)
        self._new: list[Source] = []
        self._documents = Documents()
        stored = [Shard(folder.shard(name)) for name in kept.shards] if kept else []
        if kept and REFERENCE in self.by_name and kept.settings.of_pass_1 != settings.of_pass_1:
            # The patterns choose the reference lexicon's terms. Their shard is the first.
            del stored[0], self.by_name[REFERENCE]
        self.lacks_reference = bool(kept and REFERENCE in kept.inputs.keys() - self.by_name.keys())
        is_damaged = [folder.is_shard_damaged(shard.folder.name) for shard in stored]
        is_current = not kept or (kept.analysis, kept.settings.of_pass_1) == (
            self.analysis,
            settings.of_pass_1,
        )
        # One lexicon has one analysis: the stored text is tagged again if today's would differ.
        self.shards, self._outdated = (stored, []) if is_current and not any(is_damaged) else ([], stored)

    def take(
        self, sources: Sequence[Source], *, terms: bool, reading: Mapping[str, str], earlier: Manifest | None
    ) -> None:
        """Note the sources that the lexicon lacks. A source of `earlier` is read as it was then."""
        were = list(earlier.inputs.values()) if earlier else []
        was_by = {known.content: known for known in were} | {known.place: known for known in were}
        of_new_files = common_reading(earlier)
        by_place = {known.place: known for known in self.by_name.values()}
        names = {known.content: name for name, known in self.by_name.items()}
        for source in sources:
            new = _described(source)
            # A new file in a folder is read like those that were there.
            was = was_by.get(new.place) or was_by.get(new.content)
            was = was or replace(new, reading={} if source.given else of_new_files)
            new = replace(new, terms=terms or was.terms, reading={**was.reading, **reading})
            if not source.path.is_file():  # a stream has no name of its own
                numbered = (f"{source.name}-{number}" if number > 1 else source.name for number in count(1))
                source = replace(source, name=next(name for name in numbered if name not in self.by_name))
            if new.content in names:
                self._documents.duplicates.append((source.name, names[new.content]))
            elif new.place in by_place:
                cure = "build the lexicon again from all its files"
                raise InputError(f"it has changed since it was added: {cure}", source.path)
            elif source.name in self.by_name:
                raise InputError(f"the lexicon already has another {source.name}: rename this one to add it")
            else:
                self.by_name[source.name], names[new.content] = new, source.name
                self._new.append(source)

    def take_reference(self, occurrences: pl.DataFrame) -> None:
        self.by_name[REFERENCE] = _REFERENCE
        self._store_terms(REFERENCE, occurrences)

    def refuse_to_drop(self, old: Manifest) -> None:
        """An input is still there if it has only moved, or only been edited."""
        contents = {known.content for known in self.by_name.values()}
        places = {known.place for known in self.by_name.values()}
        dropped = [
            name
            for name, was in old.inputs.items()
            if was.content not in contents and was.place not in places
        ]
        if dropped:
            cure = "use --add to keep, or --replace"
            raise InputError(f"this build would drop {some_of(dropped)} from {self._folder.path}: {cure}")

    def read(self, workers: Workers) -> None:
        """Make the shards of the new sources, and of the stored ones whose analysis is outdated."""
        texts = [source for source in self._new if not self.by_name[source.name].terms]
        if texts:
            deque(chain.from_iterable(self._stored_texts(self.shards)), maxlen=0)  # notes their documents
        for shard in self._outdated:
            if not shard.has_text:
                self._store_terms(
                    shard.folder.name, parsed_again(shard.scan("occurrences").collect(), self._lang)
                )
        for source in self._new:
            if (known := self.by_name[source.name]).terms:
                options = {name: known.reading.get(name) for name in ("encoding", "column")}
                self._store_terms(source.name, read_listed(source.path, self._lang, **options))
        with progress.task("Tagging", sum(source.size for source in texts) or None) as advance:
            new = (self._text(source, advance) for source in texts)
            sources = chain(self._stored_texts(self._outdated), new)
            self.shards += make_shards(sources, self._folder.shard(""), self._settings, workers)
        if duplicates := self._documents.duplicates:
            names = [
                name if name == original else f"{name} (as in {original})" for name, original in duplicates
            ]
            warnings.warn(f"passed over what the lexicon already has: {some_of(names, 5)}", stacklevel=3)

    def _text(self, source: Source, advance: progress.Advance) -> Iterator[Passage]:
        passages = read_source(source, lang=self._lang.code, **self.by_name[source.name].reading)
        return self._unseen(source.name, followed(passages, source.size, advance))

    def _stored_texts(self, shards: Sequence[Shard]) -> Iterator[Iterator[Passage]]:
        for passages in stored_sources(shards):
            name = (first := next(passages)).document
            while name not in self.by_name and "#" in name:  # a document inside a file is named file#id
                name = name.rpartition("#")[0]
            yield self._unseen(name, chain([first], passages))

    def _unseen(self, name: str, passages: Iterable[Passage]) -> Iterator[Passage]:
        """A source that brings no new text is not input of the lexicon."""
        unseen = self._documents.unseen(name, passages)
        if first := next(unseen, None):
            yield first
            yield from unseen
        else:
            self.by_name.pop(name, None)

    def _store_terms(self, name: str, occurrences: pl.DataFrame) -> None:
        folder = self._folder.shard(digest(f"{name}{occurrences.select(NOMINAL).write_csv()}".encode()))
        self.shards.append(Shard.store(folder, packed(occurrences=occurrences)))


def _described(source: Source) -> Input:
    if not source.path.is_file():  # it can be read only once, so it is like nothing else
        return Input(content=os.urandom(10).hex(), place=os.urandom(10).hex())
    with source.path.open("rb") as file:
        content = digest(hashlib.file_digest(file, "sha256").digest())
    return Input(content=content, place=digest(os.fsencode(source.path.resolve())))
