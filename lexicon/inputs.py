"""What a lexicon is built from, and the shards that hold it."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.extraction.labelled import analysis_digest
from lexicon.folder import Folder, Input, Manifest, Settings, digest
from lexicon.resources.languages import language
from lexicon.shards import Shard, followed, make_shards, packed
from lexicon.text.passages import Passage
from lexicon.text.readers import Source
from lexicon.workers import Workers

REFERENCE = "reference lexicon"
_REFERENCE = Input(content=REFERENCE, place=REFERENCE, terms=True)


class Inputs:
    """The inputs of a build, by name. `kept` is the lexicon that they are added to."""

    def __init__(self, folder: Folder, kept: Manifest | None, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self.by_name = dict(kept.inputs) if kept else {}
        self.shards = [Shard(folder.shard(name)) for name in kept.shards] if kept else []
        self.analysis = analysis_digest(language(settings.lang))
        self._new: list[Source] = []
        if not all(shard.folder.is_dir() for shard in self.shards):
            raise InputError(f"{folder.path} has lost some of its shards: build it again from all its files")
        if kept and kept.analysis != self.analysis:
            self.analysis = kept.analysis
            cure = "build it again from all its files to apply today's to all"
            warnings.warn(f"another release or other rules tagged {folder.path}: {cure}", stacklevel=3)

    def take(self, sources: Sequence[Source], *, terms: bool, earlier: Manifest | None) -> None:
        """Note the sources that the lexicon lacks. What was a list of terms in `earlier` is one again."""
        lists = {known.place for known in earlier.inputs.values() if known.terms} if earlier else set()
        by_place = {known.place: known for known in self.by_name.values()}
        for source in sources:
            new = _described(source)
            new = replace(new, terms=terms or new.place in lists)
            if not source.path.is_file():  # a stream has no name of its own
                names = (f"{source.name}-{number}" if number > 1 else source.name for number in count(1))
                source = replace(source, name=next(name for name in names if name not in self.by_name))
            known = by_place.get(new.place) or self.by_name.get(source.name)
            if known is None:
                self.by_name[source.name] = new
                self._new.append(source)
            elif known.content != new.content and known.place == new.place:
                cure = "build the lexicon again from all its files"
                raise InputError(f"it has changed since it was added: {cure}", source.path)
            elif known.content != new.content:
                raise InputError(f"the lexicon already has another {source.name}: rename this one to add it")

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
            some = ", ".join(dropped[:3]) + (f" and {len(dropped) - 3} more" if len(dropped) > 3 else "")
            cure = "use --add to keep, or --replace"
            raise InputError(f"this build would drop {some} from {self._folder.path}: {cure}")

    def read(
        self,
        text: Callable[[Source], Iterable[Passage]],
        terms: Callable[[Source], pl.DataFrame],
        workers: Workers,
    ) -> None:
        """Make the shards of the new sources."""
        for source in self._new:
            if self.by_name[source.name].terms:
                self._store_terms(source.name, terms(source))
        if texts := [source for source in self._new if not self.by_name[source.name].terms]:
            with progress.task("Tagging", sum(source.size for source in texts) or None) as advance:
                passages = (followed(text(source), source.size, advance) for source in texts)
                self.shards += make_shards(passages, self._folder.shard(""), self._settings, workers)

    def _store_terms(self, name: str, occurrences: pl.DataFrame) -> None:
        folder = self._folder.shard(digest(f"{name}{occurrences.write_csv()}".encode()))
        self.shards.append(Shard.store(folder, packed(occurrences=occurrences)))


def _described(source: Source) -> Input:
    if not source.path.is_file():  # it can be read only once, so it is like nothing else
        return Input(content=os.urandom(10).hex(), place=os.urandom(10).hex())
    with source.path.open("rb") as file:
        content = digest(hashlib.file_digest(file, "sha256").digest())
    return Input(content=content, place=digest(os.fsencode(source.path.resolve())))
