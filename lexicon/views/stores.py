"""The store of a snapshot. A query on a store that exists imports no table library."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyoxigraph import Store, __version__

from lexicon.building.folder import FORMAT, TURTLE, digest
from lexicon.corrections.log import Mark
from lexicon.errors import InputError
from lexicon.rdf.store import join_stores, load_store, open_store, revise_store
from lexicon.seals import damaged_files
from lexicon.views.snapshot import Snapshot

_STORES = f"stores-{__version__.rpartition('.')[0]}-{FORMAT}"
# Beside a revised store: the name of the versions that it follows.
_VERSIONS = "versions"
# To revise a store takes about 100 kB of memory for each entry. To load one takes the same at any size.
_MOST_REVISED = 4_000


def store_of(snapshot: Snapshot, others: Sequence[Snapshot] = ()) -> Store:
    """The store, read-only, with the triples of any other lexicons too."""
    if others:
        return open_store(_joined(snapshot, others))
    if not snapshot.opened:
        snapshot.opened.append(open_store(store_path(snapshot)))
    return snapshot.opened[0]


def store_path(snapshot: Snapshot) -> Path:
    """The store is only an index: it is loaded again if it is missing, damaged, or of another format."""
    return snapshot.derived_with_decisions(_STORES, partial(_make_store, snapshot)) / "store"


def _joined(snapshot: Snapshot, others: Sequence[Snapshot]) -> Path:
    """A joined store is made once, and shares the first store's files."""
    settings = [state.manifest.settings for state in (snapshot, *others)]
    if len({(setting.lang, setting.base_iri) for setting in settings}) < len(settings):
        raise InputError("two lexicons of one language would share their IRIs: build one with --base-iri")
    states = "".join(f"{other.manifest.build} {other.mark}" for other in others)

    def join(draft: Path) -> None:
        join_stores([store_path(state) for state in (snapshot, *others)], draft / "store")

    return snapshot.derived_with_decisions(f"joined-{_STORES}", join, digest(states.encode())) / "store"


def _make_store(snapshot: Snapshot, draft: Path) -> None:
    """Load the store of the decisions that were built in. Any other is an earlier one, with what changed."""
    import polars as pl

    from lexicon.views.turtle import built_turtle, quoter, save_turtle

    versions = snapshot.editor.versions(snapshot.mark)
    base = _base(snapshot, draft.parent, versions.name())
    keys = versions.changed_keys(after=base.number, until=snapshot.mark.number)
    if base == snapshot.mark or len(keys) > _MOST_REVISED:
        if not (turtle := built_turtle(snapshot)):
            save_turtle(snapshot, turtle := draft / TURTLE)
        load_store(turtle, draft / "store")
        (draft / TURTLE).unlink(missing_ok=True)
    else:
        built, quoted = snapshot.build.scan("entries").filter(pl.col("key").is_in(keys)), quoter(snapshot)
        states = (versions.revision(mark.number, keys=keys) for mark in (base, snapshot.mark))
        removed, added = (quoted(state.applied(built).collect(), state.moved) for state in states)
        earlier = store_path(replace(snapshot, mark=base))
        revise_store(earlier, draft / "store", removed, added, snapshot.about)
    if base != snapshot.mark:
        (draft / _VERSIONS).write_text(versions.name(), encoding="utf-8")


def _base(snapshot: Snapshot, stores: Path, versions: str) -> Mark:
    """The latest state, up to this one, whose store is there or is the one to load."""
    built_in = Mark.named(snapshot.manifest.corrections)
    is_ours = (
        built_in.number <= snapshot.mark.number and snapshot.ledger.log.mark(built_in.number) == built_in
    )
    earlier = (
        Mark.named(file.parent.name)
        for file in stores.glob(f"[!.]*/{_VERSIONS}")
        if not damaged_files(file.parent) and file.read_text(encoding="utf-8") == versions
    )
    usable = [mark for mark in earlier if mark.number < snapshot.mark.number]
    return max([built_in if is_ours else Mark(), *usable])
