"""The extent of a workbook's sheets, measured before they are loaded.

The library that loads a sheet allocates every cell of the rectangle that holds its values, and aborts the
process if it cannot. One stray value at XFD1048576 makes that 17 billion cells.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from lexicon.errors import InputError
from lexicon.text.limits import MB, check_archive

# An XLS sheet has at most 16.8 million cells, so it needs no measuring.
MOST_CELLS = 30_000_000
DAMAGED_WORKBOOK = "this is not a workbook, or it is damaged or has a password"

_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, RuntimeError, LookupError, ValueError)
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>(?!</)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

# A sheet's name, with the last row and the last column that hold a value.
Extent = tuple[str, int, int]


def check_sheets(workbook: bytes, file: str) -> None:
    """Refuse an XLSX or ODS workbook with a sheet of more than `MOST_CELLS` cells."""
    if not workbook.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
            check_archive(archive, file)
            if "xl/workbook.bin" in archive.namelist():
                raise InputError("an XLSB workbook cannot be read. Save it as XLSX", file)
            extents = _ods_extents if "content.xml" in archive.namelist() else _xlsx_extents
            too_large = next((one for one in extents(archive) if one[1] * one[2] > MOST_CELLS), None)
    except _DAMAGE as error:
        raise InputError(DAMAGED_WORKBOOK, file) from error
    if too_large:
        from xlsxwriter.utility import xl_col_to_name

        name, rows, columns = too_large
        reach = f"the sheet {name!r} has values as far as {xl_col_to_name(columns - 1)}{rows}"
        cure = "Delete any stray cell far from the table, or save the sheet as CSV"
        raise InputError(f"{reach}, and a sheet may span at most {MOST_CELLS:,} cells. {cure}", file)


def _xlsx_extents(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """A sheet's own `<dimension>` is no guide: it may be missing, or count cells that are only styled."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {name.lower(): name for name in archive.namelist()}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next((targets[value] for key, value in sheet.items() if key.endswith("}id")), "")
        path = str(PurePosixPath("/xl", target.removeprefix("xl/")))[1:].lower()
        if path not in parts:
            continue
        last_row, letters, rest = 0, {b"A"}, b""
        with archive.open(parts[path]) as part:
            while block := part.read(MB):
                cells = _FILLED_CELL.findall(rest + block)
                letters.update(column for column, _ in cells)
                last_row, rest = max([last_row, *(int(row) for _, row in cells)]), block[-500:]
        yield sheet.get("name", ""), last_row, max(map(_column_number, letters))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_extents(archive: zipfile.ZipFile) -> Iterator[Extent]:
    """ODS writes a run of like cells or rows once, with a count."""
    row = last_row = last_column = 0
    with archive.open("content.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag == f"{_TABLE}table-row":
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                column = 0
                for cell in element:
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if len(cell) or any(key.endswith(("value", "}value-type")) for key in cell.attrib):
                        last_row, last_column = row, max(last_column, column)
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield element.get(f"{_TABLE}name", ""), last_row, last_column
                row = last_row = last_column = 0
