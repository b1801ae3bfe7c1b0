"""A snapshot as Turtle: its entries in order, with the quotations that may be published."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.building.quotations import chosen_quotations, quoting, quoting_rule
from lexicon.building.workers import Workers
from lexicon.files import read_arrow, replacing
from lexicon.rdf.turtle import write_turtle
from lexicon.seals import checksum
from lexicon.views.part_counts import part_counts, with_part_counts
from lexicon.views.snapshot import Snapshot
from lexicon.views.verbs import kept_verbs, with_verbs

# A function of entries and of moved keys.
Preparer = Callable[[pl.DataFrame, Mapping[str, str]], pl.DataFrame]


def batches(
    snapshot: Snapshot, keep: pl.Expr | None = None, quote: str | None = None
) -> Iterator[pl.DataFrame]:
    """The entries that pass `keep`, in the Turtle's order, with the quotations that may be published."""
    prepared, revision = for_triples(snapshot, keep, quote), snapshot.revision
    return (prepared(batch, revision.moved) for batch in revision.batches(snapshot.build, keep))


def for_triples(snapshot: Snapshot, keep: pl.Expr | None = None, quote: str | None = None) -> Preparer:
    """A function that adds the paraphrases and the counts by subcorpus, and keeps the quotable text."""
    quoted, counts = quoter(snapshot, keep, quote), part_counts(snapshot, Workers())
    verbs = kept_verbs(snapshot.build)

    def prepared(entries: pl.DataFrame, moved: Mapping[str, str]) -> pl.DataFrame:
        return with_verbs(with_part_counts(quoted(entries, moved), counts, moved), snapshot, verbs)

    return prepared


def quoter(snapshot: Snapshot, keep: pl.Expr | None = None, quote: str | None = None) -> Preparer:
    """A function that removes the text that may not be published."""
    quote = quoting_rule(snapshot.manifest, quote)
    if quote == "all":
        return lambda entries, moved: entries
    occurrences, words = snapshot.build.scan("occurrences"), snapshot.manifest.words
    if quote == "none":
        chosen = chosen_quotations(snapshot.build.scan("entries").clear(), occurrences.clear(), 0)
    elif keep is not None:
        chosen = chosen_quotations(snapshot.entries().filter(keep), occurrences, words)
    else:  # chosen from the entries as built, so that a correction changes no other entry

        def choose(draft: Path) -> None:
            chosen_quotations(snapshot.build.scan("entries"), occurrences, words).write_ipc(
                draft / "chosen.arrow"
            )

        chosen = read_arrow(snapshot.derived("quotations", choose) / "chosen.arrow")
    return lambda entries, moved: quoting(entries, chosen, moved)


def save_turtle(snapshot: Snapshot, file: Path) -> None:
    """Write the whole snapshot to a file."""
    with progress.task("Writing Turtle"), file.open("wb") as stream:
        write_turtle(stream, batches(snapshot), snapshot.about)


def built_turtle(snapshot: Snapshot) -> Path | None:
    """`lexicon.ttl`, if it holds this snapshot. One that is damaged is set aside, and written again."""
    if not snapshot.is_as_built:
        return None
    file = snapshot.folder.turtle(snapshot.manifest)
    # A build that is not yet committed has just written this file, and taken its checksum.
    if file.parent == snapshot.path() and not _is_current(snapshot):
        return file
    if file.is_file() and checksum(file) == snapshot.manifest.turtle_checksum:
        return file
    # A later build replaces the Turtle with its own.
    is_outdated = snapshot.folder.is_built() and not _is_current(snapshot)
    if is_outdated or not os.access(file.parent, os.W_OK):
        return None
    with replacing(file) as draft:
        save_turtle(snapshot, draft)
        aside = ""
        if file.is_file() and file.stat().st_size:  # it may hold an edit of the user's
            aside = f". What was there is in {file.replace(file.with_suffix('.damaged'))}"
    warnings.warn(f"{file} was damaged, changed or missing, and has been written again{aside}", stacklevel=2)
    return file


def _is_current(snapshot: Snapshot) -> bool:
    """Whether the snapshot's build is the one that was committed last."""
    return snapshot.folder.is_built() and snapshot.folder.manifest().build == snapshot.manifest.build
