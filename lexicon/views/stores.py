"""The store of a snapshot. A query on a store that exists imports no table library."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyoxigraph import Store, __version__

from lexicon import progress
from lexicon.building.folder import FORMAT, TURTLE, Folder, Manifest, digest
from lexicon.corrections.log import Mark
from lexicon.rdf.store import follow_store, load_store, open_store, revise_store
from lexicon.seals import checksum, damaged_files
from lexicon.views.snapshot import Snapshot

_STORES = f"stores-{__version__.rpartition('.')[0]}-{FORMAT}"
# Beside a revised store: the name of the versions that it follows.
_VERSIONS = "versions"
# To revise a store takes about 100 kB of memory for each entry. To load one takes the same at any size.
_MOST_REVISED = 4_000


def store_of(snapshot: Snapshot, others: Sequence[Snapshot] = ()) -> Store:
    """The store, read-only, with the triples of any other lexicons too."""
    if others:
        return open_store(joint_store_path([snapshot, *others], {}))
    if not snapshot.opened:
        snapshot.opened.append(open_store(store_path(snapshot)))
    return snapshot.opened[0]


def store_path(snapshot: Snapshot, earlier: Manifest | None = None) -> Path:
    """The store is only an index: it is loaded again if it is missing, damaged, or of another format.

    A new build starts from the store of the `earlier` one, where little has changed.
    """
    return snapshot.derived_with_decisions(_STORES, partial(_make_store, snapshot, earlier)) / "store"


def joint_store_path(snapshots: Sequence[Snapshot], details: Mapping[str, str]) -> Path:
    """The store of a `Collection`. It is made once for each state of the lexicons, and kept in the first."""
    first, *others = snapshots
    if not others and not details:
        return store_path(first)

    def load(draft: Path) -> None:
        from lexicon.views.collection import Collection
        from lexicon.views.export import Selection, write

        with progress.task("Joining the lexicons"), (draft / TURTLE).open("wb") as file:
            write(Collection(snapshots, details), file, "turtle", Selection())
        load_store(draft / TURTLE, draft / "store")
        (draft / TURTLE).unlink()

    state = repr([details, *((other.manifest.build, other.mark) for other in others)])
    return first.derived_with_decisions(f"joint-{_STORES}", load, digest(state.encode())) / "store"


def _make_store(snapshot: Snapshot, earlier: Manifest | None, draft: Path) -> None:
    """Load the store of the decisions that were built in. Any other is an earlier one, with what changed."""
    import polars as pl

    from lexicon.views.turtle import built_turtle, for_triples, save_turtle

    versions = snapshot.editor.versions(snapshot.mark)
    base = _base(snapshot, draft.parent, versions.name())
    keys = versions.changed_keys(after=base.number, until=snapshot.mark.number)
    if base == snapshot.mark or len(keys) > _MOST_REVISED:
        if not (turtle := built_turtle(snapshot)):
            save_turtle(snapshot, turtle := draft / TURTLE)
        if not (earlier and _followed(snapshot.folder, earlier, turtle, draft / "store")):
            load_store(turtle, draft / "store")
        (draft / TURTLE).unlink(missing_ok=True)
    else:
        built = snapshot.build.scan("entries").filter(pl.col("key").is_in(keys))
        prepared = for_triples(snapshot)
        states = (versions.revision(mark.number, keys=keys) for mark in (base, snapshot.mark))
        removed, added = (prepared(state.applied(built).collect(), state.moved) for state in states)
        revise_store(
            store_path(replace(snapshot, mark=base)), draft / "store", removed, added, snapshot.about
        )
    if base != snapshot.mark:
        (draft / _VERSIONS).write_text(versions.name(), encoding="utf-8")


def _followed(folder: Folder, earlier: Manifest, turtle: Path, path: Path) -> bool:
    """Make the store of some Turtle from an earlier build's, if that and its own Turtle are whole."""
    state, old = folder.build(earlier.build) / _STORES / earlier.corrections, folder.turtle(earlier)
    is_whole = not damaged_files(state) and old.is_file() and checksum(old) == earlier.turtle_checksum
    return is_whole and follow_store(state / "store", old, turtle, path)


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
