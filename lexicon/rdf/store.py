"""The store: an index of `lexicon.ttl` that answers queries, and that the Turtle can always rebuild.

A store is written once, in a folder that `files.made` is making, so a failure leaves nothing of it.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, Store

from lexicon import progress
from lexicon.errors import InputError
from lexicon.rdf.differences import differences
from lexicon.rdf.pieces import pieces
from lexicon.threads import in_order

if TYPE_CHECKING:
    import polars as pl

    from lexicon.rdf.about import About

# Oxigraph parses a Turtle file on one core, so each thread loads a piece of it. All the pieces in hand
# take about twenty times their size in memory.
_THREADS = min(os.cpu_count() or 1, 4)
_PIECE = (48 << 20) // max(_THREADS, 2)
# To change a line in a store takes as long as to load this many bytes. The lines are held in memory.
_BYTES_PER_CHANGE, _MOST_CHANGES = 300, 400_000


def load_store(turtle: Path, path: Path) -> None:
    """Make a new store from a lexicon's Turtle."""
    with progress.task("Loading the store", turtle.stat().st_size) as advance:
        store = Store(path)

        def load(piece: bytes) -> int:
            try:
                store.bulk_load(piece, RdfFormat.TURTLE, lenient=True)
            except SyntaxError as error:
                raise InputError("the Turtle is damaged: build the lexicon again", turtle) from error
            return len(piece)

        texts = pieces(turtle, min(_PIECE, turtle.stat().st_size // _THREADS + (1 << 20)))
        with ThreadPoolExecutor(_THREADS) as pool:
            for size in in_order(pool, load, texts, ahead=_THREADS):
                advance(size)
        # Each piece leaves its own sorted files, and a look-up would have to seek in all of them.
        store.optimize()


def open_store(path: str | Path) -> Store:
    """A built store, read-only. Any number of processes may read it at once."""
    try:
        return Store.read_only(str(path))
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot open the store: {error}", path) from error


def revise_store(base: Path, path: Path, removed: pl.DataFrame, added: pl.DataFrame, about: About) -> None:
    """Make a new store: the base, with the `removed` entries taken out and the `added` ones put in.

    `removed` holds every sense of its entries as the base has them, and `added` as they are to be. The new
    store has the triples that a full write would give.
    """
    from lexicon.rdf.revision import revise  # imports Polars, which queries do without

    with _changed_copy(base, path) as store:
        revise(store, removed, added, about)


def follow_store(base: Path, old: Path, new: Path, path: Path) -> bool:
    """Make the store of the `new` Turtle from `base`, that of the `old`, if few of their lines differ.

    Returns:
        Whether it was made.
    """
    with progress.task("Updating the store"):
        if not (found := differences(old, new, min(new.stat().st_size // _BYTES_PER_CHANGE, _MOST_CHANGES))):
            return False
        with _changed_copy(base, path) as store:
            gone, come = found
            for quad in gone:
                store.remove(quad)
            store.extend(come)
    return True


@contextmanager
def _changed_copy(base: Path, path: Path) -> Iterator[Store]:
    """A new store to change. It shares the base's files, and never changes them."""
    open_store(base).backup(path)
    yield (store := Store(path))
    store.flush()
