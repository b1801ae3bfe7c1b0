"""A lexicon at one moment: one build, under one state of the log of decisions.

What a snapshot derives (the index, the corrected entries, a store) is kept in the build, and is made again
if it is found damaged. `turtle.py` writes a snapshot's Turtle, and `stores.py` makes its store.
Tables are imported late, so that a query on a store that exists loads none of them.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from lexicon.building.folder import FORMAT, Folder, Manifest, digest
from lexicon.corrections.ledger import Ledger
from lexicon.corrections.log import Mark
from lexicon.errors import InputError
from lexicon.files import made, read_arrow
from lexicon.resources.cache import home
from lexicon.seals import damaged_files

if TYPE_CHECKING:
    import polars as pl
    from pyoxigraph import Store

    from lexicon.building.builds import Build
    from lexicon.corrections.editor import Editor
    from lexicon.corrections.revision import Revision
    from lexicon.rdf.about import About
    from lexicon.resources.languages import Language
    from lexicon.senses.induction.index import Index

# A reader may still be opening a state that the next few corrections have outdated.
_STATES_KEPT = 5
_INDUCED = "induced"
# The last mistake in each lexicon's sheet, with the digest of the build and the sheet that it was found in.
_slips: dict[Path, tuple[str, str | None]] = {}


@dataclass(frozen=True)
class Snapshot:
    """One build, with the decisions up to a `mark`.

    Attributes:
        slip: The mistake that keeps the sheet's latest rows out of the log, if it has one.
        opened: The store, once it is open.
        loaded: An earlier state of this build and its revision, to which only later changes need be added.
    """

    folder: Folder
    manifest: Manifest
    mark: Mark
    slip: str | None = None
    opened: list[Store] = field(default_factory=list, init=False, compare=False, repr=False)
    loaded: list[tuple[Mark, str, Revision]] = field(
        default_factory=list, init=False, compare=False, repr=False
    )

    def __hash__(self) -> int:
        return hash((self.manifest.build, self.mark))

    @classmethod
    def now(cls, folder: Folder, manifest: Manifest | None = None) -> Snapshot:
        """The latest state of the folder's build or of another, once the log has taken in the sheet."""
        ledger = Ledger(folder, manifest or folder.manifest())
        found = cls(folder, ledger.manifest, ledger.mark())
        if not (sheet := ledger.unread_sheet()):
            return found
        state = digest(ledger.manifest.build.encode() + sheet)
        known, slip = _slips.get(folder.path, ("", None))
        if state != known or not slip:
            slip = found.editor.take_sheet()
            _slips[folder.path] = state, slip
        return cls(folder, ledger.manifest, ledger.mark(), slip)

    def checked(self) -> Snapshot:
        """This snapshot, unless the sheet has a mistake."""
        if self.slip:
            raise InputError(self.slip)
        return self

    def continue_from(self, earlier: Snapshot) -> None:
        """Take over what an earlier state of the same build has read."""
        if earlier.manifest == self.manifest:
            self.loaded.extend(earlier.loaded[-1:])
            vars(self).update(
                {name: vars(earlier)[name] for name in ("build", "about") if name in vars(earlier)}
            )

    @property
    def is_as_built(self) -> bool:
        """Whether `lexicon.ttl` holds these decisions, as this release would write them."""
        return self.manifest.format == FORMAT and str(self.mark) == self.manifest.corrections

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.folder, self.manifest)

    @cached_property
    def editor(self) -> Editor:
        from lexicon.corrections.editor import Editor

        return Editor(self.ledger, self.build)

    @cached_property
    def build(self) -> Build:
        from lexicon.building.builds import Build

        self.folder.refuse_damage(self.path(), self.path("entries"), self.path("occurrences"))
        return Build(self.path(), self.manifest.settings.lang)

    @cached_property
    def about(self) -> About:
        from lexicon.rdf.about import About
        from lexicon.rdf.details import DETAILS
        from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI

        return About(
            wordnet=self.build.wordnet,
            inventory=self.manifest.inventory,
            base_iri=self.manifest.settings.base_iri or DEFAULT_BASE_IRI,
            words=self.manifest.words,
            sources=list(self.manifest.inputs),
            resources=self.manifest.resources,
            recorded=self.manifest.credits,
            induced=self._induced(),
            details={name: getattr(self.manifest.settings, name) for name in DETAILS},
        )

    @cached_property
    def revision(self) -> Revision:
        versions = self.editor.versions(self.mark)
        name, found = versions.name(), None
        for mark, its_name, earlier in self.loaded:
            if its_name == name and mark.number <= self.mark.number:
                found = earlier.followed_by(versions.revision(self.mark.number, after=mark.number))
        self.loaded[:] = [(self.mark, name, found := found or versions.revision(self.mark.number))]
        return found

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

    def derived_with_decisions(self, kind: str, make: Callable[[Path], object], inputs: str = "") -> Path:
        """A folder derived from the decisions too, and named by the mark. The latest few are kept."""

        def make_and_make_room(draft: Path) -> None:
            make(draft)
            bases = self.manifest.corrections, str(Mark())
            states = [state for state in draft.parent.glob("[!.]*") if state.name not in bases]
            with suppress(FileNotFoundError):
                for state in sorted(states, key=os.path.getmtime, reverse=True)[_STATES_KEPT - 1 :]:
                    shutil.rmtree(state, ignore_errors=True)

        return self.derived(f"{kind}/{self.mark}{inputs}", make_and_make_room)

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


class HasSnapshot(Protocol):
    """What the layers below `api/` need of a `Lexicon`, which they cannot import."""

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
    return Snapshot.now(Folder(Path(lexicon))).checked()


def one_or_more(given: object) -> list[Any]:
    """An argument that takes several lexicons or names, and was perhaps given one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
