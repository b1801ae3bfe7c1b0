"""Makes the index of a build's text from its shards. `senses/induction/index.py` describes the files.

One shard is in memory at a time, beside the vocabulary and the list of documents.
"""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.building.corpus import lemma_changes
from lexicon.building.shards import Shard
from lexicon.errors import InputError
from lexicon.files import read_arrow
from lexicon.resources.languages import language
from lexicon.resources.sorted_keys import places_in
from lexicon.senses.induction.index import FUNCTION_WORDS, NUMBER, TOKENS_AT_ONCE
from lexicon.text.distinct import factorize
from lexicon.text.totals import Totals

_WORD = ("lemma", "pos")
_ORIGIN = ("document", "subcorpus", "year")
# Each array, with the columns that say where a stretch starts in a shard's own, and in the index's.
_ARRAYS = {
    "words": ("token", "position"),
    "sentences": ("own_sentence", "sentence"),
    "passages": ("own_passage", "passage"),
}
_COUNTED = pl.Schema({"lemma": pl.String, "pos": pl.String, "count": pl.Int64})


def write_index(shards: Iterable[Path], lang: str, folder: Path) -> None:
    """Fill `folder` from the folders of a build's shards, in the manifest's order."""
    settled = lemma_changes([Shard(path) for path in shards], language(lang))
    with progress.task("Indexing"), TemporaryDirectory(dir=folder) as scratch:
        counted = Totals.by(_COUNTED.to_frame(), *_WORD)
        found = []
        for number, (shard, changes) in enumerate(settled):
            words, stretches = _spill(shard, changes, Path(scratch, str(number)))
            found.append(stretches.with_columns(number=number))
            counted.add(words)
        vocabulary, stretches = _with_starts(counted.table()), _in_order(pl.concat(found))
        _write_arrays(stretches, vocabulary, Path(scratch), folder)
    _write_postings(vocabulary, folder)
    vocabulary.write_ipc(folder / "vocabulary.arrow")
    kept = stretches.select("position", "passage", "place", "shard", "token", *_ORIGIN)
    kept.rechunk().write_ipc(folder / "stretches.arrow")


