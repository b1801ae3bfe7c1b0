"""A user's own labels: a sheet to fill in, and the agreement between two who have filled one in."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.classification import classify
from lexicon.corpus import extract_batches
from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.agreement import kappa, paired
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.labels import EXCLUDED, MOST_RELATIONS
from lexicon.relations.scores import confusion_table
from lexicon.resources.languages import Language, language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.readers.sources import Paths
from lexicon.text.tables import LINE, read_table, write_table

SHEET = ("left", "phrase", "right", "relation", "guess", "confidence", "frequency", "document", "line")


def label_sheet(
    paths: Paths,
    output: str | Path,
    *,
    model: str | Path | None = None,
    rows: int | None = None,
    lang: str = "it",
    **reading: Any,
) -> pl.DataFrame:
    """Write a TSV, CSV or XLSX sheet of the texts' entries, least sure first, and return it.

    `relation` is left empty for the label, beside the `guess` of our model or of `model`. Entries that
    `model` has a label for are left out. `reading` takes the other options of `extract_batches`.
    """
    output = Path(output)
    if rows is not None and rows < 1:
        raise InputError(f"a sheet has 1 row or more, not {rows}")
    _check_sheet(output)
    labels = Interpreter(language(lang), model=Path(model) if model else None).labels
    entries = _one_context_each(extract_batches(paths, lang=lang, **reading))
    found = classify(entries, lang=lang, model=model)
    sheet = entries.with_columns(
        found["confidence"], relation=pl.lit(None, pl.String), guess=found["relation"]
    )
    sheet = sheet.filter(found["source"] != "user-labelled")
    if sheet.is_empty():
        raise InputError(f"the text has no {language(lang).name} nominal that is still to be labelled")
    sheet = sheet.sort("confidence", "frequency", "key", descending=[False, True, False])
    sheet = sheet.select(SHEET).slice(0, rows)
    _check_sheet(output)  # again: a large corpus leaves time to save a file of that name
    write_table(sheet, output, choices={"relation": [*labels, EXCLUDED]})
    return sheet


def _check_sheet(path: Path) -> None:
    """No file is replaced: labels may stand in any cell of any tab."""
    if path.suffix.lower() not in (".tsv", ".csv", ".xlsx"):
        raise InputError("a sheet's name must end in .tsv, .csv or .xlsx", path)
    if not path.parent.is_dir():
        raise InputError("no such folder", path.parent)
    if path.exists():
        raise InputError("this file exists, and any labels in it would be lost: choose another name", path)


def _one_context_each(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Each entry's `frequency`, and its first occurrence among those with the most words around them."""
    words = pl.concat_str("left", "right", separator=" ").str.count_matches(r"\S+")
    entries: list[pl.DataFrame] = []
    for batch in batches:
        rows = pl.concat([*entries, batch.with_columns(frequency=pl.lit(1, pl.Int64))])
        rows = rows.with_columns(pl.col("frequency").sum().over("key"))
        entries = [rows.sort(words, descending=True, maintain_order=True).unique("key", keep="first")]
    return entries[0]


@dataclass(frozen=True)
class Agreement:
    """What `agreement` found. The `matrix` has A's labels down and B's across."""

    summary: dict[str, float | None]
    matrix: pl.DataFrame
    disagreements: pl.DataFrame


def agreement(
    a: Table, b: Table, *, column: str = "relation", lang: str = "it", encoding: str | None = None
) -> Agreement:
    """Cohen's kappa between the labels in `column` of two tables, over the rows that both have labelled.

    Rows are matched by entry and context, in whatever order they stand. `X` is a label like the others.
    """
    first, second = (_labelled(table, column.strip().lower(), language(lang), encoding) for table in (a, b))
    if (pairs := paired(first, second)).is_empty():
        raise InputError("the two tables have labelled no phrase in common, in the same context")
    # Letter case does not tell labels apart. Each is spelt as it first stands.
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
