"""A lexicon at one moment: one build, under one state of the corrections.

What a snapshot derives (the corrected rows, a store) is kept in the build, under the corrections' digest,
and is made again if it is found damaged.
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
from typing import TYPE_CHECKING, Protocol

from lexicon import progress
from lexicon.building.folder import CORRECTIONS, FORMAT, TURTLE, Folder, Manifest, digest
from lexicon.errors import InputError
from lexicon.files import made, read_arrow, replacing
from lexicon.resources.cache import home
from lexicon.seals import checksum, damaged_files

if TYPE_CHECKING:
    import polars as pl
    from pyoxigraph import Store

    from lexicon.building.entries import Build
    from lexicon.corrections.revision import Confirmed, Revision
    from lexicon.corrections.sheet import Correction
    from lexicon.rdf.turtle import About
    from lexicon.senses.induction.index import Index

# A reader may still be opening a state that the next few corrections have outdated.
_STATES_KEPT = 5
_CONFIRMED = "confirmed.json"
_INDUCED = "induced"


@dataclass(frozen=True)
class Snapshot:
    """`corrections` is the content of the corrections file."""

    folder: Folder
    manifest: Manifest
    corrections: bytes

    def __hash__(self) -> int:
        return hash((self.manifest.build, self.corrections))

    @property
    def is_as_built(self) -> bool:
        """Whether `lexicon.ttl` holds these corrections, as this release would write them."""
        return self.manifest.format == FORMAT and digest(self.corrections) == self.manifest.corrections

    def check_language(self, lang: str | None) -> str:
        """The code of the lexicon's language. If `lang` asks for another, that is refused."""
        from lexicon.resources.languages import language

        own = language(self.manifest.settings.lang)
        if lang and language(lang).code != own.code:
            raise InputError(f"this lexicon is {own.name}, not {language(lang).name}")
        return own.code

    @cached_property
    def build(self) -> Build:
        from lexicon.building.entries import Build

        self.folder.refuse_damage(self._path(), self._path("entries"), self._path("occurrences"))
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
            induced=self._induced(),
        )

    @cached_property
    def revision(self) -> Revision:
        from lexicon.corrections.revision import Revision

        return Revision.load(self._derived("revisions", self._revise))

    @cached_property
    def index(self) -> Index:
        from lexicon.senses.induction.index import Index

        if not self.manifest.words:
            raise InputError(f"{self.folder.path} was built from terms, and has no text: add some with --add")
        return Index(self.index_path())

    def index_path(self) -> Path:
        """The index of the text, which is made from the shards."""
        return self._made("index", self._write_index)

    def entries(self) -> pl.LazyFrame:
        """The entries, as corrected."""
        return self.revision.applied(self.build.scan("entries"))

    def batches(self, keep: pl.Expr | None = None, quote: str | None = None) -> Iterator[pl.DataFrame]:
        """The entries that pass `keep`, in the Turtle's order, with the quotations that may be published."""
        return map(self.quoting(keep, quote), self.revision.batches(self.build, keep))

    def quoting(
        self, keep: pl.Expr | None = None, quote: str | None = None
    ) -> Callable[[pl.DataFrame], pl.DataFrame]:
        """A function that removes from entries the text that may not be published."""
        from lexicon.building.quotations import SMALL_CORPUS, chosen_quotations, quoting

        quote = replace(self.manifest.settings, quote=quote or self.manifest.settings.quote).quote
        if quote == "all" or (quote == "tenth" and self.manifest.words <= SMALL_CORPUS):
            return lambda entries: entries
        occurrences, words = self.build.scan("occurrences"), self.manifest.words
        if quote == "none":
            chosen = chosen_quotations(self.entries().clear(), occurrences.clear(), 0)
        elif keep is not None:
            chosen = chosen_quotations(self.entries().filter(keep), occurrences, words)
        else:  # chosen from the entries as built, so that a correction changes no other entry

            def choose(draft: Path) -> None:
                chosen_quotations(self.build.scan("entries"), occurrences, words).write_ipc(
                    draft / "chosen.arrow"
                )

            chosen = read_arrow(self._made("quotations", choose) / "chosen.arrow")
        return lambda entries: quoting(entries, chosen, self.revision.moved)

    def write_turtle(self, file: Path) -> None:
        from lexicon.rdf.turtle import write_turtle

        with progress.task("Writing Turtle"), file.open("wb") as stream:
            write_turtle(stream, self.batches(), self.about)

    def built_turtle(self) -> Path | None:
        """`lexicon.ttl`, if it holds this snapshot. One that is damaged is set aside, and written again."""
        if not self.is_as_built:
            return None
        file = self.folder.turtle(self.manifest)
        if file.is_file() and checksum(file) == self.manifest.turtle_checksum:
            return file
        if self._is_outdated() or not os.access(file.parent, os.W_OK):
            return None
        with replacing(file) as draft:
            self.write_turtle(draft)
            aside = ""
            if file.is_file() and file.stat().st_size:  # it may hold an edit of the user's
                aside = f". What was there is in {file.replace(file.with_suffix('.damaged'))}"
        warnings.warn(
            f"{file} was damaged, changed or missing, and has been written again{aside}", stacklevel=2
        )
        return file

    def _is_outdated(self) -> bool:
        """Whether a later build has replaced this one, and with it the Turtle."""
        return self.folder.is_built() and self.folder.manifest().build != self.manifest.build

    @cached_property
    def store(self) -> Store:
        from lexicon.rdf.store import open_store

        return open_store(self.store_path())

    def store_path(self) -> Path:
        """The store is only an index: it is loaded again if it is missing, damaged, or of another format."""
        return self._derived(self._stores(), self._make_store) / "store"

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
        try:
            confirmed = old.revision.confirmed
        except (InputError, OSError):  # it is damaged, or the corrections already speak of the new inventory
            confirmed = old._confirmed()
        self._path(_CONFIRMED).write_text(json.dumps(confirmed), encoding="utf-8")

    def _confirmed(self) -> Confirmed:
        file = self._path(_CONFIRMED)
        try:
            return json.loads(file.read_bytes()) if file.exists() else {}
        except ValueError:
            cure = "restore it, or delete it to let each `confirm` take the reading that its entry now has"
            raise InputError(f"the readings that you confirmed are damaged: {cure}", file) from None

    def _path(self, *names: str) -> Path:
        return self.folder.build(self.manifest.build).joinpath(*names)

    def _stores(self) -> str:
        from pyoxigraph import __version__

        return f"stores-{__version__.rpartition('.')[0]}-{FORMAT}"

    def _made(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that is derived from the build. It goes in the cache if the lexicon is read-only."""
        folder = self._path(name)
        if not damaged_files(folder):
            return folder
        self.folder.refuse_damage(self._path())
        is_writable = os.access(self._path(), os.W_OK)
        return made(folder if is_writable else home() / "lexicons" / self.manifest.build / name, make)

    def _derived(self, kind: str, make: Callable[[Path], object], inputs: bytes = b"") -> Path:
        """A folder that is derived from the corrections too. Only the latest few of a kind are kept."""

        def make_room_and_make(draft: Path) -> None:
            bases = self.manifest.corrections, digest(b"")
            states = [state for state in draft.parent.glob("[!.]*") if state.name not in bases]
            with suppress(FileNotFoundError):
                for state in sorted(states, key=os.path.getmtime, reverse=True)[_STATES_KEPT - 1 :]:
                    shutil.rmtree(state, ignore_errors=True)
            make(draft)

        return self._made(f"{kind}/{digest(self.corrections + inputs)}", make_room_and_make)

    def store_induced(self, senses: pl.DataFrame) -> None:
        """Keep the senses that the build induced, for the triples."""
        self._made(_INDUCED, lambda draft: senses.write_ipc(draft / "senses.arrow"))

    def _induced(self) -> pl.DataFrame | None:
        if not (folder := self._path(_INDUCED)).is_dir() or not any(folder.iterdir()):
            return None
        self.folder.refuse_damage(folder)
        return read_arrow(folder / "senses.arrow")

    def _write_index(self, draft: Path) -> None:
        from lexicon.building.index import write_index

        write_index(map(self.folder.whole_shard, self.manifest.shards), self.manifest.settings.lang, draft)

    def would_apply(self, correction: Correction) -> bool:
        """Whether a row would find its entry and its sense, after the rows that there are."""
        copy = self._derived("revisions", self._revise) / CORRECTIONS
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
        from lexicon.corrections.editing import LONG_LEMMA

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

    def _make_store(self, draft: Path) -> None:
        """Load the store of the corrections that were built in. Any other is that one, revised."""
        from lexicon.rdf.store import load_store, revise_store

        built_in = self._path("revisions", self.manifest.corrections, CORRECTIONS)
        base = self if self.is_as_built else replace(self, corrections=b"")
        if built_in.is_file() and digest(corrections := built_in.read_bytes()) == self.manifest.corrections:
            base = replace(self, corrections=corrections)
        if base == self:
            if not (turtle := self.built_turtle()):
                self.write_turtle(turtle := draft / TURTLE)
            load_store(turtle, draft / "store")
            (draft / TURTLE).unlink(missing_ok=True)
            return

        import polars as pl

        changed = pl.col("key").is_in(sorted({*self.revision.replaced, *base.revision.replaced}))
        removed, added = (
            state.quoting()(state.entries().filter(changed).collect()) for state in (base, self)
        )
        revise_store(base.store_path(), draft / "store", removed, added, self.about)


class HasSnapshot(Protocol):
    """A `Lexicon`, to the modules that it is made of."""

    def snapshot(self) -> Snapshot: ...


LexiconLike = str | Path | HasSnapshot


def snapshot_of(lexicon: LexiconLike) -> Snapshot:
    """The present state of a `Lexicon`, or of the lexicon in a folder."""
    if not isinstance(lexicon, str | Path):
        return lexicon.snapshot()
    folder = Folder(Path(lexicon))
    return Snapshot(folder, folder.manifest(), folder.read_corrections())
