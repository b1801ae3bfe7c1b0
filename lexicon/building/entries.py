"""Pass 2: merge the shards' occurrences into entries, out of core.

Occurrences are partitioned by their first lemma, in alphabetical order. An entry lies whole in one part,
and where the parts are cut depends only on the counts, so the result does not depend on the shards.
"""

import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.building.builds import OCCURRENCE, Build
from lexicon.building.fields import fields_within, with_fields
from lexicon.building.links import links
from lexicon.building.reuse import entry_digests
from lexicon.building.workers import Workers
from lexicon.extraction.entries import Marginals, with_one_reading
from lexicon.extraction.keys import initial
from lexicon.extraction.nominals import NOMINAL
from lexicon.resources.languages import language
from lexicon.terms.termhood import termhoods
from lexicon.terms.usage import entry_usage
from lexicon.text.totals import Totals

_RUN_ROWS = 200_000
_PART_ROWS = 20_000
_MOST_PARTS = 1000
# The arguments of `Build.entries_of`.
_Job = tuple[pl.DataFrame, Marginals, pl.DataFrame | None, pl.DataFrame | None]


def merge(
    occurrences: Iterable[pl.DataFrame],
    build: Build,
    words: pl.DataFrame,
    *,
    min_frequency: int,
    workers: Workers,
    earlier: Build | None = None,
) -> int:
    """Write the build's occurrences and entries, and count the entries.

    `words` are the `word_counts`. An `earlier` build, which text is added to, lends its unchanged entries.
    """
    for table in ("runs", "occurrences", "entries"):
        (build.folder / table).mkdir()
    with progress.task("Counting nominals"):
        counts = _spill(occurrences, build)
        parts = _partition(build, counts)
    if not parts:
        return 0

    with progress.task("Ranking terms"):
        usage = pl.concat(
            entry_usage(with_one_reading(pl.read_parquet(files, glob=False))) for files in parts
        )
        ranked = termhoods(usage.sort("key"), words, language(build.lang))
    marginals, fields, entries = build.marginals(), build.fields(), 0
    digests: list[pl.DataFrame] = []

    def jobs() -> Iterator[_Job]:
        for files in parts:
            if len(part := _frequent(pl.read_parquet(files, glob=False), min_frequency)):
                digests.append(entry_digests(with_fields(part, fields)))
                known = earlier.unchanged_entries(digests[-1]) if earlier else None
                yield part, _within(marginals, part), fields_within(fields, part), known

    with progress.task("Interpreting nominals", len(parts)) as advance:
        for place, part in enumerate(workers.map(partial(_entries_of, build), jobs())):
            part = part.update(ranked, on="key", maintain_order="left")
            part.write_ipc(build.folder / "runs" / f"{place:05}", compression="lz4")
            entries += part["key"].n_unique()
            advance(1)
    if entries:
        pl.concat(digests).write_parquet(build.digests_file)
        with progress.task("Linking kinds and variants"):
            _write_linked(build)
    shutil.rmtree(build.folder / "runs")
    return entries


def _write_linked(build: Build) -> None:
    """Write the entries that wait among the `runs`, with the links that only all of them together show."""
    found = links(pl.scan_ipc(build.parts("runs"), glob=False), build.wordnet)
    for run in build.parts("runs"):
        part = pl.read_ipc(run.read_bytes()).update(found, on="key", maintain_order="left")
        part.write_parquet(build.folder / "entries" / f"{run.name}.parquet", row_group_size=2000)


def _entries_of(build: Build, job: _Job) -> pl.DataFrame:
    return build.entries_of(*job)


def _within(marginals: Marginals, part: pl.DataFrame) -> Marginals:
    return Marginals(
        marginals.first.join(part, on="n1", how="semi"), marginals.last.join(part, on="n2", how="semi")
    )


def _frequent(part: pl.DataFrame, min_frequency: int) -> pl.DataFrame:
    """A term that the user listed is kept, however rare."""
    return part.filter(
        (pl.len().over("key") >= min_frequency) | pl.col("document").is_null().any().over("key")
    )


def _runs(occurrences: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    for found in occurrences:
        kept = found.filter(pl.col("excluded").is_null()).select(OCCURRENCE)
        held.append(kept.cast({**dict.fromkeys(NOMINAL, pl.String), "start": pl.UInt32}))
        if sum(map(len, held)) >= _RUN_ROWS:
            yield pl.concat(held)
            held = []
    if held:
        yield pl.concat(held)


def _spill(occurrences: Iterable[pl.DataFrame], build: Build) -> pl.DataFrame:
    """Put the occurrences on disk in runs, with the nouns' counts. Gives each first lemma's rows."""
    columns = {"initial": "rows", "n1": "count1", "n2": "count2"}
    totals = {
        name: Totals.by(pl.DataFrame(schema={name: pl.String, count: pl.Int64}), name)
        for name, count in columns.items()
    }
    is_attested = pl.col("document").is_not_null().cast(pl.Int64)
    for place, run in enumerate(_runs(occurrences)):
        run.write_ipc(build.folder / "runs" / f"{place:05}", compression="lz4")
        totals["initial"].add(run.select(initial(), rows=pl.lit(1, pl.Int64)))
        for noun in ("n1", "n2"):
            totals[noun].add(run.select(noun, is_attested.alias(columns[noun])))
    for noun in ("n1", "n2"):
        totals[noun].table().write_parquet(build.folder / f"{noun}.parquet")
    return totals["initial"].table()


def _partition(build: Build, counts: pl.DataFrame) -> list[list[Path]]:
    """Partition the runs' rows. Gives the files of each part."""
    size = max(_PART_ROWS, int(counts["rows"].sum()) // _MOST_PARTS)
    homes = counts.sort("initial").select("initial", part=(pl.col("rows").cum_sum() - 1) // size)
    parts: dict[int, list[Path]] = {}
    for run in build.parts("runs"):
        rows = (
            pl.read_ipc(run.read_bytes())
            .with_columns(initial())
            .join(homes, on="initial", maintain_order="left")
        )
        rows = rows.drop("initial").sort("key", maintain_order=True)
        for (part,), found in rows.partition_by("part", as_dict=True, include_key=False).items():
            file = build.folder / "occurrences" / f"{part:05}-{run.name}.parquet"
            found.write_parquet(file, row_group_size=2000, compression_level=1)
            parts.setdefault(part, []).append(file)
        run.unlink()
    return [parts[part] for part in sorted(parts)]
