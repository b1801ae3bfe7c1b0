"""The store of a snapshot. A query on a store that exists imports no table library."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyoxigraph import Store, __version__

from lexicon.building.folder import CORRECTIONS, FORMAT, TURTLE, digest
from lexicon.errors import InputError
from lexicon.rdf.store import join_stores, load_store, open_store, revise_store
from lexicon.views.snapshot import Snapshot

_STORES = f"stores-{__version__.rpartition('.')[0]}-{FORMAT}"


def store_of(snapshot: Snapshot, others: Sequence[Snapshot] = ()) -> Store:
    """The store, read-only, with the triples of any other lexicons too."""
    if others:
        return open_store(_joined(snapshot, others))
    if not snapshot.opened:
        snapshot.opened.append(open_store(store_path(snapshot)))
    return snapshot.opened[0]


def store_path(snapshot: Snapshot) -> Path:
    """The store is only an index: it is loaded again if it is missing, damaged, or of another format."""
    return snapshot.derived_with_corrections(_STORES, partial(_make_store, snapshot)) / "store"


def _joined(snapshot: Snapshot, others: Sequence[Snapshot]) -> Path:
    """A joined store is made once, and shares the first store's files."""
    settings = [state.manifest.settings for state in (snapshot, *others)]
    if len({(setting.lang, setting.base_iri) for setting in settings}) < len(settings):
        raise InputError("two lexicons of one language would share their IRIs: build one with --base-iri")
    states = "".join(other.manifest.build + digest(other.corrections) for other in others)

    def join(draft: Path) -> None:
        join_stores([store_path(state) for state in (snapshot, *others)], draft / "store")

    return snapshot.derived_with_corrections(f"joined-{_STORES}", join, states.encode()) / "store"


def _make_store(snapshot: Snapshot, draft: Path) -> None:
    """Load the store of the corrections that were built in. Any other is that one, revised."""
    import polars as pl

    from lexicon.views.turtle import built_turtle, quoter, save_turtle

    built_in = snapshot.path("revisions", snapshot.manifest.corrections, CORRECTIONS)
    base = snapshot if snapshot.is_as_built else replace(snapshot, corrections=b"")
    if built_in.is_file() and digest(corrections := built_in.read_bytes()) == snapshot.manifest.corrections:
        base = replace(snapshot, corrections=corrections)
    if base == snapshot:
        if not (turtle := built_turtle(snapshot)):
            save_turtle(snapshot, turtle := draft / TURTLE)
        load_store(turtle, draft / "store")
        (draft / TURTLE).unlink(missing_ok=True)
        return
    changed = pl.col("key").is_in(sorted({*snapshot.revision.replaced, *base.revision.replaced}))
    removed, added = (quoter(state)(state.entries().filter(changed).collect()) for state in (base, snapshot))
    revise_store(store_path(base), draft / "store", removed, added, snapshot.about)
