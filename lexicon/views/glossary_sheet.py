"""A glossary as a table, and as a workbook to read and to work in."""

import io
from datetime import datetime
from pathlib import Path

import polars as pl

from lexicon.text.spreadsheets import check_limits
from lexicon.text.tables import table_bytes
from lexicon.views.glossary import Glossary

# Each column's width in a workbook, in characters.
WIDTHS = {
    "term": 30,
    "forms": 32,
    "variants": 32,
    "example": 64,
    "source": 24,
    "frequency": 12,
    "termhood": 12,
    "relation": 16,
    "definition": 40,
    "english": 22,
    "status": 11,
}
_OWN_WIDTH = 32


def glossary_bytes(glossary: Glossary, format: str) -> bytes:
    """The glossary as `tsv`, `csv` or `xlsx`. A user's column that is named like ours gets `your_`."""
    table = glossary.terms.with_columns(variants=pl.concat_list("variants", "acronyms"))
    table = table.select(name for name in WIDTHS if name in table.columns)
    table = table.with_columns(pl.col("forms", "variants").list.join(" | ").replace("", None))
    for column in glossary.own:
        name = column.name
        while name in table.columns:
            name = f"your_{name}"
        table = table.hstack([column.alias(name)])
    return _workbook(table) if format == "xlsx" else table_bytes(table, format)


def _workbook(table: pl.DataFrame) -> bytes:
    """One sheet whose text wraps. The header and the terms stay in view, and no cell is a formula."""
    from xlsxwriter import Workbook

    check_limits(table, Path("the glossary"))
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        sheet = book.add_worksheet("glossary")
        header = book.add_format({"bold": True, "bg_color": "#E7ECF2", "bottom": 1})
        for place, column in enumerate(table):
            shown = "0.00" if column.dtype.is_float() else "#,##0" if column.dtype.is_integer() else "@"
            style = book.add_format(
                {"num_format": shown, "text_wrap": True, "valign": "top", "bold": place == 0}
            )
            sheet.set_column(place, place, WIDTHS.get(column.name, _OWN_WIDTH), style)
            sheet.write_string(0, place, column.name, header)
            write = sheet.write_number if column.dtype.is_numeric() else sheet.write_string
            for row, value in enumerate(column, 1):
                if value is not None:
                    write(row, place, value, style)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, table.height, table.width - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
    return file.getvalue()
