"""A lexicon at one moment: one build, under one state of the corrections.

What a snapshot derives (the index, the corrected rows, a store) is kept in the build, and is made again if it
is found damaged. `turtle.py` writes a snapshot's Turtle, and `stores.py` makes its store.
Tables are imported late, so that a query on a store that exists loads none of them.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from lexicon.building.folder import CORRECTIONS, FORMAT, Folder, Manifest, digest
from lexicon.errors import InputError
from lexicon.files import made, read_arrow
from lexicon.resources.cache import home
from lexicon.seals import damaged_files

if TYPE_CHECKING:
    import polars as pl
    from pyoxigraph import Store

    from lexicon.building.entries import Build
    from lexicon.corrections.revision import Confirmed, Revision
    from lexicon.corrections.sheet import Correction
    from lexicon.rdf.about import About
    from lexicon.resources.languages import Language
    from lexicon.senses.induction.index import Index

# A reader may still be opening a state that the next few corrections have outdated.
_STATES_KEPT = 5
_CONFIRMED = "confirmed.json"
_INDUCED = "induced"


@dataclass(frozen=True)
class Snapshot:
    """`corrections` is the content of the corrections file. `opened` keeps the store, once it is open."""

    folder: Folder
    manifest: Manifest
    corrections: bytes
    opened: list[Store] = field(default_factory=list, init=False, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash((self.manifest.build, self.corrections))

    @property
    def is_as_built(self) -> bool:
        """Whether `lexicon.ttl` holds these corrections, as this release would write them."""
        return self.manifest.format == FORMAT and digest(self.corrections) == self.manifest.corrections

    @cached_property
    def build(self) -> Build:
        from lexicon.building.entries import Build

        self.folder.refuse_damage(self.path(), self.path("entries"), self.path("occurrences"))
        return Build(self.path(), self.manifest.settings.lang)

    @cached_property
    def about(self) -> About:
        from lexicon.rdf.about import About
        from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI

        return About(
            wordnet=self.build.wordnet,
            inventory=self.manifest.inventory,
            base_iri=self.manifest.settings.base_iri or DEFAULT_BASE_IRI,
            words=self.manifest.words,
            sources=list(self.manifest.inputs),
            resources=self.manifest.resources,
            induced=self._induced(),
        )

    @cached_property
    def revision(self) -> Revision:
        from lexicon.corrections.revision import Revision

        return Revision.load(self.derived_with_corrections("revisions", self._revise))

    @cached_property
    def index(self) -> Index:
        from lexicon.senses.induction.index import Index

        if not self.manifest.words:
            raise InputError(f"{self.folder.path} was built from terms, and has no text: add some with --add")
        return Index(self.index_path())

    def index_path(self) -> Path:
        """The index of the text, which is made from the shards."""
        return self.derived(f"index-{FORMAT}", self._write_index)

    def entries(self) -> pl.LazyFrame:
        """The entries, as corrected."""
        return self.revision.applied(self.build.scan("entries"))

    def inherit(self, old: Snapshot) -> None:
        """Take over the readings that the user confirmed in the build before."""
        try:
            confirmed = old.revision.confirmed
        except (InputError, OSError):  # it is damaged, or the corrections already speak of the new inventory
            confirmed = old._confirmed()
        self.path(_CONFIRMED).write_text(json.dumps(confirmed), encoding="utf-8")

    def _confirmed(self) -> Confirmed:
        file = self.path(_CONFIRMED)
        try:
            return json.loads(file.read_bytes()) if file.exists() else {}
        except ValueError:
            cure = "restore it, or delete it to let each `confirm` take the reading that its entry now has"
            raise InputError(f"the readings that you confirmed are damaged: {cure}", file) from None

    def path(self, *names: str) -> Path:
        """A place in the build's folder."""
        return self.folder.build(self.manifest.build).joinpath(*names)

    def derived(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that is derived from the build. It goes in the cache if the lexicon is read-only."""
        folder = self.path(name)
        if not damaged_files(folder):
            return folder
        self.folder.refuse_damage(self.path())
        is_writable = os.access(self.path(), os.W_OK)
        return made(folder if is_writable else home() / "lexicons" / self.manifest.build / name, make)

    def derived_with_corrections(
        self, kind: str, make: Callable[[Path], object], inputs: bytes = b""
    ) -> Path:
        """A folder that is derived from the corrections too. Only the latest few of a kind are kept."""

        def make_room_and_make(draft: Path) -> None:
            bases = self.manifest.corrections, digest(b"")
            states = [state for state in draft.parent.glob("[!.]*") if state.name not in bases]
            with suppress(FileNotFoundError):
                for state in sorted(states, key=os.path.getmtime, reverse=True)[_STATES_KEPT - 1 :]:
                    shutil.rmtree(state, ignore_errors=True)
            make(draft)

        return self.derived(f"{kind}/{digest(self.corrections + inputs)}", make_room_and_make)

    def store_induced(self, senses: pl.DataFrame) -> None:
        """Keep the senses that the build induced, for the triples."""
        self.derived(_INDUCED, lambda draft: senses.write_ipc(draft / "senses.arrow"))

    def _induced(self) -> pl.DataFrame | None:
        if not (folder := self.path(_INDUCED)).is_dir() or not any(folder.iterdir()):
            return None
        self.folder.refuse_damage(folder)
        return read_arrow(folder / "senses.arrow")

    def _write_index(self, draft: Path) -> None:
        from lexicon.building.index import write_index

        write_index(map(self.folder.whole_shard, self.manifest.shards), self.manifest.settings.lang, draft)

    def would_apply(self, correction: Correction) -> bool:
        """Whether a row would find its entry and its sense, after the rows that there are."""
        copy = self.derived_with_corrections("revisions", self._revise) / CORRECTIONS
        return sys.maxsize not in dict(self._revised(copy, replace(correction, line=sys.maxsize)).unmatched)

    def _revised(self, copy: Path, *more: Correction) -> Revision:
        from lexicon.corrections.revision import revise
        from lexicon.corrections.sheet import read_corrections

        try:
            rows = read_corrections(copy, self.manifest.relations, self.manifest.former_relations)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(self.folder.corrections))) from None
        return revise(self.build, [*rows, *more], self._confirmed())

    def _revise(self, draft: Path) -> None:
        # The user's file may change again meanwhile, so our copy is read.
        (copy := draft / CORRECTIONS).write_bytes(self.corrections)
        revision = self._revised(copy)
        revision.save(draft)
        for line, reason in revision.reasons():
            warnings.warn(f"{self.folder.corrections}, line {line}: {reason}. The row is kept", stacklevel=2)


class HasSnapshot(Protocol):
    """A `Lexicon`, to the modules that it is made of."""

    def snapshot(self) -> Snapshot: ...


LexiconLike = str | Path | HasSnapshot


def snapshot_and_language(lexicon: LexiconLike | None, lang: str | None) -> tuple[Snapshot | None, Language]:
    """For a command whose lexicon is optional. A lexicon has its own language; without one it is `lang`."""
    from lexicon.resources.languages import language

    if lexicon is None:
        return None, language(lang or "it")
    snapshot = snapshot_of(lexicon)
    own = language(snapshot.manifest.settings.lang)
    if lang and language(lang).code != own.code:
        raise InputError(f"this lexicon is {own.name}, not {language(lang).name}")
    return snapshot, own


def snapshot_of(lexicon: LexiconLike) -> Snapshot:
    """The present state of a `Lexicon`, or of the lexicon in a folder."""
    if not isinstance(lexicon, str | Path):
        return lexicon.snapshot()
    folder = Folder(Path(lexicon))
    return Snapshot(folder, folder.manifest(), folder.read_corrections())
