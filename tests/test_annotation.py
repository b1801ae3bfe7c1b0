import zipfile
from itertools import product

import polars as pl
import pytest

import lexicon
from lexicon.api import sheet as label_sheets
from lexicon.text.tables import read_table, write_table

# Celli & Nissim (2009), Table 4: annotator A down, B across.
RELATIONS = ("CE", "IS", "LL", "OP", "RR")
TABLE_4 = [[2, 0, 0, 0, 0], [1, 22, 4, 5, 1], [0, 0, 12, 4, 1], [34, 4, 8, 44, 6], [5, 0, 1, 3, 29]]


@pytest.fixture(scope="module")
def sheet(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sheet.xlsx"
    return path, lexicon.label_sheet(sample, path)


def test_a_sheet_has_each_entry_once_least_sure_first_and_no_label(sheet, sample):
    rows, found = read_table(sheet[0], required=["phrase", "relation"]), lexicon.extract(sample)
    assert len(rows) == found["key"].n_unique() < len(found) == sheet[1]["frequency"].sum()
    assert rows["confidence"].cast(pl.Float64).is_sorted()
    assert (rows["relation"].count(), rows["guess"].null_count()) == (0, 0)
    [house] = rows.filter(phrase="casa in montagna").to_dicts()
    assert (house["frequency"], bool(house["right"])) == ("3", True)


def test_a_workbook_offers_the_relations_and_x(sheet):
    with zipfile.ZipFile(sheet[0]) as book:
        assert 'sqref="D2:' in book.read("xl/worksheets/sheet1.xml").decode()
        choices = book.read("xl/worksheets/sheet2.xml").decode()
    assert all(f">{label}<" in choices for label in (*RELATIONS, "X"))


def test_an_entry_is_counted_across_batches(sample):
    found = lexicon.extract(sample)
    whole, merged = (
        label_sheets._one_context_each(parts).sort("key") for parts in ([found], found.iter_slices(7))
    )
    assert whole.equals(merged)


def test_a_labelled_sheet_trains_a_model_that_asks_for_the_rest(sheet, sample, tmp_path):
    labels = ["Mine", "yours", "X"] * 3
    filled = sheet[1].with_columns(relation=pl.Series(labels).extend_constant(None, len(sheet[1]) - 9))
    write_table(filled, tmp_path / "filled.xlsx")
    trained = lexicon.train(tmp_path / "filled.xlsx", tmp_path / "model")
    assert trained.relations == {"Mine": 3, "yours": 3}
    rest = lexicon.label_sheet(sample, tmp_path / "rest.tsv", model=trained.model)
    assert len(rest) == len(filled) - 6
    assert set(rest["guess"]) <= {"Mine", "yours"}


@pytest.mark.parametrize(
    "text",
    [
        "phrase\trelation\ncasa di pietra\tOP\n",
        "phrase;relation;notes\ncasa di pietra;;ask Anna\n",
        "phrase\trelation\tguess\ncasa di pietra\t\tLL\n",
        "name\tprice\nsedia\t3\n",
    ],
)
def test_nobodys_work_is_overwritten(sample, write, text):
    path = write("old.tsv", text)
    with pytest.raises(lexicon.InputError, match="would be lost"):
        lexicon.label_sheet(sample, path)
    assert path.read_text(encoding="utf-8") == text


def test_the_command_keeps_text_as_text(command, tmp_path):
    path = tmp_path / "sheet.tsv"
    done = command(
        "extract", "-", "--sheet", path, "--rows", 1, stdin="=SOMMA(1) La torre del castello è alta."
    )
    assert (done.returncode, done.stdout) == (0, "")
    assert path.read_text(encoding="utf-8").splitlines()[1].startswith("'=SOMMA(1) La\ttorre del castello\t")
    assert "--sheet" in command("extract", path, "--rows", 1).stderr


def test_the_papers_table_4_gives_0_458_in_any_order_of_rows():
    cells = zip(product(RELATIONS, RELATIONS), (count for row in TABLE_4 for count in row), strict=True)
    pairs = pl.DataFrame([pair for pair, count in cells for _ in range(count)], ["a", "b"], orient="row")
    rows = pairs.with_columns(
        phrase=pl.lit("fumo di sigaretta"), left=pl.format("frase {}", pl.int_range(186))
    )
    second = rows.rename({"b": "relation"}).sample(fraction=1, shuffle=True, seed=0)
    found = lexicon.agreement(rows.rename({"a": "relation"}), second)
    assert round(found.summary["kappa"], 3) == 0.458
    assert found.matrix[:, 1:].to_numpy().tolist() == TABLE_4
    assert len(found.disagreements) == 186 - 109


def test_rows_match_by_entry_and_context_however_they_were_saved(command, write):
    a = "phrase\tleft\trelation\ngioco di parole\tl’ultimo\tOP\ngioco di parole\tun\tIS\nin base\t\tX\n"
    a += "colpo di stato\til\tOP\ntazza da tè\tla\tOP\ncasa in collina\tla\tLL\n"
    b = "Relation;Phrase;Left\nx;tazza da tè;la\nis;Giochi di parole;Un\nop;gioco di parole;l' ultimo\n"
    b += "X;in base;\nOP;colpo dello stato;il\n;casa in collina;la\n"
    tables = write("a.tsv", a), write("b.csv", b, "cp1252")
    [summary] = command("agreement", *tables, "--format", "tsv").rows()
    assert [summary[name] for name in ("rows", "only_a", "only_b", "observed")] == ["4", "2", "1", "0.75"]
    differing = lexicon.agreement(*tables).disagreements
    assert differing.select("phrase", "a", "b", "line_a", "line_b").rows() == [
        ("tazza da tè", "OP", "X", 6, 2)
    ]


def test_a_table_with_no_contexts_matches_by_entry_and_any_column_can_be_compared():
    a = pl.DataFrame({"phrase": ["casa di pietra"], "left": ["una"], "order": ["TL"]})
    summary = lexicon.agreement(a, a.drop("left"), column="order").summary
    assert (summary["rows"], summary["observed"], summary["kappa"]) == (1, 1, None)
    with pytest.raises(lexicon.InputError, match="labelled a phrase in common"):
        lexicon.agreement(a, a.with_columns(left=pl.lit("la")), column="order")
