import json
import subprocess
import sys

import polars as pl
import pytest

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.resources.languages import language
from lexicon.similarity.neighbourhood import Neighbourhood

TERMS = ["busto di alabastro", "busto di porfido", "busto di basalto", "gita in pedalò", "busto d'onice"]


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "terms.txt").write_text("\n".join(TERMS), encoding="utf-8")
    return lexicon.build(
        folder / "terms.txt", folder / "lexicon", terms=True, base_iri="https://lessico.example/"
    )


@pytest.fixture(scope="module")
def built(terms):
    """`own` copies this one."""
    return terms


def test_each_neighbour_is_explained():
    found = lexicon.neighbours("Busti di granito", k=6, link=False, alpha=0.25)
    table = found.table
    assert found.relation == "OP"
    assert len(table) == 6 and table["similarity"].is_sorted(descending=True)
    weighted = 0.25 * table["similarity1"] + 0.75 * table["similarity2"]
    assert table["similarity"].to_list() == pytest.approx(weighted.to_list(), abs=1e-3)
    assert set(table["source"]) == {"model-labelled"}
    assert {"rock", "material"} & set(table["hypernym2"])
    assert found.vote["OP"] == pytest.approx(table.filter(relation="OP")["weight"].sum(), abs=1e-3)


def test_a_phrase_is_not_its_own_neighbour():
    for phrase, key in labelled_nominals(language("it")).select("phrase", "key").sample(5, seed=0).rows():
        assert key not in lexicon.neighbours(phrase).table["key"]


def test_a_lexicon_lists_its_entries_and_our_table_votes_for_the_predicted(terms):
    found = terms.neighbours("busti di alabastro", k=3)
    assert set(found.table["phrase"]) == {"busto di porfido", "busto di basalto", "busto d'onice"}
    assert found.table.select("source", "weight").unique().rows() == [("predicted", 0)]
    assert set(found.voters["source"]) == {"model-labelled"}
    assert found.relation == "OP"


def test_a_correction_votes_at_once_and_a_rejected_entry_is_gone(own):
    assert own.neighbours("busto di alabastro", k=1).relation == "OP"
    own.correct("busto di porfido", relation="CE")
    own.correct("busto di basalto", "reject")
    found = own.neighbours("busto di alabastro")
    assert found.voters.select("phrase", "source", "relation").row(0) == (
        "busto di porfido",
        "corrected",
        "CE",
    )
    assert "busto di basalto" not in found.table["phrase"]


def test_a_lexicon_with_nothing_left_has_no_neighbours(own):
    for phrase in TERMS:
        own.correct(phrase, "reject")
    assert own.neighbours("busto di granito").table.is_empty()


def test_predicted_labels_alone_give_no_vote():
    entries = labelled_nominals(language("it"))[:50].with_columns(source=pl.lit("predicted"))
    around = Neighbourhood(entries, language("it"))
    found = around.around(entries.row(0, named=True), 3)
    assert (len(found.table), found.vote, found.relation) == (3, {}, None)
    assert around.votes(entries["key"]).is_empty()


def test_sparql_reaches_the_same_labelled_neighbours(own):
    own.correct("busto di porfido", relation="CE")
    voters = own.neighbours("busto di alabastro", k=10).voters
    rows = own.query("neighbours", phrase="busto di alabastro").to_polars()
    assert rows.drop("rank").rows() == voters.select("phrase", "relation", "similarity", "source").rows()
    joined = (
        "SELECT ?label { BIND (nl:neighbour(entry:busto-di-alabastro, 1) AS ?near) ?near rdfs:label ?label }"
    )
    assert list(own.query(joined).rows) == [("busto di porfido",)]


@pytest.mark.parametrize(
    "arguments",
    [
        "entry:nulla, 1",
        "entry:gita-in-pedalò, 0",
        'entry:gita-in-pedalò, "x"',
        'entry:gita-in-pedalò, 1, "x"',
    ],
)
def test_a_neighbour_that_does_not_exist_is_unbound(terms, arguments):
    assert list(terms.query(f"SELECT (nl:neighbour({arguments}) AS ?near) {{}}").rows) == [(None,)]


@pytest.mark.parametrize(
    ("phrase", "setting", "message"),
    [
        ("casa", {}, "not a nominal"),
        ("casa di legno", {"k": 0}, "1 or more"),
        ("casa di legno", {"alpha": 2}, "between 0 and 1"),
    ],
)
def test_bad_input_is_explained(phrase, setting, message):
    with pytest.raises(lexicon.InputError, match=message):
        lexicon.neighbours(phrase, **setting)


def test_the_vote_is_under_the_table_and_out_of_the_data(command):
    assert "Vote: OP" in command("neighbours", "busto", "di", "granito", "-k", 3).stdout.splitlines()[-1]
    done = command("neighbours", "busto di granito", "--format", "json")
    assert pl.DataFrame(json.loads(done.stdout)).equals(lexicon.neighbours("busto di granito").table)
    assert "Vote: OP" in done.stderr


def test_a_lookup_imports_no_heavy_library():
    code = "import sys, lexicon; lexicon.neighbours('busto di granito'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"sklearn", "scipy", "spacy", "wn", "networkx", "rdflib"}.isdisjoint(loaded)


@pytest.mark.parametrize("measure", ["blend", "vectors", "wup", "lesk"])
def test_a_noun_with_no_evidence_is_like_itself_alone(measure):
    found = lexicon.word_similarity("xqzzy", ["wkkfj", "abate", "xqzzy"], measure=measure)
    assert list(found["similarity"]) == [0, 0, 1]
    found = lexicon.neighbours("xqzzy di wkkfj", measure=measure)
    assert found.read_as == {} and found.table["similarity"].max() == 0


def test_a_long_compound_has_the_neighbours_of_its_two_heads():
    long, heads = (lexicon.neighbours(text, lang="en") for text in ("plastic wine bottle", "plastic bottle"))
    assert long.relation == heads.relation == "MATERIAL"
    assert len(set(long.table["key"]) & set(heads.table["key"])) >= len(heads.table) - 1


def test_a_relational_adjective_is_compared_as_its_noun():
    assert "heart failure" in lexicon.neighbours("renal failure", lang="en").table["phrase"]
    assert "organ" in lexicon.neighbours("insufficienza renale").table["hypernym2"]


def test_a_classifier_is_not_read_as_a_noun():
    found = lexicon.neighbours("acqua potabile")
    assert found.read_as == {} and found.table["hypernym2"].is_null().all()
    assert found.table["hypernym1"][0] == "water"