def _spill(shard: Shard, changes: pl.DataFrame, stem: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Put a shard's arrays aside, in its own numbers. Gives its counted words, and its stretches."""
    tokens = shard.scan("tokens").select("passage", "sentence", *_WORD).collect()
    lemmas = tokens["lemma"].scatter(changes["token"], changes["lemma"].cast(pl.String))
    words, places = factorize(pl.DataFrame([lemmas, tokens["pos"]]))
    words = words.select(
        pl.col("lemma").fill_null("").str.to_lowercase(),
        pl.col("pos").fill_null("X"),
        count=pl.Series(np.bincount(places, minlength=len(words))),
    )
    origins = shard.scan("passages").select(*_ORIGIN, "place", opening=pl.col("text").str.head(200)).collect()
    sentences = np.flatnonzero(np.diff(tokens["sentence"].to_numpy(), prepend=-1))
    passages = np.searchsorted(tokens["passage"].to_numpy(), np.arange(len(origins)))
    words.write_ipc(stem.with_suffix(".arrow"))
    for name, array in {"words": places, "sentences": sentences, "passages": passages}.items():
        array.astype(NUMBER).tofile(stem.with_suffix(f".{name}"))

    is_new = (pl.struct(_ORIGIN).rle_id().diff().fill_null(1) > 0) | (pl.col("place") == 0)
    stretches = origins.with_columns(
        token=passages, own_sentence=np.searchsorted(sentences, passages), own_passage=np.arange(len(origins))
    ).filter(is_new)
    totals = {"words": len(tokens), "sentences": len(sentences), "passages": len(origins)}
    sizes = {
        name: pl.col(own).shift(-1, fill_value=totals[name]) - pl.col(own)
        for name, (own, _) in _ARRAYS.items()
    }
    opening = pl.when(pl.col("place") == 0).then(pl.concat_str("document", "opening", separator="\n"))
    return words, stretches.with_columns(**sizes, opening=opening, shard=pl.lit(shard.folder.name))


def _with_starts(words: pl.DataFrame) -> pl.DataFrame:
    listed = pl.when(~pl.col("pos").is_in(FUNCTION_WORDS)).then("count")
    return words.sort(_WORD).with_columns(start=listed.cum_sum() - listed).rechunk()


def _in_order(stretches: pl.DataFrame) -> pl.DataFrame:
    """The stretches with their sources sorted, and with their starts in the index's arrays."""
    if stretches["words"].sum() > np.iinfo(NUMBER).max:
        raise InputError("the index holds 4.29 billion tokens at most: build a lexicon for each part")
    starts = {start: pl.col(name).cum_sum() - pl.col(name) for name, (_, start) in _ARRAYS.items()}
    return stretches.sort(pl.col("opening").forward_fill(), maintain_order=True).with_columns(**starts)


def _write_arrays(stretches: pl.DataFrame, vocabulary: pl.DataFrame, scratch: Path, folder: Path) -> None:
    """Copy each shard's arrays into place, with its own numbers turned into the index's."""
    # NUL sorts before any letter, so these are in the vocabulary's order.
    spelt = pl.concat_str(_WORD, separator="\0")
    known = vocabulary.select(spelt).to_series()
    firsts = [pl.col(column).first() for pair in _ARRAYS.values() for column in pair]
    # A source's stretches in one shard follow each other, and are copied as one.
    is_apart = (pl.col("number").diff() != 0) | pl.col("opening").is_not_null()
    runs = stretches.group_by("number", run=is_apart.fill_null(True).cum_sum()).agg(*firsts, pl.sum(*_ARRAYS))
    for name in _ARRAYS:
        (folder / name).touch()
    for (number,), own_runs in runs.partition_by("number", as_dict=True).items():
        rows = places_in(known, read_arrow(scratch / f"{number}.arrow").select(spelt).to_series())
        for name, (own, start) in _ARRAYS.items():
            array = np.fromfile(scratch / f"{number}.{name}", NUMBER)
            for run in own_runs.iter_rows(named=True):
                part = array[run[own] : run[own] + run[name]].astype(np.int64)
                part = rows[part] if name == "words" else part + run["position"] - run["token"]
                _put(folder / name, run[start], part)
    for name in ("sentences", "passages"):
        _put(folder / name, int(stretches[name].sum()), np.array([stretches["words"].sum()]))


def _put(path: Path, start: int, numbers: NDArray[np.integer]) -> None:
    with path.open("r+b") as file:
        file.seek(start * NUMBER.itemsize)
        file.write(numbers.astype(NUMBER).tobytes())


def _write_postings(vocabulary: pl.DataFrame, folder: Path) -> None:
    """A counting sort: each piece of the text adds its positions to the end of its words' lists."""
    ends = vocabulary["start"].fill_null(-1).to_numpy(writable=True)
    is_listed, counts = ends >= 0, vocabulary["count"].to_numpy()
    with (folder / "postings").open("wb") as file:
        # Real bytes, and no hole: a full disk must fail here, for under a memory map it kills the process.
        for left in range(int(counts[is_listed].sum()), 0, -TOKENS_AT_ONCE):
            file.write(bytes(min(left, TOKENS_AT_ONCE) * NUMBER.itemsize))
    for start in range(0, int(counts.sum()), TOKENS_AT_ONCE):
        words = np.fromfile(folder / "words", NUMBER, TOKENS_AT_ONCE, offset=start * NUMBER.itemsize)
        places = np.flatnonzero(is_listed[words])
        if len(places):
            pairs = np.sort(words[places].astype(np.int64) << 32 | places)
            firsts = np.flatnonzero(np.diff(pairs >> 32, prepend=-1))
            distinct, sizes = pairs[firsts] >> 32, np.diff(firsts, append=len(pairs))
            targets = np.repeat(ends[distinct] - firsts, sizes) + np.arange(len(pairs))
            np.memmap(folder / "postings", NUMBER, "r+")[targets] = start + (pairs & 0xFFFFFFFF)
            ends[distinct] += sizes
