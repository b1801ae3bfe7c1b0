"""Workbooks: XLSX, XLS and ODS in, XLSX out."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.errors import InputError

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_NARROWEST, _WIDEST = 8, 60


def read_sheets(workbook: bytes, file: str) -> Iterator[list[tuple[int, list[str]]]]:
    """For each visible sheet, the rows that hold something, as text, with their numbers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from lexicon.text.sheet_sizes import DAMAGED_WORKBOOK, check_sheets

    check_sheets(workbook, file)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(workbook)) as book:
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                    continue
                if (sheet := book.get_sheet_by_name(about.name, load_merged_cells=False)).start:
                    rows = enumerate(sheet.iter_rows(), 1)
                    yield [(line, list(map(_text, row))) for line, row in rows if row.count("") < len(row)]
    except CalamineError as error:
        raise InputError(DAMAGED_WORKBOOK, file) from error


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it. It stores every number as a float, and shows 15 digits."""
    if isinstance(cell, float):
        return format(Decimal(f"{cell:.15g}"), "f")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def check_limits(frame: pl.DataFrame, file: Path) -> None:
    """Refuse a table that Excel would silently truncate."""
    cure = "Write a .tsv or .csv file instead"
    if frame.height >= _MOST_ROWS or frame.width > _MOST_COLUMNS:
        limit = f"{_MOST_ROWS - 1:,} rows and {_MOST_COLUMNS:,} columns"
        size = f"{frame.height:,} and {frame.width:,}"
        raise InputError(f"a sheet holds at most {limit}, and this table has {size}. {cure}", file)
    for column in frame.select(pl.col(pl.String)):
        if len(rows := (column.str.len_chars() > _LONGEST_CELL).arg_true()):
            place = f"{column.name!r} in row {rows[0] + 2:,}"
            limit = f"{_LONGEST_CELL:,} characters"
            raise InputError(f"a cell holds at most {limit}, and {place} has more. {cure}", file)


@contextmanager
def _as_os_error() -> Iterator[None]:
    """XlsxWriter wraps a full disk in an error of its own."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        yield
    except FileCreateError as error:
        raise error.args[0] from None


def write_sheet(frame: pl.DataFrame, path: Path, choices: Mapping[str, Sequence[str]]) -> None:
    """Write one sheet, with a frozen header, a filter, and a drop-down list for each column of `choices`."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True, "nan_inf_to_errors": True}
    with path.open("wb") as file, _as_os_error(), Workbook(file, options) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        sheet = book.add_worksheet("table")
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        writers = []
        for place, column in enumerate(frame):
            numeric = column.dtype.is_numeric()
            writers.append(sheet.write_number if numeric else sheet.write_string)
            usual = column.cast(pl.String).str.len_chars().quantile(0.95) or 0
            width = min(max(usual + 2, len(column.name) + 4, _NARROWEST), _WIDEST)
            sheet.set_column(place, place, width, None if numeric else text)
            sheet.write_string(0, place, column.name, bold)
        for number, row in enumerate(frame.iter_rows(), 1):
            for place, value in enumerate(row):
                if value is not None:
                    writers[place](number, place, value)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, max(frame.width - 1, 0))
        if choices:
            _add_drop_downs(book, sheet, frame.columns, choices)


def _add_drop_downs(book: Any, sheet: Any, columns: list[str], choices: Mapping[str, Sequence[str]]) -> None:
    """The lists go on a hidden sheet: one that is written into its rule can have only 255 characters."""
    from xlsxwriter.utility import xl_range_abs

    lists = book.add_worksheet("choices")
    lists.hide()
    for row, (name, values) in enumerate(choices.items()):
        for place, value in enumerate(values):
            lists.write_string(row, place, value)
        source, column = f"=choices!{xl_range_abs(row, 0, row, len(values) - 1)}", columns.index(name)
        sheet.data_validation(1, column, _MOST_ROWS - 1, column, {"validate": "list", "source": source})
