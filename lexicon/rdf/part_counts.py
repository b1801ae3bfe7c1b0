"""The triples that say how often an entry occurs in each subcorpus and year, and with which relation."""

import polars as pl

from lexicon.rdf import names
from lexicon.rdf.about import About
from lexicon.rdf.syntax import block, joined, literal, name, rendered, several

# `by` is `subcorpus` or `year`, and `words` the size of that part.
PART_COUNT = pl.Schema(
    {"by": pl.String, "part": pl.String, "words": pl.Int64, "relation": pl.String, "tokens": pl.Int64}
)


def count_names(rows: pl.DataFrame) -> pl.DataFrame:
    """For each `row` that has counts, their `count_names`. Entries with the same count share it."""
    named = counts_in(rows).group_by("row").agg(count_names=_count())
    return named.with_columns(several(pl.col("count_names")))


def counts_in(rows: pl.DataFrame) -> pl.DataFrame:
    """Each count of some prepared rows, with the `row` of its entry's first sense."""
    counted = rows.filter("first").select("row", "part_counts").drop_nulls()
    return counted.explode("part_counts", empty_as_null=False).unnest("part_counts")


def counts_and_parts(counts: pl.DataFrame, about: About) -> bytes:
    """The Turtle of distinct counts, and of their subcorpora and years."""
    of_count = {
        "rdf:value": pl.col("tokens"),
        "nl:part": _part(),
        "nl:classifiedAs": names.concept(pl.col("relation"), "relation", about),
    }
    of_part = {
        "rdfs:label": literal(pl.col("part")),
        "nl:words": pl.col("words"),
        "dct:isPartOf": pl.lit(":corpus"),
    }
    parts = counts.select("by", "part", "words").unique(maintain_order=True)
    count = block(_count(), "nl:Count", of_count, one_line=True)
    part = block(_part(), joined("nl:", pl.col("by").str.to_titlecase()), of_part, one_line=True)
    return rendered(counts, count) + rendered(parts, part)


def _part() -> pl.Expr:
    """`part:subcorpus:novels`."""
    return joined("part", pl.col("by"), name(pl.col("part")), separator=":")


def _count() -> pl.Expr:
    """`count:subcorpus:novels:OP:3`."""
    said = pl.col("by"), name(pl.col("part")), name(pl.col("relation")), pl.col("tokens")
    return joined("count", *said, separator=":")
