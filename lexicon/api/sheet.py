"""`extract --sheet`: a sheet of nominals for the user to label."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.api.classify import classify
from lexicon.api.extract import extract_batches
from lexicon.errors import InputError
from lexicon.files import check_output
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.labels import EXCLUDED
from lexicon.resources.languages import language
from lexicon.text.readers.sources import Paths
from lexicon.text.tables import TABLE_SUFFIXES, write_table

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
    """Write a sheet of a text's nominals for you to label, those with the lowest confidence first.

    Args:
        paths: Files and folders of text. `-` is standard input.
        output: The sheet's name, which ends in `.xlsx`, `.tsv` or `.csv`.
        model: A model from `train`, to make the guesses. The entries that it has a label for are left out.
        rows: The most rows to write.
        lang: The language's code, such as `it` or `en`.
        **reading: The other options of `extract_batches`.

    Returns:
        The sheet: an empty `relation` beside each `guess`.

    Raises:
        InputError: `output` exists already, or the text has no nominal left to label.
    """
    output = Path(output)
    if rows is not None and rows < 1:
        raise InputError(f"a sheet must have 1 row or more, not {rows}")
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
    """No file is replaced: labels may be in any cell of any tab."""
    check_output(path, "sheet", *TABLE_SUFFIXES, may_replace=lambda file: False)


def _one_context_each(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Each entry's `frequency`, and its first occurrence among those with the most words around them."""
    words = pl.concat_str("left", "right", separator=" ").str.count_matches(r"\S+")
    entries: list[pl.DataFrame] = []
    for batch in batches:
        rows = pl.concat([*entries, batch.with_columns(frequency=pl.lit(1, pl.Int64))])
        rows = rows.with_columns(pl.col("frequency").sum().over("key"))
        entries = [rows.sort(words, descending=True, maintain_order=True).unique("key", keep="first")]
    return entries[0]
