"""How often each entry occurs in each subcorpus and year, for the triples."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from lexicon.building.builds import Build
from lexicon.building.token_labels import CLASSIFIED
from lexicon.building.workers import Workers
from lexicon.files import read_arrow
from lexicon.rdf.part_counts import PART_COUNT
from lexicon.views.comparison.tokens import PARTITIONS, passage_words, token_labels
from lexicon.views.snapshot import Snapshot

_COUNTS = pl.Schema({"key": pl.String(), **PART_COUNT})


def part_counts(snapshot: Snapshot, workers: Workers, earlier: Build | None = None) -> pl.DataFrame:
    """The `tokens` of each built `key` with each `relation`, in each `part`, where there are several."""

    def write(draft: Path) -> None:
        found = [_COUNTS.to_frame()]
        for by in PARTITIONS if snapshot.manifest.words else ():
            sizes = passage_words(snapshot).drop_nulls(by).group_by(by).agg(pl.sum("words"))
            if len(sizes) > 1:
                tokens = [
                    snapshot.build.scan("occurrences"),
                    token_labels(snapshot, CLASSIFIED, workers, earlier),
                ]
                counts = pl.concat(tokens, how="horizontal").group_by("key", by, "relation").len("tokens")
                counts = counts.join(sizes.lazy(), on=by).with_columns(by=pl.lit(by), part=by)
                found.append(counts.select(*_COUNTS).cast(_COUNTS).collect(engine="streaming"))
        pl.concat(found).write_ipc(draft / "counts.arrow", compression="lz4")

    return read_arrow(snapshot.derived("part-counts", write) / "counts.arrow")


def with_part_counts(entries: pl.DataFrame, counts: pl.DataFrame, moved: Mapping[str, str]) -> pl.DataFrame:
    """The entries with a list of their `part_counts`. `moved` gives the new key of each corrected one."""
    own = counts.with_columns(pl.col("key").replace(moved)).join(entries, on="key", how="semi")
    cell = [name for name in _COUNTS if name != "tokens"]
    lists = own.group_by(cell).sum().sort(cell).group_by("key").agg(part_counts=pl.struct(*PART_COUNT))
    return entries.join(lists, on="key", how="left", maintain_order="left")
