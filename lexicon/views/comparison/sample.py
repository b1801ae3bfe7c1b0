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
    for drawn, line in rows.select(DRAWN, LINE).unique(DRAWN).rows() if DRAWN in rows.columns else ():
        check_drawn(drawn or "", filters, file, line)
    rows = _with_truth(rows, label, allowed, file)
    phrase, item = letters("phrase"), pl.concat_str(map(letters, _ITEM), separator="|").alias("item")
    found = (
        tokens.filter(phrase.is_in(rows.select(phrase).to_series().implode())).collect().with_columns(item)
    )
    given = (
        pl.col(name).cast(pl.String) if name in rows.columns else pl.lit(None, pl.String)
        for name in ("document", "line")
    )
    asked = rows.select(item, LINE, "truth", "weight", given=pl.concat_str(given, separator=":"))
    # A sentence that the corpus repeats is told apart by its place.
    is_there = pl.concat_str("document", "line", separator=":").eq_missing(pl.col("given"))
    matched = (
        asked.join(found, on="item", maintain_order="left_right")
        .sort(~is_there, maintain_order=True)
        .unique(LINE, keep="first", maintain_order=True)
    )
    if matched.is_empty():
        raise InputError("no labelled row occurs in this corpus with its `left` and `right` context", file)
    lost = rows.join(matched, on=LINE, how="anti")[LINE]
    note = (
        f"Not used, because the lexicon lacks them or you rejected them: {counted(len(lost), 'labelled row')}"
    )
    return matched, [f"{note}, from line {lost.min()!s}."] if len(lost) else []


def _with_truth(
    rows: pl.DataFrame, label: str, allowed: Sequence[str] | None, file: str | Path | None
) -> pl.DataFrame:
    written = pl.col(label).cast(pl.String).str.strip_chars()
    # A row that is no nominal says so in `relation`, whichever layer is asked for.
    is_excluded = pl.any_horizontal(
        pl.col(f"^(relation|{label})$").cast(pl.String).str.strip_chars().str.to_uppercase() == EXCLUDED
    )
    spellings = {value.lower(): value for value in allowed or ()}
    truth = (
        pl.when(is_excluded)
        .then(pl.lit(EXCLUDED))
        .otherwise(written.str.to_lowercase().replace_strict(spellings, default=written))
    )
    weight = (
        pl.col("weight").cast(pl.String).str.replace(",", ".").cast(pl.Float64, strict=False)
        if "weight" in rows.columns
        else pl.lit(1.0)
    )
    rows = rows.with_columns(truth=truth, weight=weight).filter(pl.col("truth") != "")
    if rows.is_empty():
        raise InputError(f"no row has a label in `{label}`", file)
    for (line,) in rows.filter((pl.col("weight") > 0).ne_missing(True)).select(LINE).head(1).rows():
        raise InputError("`weight` must be a number above 0", file, line)
    if allowed:
        for value, line in (
            rows.filter(~pl.col("truth").is_in([*allowed, EXCLUDED])).select("truth", LINE).head(1).rows()
        ):
            raise InputError(
                f"{value!r} is not a {label} of this lexicon: write {', '.join(allowed)} or X", file, line
            )
    return rows
