"""The phrases that a caller gives, as a table."""

from pathlib import Path

import polars as pl

from lexicon.text.dataframes import Phrases, as_polars, as_strings, is_frame
from lexicon.text.tables import read_terms

_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".xls", ".ods", ".gz")


def phrase_table(phrases: Phrases, encoding: str | None) -> pl.DataFrame:
    """The `phrase` column, and any context, of what a caller gave: one phrase, several, a table or a file."""
    if isinstance(phrases, Path) or (isinstance(phrases, str) and phrases.lower().endswith(_TABLE_SUFFIXES)):
        phrases = read_terms(phrases, encoding)
    if not is_frame(phrases):
        return as_strings(phrases, "phrase").to_frame()
    table = as_polars(phrases)
    context = (table[name] for name in ("left", "right") if name in table.columns)
    return pl.DataFrame([as_strings(table, "phrase"), *context])
