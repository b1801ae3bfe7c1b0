"""`agreement`: how far several people's labels of the same nominals agree."""

from dataclasses import dataclass
from itertools import combinations
from string import ascii_lowercase

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.agreement import ITEM, fleiss_kappa, kappa, krippendorff_alpha, with_items
from lexicon.relations.labels import MOST_RELATIONS
from lexicon.relations.scores import confusion_table
from lexicon.resources.languages import Language, language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.results import gives_tables
from lexicon.text.tables import LINE, read_table


@dataclass(frozen=True)
class Agreement:
    """What `agreement` found.

    Attributes:
        summary: Kappa with its 95% interval, the observed and chance agreement, and the numbers of rows.
            Three labellers or more also get Krippendorff's `alpha`.
        matrix: A's labels down, and B's across. Of more labellers, the sum over each two.
        disagreements: The rows whose labels differ.
        pairs: Cohen's kappa of each two labellers, who are called `a`, `b`, `c` and so on.
    """

    summary: dict[str, float | None]
    matrix: pl.DataFrame
    disagreements: pl.DataFrame
    pairs: pl.DataFrame


@gives_tables
def agreement(
    a: Table,
    b: Table,
    *others: Table,
    column: str = "relation",
    lang: str = "it",
    encoding: str | None = None,
) -> Agreement:
    """Give kappa between labellings of the same nominals: Cohen's for two, and Fleiss's for more.

    Rows are matched by entry and context, in any order. `X` is a label like the others.

    Args:
        a: A file or DataFrame with `phrase` and the column of labels.
        b: Another labelling.
        *others: More labellings, up to 26 in all.
        column: The column of labels.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        The agreement over the rows that all have labelled. Alpha counts each row that two have.

    Raises:
        InputError: A table lacks the column, or no two have a labelled row in common.
    """
    if len(given := (a, b, *others)) > len(ascii_lowercase):
        raise InputError(f"at most {len(ascii_lowercase)} labellings can be compared")
    column = column.strip().lower()
    tables = with_items([_labelled(table, column, language(lang), encoding) for table in given])
    names = list(ascii_lowercase[: len(tables)])
    rows = _side_by_side(tables, names)
    both = {pair: rows.select(pair).drop_nulls() for pair in combinations(names, 2)}
    if not (both := {pair: labels for pair, labels in both.items() if len(labels)}):
        raise InputError("no two tables have labelled a phrase in common, in the same context")
    full = rows.select(names).drop_nulls()
    summary: dict[str, float | None] = {"rows": len(full)}
    unmatched = rows.filter(pl.sum_horizontal(pl.col(names).is_not_null()) == 1)
    summary |= {f"only_{name}": unmatched[name].count() for name in names}
    if others:
        summary |= fleiss_kappa(full) if len(full) else {"kappa": None}
        summary["alpha"] = krippendorff_alpha(rows.select(names))
    else:
        summary |= kappa(*full)
    down, across = (pl.concat(labels.to_series(side) for labels in both.values()) for side in (0, 1))
    differing = rows.filter(pl.concat_list(names).list.drop_nulls().list.n_unique() > 1)
    pairs = [
        {"first": one, "second": other, "rows": len(labels), **kappa(*labels)}
        for (one, other), labels in both.items()
    ]
    return Agreement(
        summary,
        confusion_table(down, across, "A \\ B"),
        differing.select("phrase", *names, "left", "right", *(f"line_{name}" for name in names)),
        pl.DataFrame(pairs, infer_schema_length=None),
    )


def _side_by_side(tables: list[pl.DataFrame], names: list[str]) -> pl.DataFrame:
    """A row for each item, with each labeller's label and line. A label is spelt as it first occurs."""
    rows = pl.concat(table.select(*ITEM, "phrase", "left", "right", "label") for table in tables)
    labels = rows["label"].unique(maintain_order=True)
    spellings = {label.lower(): label for label in reversed(labels)}
    rows = rows.drop("label").unique(ITEM, keep="first", maintain_order=True)
    for name, table in zip(names, tables, strict=True):
        label = pl.col("label").str.to_lowercase().replace(spellings)
        own = table.select(*ITEM, label.alias(name), pl.col(LINE).alias(f"line_{name}"))
        rows = rows.join(own, on=ITEM, how="left", maintain_order="left")
    return rows


def _labelled(table: Table, column: str, lang: Language, encoding: str | None) -> pl.DataFrame:
    """The nominals of the rows that have a `label` in the column."""
    file, rows = file_of(table), read_table(table, required=["phrase", column], encoding=encoding)
    label = pl.col(column).cast(pl.String).str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    rows = rows.select(pl.col("^(phrase|left|right)$"), LINE, label=label).filter(pl.col("label") != "")
    if rows.is_empty():
        raise InputError(f"no row has a label in `{column}`", file)
    if (count := rows["label"].str.to_lowercase().n_unique()) > MOST_RELATIONS:
        raise InputError(f"`{column}` has {count} different values, and the limit is {MOST_RELATIONS}", file)
    return parse_phrases(rows, lang)
