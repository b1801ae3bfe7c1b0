"""The contexts of the rows of the Italian table. The table has none, for they are other people's text.

DATA holds them: in `train.tsv` for the rows that it has, and in the corpora for the rows that give a `line`
and a `start`. A row from a text that forbids commercial use keeps its phrase and labels, and gets no context.
"""

import polars as pl

from training.job import Job

_CHARACTERS = 70
_FREE = "^(news|parliament|novels|manual|it_(markit|parlamint|pud)-.*)$"


def in_free_contexts(job: Job) -> pl.DataFrame:
    """The table, with the `left` and `right` of `train.tsv`. Only a free source keeps its place."""
    place, is_free = ["phrase", "source"], pl.col("source").str.contains(_FREE)
    given = (
        job.table("it-contexts").filter(is_free).select(*place, "left", "right").unique(place, keep="first")
    )
    table = job.table("it-nominals").with_columns(pl.when(is_free).then(pl.col("line", "start")))
    return table.join(given, on=place, how="left", maintain_order="left")


def with_contexts(job: Job) -> pl.DataFrame:
    """The table, with the `left` and `right` of the rows that point into a corpus too."""
    table = in_free_contexts(job)
    parts = [table.filter(pl.col("line").is_null())]
    for (source,), rows in table.drop_nulls("line").group_by("source", maintain_order=True):
        lines = pl.Series(job.lines(source))
        text, start = pl.lit(lines.gather(rows["line"].cast(pl.Int64) - 1)), pl.col("start").cast(pl.Int64)
        left = text.str.head(start).str.tail(_CHARACTERS)
        right = text.str.slice(start + pl.col("phrase").str.len_chars(), _CHARACTERS)
        parts.append(rows.with_columns(left=left, right=right))
    return pl.concat(parts)
