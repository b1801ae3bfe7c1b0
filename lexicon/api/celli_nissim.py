"""`celli-nissim`: Celli & Nissim's experiments, repeated on a labelled table."""

import polars as pl

from lexicon.errors import InputError
from lexicon.papers.celli_nissim import FOLDS, paper_tables
from lexicon.papers.rows import shuffled_rows
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.results import gives_tables


@gives_tables
def celli_nissim(
    table: Table | None = None, *, rows: int | None = None, lang: str = "it", encoding: str | None = None
) -> pl.DataFrame:
    """Repeat Celli & Nissim's Tables 3 and 5 to 8, and their trial of gold supersenses.

    Args:
        table: A file or DataFrame with the columns `phrase` and `relation`. By default, our model-labelled
            table.
        rows: Take a sample of this size, the same each time. The paper had 1,700.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each cell: its `table`, `row` and `column`, the figure `here`, and that of the `paper`.

    Raises:
        InputError: There are too few distinct nominals for ten folds.
    """
    file, nominals = file_of(table), shuffled_rows(table, language(lang), encoding)
    if rows is not None and not FOLDS <= rows <= len(nominals):
        raise InputError(f"a sample must have from {FOLDS} to {len(nominals):,} rows, and not {rows:,}", file)
    nominals = nominals.slice(0, rows)
    if (count := nominals["triple"].n_unique()) < FOLDS:
        raise InputError(f"{FOLDS} folds need as many distinct nominals, and there are {count}", file)
    return paper_tables(nominals, language(lang))
