import json

import polars as pl
import pytest
from nltk.metrics.agreement import AnnotationTask

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.resources.languages import language
from lexicon.text.tables import read_table

THINGS = ["sgabello", "mestolo", "posacenere", "fermacarte", "candelabro", "portaombrelli"]
MADE = [f"{thing} di {stuff}" for thing in THINGS for stuff in ("peltro", "ottone")]
COUNTED = [
    f"{count} di {beasts}"
    for count in ("dozzine", "centinaia")
    for beasts in ("fenicotteri", "tassi", "lontre")
]


def table(labels):
    return pl.DataFrame(
        [(phrase, label) for label, phrases in labels.items() for phrase in phrases],
        ["phrase", "relation"],
        orient="row",
    )


@pytest.fixture(scope="module")
def ours():
    return labelled_nominals(language("it")).select("phrase", "relation").head(40)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    labels = table({"<i>stuff": MADE[:8], "count": COUNTED[:4]})
    return lexicon.train(labels, tmp_path_factory.mktemp("model") / "own.model").model


def test_each_figure_counts_the_rows_that_it_should(ours):
    labels = table({"op": [*MADE[:3], "buongiorno"], "IS": [COUNTED[0], MADE[3]], "X": ["base al"]})
    found = lexicon.evaluate(pl.concat([labels, ours.head(2)]))
    assert found.rows["status"].to_list() == [*["right"] * 3, "unread", "right", "wrong", "seen", "seen"]
    expected = {"rows": 8, "scored": 5, "seen": 2, "coverage": 7 / 8, "accuracy": 0.8, "majority": 0.6}
    assert {name: found.summary[name] for name in expected} == expected
    assert found.confusion.rows() == [("IS", 1, 1), ("OP", 0, 3)]
    assert found.relations.row(1) == ("OP", 3, 0.75, 1, pytest.approx(6 / 7))
    assert found.prepositions.select("prep", "rows", "accuracy").rows() == [("di", 5, 0.8)]
    assert "learned from their entries: 2 rows" in found.notes[0]
    assert "line 4 (one word only;" in found.notes[1]


def test_a_table_that_the_model_has_learned_is_refused(ours, model):
    for labels, chosen in [(ours, None), (table({"<i>stuff": MADE[:8]}), model)]:
        with pytest.raises(lexicon.InputError, match=r"learned from every row.*--folds"):
            lexicon.evaluate(labels, model=chosen)


def test_a_users_model_in_our_relations_has_seen_our_table_too(ours, tmp_path):
    trained = lexicon.train(table({"OP": MADE[:4], "IS": COUNTED[:4]}), tmp_path / "m").model
    found = lexicon.evaluate(pl.concat([table({"OP": MADE[3:6]}), ours.head(3)]), model=trained)
    assert (found.summary["scored"], found.summary["seen"]) == (2, 4)


def test_a_users_model_is_scored_in_its_own_inventory_and_plotted_as_text(model, tmp_path):
    labels = table({"<I>STUFF": MADE[6:], "count": COUNTED[4:], "cuont": ["miriadi di lontre"]})
    found = lexicon.evaluate(labels, model=model, output=tmp_path / "plots.html")
    assert (found.summary["seen"], found.summary["accuracy"]) == (2, 6 / 7)
    assert "never says cuont: 1 row, from line 9" in found.notes[0]
    page = (tmp_path / "plots.html").read_text(encoding="utf-8")
    assert '"type":"heatmap"' in page
    assert "&lt;i&gt;stuff" in page
    assert "<i>stuff" not in page


def test_a_close_second_label_has_a_figure_of_its_own(write):
    rows = f"phrase;relation;Relation2\n{MADE[0]};IS;op\n\n{MADE[1]};IS;\n{MADE[2]};OP;RR\n{MADE[3]};RR;IS"
    summary = lexicon.evaluate(write("second.csv", rows)).summary
    assert (summary["accuracy"], summary["accuracy_either"]) == (0.25, 0.5)


def test_english_compounds_have_no_prepositions_to_score():
    labels = table({"material": ["pewter ladle", "granite birdbath"], "TIME": ["midnight picnic"]})
    found = lexicon.evaluate(labels, lang="en")
    assert found.summary["scored"] == 3
    assert found.relations.filter(relation="MATERIAL")["recall"].item() == 1
    assert found.prepositions.is_empty()


