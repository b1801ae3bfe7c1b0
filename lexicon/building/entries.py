"""Pass 2: merge the shards' occurrences into entries, out of core.

Occurrences are partitioned by their first lemma, in alphabetical order. An entry lies whole in one part,
and where the parts are cut depends only on the counts, so the result does not depend on the shards.
"""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.counts import COUNTS, PAIR
from lexicon.bracketing.parts import as_pairs
from lexicon.building.fields import fields_within, with_fields
from lexicon.building.links import links
from lexicon.building.reuse import entry_digests, method_digest
from lexicon.building.shards import ORIGIN
from lexicon.building.workers import Workers
from lexicon.extraction.entries import Marginals, make_entries, voters, with_association, with_one_reading
from lexicon.extraction.keys import PARTS, initial
from lexicon.extraction.nominals import NOMINAL
from lexicon.frames.labelling import with_frames
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import Wordnet, wordnet
from lexicon.seals import damaged_files
from lexicon.senses.uses import FIELD
from lexicon.terms.acronyms import defined_acronyms
from lexicon.terms.kinds import with_kinds
from lexicon.terms.termhood import termhoods
from lexicon.terms.usage import entry_usage
from lexicon.terms.variants import VARIANT
from lexicon.text.totals import Totals

_RUN_ROWS = 200_000
_PART_ROWS = 20_000
_MOST_PARTS = 1000
OCCURRENCE = ["key", *NOMINAL, *ORIGIN, "start", "quotation", "next", *PARTS, "part_of", "wholeness"]
# The columns of the entries that a build in an earlier format lacks.
_LATER_COLUMNS = {
    "forms": pl.String(),
    **dict.fromkeys(["termhood", "synset_confidence1", "synset_confidence2"], pl.Float64()),
    **{"is_hyponym": pl.Boolean(), "kind_of": pl.String(), "acronym": pl.String()},
    **VARIANT,
}
_LATER_OF_OCCURRENCES = {"part_of": pl.String(), "wholeness": pl.Float32()}
# The arguments of `Build.entries_of`.
_Job = tuple[pl.DataFrame, Marginals, pl.DataFrame | None, pl.DataFrame | None]


@dataclass(frozen=True)
class Build:
    """The tables of one build, before any correction, with the model and wordnet that it was given."""

    folder: Path
    lang: str

    @property
    def model(self) -> Path | None:
        return next(self.folder.glob("model"), None)

    @property
    def wordnet_file(self) -> Path | None:
        return next(self.folder.glob("wordnet.*"), None)

    @property
    def wordnet(self) -> Wordnet:
        return wordnet(language(self.lang), self.wordnet_file)

    @property
    def interpreter(self) -> Interpreter:
        return _interpreter(self.model, self.wordnet)

    @property
    def pairs_file(self) -> Path:
        return self.folder / "pairs.parquet"

    @property
    def fields_file(self) -> Path:
        return self.folder / "fields.parquet"

    @cached_property
    def digests_file(self) -> Path:
        """The file of its `entry_digests`. Only a build that would read them alike looks for this name."""
        method = method_digest(language(self.lang), [self.model, self.wordnet_file])
        return self.folder / f"digests-{method}.parquet"

    def pairs(self) -> pl.DataFrame:
        """The corpus's counts for bracketing. Where no entry has parts, they are the entries' own."""
        if self.pairs_file.exists():
            return (
                pl.scan_parquet(self.pairs_file, glob=False, schema=COUNTS, missing_columns="insert")
                .collect()
                .fill_null(0)
            )
        counted = self.scan("entries").filter(sense=1).group_by(PAIR)
        return counted.agg(alone=pl.sum("frequency"), inside=0, within=0).collect().cast(COUNTS)

    def parts(self, table: str) -> list[Path]:
        """The files of `entries` or `occurrences`, in order."""
        return sorted((self.folder / table).iterdir())

    def scan(self, table: str) -> pl.LazyFrame:
        found = pl.scan_parquet(self.parts(table), glob=False)
        if table == "entries":
            return with_later_columns(found)
        own = found.collect_schema()
        return found.with_columns(
            pl.lit(None, kind).alias(name) for name, kind in _LATER_OF_OCCURRENCES.items() if name not in own
        )

    def marginals(self) -> Marginals:
        return Marginals(*(pl.read_parquet(self.folder / f"n{slot}.parquet", glob=False) for slot in (1, 2)))

    def fields(self) -> pl.DataFrame | None:
        """The corpus's `stretch_fields`, if it has text and was built with them."""
        return pl.read_parquet(self.fields_file, glob=False) if self.fields_file.exists() else None

    def entries_of(
        self,
        occurrences: pl.DataFrame,
        marginals: Marginals,
        fields: pl.DataFrame | None,
        known: pl.DataFrame | None = None,
    ) -> pl.DataFrame:
        """Interpret and merge occurrences, which must be all those of their entries.

        `known` are the entries that an earlier build made of the very same occurrences.
        """
        occurrences = new = with_one_reading(occurrences)
        found = []
        if known is not None:
            new = occurrences.join(known, on="key", how="anti", maintain_order="left")
            found.append(known.with_columns(known[name].clear(len(known)) for name in ("termhood", *VARIANT)))
        if len(new):
            found.append(self._interpreted(new, fields))
        entries = with_association(pl.concat(found), marginals)
        return with_kinds(entries, occurrences, language(self.lang)).sort(initial(), "key", "sense")

    def _interpreted(self, occurrences: pl.DataFrame, fields: pl.DataFrame | None) -> pl.DataFrame:
        asked = with_fields(as_pairs(voters(occurrences)), fields)
        votes = self.interpreter.interpret(asked, pool=True).drop(FIELD, strict=False)
        entries = with_frames(make_entries(occurrences, votes, self.wordnet), language(self.lang))
        entries = entries.join(defined_acronyms(occurrences), on="key", how="left")
        return with_later_columns(entries.lazy()).collect()

    def can_lend_to(self, later: "Build") -> bool:
        """Whether it is whole, and was made by the same code and models."""
        return (self.folder / later.digests_file.name).exists() and not damaged_files(self.folder)

    def unchanged_entries(self, digests: pl.DataFrame) -> pl.DataFrame:
        """Its entries whose occurrences have these `entry_digests`."""
        same = digests.join(pl.read_parquet(self.digests_file, glob=False), on=["key", "digest"])["key"]
        # The range lets the scan pass over most of the files.
        is_near = pl.col("key").is_between(pl.lit(same.min()), pl.lit(same.max())) if len(same) else False
        return self.scan("entries").filter(is_near, pl.col("key").is_in(same.implode())).collect()


def with_later_columns(entries: pl.LazyFrame) -> pl.LazyFrame:
    """The entries with all of today's columns, in their order. One that they lack is null."""
    own = entries.collect_schema()
    later = (
        pl.col(name) if name in own else pl.lit(None, kind).alias(name)
        for name, kind in _LATER_COLUMNS.items()
    )
    return entries.select(pl.exclude(*_LATER_COLUMNS), *later)


def written_forms() -> pl.Expr:
    """Each entry's forms in the corpus, as a list in lower case."""
    return pl.col("forms").str.to_lowercase().str.split("|")


@cache
def _interpreter(model: Path | None, nouns: Wordnet) -> Interpreter:
    return Interpreter(nouns.lang, model=model, wordnet=nouns)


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
