"""Reads the user's labels of a random sample, and finds each row's occurrence."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexicon.errors import InputError, counted
from lexicon.relations.agreement import letters
from lexicon.relations.labels import EXCLUDED
from lexicon.relations.sampling import DRAWN, check_drawn
from lexicon.text.conditions import Condition
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE, read_table

_ITEM = ("left", "phrase", "right")


def labelled_tokens(
    table: Table,
    label: str,
    tokens: pl.LazyFrame,
    filters: Sequence[Condition],
    allowed: Sequence[str] | None,
) -> tuple[pl.DataFrame, list[str]]:
    """The tokens that the table labels, with the user's `truth` and the row's `weight`; and what to note.

    `allowed` are the label's values, if they are a closed set.
    """
    file, rows = file_of(table), read_table(table, required=[*_ITEM, label])
    if DRAWN in rows.columns:
        for drawn, line in rows.select(DRAWN, LINE).unique(DRAWN).rows():
            check_drawn(drawn or "", filters, file, line)
    rows = _with_truth(rows, label, allowed, file)
    matched = _matched(rows, tokens)
    if matched.is_empty():
        raise InputError("no labelled row occurs in this corpus with its `left` and `right` context", file)
    distinct = matched.unique("row", keep="last", maintain_order=True)  # a row may have been pasted twice
    if (lost := rows.join(matched, on=LINE, how="anti")[LINE]).is_empty():
        return distinct, []
    unused = f"{counted(len(lost), 'labelled row')}, from line {lost.min()!s}"
    return distinct, [f"Not used, because the lexicon lacks them or you rejected them: {unused}."]


def _matched(rows: pl.DataFrame, tokens: pl.LazyFrame) -> pl.DataFrame:
    """For each row, a token with the same phrase and context, if there is one."""
    phrase, item = letters("phrase"), pl.concat_str(map(letters, _ITEM), separator="|").alias("item")
    phrases = rows.select(phrase).to_series().implode()
    found = tokens.filter(phrase.is_in(phrases)).collect().with_columns(item)
    given = (
        pl.col(name).cast(pl.String) if name in rows.columns else pl.lit(None, pl.String)
        for name in ("document", "line")
    )
    asked = rows.select(item, LINE, "truth", "weight", given=pl.concat_str(given, separator=":"))
    # A sentence that the corpus repeats is told apart by its place.
    is_there = pl.concat_str("document", "line", separator=":").eq_missing(pl.col("given"))
    return (
        asked.join(found, on="item", maintain_order="left_right")
        .sort(~is_there, maintain_order=True)
        .unique(LINE, keep="first", maintain_order=True)
    )


def _with_truth(
    rows: pl.DataFrame, label: str, allowed: Sequence[str] | None, file: str | Path | None
) -> pl.DataFrame:
    """The rows that have a label, with it as their `truth`, and with their `weight` as a number."""
    written = pl.col(label).cast(pl.String).str.strip_chars()
    # A row that is not a nominal says so in `relation`, whichever layer is asked for.
    is_excluded = pl.any_horizontal(
        pl.col(f"^(relation|{label})$").cast(pl.String).str.strip_chars().str.to_uppercase() == EXCLUDED
    )
    spellings = {value.lower(): value for value in allowed or ()}
    truth = (
        pl.when(is_excluded)
        .then(pl.lit(EXCLUDED))
        .otherwise(written.str.to_lowercase().replace_strict(spellings, default=written))
    )
    weight = pl.lit(1.0)
    if "weight" in rows.columns:
        weight = pl.col("weight").cast(pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
    rows = rows.with_columns(truth=truth, weight=weight).filter(pl.col("truth") != "")
    if rows.is_empty():
        raise InputError(f"no row has a label in `{label}`", file)
    if len(weightless := rows.filter((pl.col("weight") > 0).ne_missing(True))):
        raise InputError("`weight` must be a number above 0", file, weightless[LINE][0])
    if allowed and len(unknown := rows.filter(~pl.col("truth").is_in([*allowed, EXCLUDED]))):
        value, line = unknown.select("truth", LINE).row(0)
        cure = f"write {', '.join(allowed)} or X"
        raise InputError(f"{value!r} is not a {label} of this lexicon: {cure}", file, line)
    return rows