def test_cross_validation_learns_what_can_be_learned_and_not_what_cannot():
    found = lexicon.evaluate(table({"stuff": MADE, "count": COUNTED, "stuf": ["secchio di zinco"]}), folds=2)
    assert found.summary["accuracy"] > 0.85
    assert found.notes[-1].endswith("may be a mistake: stuf (line 19).")
    # Each row stands three times, so a fold that kept a copy would get these arbitrary labels right.
    arbitrary = table({"a": (MADE[::4] + MADE[3::4]) * 3, "b": (MADE[1::4] + MADE[2::4]) * 3})
    assert lexicon.evaluate(arbitrary, folds=2).summary["accuracy"] < 0.7


def test_folds_start_from_our_model_and_never_score_its_table(ours):
    with pytest.raises(lexicon.InputError, match="learned from every row"):
        lexicon.evaluate(ours, folds=2)
    new = pl.DataFrame({"phrase": MADE, "relation": "OP"})
    found = lexicon.evaluate(
        pl.concat([read_table(ours, required=new.columns).select(new.columns), new]), folds=2
    )
    assert found.summary["seen"] >= 40 and found.summary["accuracy"] >= 0.9


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        ({"X": MADE}, {}, "no row has a label"),
        ({"OP": ["fork", "sale e pepe"]}, {}, "no labelled phrase is a nominal of Italian"),
        ({"stuff": MADE}, {}, "the model knows CE, IS, LL, OP, RR, and the table has stuff"),
        ({"OP": MADE}, {"folds": 2}, "two relations"),
        ({"OP": MADE}, {"folds": 1}, "from 2 to 20"),
        ({"OP": MADE}, {"folds": 13}, "there are 12"),
        ({"OP": MADE}, {"folds": 2, "model": "m"}, "not both"),
        ({"OP": MADE}, {"output": "labels.tsv"}, "must end in .html"),
    ],
)
def test_a_mistake_is_named(labels, options, cause):
    with pytest.raises(lexicon.InputError, match=cause):
        lexicon.evaluate(table(labels), **options)


def test_the_command_gives_a_person_the_report_and_a_program_one_table(command, tmp_path):
    table({"OP": [*MADE, "buongiorno"], "IS": COUNTED}).write_csv(tmp_path / "labels.csv")
    done = command("evaluate", "labels.csv")
    assert all(word in done.stdout for word in ("accuracy_low", "recall", "prep", "band", "\\ predicted"))
    assert "line 14" in done.stderr
    [summary] = json.loads(command("evaluate", "labels.csv", "--format", "json").stdout)
    assert (summary["rows"], summary["scored"]) == (19, 18)


def test_three_labellers_get_fleiss_kappa_and_alpha_counts_the_gaps():
    phrases = [f"casa di {noun}" for noun in ("pietra", "legno", "vetro", "paglia", "ferro")]
    labels = ["OP OP RR RR OP", "OP op RR OP OP", "OP RR RR RR"]
    found = lexicon.agreement(
        *(
            pl.DataFrame(list(zip(phrases, each.split(), strict=False)), ["phrase", "relation"], orient="row")
            for each in labels
        )
    )
    triples = [
        (coder, item, label)
        for coder, each in enumerate(labels)
        for item, label in enumerate(each.upper().split())
    ]
    assert found.summary["alpha"] == pytest.approx(AnnotationTask(triples).alpha())
    assert found.summary["kappa"] == pytest.approx(
        AnnotationTask([each for each in triples if each[1] < 4]).pi()
    )
    assert found.pairs.select("first", "second", "rows").rows() == [
        ("a", "b", 5),
        ("a", "c", 4),
        ("b", "c", 4),
    ]
    assert found.disagreements["phrase"].to_list() == ["casa di legno", "casa di paglia"]


def test_a_model_trained_with_no_adjective_reads_adjectives_as_ours_does(ours, tmp_path):
    lexicon.train(ours, model := tmp_path / "mine.model")
    phrases = ["insufficienza renale", "principio attivo", "energia solare", "paese europeo", "treno merci"]
    assert lexicon.classify(phrases, model=model)["relation"].equals(lexicon.classify(phrases)["relation"])


def test_a_long_nominal_is_scored_under_the_preposition_between_its_parts():
    table = pl.DataFrame({"phrase": ["busto di granito rosso", "tazza da tisana"], "relation": "OP"})
    assert lexicon.evaluate(table).prepositions["prep"].to_list() == ["da", "di"]
