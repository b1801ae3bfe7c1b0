import gzip
import io
import sys
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.formats import xlsx

from lexicon.errors import InputError
from lexicon.text.tables import read_table, read_terms, write_table

ROWS = [("città d'arte", "RR"), ("ferro da stiro", None)]


@pytest.fixture
def file(tmp_path):
    def file(content, name="nominali.tsv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return file


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.tsv", "phrase\trelation\ncittà d'arte\tRR\nferro da stiro\n", [2, 3]),
        ("a.csv", 'Phrase, RELATION\r\n"città d\'arte", "RR"\r\nferro da stiro ,', [2, 3]),
        ("a.csv", "sep=;\nphrase;relation\ncittà d'arte;RR\nferro da stiro;\n".encode("cp1252"), [3, 4]),
        ("a.csv", "Nominali, 2020;;\n;;\n;phrase;relation\n;città d'arte;RR\n;;\n;ferro da stiro;\n", [4, 6]),
        ("a.txt", "phrase\trelation\t\ncittà d'arte\tRR\t\nferro da stiro\t\t\n".encode("utf-16"), [2, 3]),
        ("a.csv.gz", gzip.compress("phrase,relation\ncittà d'arte,RR\nferro da stiro,\n".encode()), [2, 3]),
        ("a.tsv", "phrase\trelation\ncittà d'arte\tRR\nphrase\trelation\nferro da stiro\t\n", [2, 4]),
        (
            "a.xlsx",
            xlsx([["Note"]], [[], ["Titolo"], [None, "Phrase ", "Relation"], *([None, *r] for r in ROWS)]),
            [4, 5],
        ),
    ],
    ids=range(8),
)
def test_a_table_reads_the_same_however_it_was_saved(file, name, content, lines):
    frame = read_table(file(content, name), required=["phrase"])
    assert frame.columns == ["phrase", "relation", "_line"]
    assert frame.rows() == [(*row, line) for row, line in zip(ROWS, lines, strict=True)]


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"phrase\nferro da stiro\n")))
    assert read_table("-", required=["phrase"]).rows() == [("ferro da stiro", 2)]
    assert not sys.stdin.closed


def test_raw_quotes_in_a_tsv_swallow_no_row_and_no_cell(file):
    rows = [
        ("ferro da stiro", "Disse", '"è rotto'),
        ("sala da pranzo", "la", 'è grande"'),
        ("colpo di stato", '"Il', 'fallì"'),
        ("luna di miele", '"Bella" la', '"'),
        ("mal di testa", "il", "passa"),
    ]
    text = "\n".join("\t".join(row) for row in [("phrase", "left", "right"), *rows])
    assert read_terms(file(text)).drop("_line").rows() == rows


def test_a_quoted_cell_may_hold_quotes_tabs_and_lines(file):
    text = 'phrase\tleft\nferro da stiro\t"Disse:\n""ecco il"\n"sala\tda pranzo"\tla\n'
    frame = read_table(file(text), required=["phrase"])
    assert frame.rows() == [("ferro da stiro", 'Disse:\n"ecco il', 2), ("sala\tda pranzo", "la", 4)]


@pytest.mark.parametrize("header", ["phrase\n", ""])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_one_column_with_commas_stays_one_column(file, header, name):
    text = header + 'sale, pepe di Caienna\n"olio, aceto di vino"\n\nferro da stiro\n'
    terms = read_terms(file(text, name))
    assert terms.columns == ["phrase", "left", "right", "_line"]
    assert terms["phrase"].to_list() == ["sale, pepe di Caienna", "olio, aceto di vino", "ferro da stiro"]


def test_numbers_in_a_sheet_read_as_they_are_shown(file):
    sheet = xlsx([["phrase", "year", "sum", "small", "zero"], ["ferro da stiro", 1999, 0.1 + 0.2, 1e-7, 0]])
    frame = read_table(file(sheet, "a.xlsx"), required=["phrase"])
    assert frame.rows() == [("ferro da stiro", "1999", "0.3", "0.0000001", "0", 2)]


