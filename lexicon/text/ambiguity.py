"""Chooses among rival lemmas by the contexts that their unambiguous forms have in the corpus.

Attardi, Dei Rossi & Simi (2011) ask Wikipedia and the web whether "accreditamento" goes with conto or with
conte, to lemmatize conti. We ask the user's own corpus.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from lexicon.resources.languages import Language
from lexicon.text.totals import Totals

_REACH = 3  # as far as banca in "conti di la banca"
_CONTENT = ["NOUN", "PROPN", "ADJ", "VERB"]
# Neighbours are counted by their hash, which bounds the table whatever the corpus's vocabulary.
_BUCKETS = 1 << 20
# How far a rival must lead the likeliest lemma, in nats.
_MARGIN = 2.0
# Neighbours credited to every lemma, as smoothing for one that the corpus never shows unambiguously.
_PRIOR_NEIGHBOURS = 10


def settle_lemmas(shards: Sequence[pl.LazyFrame], lang: Language) -> Iterator[pl.DataFrame]:
    """For each shard's tokens in turn, the rows (`token`) whose `lemma` the corpus changes.

    Each shard is read twice, one at a time. The result does not depend on how the corpus is cut into shards.
    """
    listed = lang.table("lemmas.tsv")["lemmas"]
    contested = sorted({lemma for rivals in listed if "|" in rivals for lemma in rivals.split("|")})
    empty = pl.DataFrame(schema={"lemma": pl.String, "neighbour": pl.UInt64, "count": pl.Int64})
    counted = Totals.by(empty, "lemma", "neighbour")
    sure = pl.col("rivals").is_null() & (pl.col("pos") == "NOUN") & pl.col("lemma").is_in(contested)
    for shard in shards:
        counted.add(_neighbours(shard, sure).select("lemma", "neighbour", count=pl.lit(1, pl.Int64)))
    counts = counted.table()
    totals = counts.group_by("lemma").agg(total=pl.col("count").sum())
    for shard in shards:
        yield _changes(_neighbours(shard, pl.col("rivals").is_not_null()), counts, totals)


def _neighbours(shard: pl.LazyFrame, chosen: pl.Expr) -> pl.DataFrame:
    """A row for each chosen token and each content word near it in its sentence."""
    tokens = shard.select("sentence", "lemma", "pos", "rivals").collect()
    centres = tokens.with_row_index("token").filter(chosen)
    steps = np.r_[-_REACH:0, 1 : _REACH + 1]
    rows = (centres["token"].to_numpy().astype(np.int64)[:, None] + steps).ravel()
    inside = (rows >= 0) & (rows < len(tokens))
    centres, near = centres[np.flatnonzero(inside) // len(steps)], tokens[rows[inside]]
    return (
        centres.with_columns(neighbour=near["lemma"].hash() % _BUCKETS)
        .filter((near["sentence"] == centres["sentence"]) & near["pos"].is_in(_CONTENT))
        .select("token", "lemma", "rivals", "neighbour")
    )


def _changes(pairs: pl.DataFrame, counts: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """Each neighbour votes by how much more often than expected it occurs beside one of the rival lemmas."""
    count, size = pl.col("count").fill_null(0), pl.col("total").fill_null(0) + _PRIOR_NEIGHBOURS
    expected = count.sum().over("pair") * size / size.sum().over("pair")
    head_start = _MARGIN * (pl.col("lemma") == pl.col("likeliest")).first()
    return (
        pairs.with_row_index("pair")
        .with_columns(likeliest="lemma", lemma=pl.concat_str("lemma", "rivals", separator="|").str.split("|"))
        .explode("lemma")
        .join(counts, on=["lemma", "neighbour"], how="left", maintain_order="left")
        .join(totals, on="lemma", how="left", maintain_order="left")
        .with_columns(vote=((count + 0.5) / (expected + 0.5)).log())
        .group_by("token", "lemma", maintain_order=True)
        .agg(pl.first("likeliest"), score=pl.col("vote").sum() + head_start)
        .sort("token", "score", descending=[False, True], maintain_order=True)
        .unique("token", keep="first", maintain_order=True)
        .filter(pl.col("lemma") != pl.col("likeliest"))
        .select("token", "lemma")
    )
