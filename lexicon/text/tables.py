"""The one place where users' tables are read and written."""

import csv
import json
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexicon.errors import InputError
from lexicon.files import check_output, replacing
from lexicon.text.dataframes import Table, as_polars
from lexicon.text.decoding import in_memory, label, open_bytes
from lexicon.text.rows import UNNAMED, guarded, parse_table
from lexicon.text.spreadsheets import check_limits, write_sheet

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")
LINE = "_line"


def read_table(table: Table, *, required: Sequence[str], encoding: str | None = None) -> pl.DataFrame:
    """Read a TSV, CSV or workbook whose header names the `required` columns. `-` is standard input.

    Names are trimmed and in lower case, cells are trimmed text, and an empty cell is null. `_line` is each
    row's line in the file, or its row in the sheet.

    A DataFrame of Polars or pandas is taken as it is, and its rows are numbered from 1.
    """
    names = [name.strip().lower() for name in required]
    if isinstance(table, str | Path):
        return _read_file(table, names, encoding)
    frame = as_polars(table)
    if missing := [name for name in names if name not in frame.columns]:
        raise InputError(f"the table has no column `{missing[0]}`")
    return frame if LINE in frame.columns else frame.with_row_index(LINE, 1)


def read_terms(path: str | Path, encoding: str | None = None) -> pl.DataFrame:
    """Read a table with a `phrase` column, or a bare list with one term a line.

    The result has `phrase`, `left`, `right` and `_line`, and then the table's other columns.
    """
    frame = _read_file(path, ["phrase"], encoding, bare=True)
    first = ["phrase", "left", "right", LINE]
    frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in first if name not in frame)
    return frame[first + [name for name in frame.columns if name not in first]]


def write_table(
    frame: pl.DataFrame, path: str | Path, *, choices: Mapping[str, Sequence[str]] | None = None
) -> None:
    """Write a TSV, CSV or XLSX file, by its suffix. The file is replaced whole, or not at all.

    No cell becomes a formula. In XLSX, `choices` gives columns a drop-down list. `_line` is left out.
    """
    path = check_output(path, "table", *TABLE_SUFFIXES)
    kind = path.suffix.lower()
    frame = pl.DataFrame([_flat(column) for column in frame if column.name != LINE]).fill_nan(None)
    try:
        with replacing(path) as draft:
            if kind == ".xlsx":
                check_limits(frame, path)
                write_sheet(frame, draft, choices or {})
            else:
                _write_text(frame, draft, kind)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from error


def table_bytes(frame: pl.DataFrame, format: str) -> bytes:
    """What `write_table` would put in a file of this format: `tsv`, `csv` or `xlsx`."""
    with TemporaryDirectory() as scratch:
        write_table(frame, file := Path(scratch, f"table.{format}"))
        return file.read_bytes()


def _read_file(
    path: str | Path, required: Sequence[str], encoding: str | None, *, bare: bool = False
) -> pl.DataFrame:
    with open_bytes(path) as stream:
        whole = in_memory(stream, "a table", label(path))
    table = parse_table(whole, path, required=required, encoding=encoding, bare=bare)
    rows = list(table.rows)
    columns = [
        pl.Series(name, [cells[place] or None for _, cells in rows], pl.String)
        for place, name in enumerate(table.columns)
        if name != LINE
    ]
    kept = [column for column in columns if column.count() or not column.name.startswith(UNNAMED)]
    return pl.DataFrame([*kept, pl.Series(LINE, [number for number, _ in rows], pl.Int64)])


def _flat(column: pl.Series) -> pl.Series:
    """The column as numbers or text. A list of words is joined by `|`, and what is deeper becomes JSON."""
    if column.dtype == pl.List(pl.String):
        return column.list.join("|")
    if column.dtype.is_nested():
        cells = [cell and json.dumps(cell, ensure_ascii=False, default=str) for cell in column.to_list()]
        return pl.Series(column.name, [cell or None for cell in cells], pl.String)
    return column if column.dtype.is_numeric() else column.cast(pl.String)


def _write_text(frame: pl.DataFrame, path: Path, kind: str) -> None:
    frame = frame.with_columns(pl.col(pl.String).str.replace_all(r"\r\n?", "\n"))
    # Excel reads a CSV file as UTF-8 only if it has the mark.
    with path.open("w", encoding="utf-8-sig" if kind == ".csv" else "utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="," if kind == ".csv" else "\t", lineterminator="\n")
        writer.writerows(map(guarded, row) for row in chain([frame.columns], frame.iter_rows()))
