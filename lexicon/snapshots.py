"""A lexicon at one moment: one build, under one state of the corrections.

What a snapshot derives (the corrected rows, a store) is kept in the build, under the corrections' digest.
Tables are imported late, so that a query on a store that exists loads none of them.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lexicon.drafts import made
from lexicon.errors import InputError
from lexicon.folder import CORRECTIONS, Folder, Manifest, digest
from lexicon.resources.cache import home

if TYPE_CHECKING:
    import polars as pl
    from pyoxigraph import Store

    from lexicon.corrections import Correction
    from lexicon.merging import Build
    from lexicon.rdf.turtle import About
    from lexicon.revisions import Revision
    from lexicon.senses.induction.index import Index

# A reader may still be opening a state that the next few corrections have outdated.
_STATES_KEPT = 5
_CONFIRMED = "confirmed.json"


@dataclass(frozen=True)
class Snapshot:
    """`corrections` is the content of the corrections file."""

    folder: Folder
    manifest: Manifest
    corrections: bytes

    @property
    def is_as_built(self) -> bool:
        """Whether `lexicon.ttl` holds these corrections."""
        return digest(self.corrections) == self.manifest.corrections

    def check_language(self, lang: str | None) -> str:
        """The code of the lexicon's language. If `lang` asks for another, that is refused."""
        from lexicon.resources.languages import language

        own = language(self.manifest.settings.lang)
        if lang and language(lang).code != own.code:
            raise InputError(f"this lexicon is {own.name}, not {language(lang).name}")
        return own.code

    @cached_property
    def build(self) -> Build:
        from lexicon.merging import Build

        return Build(self._path(), self.manifest.settings.lang)

    @cached_property
    def about(self) -> About:
        from lexicon.rdf.turtle import DEFAULT_BASE_IRI, About

        return About(
            wordnet=self.build.wordnet,
            inventory=self.manifest.inventory,
            base_iri=self.manifest.settings.base_iri or DEFAULT_BASE_IRI,
            words=self.manifest.words,
            sources=list(self.manifest.inputs),
            resources=self.manifest.resources,
            induced=self._induced() if self.manifest.settings.senses not in ("", "0") else None,
        )

    @cached_property
    def revision(self) -> Revision:
        from lexicon.revisions import Revision

        return Revision.load(self._derived("revisions", self._revise))

    @cached_property
    def index(self) -> Index:
        from lexicon.senses.induction.index import Index

        if not self.manifest.words:
            raise InputError(f"{self.folder.path} was built from terms, and has no text: add some with --add")
        return Index(self.index_path())

    def index_path(self) -> Path:
        """The index of the text. It is made from the shards if it is missing."""
        self._check_build()
        return made(self._path("index"), self._write_index)

    def entries(self) -> pl.LazyFrame:
        """The entries, as corrected."""
        return self.revision.applied(self.build.scan("entries"))

    def batches(self, keep: pl.Expr | None = None) -> Iterator[pl.DataFrame]:
        """The entries that pass `keep`, in the Turtle's order."""
        return self.revision.batches(self.build, keep)

    @cached_property
    def store(self) -> Store:
        from lexicon.rdf.store import open_store

        return open_store(self.store_path())

    def store_path(self) -> Path:
        """The store is only an index: it is loaded from the Turtle if missing, or of another format."""
        return self._derived(self._stores(), self._load if self.is_as_built else self._revise_store) / "store"

    def store_with(self, others: Sequence[Snapshot]) -> Store:
        """A store with the other lexicons' triples too. It is made once, and shares this store's files."""
        from lexicon.rdf.store import join_stores, open_store

        if not others:
            return self.store
        settings = [state.manifest.settings for state in (self, *others)]
        if len({(setting.lang, setting.base_iri) for setting in settings}) < len(settings):
            raise InputError("two lexicons of one language would share their IRIs: build one with --base-iri")
        states = "".join(other.manifest.build + digest(other.corrections) for other in others)

        def join(draft: Path) -> None:
            join_stores([state.store_path() for state in (self, *others)], draft / "store")

        return open_store(self._derived(f"joined-{self._stores()}", join, states.encode()) / "store")

    def inherit(self, old: Snapshot) -> None:
        """Take over the readings that the user confirmed in the build before."""
        with suppress(OSError):  # a damaged lexicon can still be built again
            try:
                confirmed = json.dumps(old.revision.confirmed).encode()
            except InputError:  # the corrections already speak of the new inventory
                confirmed = old._path(_CONFIRMED).read_bytes()
            self._path(_CONFIRMED).write_bytes(confirmed)

    def _path(self, *names: str) -> Path:
        return self.folder.build(self.manifest.build).joinpath(*names)

    def _stores(self) -> str:
        from pyoxigraph import __version__

        return f"stores-{__version__.rpartition('.')[0]}"

    def _derived(self, kind: str, make: Callable[[Path], object], inputs: bytes = b"") -> Path:
        folder = self._path(kind, digest(self.corrections + inputs))
        if not folder.is_dir() and not os.access(
            self._path(), os.W_OK
        ):  # another user's, or on a read-only disk
            folder = home() / "lexicons" / self.manifest.build / kind / folder.name
        if not folder.is_dir():
            self._check_build()
            made(folder, make)
            states = [
                state for state in folder.parent.glob("[!.]*") if state.name != self.manifest.corrections
            ]
            with suppress(FileNotFoundError):
                for state in sorted(states, key=lambda state: state.stat().st_mtime)[:-_STATES_KEPT]:
                    shutil.rmtree(state, ignore_errors=True)
        return folder

    def _check_build(self) -> None:
        if not self._path("entries").is_dir():
            raise InputError(f"{self.folder.path} has lost its build {self.manifest.build}: build it again")

    def _induced(self) -> pl.DataFrame | None:
        import polars as pl

        from lexicon.word_senses import induced_table

        def make(draft: Path) -> None:
            if (table := induced_table(self, self.manifest.settings.senses)) is not None:
                table.write_ipc(draft / "senses.arrow")

        return next(map(pl.read_ipc, made(self._path("induced"), make).iterdir()), None)

    def _write_index(self, draft: Path) -> None:
        from lexicon.indexing import write_index

        write_index(map(self.folder.shard, self.manifest.shards), self.manifest.settings.lang, draft)

    def would_apply(self, correction: Correction) -> bool:
        """Whether a row would find its entry and its sense, after the rows that there are."""
        copy = self._derived("revisions", self._revise) / CORRECTIONS
        return sys.maxsize not in dict(self._revised(copy, replace(correction, line=sys.maxsize)).unmatched)

    def _revised(self, copy: Path, *more: Correction) -> Revision:
        from lexicon.corrections import read_corrections
        from lexicon.revisions import revise

        try:
            rows = read_corrections(copy, self.manifest.relations, self.manifest.former_relations)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(self.folder.corrections))) from None
        file = self._path(_CONFIRMED)
        return revise(self.build, [*rows, *more], json.loads(file.read_bytes()) if file.exists() else {})

    def _revise(self, draft: Path) -> None:
        from lexicon.editing import LONG_LEMMA

        # The user's file may change again meanwhile, so our copy is read.
        (copy := draft / CORRECTIONS).write_bytes(self.corrections)
        revision = self._revised(copy)
        revision.save(draft)
        outdated = dict(revision.outdated)
        for line, phrase in revision.unmatched:
            reason = f"no entry matches {phrase!r}"
            if line in outdated:
                reason = (
                    f"{outdated[line]}, said of {phrase!r}, is of an inventory that the lexicon had earlier"
                )
            elif line in revision.refused:
                reason = f"nothing is applied to {phrase!r}, because {LONG_LEMMA}"
            warnings.warn(f"{self.folder.corrections}, line {line}: {reason}. The row is kept", stacklevel=2)

    def _load(self, draft: Path) -> None:
        from lexicon.rdf.store import load_store

        load_store(self.folder.turtle(self.manifest), draft / "store")

    def _revise_store(self, draft: Path) -> None:
        import polars as pl

        from lexicon.rdf.store import revise_store

        built_in = self._path("revisions", self.manifest.corrections, CORRECTIONS).read_bytes()
        base = Snapshot(self.folder, self.manifest, built_in)
        changed = pl.col("key").is_in(sorted({*self.revision.replaced, *base.revision.replaced}))
        removed, added = (state.entries().filter(changed).collect() for state in (base, self))
        revise_store(base.store_path(), draft / "store", removed, added, self.about)
