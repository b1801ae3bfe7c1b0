"""The rows of a table as people save one: its header, its delimiter and its quoting are found here."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lexicon.errors import InputError
from lexicon.text.decoding import LONGEST_LINE, decode, label, split_lines, suffix
from lexicon.text.limits import read_whole

Row = tuple[int, list[str]]

UNNAMED = "unnamed column "
# What a spreadsheet takes for a formula. We write such a cell after an apostrophe, and drop that on reading.
FORMULA = r"['\s]*[=+\-@]"

_FORMULA = re.compile(FORMULA)
_GUARDED = re.compile("'" + FORMULA)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADER_WITHIN = 50
_DELIMITERS = "\t;,"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;, ]*', re.IGNORECASE)


class NoHeader(InputError):
    """A table is empty, or lacks a column that is required."""


class Table(NamedTuple):
    """Column names, and rows that have a line number and a trimmed cell for each column."""

    columns: list[str]
    rows: Iterator[Row]


def guarded(cell: object) -> object:
    """The cell, after an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def parse_table(
    stream: io.BufferedReader,
    path: str | Path,
    *,
    required: Sequence[str],
    encoding: str | None = None,
    bare: bool = False,
) -> Table:
    """Find the header that names the `required` columns. With `bare`, one column may go without it."""
    file = label(path)
    if stream.peek().startswith(_WORKBOOKS):
        return _sheet_table(read_whole(stream, "a workbook", file), file, required, bare)

    lines = enumerate(split_lines(decode(stream, file, encoding), file), 1)
    head = list(islice((line for line in lines if line[1].strip()), 1))
    head += islice(lines, _HEADER_WITHIN)
    delimiters = _DELIMITERS
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0][1])):
        delimiters, head = declared[1], head[1:]
    readings = {mark: [(number, _cells(text, mark)) for number, text in head] for mark in delimiters}
    is_csv = suffix(path) == ".csv"

    if found := _find_header(readings, required):
        delimiter, header = found
    elif bare and _is_list(readings, delimiters if is_csv else "\t"):
        delimiter, header = "\t", (0, list(required))
    else:
        raise _no_header(readings, required, file)
    body = chain((line for line in head if line[0] > header[0]), lines)
    records = _records(body, delimiter, len(header[1]), file, raw=delimiter == "\t" and not is_csv)
    return _table(header, records, required, file)


def _sheet_table(workbook: bytes, file: str, required: Sequence[str], bare: bool) -> Table:
    from lexicon.text.spreadsheets import read_sheets

    first: list[Row] = []
    for rows in read_sheets(workbook, file):
        if found := _find_header({"": rows[:_HEADER_WITHIN]}, required):
            header = found[1]
            return _table(header, (row for row in rows if row[0] > header[0]), required, file)
        first = first or rows
    if bare and _is_list({"": first}, [""]):
        terms = ((number, ["".join(cells)]) for number, cells in first)
        return _table((0, list(required)), terms, required, file)
    raise _no_header({"": first}, required, file)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != " "))
    except csv.Error:
        return line.split(delimiter)


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _find_header(readings: dict[str, list[Row]], required: Sequence[str]) -> tuple[str, Row] | None:
    """The delimiter and the header: the first row with the required names, or if none are, two cells."""
    rows = [(delimiter, row) for delimiter, reading in readings.items() for row in reading if _filled(row[1])]
    if not required:
        return next((found for found in rows if _filled(found[1][1]) > 1), rows[0] if rows else None)
    fitting = (found for found in rows if set(required) <= set(_names(found[1][1])))
    return min(fitting, key=lambda found: found[1][0], default=None)


def _is_list(readings: dict[str, list[Row]], delimiters: Iterable[str]) -> bool:
    """Whether there are terms, and no delimiter that splits every one of the first few rows."""
    widths = [[n for _, cells in readings.get(mark, []) if (n := _filled(cells))] for mark in delimiters]
    return any(widths) and not any(min(counts[:5], default=0) > 1 for counts in widths)


def _no_header(readings: dict[str, list[Row]], required: Sequence[str], file: str) -> NoHeader:
    rows = [(number, _names(cells)) for number, cells in chain(*readings.values()) if _filled(cells)]
    if not rows:
        return NoHeader("the table is empty: it needs a header and at least one row", file)

    def likeness(row: Row) -> tuple[int, bool, int]:
        return len(set(required) & set(row[1])), _filled(row[1]) > 1, -row[0]

    number, names = max(rows, key=likeness)
    missing = ", ".join(repr(name) for name in required if name not in names)
    present = ", ".join(repr(name[:40]) for name in names[:30] if name)
    return NoHeader(f"no column named {missing}. The header has {present}", file, number)


def _records(
    lines: Iterator[tuple[int, str]], delimiter: str, width: int, file: str, *, raw: bool
) -> Iterator[Row]:
    """Split lines into cells. With `raw`, a quote may be plain text, as in the TSV that scripts write.

    It is then taken as quoting only where that leaves the row whole and swallows no other row.
    """
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    ahead: deque[tuple[int, str]] = deque()

    def record_lines(first: str) -> Iterator[str]:
        yield first + "\n"
        whole = first.count(delimiter) + 1 >= width
        known = list(islice(ahead, _HEADER_WITHIN)) if raw else list(ahead)
        for place, line in enumerate(chain(known, lines if len(known) == len(ahead) else ())):
            if place >= len(known):
                ahead.append(line)
            if raw and line[1].strip() and line[1].count(delimiter) + 1 >= width:
                if whole:
                    return
                whole = True
            yield line[1] + "\n"

    while line := ahead.popleft() if ahead else next(lines, None):
        number, text = line
        cells = text.split(delimiter)
        if '"' in text:
            following = record_lines(text)
            reader = csv.reader(following, delimiter=delimiter, strict=True, skipinitialspace=not raw)
            try:
                quoted = next(reader)
            except csv.Error as error:
                if not raw and (reader.line_num > 1 or text.count('"') % 2):
                    raise InputError("a quoted cell starts here and is not closed", file, number) from error
                if not raw and len(cells) != width:
                    cells = _cells(text, delimiter)
            else:
                if not raw or len(quoted) == width or len(cells) != width:
                    cells = quoted
                    for _ in range(reader.line_num - 1):
                        ahead.popleft()
        if "'" in "".join(cells):
            cells = [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]
        yield number, cells


def _table(header: Row, records: Iterable[Row], required: Sequence[str], file: str) -> Table:
    names = _names(header[1])
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(f"two columns are named {twice!r}", file, header[0])
    width = len(names)
    # Editors drop the empty cells at a row's end, so a row need reach only the last required column.
    least = max((names.index(name) + 1 for name in required), default=0)

    def rows() -> Iterator[Row]:
        for number, record in records:
            cells = [cell.strip() for cell in record]
            if not any(cells) or (width > 1 and cells[0].lower() == names[0] and _names(cells) == names):
                continue  # an empty row, or the header of a table that was appended
            if len(cells) != width:
                if len(cells) < least or any(cells[width:]):
                    reason = f"the header has {width} cells, and this row has {len(cells)}"
                    raise InputError(reason, file, number)
                cells = (cells + [""] * width)[:width]
            yield number, cells

    return Table([name or f"{UNNAMED}{place}" for place, name in enumerate(names, 1)], rows())
