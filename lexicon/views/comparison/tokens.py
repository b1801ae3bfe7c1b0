"""What a comparison counts: each occurrence with its labels, and the words of each passage."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import polars as pl

from lexicon.building.builds import Build
from lexicon.building.shards import Shard
from lexicon.building.token_labels import CLASSIFIED, DISAMBIGUATED, labels_folder, write_token_labels
from lexicon.building.workers import Workers
from lexicon.errors import InputError
from lexicon.extraction.nominals import of_head, with_nouns_only
from lexicon.files import read_arrow
from lexicon.resources.languages import language
from lexicon.views.snapshot import Snapshot

PARTITIONS = ("subcorpus", "year")
OF_PASSAGES = (*PARTITIONS, "document")
_OF_FORM = ("entry", "pattern", "prep", "determiner", "n1", "n2", "adjective", "head_noun", "nested")
LABELS = (*CLASSIFIED[:-1], *DISAMBIGUATED, *_OF_FORM)
COLUMNS = (*LABELS, *OF_PASSAGES, "key", "phrase", "confidence")


def passage_words(snapshot: Snapshot) -> pl.DataFrame:
    """Where each passage is, and its `words`."""
    if not snapshot.manifest.words:
        raise InputError(f"{snapshot.folder.path} was built from terms, and has no text: add some with --add")

    def write(draft: Path) -> None:
        shards = (Shard(snapshot.folder.whole_shard(name)) for name in snapshot.manifest.shards)
        words = pl.concat(shard.passage_words() for shard in shards if shard.has_text)
        words.write_ipc(draft / "words.arrow", compression="lz4")

    return read_arrow(snapshot.derived("passage-words", write) / "words.arrow")


def tokens_of(snapshot: Snapshot, needed: Collection[str], *, entry_labels: bool = False) -> pl.LazyFrame:
    """The occurrences of the entries that you have not rejected, with those of `COLUMNS` that are `needed`.

    With `entry_labels`, each has the labels of its entry's first sense, and not the classifier's.
    """
    layers = [each for each in (CLASSIFIED, DISAMBIGUATED) if set(each) & set(needed)]
    labelled = [] if entry_labels else [token_labels(snapshot, each, Workers()) for each in layers]
    found = pl.concat([snapshot.build.scan("occurrences"), *labelled], how="horizontal")
    found = found.drop_nulls("document").with_columns(pl.col("key").replace(snapshot.revision.moved))
    of_entries = [name for each in layers for name in each] if entry_labels else []
    entries = snapshot.entries().filter(sense=1).select("key", *of_entries, entry="phrase")
    found = found.join(entries, on="key", maintain_order="left")
    return with_nouns_only(found).with_columns(
        head_noun=of_head("n{}", language(snapshot.build.lang)), nested=pl.col("part_of").is_not_null()
    )


def token_labels(
    snapshot: Snapshot, layers: tuple[str, ...], workers: Workers, earlier: Build | None = None
) -> pl.LazyFrame:
    """The classifier's `layers` for each occurrence, row for row. An `earlier` build lends its own."""
    write = partial(write_token_labels, snapshot.build, layers, workers, earlier)
    folder = snapshot.derived(labels_folder(layers), write)
    files = [folder / file.name for file in snapshot.build.parts("occurrences")]
    return pl.scan_parquet(files, glob=False).select(layers)