def test_a_sheet_may_be_a_bare_list(file):
    terms = read_terms(file(xlsx([[None, "ferro da stiro"], [], [None, "sala da pranzo"]]), "a.xlsx"))
    assert terms.select("phrase", "_line").rows() == [("ferro da stiro", 1), ("sala da pranzo", 3)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "", r"a\.tsv: the table is empty"),
        (
            "a.tsv",
            "Titolo\nterm\trelation\n",
            "line 2: no column named 'phrase'. The header has 'term', 'relation'",
        ),
        (
            "a.csv",
            "phrase,relation\nferro da stiro,RR\nsale, pepe,RR\n",
            "line 3: .* 2 cells, and this row has 3",
        ),
        ("a.tsv", "phrase\trelation\nferro da stiro\n", "line 2: .*this row has 1"),
        ("a.csv", 'phrase,relation\n"ferro da stiro,RR\nsala da pranzo,RR\n', "line 2: a quoted cell"),
        ("a.tsv", "phrase\trelation\tPhrase\n", "two columns are named 'phrase'"),
        ("a.xlsx", xlsx([["phrase"]])[:200], "damaged"),
    ],
    ids=range(7),
)
def test_a_broken_table_is_named_with_its_line(file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(file(content, name), required=["phrase", "relation"])


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ";")])
def test_a_table_with_no_phrase_column_is_not_taken_for_a_list(file, name, mark):
    with pytest.raises(InputError, match="no column named 'phrase'"):
        read_terms(file(f"term{mark}count\nferro da stiro{mark}3\n", name))


cells = st.text("aè \"',;=+-@\n", min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.tuples(cells, cells | st.none()), max_size=5), st.sampled_from(["tsv", "csv", "xlsx"]))
def test_a_written_table_reads_back_the_same(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.getbasetemp() / f"copia.{suffix}"
    write_table(pl.DataFrame(rows, {"phrase": pl.String, "left": pl.String}, orient="row"), path)
    assert read_table(path, required=["phrase"]).drop("_line").rows() == rows


def test_no_cell_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    frame = pl.DataFrame({"phrase": ["=1+1", "- sala da pranzo"], "score": [-1.5, None], "_line": [2, 3]})
    write_table(frame, tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "phrase\tscore\n'=1+1\t-1.5\n'- sala da pranzo\t\n"
    write_table(frame, tmp_path / "a.xlsx", choices={"phrase": ["ferro da stiro"] * 30})
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet
    assert "<v>-1.5</v>" in sheet
    assert 'state="frozen"' in sheet
    assert "choices!$A$1:$AD$1" in sheet


@pytest.mark.parametrize("cells", [["a"] * 1_048_576, ["a" * 32_768]], ids=["rows", "characters"])
def test_what_excel_cannot_hold_is_refused_and_the_old_file_stays(file, cells):
    path = file("vecchio", "a.xlsx")
    with pytest.raises(InputError, match=r"Write a \.tsv"):
        write_table(pl.DataFrame({"phrase": cells}), path)
    assert [(child.name, child.read_text()) for child in path.parent.iterdir()] == [("a.xlsx", "vecchio")]


@pytest.mark.parametrize(
    ("name", "message"), [("a.doc", "must end in"), ("manca/a.xlsx", "cannot be written")]
)
def test_a_table_that_cannot_be_written_says_why(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_table(pl.DataFrame({"phrase": ["ferro da stiro"]}), tmp_path / name)


def test_an_ods_sheet_is_read(tmp_path):
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{cell}</text:p>'
        "</table:table-cell></table:table-row>"
        for cell in ("Phrase", "città d'arte")
    )
    spaces = " ".join(f'xmlns:{name}="{name}"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table {spaces} table:name="uno">{rows}</table:table>')
    assert read_table(tmp_path / "a.ods", required=["phrase"]).rows() == [("città d'arte", 2)]
