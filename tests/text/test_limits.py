"""Input that is too large to hold or to unpack is refused at once."""

import gzip
import io

import pytest
from text.formats import archive, docx
from xlsxwriter import Workbook

from lexicon.errors import InputError
from lexicon.text import limits
from lexicon.text.readers import read_passages
from lexicon.text.tables import read_terms


def with_far_cell(value):
    with Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Termini")
        sheet.write_column("A1", ["phrase", "ferro da stiro"])
        sheet.write("XFD1048576", value, book.add_format({"bold": True}))
    return buffer.getvalue()


def ods(last_cell):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = (
        f"<table:table-row>{cell('phrase')}</table:table-row>"
        f"<table:table-row>{cell('ferro da stiro')}</table:table-row>"
        '<table:table-row table:number-rows-repeated="1048573"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="16383"/>'
        f"{cell(last_cell) if last_cell else '<table:table-cell/>'}</table:table-row>"
    )
    names = ("office", "table", "text")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    table = f'<office:spreadsheet><table:table table:name="Termini">{rows}</table:table></office:spreadsheet>'
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{table}</office:document-content>",
        }
    )


@pytest.mark.parametrize(("name", "workbook"), [("a.xlsx", with_far_cell), ("a.ods", ods)])
def test_a_stray_value_is_named_and_a_cell_that_is_only_styled_does_no_harm(tmp_path, name, workbook):
    (path := tmp_path / name).write_bytes(workbook("x"))
    with pytest.raises(InputError, match=r"'Termini' has values as far as XFD1048576.*30,000,000"):
        read_terms(path)
    path.write_bytes(workbook(None))
    assert read_terms(path)["phrase"].to_list() == ["ferro da stiro"]


@pytest.mark.parametrize("name", ["a.txt.gz", "a.docx"])
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(tmp_path, name):
    filler = " " * 20 * limits.MB
    (path := tmp_path / name).write_bytes(docx(filler) if "docx" in name else gzip.compress(filler.encode()))
    with pytest.raises(InputError, match="200 times its size"):
        list(read_passages(path))


def test_a_table_past_the_limit_is_refused_also_when_it_is_packed(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.MOST_BYTES, "a table", limits.MB)
    (path := tmp_path / "a.tsv.gz").write_bytes(gzip.compress(b"ferro da stiro\n" * 100_000))
    with pytest.raises(InputError, match="a table may have at most 1 MB"):
        read_terms(path)
