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
from lexicon.relations.sampling import DRAWN, LEAST_SURE, STRATIFIED, TYPES, Design
from lexicon.resources.languages import language
from lexicon.text.conditions import Where, conditions, passing
from lexicon.text.readers.sources import Paths
from lexicon.text.results import gives_tables
from lexicon.text.tables import TABLE_SUFFIXES, write_table
from lexicon.text.totals import Totals

SHEET = ("left", "phrase", "right", "relation", "guess", "confidence", "frequency", "document", "line")
_OF_SAMPLE = ("subcorpus", "year", "weight", DRAWN)
_FILTERED = ("pattern", "prep", "n1", "n2", "adjective", "key", "subcorpus", "year", "document")
_STRATA = (*_FILTERED, "guess")


@gives_tables
def label_sheet(
    paths: Paths,
    output: str | Path,
    *,
    model: str | Path | None = None,
    rows: int | None = None,
    sample: str = LEAST_SURE,
    unit: str = TYPES,
    strata: str | Iterable[str] | None = None,
    seed: int = 0,
    where: Where = None,
    lang: str = "it",
    **reading: Any,
) -> pl.DataFrame:
    """Write a sheet of a text's nominals for you to label: the least sure, or a random sample.

    Args:
        paths: Files and folders of text. `-` is standard input.
        output: The sheet's name, which ends in `.xlsx`, `.tsv` or `.csv`.
        model: A model from `train`, to make the guesses. Of the least sure, those that it has a label for are
            left out.
        rows: The most rows to write.
        sample: `least-sure`, `random`, or `stratified`, which takes as many rows from each stratum.
        unit: `types` gives a row for an entry, and `tokens` for an occurrence.
        strata: The columns that make the strata, such as `prep`, `year` or `guess`. By default `subcorpus`.
        seed: Another seed draws another sample.
        where: The occurrences to draw from, as in `{"prep": "di"}` or `"year>=1990"`.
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
    design = Design(sample, unit, _strata(strata, sample), seed, conditions(where, _FILTERED))
    _check_sheet(output)
    labels = Interpreter(language(lang), model=model).labels

    def guessed(nominals: pl.DataFrame) -> pl.DataFrame:
        found = classify(nominals, lang=lang, model=model).select("confidence", "source", guess="relation")
        return nominals.hstack(found)

    counts = Totals.by(pl.DataFrame(schema={"key": pl.String, "frequency": pl.Int64}), "key")
    batches = _counted(extract_batches(paths, lang=lang, **reading), passing(design.filters), counts)
    batches = [_one_context_each(batches)] if unit == TYPES else batches
    if sample == LEAST_SURE:
        sheet = pl.concat(guessed(batch).filter(pl.col("source") != "user-labelled") for batch in batches)
    elif "guess" in design.strata:
        sheet = design.draw(map(guessed, batches), rows)
    else:
        sheet = guessed(design.draw(batches, rows))
    if sheet.is_empty():
        raise InputError(f"the text has no {language(lang).name} nominal that is still to be labelled")
    sheet = sheet.join(counts.table(), on="key", how="left", maintain_order="left")
    sheet = sheet.with_columns(relation=pl.lit(None, pl.String), **{DRAWN: pl.lit(str(design))})
    if sample == LEAST_SURE:
        sheet = sheet.sort(
            "confidence", "frequency", "key", descending=[False, True, False], maintain_order=True
        )
    sheet = sheet.select(*SHEET, *([DRAWN] if sample == LEAST_SURE else _OF_SAMPLE)).slice(0, rows)
    _check_sheet(output)  # again: a large corpus leaves time to save a file of that name
    write_table(sheet, output, choices={"relation": [*labels, EXCLUDED]})
    return sheet


def _strata(given: str | Iterable[str] | None, sample: str) -> tuple[str, ...]:
    names = given.split(",") if isinstance(given, str) else given or ["subcorpus"] * (sample == STRATIFIED)
    found = tuple(dict.fromkeys(name.strip().lower() for name in names))
    if unknown := set(found) - set(_STRATA):
        raise InputError(f"{min(unknown)!r} cannot make strata: choose from {', '.join(_STRATA)}")
    return found


def _check_sheet(path: Path) -> None:
    """No file is replaced: labels may be in any cell of any tab."""
    check_output(path, "sheet", *TABLE_SUFFIXES, may_replace=lambda file: False)


def _counted(batches: Iterable[pl.DataFrame], keep: pl.Expr, counts: Totals) -> Iterable[pl.DataFrame]:
    """The occurrences to keep. As they pass, they are added to the `counts` of their keys."""
    for batch in batches:
        kept = batch.filter(keep)
        counts.add(kept.select("key", frequency=pl.lit(1, pl.Int64)))
        yield kept


def _one_context_each(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Each entry's first occurrence among those with the most words around them, by key."""
    words = pl.concat_str("left", "right", separator=" ").str.count_matches(r"\S+")
    entries: list[pl.DataFrame] = []
    for batch in batches:
        rows = pl.concat([*entries, batch])
        entries = [rows.sort(words, descending=True, maintain_order=True).unique("key", keep="first")]
    return entries[0].sort("key")
