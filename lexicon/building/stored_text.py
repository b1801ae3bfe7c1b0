"""Reads a lexicon's text back from its shards, so that it can be analysed again without the user's files."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, groupby
from operator import itemgetter

import polars as pl

from lexicon.building.shards import WORDS, Shard
from lexicon.text.passages import Passage, Word

_ANNOTATED_SUFFIX = r"(?i)\.(conllu?|vert|vrt|tt|tei|xml)(\.gz)?(#|$)"


def stored_sources(shards: Iterable[Shard]) -> Iterator[Iterator[Passage]]:
    """The passages of each source, as its reader gave them."""
    placed = chain.from_iterable(_placed_passages(shard) for shard in shards if shard.has_text)
    numbered = accumulate(placed, lambda last, this: (last[0] + (this[0] == 0), this[1]))
    return (map(itemgetter(1), source) for _, source in groupby(numbered, itemgetter(0)))


def _placed_passages(shard: Shard) -> Iterator[tuple[int, Passage]]:
    words = shard.scan("words") if shard.has("words") else _words_of_format_1(shard)
    rows = groupby(words.collect().iter_rows(), itemgetter(0))
    annotated = {passage: tuple(Word(*row[1:]) for row in own) for passage, own in rows}
    for number, row in enumerate(shard.scan("passages").collect().iter_rows(named=True)):
        place = row.pop("place")
        yield place, Passage(**row, words=annotated.get(number))


def _words_of_format_1(shard: Shard) -> pl.LazyFrame:
    """Format 1 kept the user's annotations only in the tokens, and did not say which tokens have them.

    An annotated document has trees, or else one sentence in each passage and a name that fits.
    """
    documents = shard.scan("passages").select(
        pl.int_range(pl.len(), dtype=pl.Int32).alias("passage"), "document"
    )
    tokens = shard.scan("tokens").with_row_index("row").join(documents, on="passage", maintain_order="left")
    has_trees = pl.col("head").is_not_null().any()
    is_split = pl.col("sentence").n_unique() == pl.col("passage").n_unique()
    has_suffix = pl.col("document").first().str.contains(_ANNOTATED_SUFFIX)
    head, first_row = pl.col("head"), pl.col("row").first().over("passage")
    return (
        tokens.filter((has_trees | (is_split & has_suffix)).over("document"))
        .with_columns(
            features="Number=" + pl.col("number"),
            head=pl.when(head < 0).then(head).otherwise(head - first_row),
        )
        .select(*WORDS)
    )
