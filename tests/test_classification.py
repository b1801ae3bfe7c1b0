import subprocess
import sys

import polars as pl
import pytest

import lexicon
from lexicon import InputError

EXPECTED = "expected a phrase like noun + preposition + noun"
LABELS = {
    "Materia": "tavolo di legno|muro di mattoni|anello d'oro|vaso di vetro|borsa di pelle|scala di marmo|"
    "camicia di seta|pentola di rame|tetto di paglia|sedia di plastica|maglia di lana|porta di ferro",
    "Scopo": "tazza da tè|scarpe da ballo|occhiali da sole|camera da letto|abito da sera|canna da pesca|"
    "ferro da stiro|sala da pranzo|vino da tavola|carta da lettere|costume da bagno|cavallo da corsa",
    "Quantità": "litro di latte|chilo di pane|migliaia di persone|fetta di torta|goccia di olio|paio di ore|"
    "decine di libri|pizzico di sale|metro di stoffa|etto di burro|dozzina di uova|mucchio di soldi",
}
ROWS = [(phrase, label) for label, phrases in LABELS.items() for phrase in phrases.split("|")]
UNSEEN = ["cancello di bronzo", "guanti da sci", "quintale di farina"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """From a sheet as Excel saves it in Italy, with mixed letter case and rows to pass over."""
    folder = tmp_path_factory.mktemp("trained")
    rows = [
        *ROWS,
        ("casa di pietra", " MATERIA"),
        ("base alla legge", "x"),
        ("colpo di stato", ""),
        ("cane", "Scopo"),
    ]
    text = "Phrase;Relation;Note\r\n" + "".join(f"{phrase};{label};\r\n" for phrase, label in rows)
    (folder / "labels.csv").write_bytes(text.encode("cp1252"))
    return lexicon.train(folder / "labels.csv", folder / "mine")


def test_a_phrase_gets_every_layer():
    [row] = lexicon.classify("Migliaia di uomini").to_dicts()
    expected = {"n1": "migliaio", "n2": "uomo", "relation": "IS", "order": "TL", "head": "MH", "error": None}
    expected |= {
        "phrase_type": "partitive",
        "supersense1": "quantity",
        "supersense2": "person",
        "type2": "natural",
    }
    assert {name: row[name] for name in expected} == expected


def test_a_table_gives_one_row_for_each_row(write):
    table = write(
        "terms.tsv",
        "id\tphrase\tleft\n1\tcane\t\n2\tcasa in montagna\tuna\n3\t\t\n4\tcasa in montagna\tuna\n",
    )
    found = lexicon.classify(str(table))
    assert found["relation"].to_list() == [None, "LL", None, "LL"]
    assert found["error"].to_list() == [f"one word only; {EXPECTED}", None, f"no words; {EXPECTED}", None]


def test_no_phrases_give_the_same_columns():
    assert lexicon.classify([]).schema == lexicon.classify(["tazza da tè"]).schema


def test_classifying_loads_no_heavy_library():
    heavy = "{'sklearn', 'scipy', 'spacy', 'torch', 'wn', 'rdflib', 'networkx'}"
    script = f"import sys, lexicon; lexicon.classify('tazza da tè'); print({heavy} & set(sys.modules))"
    lexicon.classify("tazza da tè")  # the first use fills the cache
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_training_reports_what_it_used_and_writes_one_file(trained):
    assert trained.relations == {"Materia": 13, "Quantità": 12, "Scopo": 12}
    assert (trained.inventory, trained.skipped) == (None, [(41, f"one word only; {EXPECTED}")])
    assert {file.name for file in trained.model.parent.iterdir()} == {"labels.csv", "mine"}


def test_a_few_rows_teach_a_new_inventory(trained):
    found = lexicon.classify(UNSEEN, model=trained.model)
    assert found["relation"].to_list() == list(LABELS)
    assert found.select("source", "order").unique().rows() == [("predicted", None)]
    assert found["supersense1"].to_list() == ["artifact", "artifact", "quantity"]


def test_the_users_table_is_looked_up_and_ours_is_not(trained):
    found = lexicon.classify(["tavoli di legno", "impennata del rischio"], model=trained.model)
    assert found["source"].to_list() == ["user-labelled", "predicted"]


def test_a_table_in_our_inventory_gets_our_other_layers_and_the_same_bytes_twice(tmp_path):
    codes = {"Materia": "op", "Scopo": "Op", "Quantità": "is"}
    table = pl.DataFrame(
        [(phrase, codes[label]) for phrase, label in ROWS], ["phrase", "relation"], orient="row"
    )
    first, second = (lexicon.train(table, tmp_path / name) for name in "ab")
    assert first.inventory == "celli-nissim"
    assert first.model.read_bytes() == second.model.read_bytes()
    found = lexicon.classify(UNSEEN, model=first.model).select("relation", "phrase_type")
    assert found.rows() == [("OP", "material"), ("OP", "purpose"), ("IS", "partitive")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase\trelation\ntazza da tè\tOP\n", "two relations at least"),
        ("phrase\trelation\ntazza da tè\t\n", "two relations at least"),
        ("phrase\tlabel\ntazza da tè\tOP\n", "relation"),
        ("phrase\trelation\ncane\tOP\ngatto\tIS\n", "line 2: no labelled phrase is a nominal"),
        (
            "phrase\trelation\torder\ntazza da tè\tOP\ttl\nlitro di vino\tIS\tXY\n",
            "line 3: .* is not a valid order",
        ),
        ("phrase\trelation\n" + "".join(f"tazza da tè\t{n}\n" for n in range(300)), "the limit is 200"),
    ],
    ids=["one relation", "no labels", "no column", "no nominal", "bad order", "too many relations"],
)
def test_a_table_that_cannot_teach_says_why(write, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        lexicon.train(write("labels.tsv", text), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_model_replaces_only_a_model(write, trained, tmp_path):
    table = write("labels.tsv", "phrase\trelation\ntazza da tè\tOP\nlitro di vino\tIS\n")
    for output in table, write("more.tsv", "phrase\trelation\ncane da caccia\tOP\n"):
        with pytest.raises(InputError, match="would be lost to the new model"):
            lexicon.train(table, output)
    (old := tmp_path / "old.model").write_bytes(trained.model.read_bytes())
    assert lexicon.train(table, old).model.read_bytes() != trained.model.read_bytes()


def test_a_model_is_for_its_own_language(trained):
    with pytest.raises(InputError, match="for Italian, not English"):
        lexicon.classify("stone wall", lang="en", model=trained.model)


def test_the_commands_train_and_classify(command, write):
    write("labels.tsv", "phrase\trelation\n" + "".join(f"{phrase}\t{label}\n" for phrase, label in ROWS))
    assert "Learned from 36 rows" in command("train", "labels.tsv", "-o", "mine").stderr
    done = command("classify", *UNSEEN, "--model", "mine", "--format", "tsv")
    assert [row["relation"] for row in done.rows()] == list(LABELS)


def test_a_phrase_that_is_no_nominal_is_one_line_and_a_failure(command):
    done = command("classify", "cane")
    assert (done.returncode, done.stdout, done.stderr) == (
        1,
        "",
        f"lexicon: 'cane' is not a nominal: one word only; {EXPECTED}\n",
    )
