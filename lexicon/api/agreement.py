"""`agreement`: how far two people's labels of the same nominals agree."""

from dataclasses import dataclass

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.agreement import kappa, paired
from lexicon.relations.labels import MOST_RELATIONS
from lexicon.relations.scores import confusion_table
from lexicon.resources.languages import Language, language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE, read_table


@dataclass(frozen=True)
class Agreement:
    """What `agreement` found.

    Attributes:
        summary: Kappa with its 95% interval, the observed and chance agreement, and the numbers of rows.
        matrix: A's labels down, and B's across.
        disagreements: The rows whose labels differ.
    """

    summary: dict[str, float | None]
    matrix: pl.DataFrame
    disagreements: pl.DataFrame


def agreement(
    a: Table, b: Table, *, column: str = "relation", lang: str = "it", encoding: str | None = None
) -> Agreement:
    """Give Cohen's kappa between two labellings of the same nominals.

    Rows are matched by entry and context, in any order. `X` is a label like the others.

    Args:
        a: A file or DataFrame with `phrase` and the column of labels.
        b: The other labelling.
        column: The column of labels.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        The agreement over the rows that both have labelled.

    Raises:
        InputError: A table lacks the column, or the two have no labelled row in common.
    """
    first, second = (_labelled(table, column.strip().lower(), language(lang), encoding) for table in (a, b))
    if (pairs := paired(first, second)).is_empty():
        raise InputError("the two tables have labelled no phrase in common, in the same context")
    # Letter case does not tell labels apart. Each is spelt as it first occurs.
    written = pl.concat([pairs["label"], pairs["label_b"]])
    spelt = written.to_frame().select(pl.col("label").first().over(pl.col("label").str.to_lowercase()))[
        "label"
    ]
    pairs = pairs.with_columns(a=spelt.head(len(pairs)), b=spelt.tail(len(pairs)))
    sizes = {"rows": len(pairs), "only_a": len(first) - len(pairs), "only_b": len(second) - len(pairs)}
    differing = pairs.filter(pl.col("a") != pl.col("b"))
    return Agreement(
        {**sizes, **kappa(pairs["a"], pairs["b"])},
        confusion_table(pairs["a"], pairs["b"], "A \\ B"),
        differing.select("phrase", "a", "b", "left", "right", line_a=LINE, line_b=f"{LINE}_b"),
    )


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
