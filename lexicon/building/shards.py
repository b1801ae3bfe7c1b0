"""Pass 1: tag a shard of passages, find its occurrences, and keep the result under a digest of what went in.

A shard that is already on disk is not tagged again, which is all that resuming and adding need.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from lexicon.building.folder import PAPER, Settings, digest
from lexicon.building.workers import Workers
from lexicon.extraction.labelled import analysis_digest
from lexicon.extraction.occurrences import find_occurrences
from lexicon.files import made
from lexicon.progress import Advance
from lexicon.resources.languages import language
from lexicon.seals import damaged_files
from lexicon.text.foreign import foreign_sentences, without_sentences
from lexicon.text.passages import Passage
from lexicon.text.tagging import tag_passages

SHARD_CHARACTERS = 1_000_000

# `place` is the passage's number in its source, so that it does not depend on how shards were cut.
ORIGIN = pl.Schema(
    {"document": pl.String, "subcorpus": pl.String, "year": pl.Int32, "line": pl.Int64, "place": pl.Int64}
)
PASSAGES = pl.Schema([*ORIGIN.items(), ("text", pl.String), ("segment", pl.String)])

# What annotated input says of its words, which a later release must not tag anew.
WORDS = pl.Schema(
    {
        **{"passage": pl.Int32(), "form": pl.String(), "start": pl.Int32(), "end": pl.Int32()},
        **{"lemma": pl.String(), "pos": pl.String(), "features": pl.String(), "head": pl.Int32()},
    }
)

_OPENS_WORD = (pl.col("start") != pl.col("start").shift()) | (pl.col("passage") != pl.col("passage").shift())
_IS_WORD = _OPENS_WORD.fill_null(True) & (pl.col("pos") != "PUNCT")

Batch = list[tuple[int, Passage]]


@dataclass(frozen=True)
class Shard:
    """The tables of one shard on disk. A shard of terms has only occurrences."""

    folder: Path

    @property
    def has_text(self) -> bool:
        return self.has("passages") or self.has("tokens")

    def has(self, table: str) -> bool:
        return (self.folder / f"{table}.parquet").exists()

    def scan(self, table: str) -> pl.LazyFrame:
        """`passages`, `words`, `tokens`, `occurrences`, or `foreign`: the sentences that were left out."""
        file = self.folder / f"{table}.parquet"
        if table == "passages":  # those of format 1 have no `segment`
            return pl.scan_parquet(file, glob=False, schema=PASSAGES, missing_columns="insert")
        return pl.scan_parquet(file, glob=False)

    def words(self) -> int:
        """How many words it has, as a corpus counts them: no punctuation, and della once."""
        return int(self.scan("tokens").select(_IS_WORD.sum()).collect().item()) if self.has_text else 0

    def passage_words(self) -> pl.DataFrame:
        """The `ORIGIN` of each passage that has words, and how many `words`."""
        counts = (
            self.scan("tokens")
            .select("passage", is_word=_IS_WORD)
            .group_by("passage")
            .agg(words=pl.col("is_word").sum())
            .sort("passage")
            .collect()
        )
        return (
            self.scan("passages")
            .select(*ORIGIN)
            .collect()[counts["passage"]]
            .with_columns(counts["words"].cast(pl.Int64))
        )

    @classmethod
    def store(cls, folder: Path, files: dict[str, bytes]) -> "Shard":
        """Put the output of `packed` on disk."""
        return cls(made(folder, lambda draft: [(draft / name).write_bytes(files[name]) for name in files]))


def packed(**tables: pl.DataFrame) -> dict[str, bytes]:
    """Tables as Parquet files in memory: a worker compresses them, and needs no disk of ours."""
    files = {}
    for name, table in tables.items():
        table.write_parquet(file := io.BytesIO(), compression_level=1)
        files[f"{name}.parquet"] = file.getvalue()
    return files


def batches(sources: Iterable[Iterable[Passage]]) -> Iterator[Batch]:
    """Cut the sources into shards. Small sources share one, and the rest of a large one is not joined."""
    batch: Batch = []
    size = 0
    for source in sources:
        was_cut = False
        for place, passage in enumerate(source):
            batch.append((place, passage))
            size += len(passage.text)
            if size >= SHARD_CHARACTERS:
                yield batch
                batch, size, was_cut = [], 0, True
        if was_cut and batch:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def followed(passages: Iterable[Passage], size: int, advance: Advance) -> Iterator[Passage]:
    """Advance a bar by a source's `size` as it is read. A packed file's bar runs ahead, and waits."""
    done = read = 0
    for passage in passages:
        read += len(passage.text)
        if (now := min(read, size)) - done > SHARD_CHARACTERS / 10:
            advance(now - done)
            done = now
        yield passage
    advance(size - done)


def fingerprint(passage: Passage) -> bytes:
    """All that a passage says, as bytes to digest."""
    said = f"{passage[:4]}{passage.text}\0{passage.words}{passage.segment}"
    return said.encode("utf-8", "surrogatepass")


def make_shards(
    sources: Iterable[Iterable[Passage]], folder: Path, settings: Settings, workers: Workers
) -> list[Shard]:
    """The shards of the sources, in order, under `folder`. Only those that are not there are made."""
    shards: list[Shard] = []
    method = analysis_digest(language(settings.lang)), settings.of_pass_1

    def missing() -> Iterator[tuple[str, Batch]]:
        for batch in batches(sources):
            content = b"".join(fingerprint(passage) for _, passage in batch)
            shards.append(Shard(folder / digest(f"{method} {batch[0][0]}".encode() + content)))
            if damaged_files(shards[-1].folder):
                yield shards[-1].folder.name, batch

    for name, files in workers.map(partial(_analyse, settings), missing()):
        Shard.store(folder / name, files)
    return shards


def _analyse(settings: Settings, job: tuple[str, Batch]) -> tuple[str, dict[str, bytes]]:
    name, batch = job
    lang, passages = language(settings.lang), [passage for _, passage in batch]
    tokens = tag_passages(passages, lang, tagger=settings.tagger)
    foreign = foreign_sentences(tokens, lang)
    tokens = without_sentences(tokens, foreign["sentence"])
    occurrences = find_occurrences(
        tokens, passages, lang, modifiers=settings.patterns != PAPER, adjectives=settings.adjectives
    )
    rows = [(p.document, p.subcorpus, p.year, p.line, place, p.text, p.segment) for place, p in batch]
    origins = pl.DataFrame(rows, schema=PASSAGES, orient="row")
    occurrences = occurrences.hstack(origins.select(*ORIGIN)[occurrences["passage"]])
    given = [(number, *word[: len(WORDS) - 1]) for number, p in enumerate(passages) for word in p.words or ()]
    words = pl.DataFrame(given, schema=WORDS, orient="row")
    return name, packed(
        passages=origins, words=words, tokens=tokens, occurrences=occurrences, foreign=foreign
    )
