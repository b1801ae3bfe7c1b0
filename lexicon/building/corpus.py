"""Pass 2, before the entries are merged: what only the whole corpus can decide about the shards' occurrences.

The shards are only read.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexicon.bracketing.counts import count_pairs
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import all_splits, nested
from lexicon.building.shards import Shard
from lexicon.extraction.keys import entry_key
from lexicon.extraction.recurrence import NeighbourCounts
from lexicon.extraction.settling import with_lemmas
from lexicon.extraction.usual_fragments import UsualFragments
from lexicon.extraction.wholeness import judged
from lexicon.progress import task
from lexicon.resources.languages import Language
from lexicon.text.ambiguity import settle_lemmas
from lexicon.text.foreign import report_foreign
from lexicon.threads import in_threads


def counted_words(shards: Sequence[Shard], lang: Language) -> int:
    """The size of the corpus. Says what was left out as another language, and refuses it if that is most."""
    words = sum(shard.words() for shard in shards)
    if tables := [shard.scan("foreign") for shard in shards if shard.has_text]:
        report_foreign(pl.concat(tables).collect(), words, lang)
    return words


def lemma_changes(shards: Sequence[Shard], lang: Language) -> Iterator[tuple[Shard, pl.DataFrame]]:
    """Each shard with text, and the lemmas in it (`token`, `lemma`) that the corpus's evidence changes."""
    texts = [shard for shard in shards if shard.has_text]
    return (
        zip(texts, settle_lemmas([shard.scan("tokens") for shard in texts], lang), strict=True)
        if texts
        else iter(())
    )


def settled_occurrences(shards: Sequence[Shard], lang: Language) -> Iterator[pl.DataFrame]:
    """Each shard's occurrences with their final lemmas, and their entry's `key`."""
    for shard, changes in lemma_changes(shards, lang):
        yield with_lemmas(shard.scan("occurrences").collect(), changes, lang).with_columns(entry_key())
    for shard in shards:
        if not shard.has_text:
            yield shard.scan("occurrences").collect()


def bracketed_occurrences(
    shards: Sequence[Shard],
    lang: Language,
    *,
    parts: bool,
    counts_file: Path | None = None,
    scratch: Path | None = None,
) -> Iterator[pl.DataFrame]:
    """`settled_occurrences` as the whole corpus judges and brackets them, each with a chain's `next` key.

    The counts for bracketing go to `counts_file`. With `parts`, each part of a nominal is an occurrence too.
    Between the steps the occurrences wait on disk, under `scratch` or else in the system's temporary folder.
    """
    with TemporaryDirectory(dir=scratch, prefix=".occurrences-") as waiting:
        files = [Path(waiting, str(number)) for number in range(len(shards))]
        with task("Judging and bracketing nominals"):
            neighbours = NeighbourCounts(_kept_in(settled_occurrences(shards, lang), files))
            fragments = UsualFragments()
            verdicts = in_threads(partial(judged, counts=neighbours, lang=lang), _read(files))
            counts, long = count_pairs(_kept_in(map(fragments.counted, verdicts), files))
            splits = all_splits(long, Bracketer(lang, counts))
        del neighbours, verdicts, long
        if counts_file:
            counts.write_parquet(counts_file)

        def bracketed(found: pl.DataFrame) -> pl.DataFrame:
            return _with_next(nested(fragments.excluded(found), splits, lang, parts=parts))

        yield from in_threads(bracketed, _read(files))


def _kept_in(tables: Iterable[pl.DataFrame], files: Sequence[Path]) -> Iterator[pl.DataFrame]:
    for table, file in zip(tables, files, strict=True):
        table.write_ipc(file, compression="lz4")
        yield table


def _read(files: Sequence[Path]) -> Iterator[pl.DataFrame]:
    return (pl.read_ipc(file.read_bytes()) for file in files)


def _with_next(found: pl.DataFrame) -> pl.DataFrame:
    """A chain goes on where a nominal of two nouns ends in the noun that another opens with."""
    is_link = pl.col("excluded").is_null() & pl.col("nouns").is_null() & pl.col("prep").is_not_null()
    links = found.filter(is_link).select(token2="token1", next="key").unique("token2", keep="first")
    found = found.join(links, on="token2", how="left", maintain_order="left")
    return found.with_columns(pl.when(is_link).then("next"))
