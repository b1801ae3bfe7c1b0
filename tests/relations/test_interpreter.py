import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.relations.layers import READING
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets, wordnet

IT = language("it")
NOUNS = ["casa", "litri", "paura", "crollo", "autore", "pietra", "governo", "lunedì", "vino", "zorfo"]
LINKS = ["di", "del", "a", "da", "in", "con la", "su un", "per", "tra i"]
PHRASES = [f"{first} {link} {second}" for first in NOUNS for link in LINKS for second in NOUNS]


def nominals(phrases, **columns):
    return parse_phrases(pl.DataFrame({"phrase": phrases, **columns}), IT)


@pytest.fixture(scope="module")
def interpreter():
    return Interpreter(IT)


@pytest.fixture(scope="module")
def many():
    return nominals(
        PHRASES, left=[f"Ieri si parlava di {noun} e di una" for noun in NOUNS] * 90, right="che, forse"
    )


@pytest.fixture(scope="module")
def interpreted(interpreter, many):
    return interpreter.interpret(many)


def test_the_classifier_gets_the_papers_examples_without_the_table(interpreter):
    examples = {
        "morte per stenti": "CE",
        "casa in montagna": "LL",
        "statua di pietra": "OP",
        "cane da caccia": "OP",
        "migliaia di uomini": "IS",
        "distruzione della città": "RR",
    }
    probabilities = interpreter.probabilities(nominals(list(examples)))
    assert [max(row, key=row.get) for row in probabilities.to_dicts()] == list(examples.values())
    assert probabilities.sum_horizontal().to_list() == pytest.approx([1] * 6, abs=1e-5)


def test_no_rows_give_every_column(interpreter, many):
    found = interpreter.interpret(many.clear())
    assert dict(found.schema) == {**many.schema, **INTERPRETATION}
    assert interpreter.probabilities(many.clear()).shape == (0, 5)


def test_the_layers_of_a_prediction_are_a_combination_that_the_table_attests(interpreted):
    assert interpreted.join(labelled_nominals(IT), on=READING, how="anti").is_empty()


def test_a_synset_has_its_nouns_supersense_if_any_of_its_synsets_has(interpreted):
    classes = synsets()["supersense"]
    by_id = dict(synsets().select("id", "supersense").rows())
    for noun, supersense, synset in interpreted.select("n2", "supersense2", "synset2").drop_nulls().rows():
        if supersense in classes.gather(pl.Series(wordnet(IT).synsets_of(noun), dtype=pl.Int32)):
            assert by_id[synset] == supersense
    unknown = interpreted.filter(n2="zorfo")
    assert (unknown["supersense2"].null_count(), unknown["synset2"].count()) == (0, 0)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(rows=st.lists(st.integers(0, len(PHRASES) - 1), min_size=1, max_size=300))
def test_a_row_does_not_depend_on_its_batch(interpreter, many, interpreted, rows):
    assert interpreter.interpret(many[rows]).equals(interpreted[rows])
    assert interpreter.probabilities(many[rows]).equals(interpreter.probabilities(many)[rows])


def test_an_entry_of_the_table_gets_its_labels_and_says_so(interpreter):
    table = labelled_nominals(IT).gather_every(500)
    found = interpreter.interpret(nominals(table["phrase"]))
    assert found.select(READING).equals(table.select(READING))
    assert set(found["source"]) == {"model-labelled"}
    assert 0.9 < found["confidence"].min() < 1


def test_another_determiner_is_another_entry(interpreter):
    found = interpreter.interpret(
        nominals(["impennata del rischio", "impennate del rischio", "impennata di un rischio"])
    )
    assert found["source"].to_list() == ["model-labelled", "model-labelled", "predicted"]


def test_the_other_layers_follow_a_given_relation(interpreter):
    phrases = ["ritratto del pittore"] * 3 + ["impennata del rischio"]
    found = interpreter.interpret(nominals(phrases, given_relation=["CE", "RR", None, "CE"]))
    assert found.select("relation", "order", "source").rows()[:2] == [
        ("CE", "LT", "corrected"),
        ("RR", "TL", "corrected"),
    ]
    assert found["source"][2] == "predicted"
    assert found.select("relation", "order", "confidence").row(3) == ("CE", "LT", 1.0)
    assert found["phrase_type"][3] in ("cause", "agent")  # the two types in which N2 brings N1 about


def test_a_given_relation_that_the_model_lacks_has_no_order(interpreter):
    found = interpreter.interpret(nominals(["tazza da tè"], given_relation=["PURPOSE"]))
    assert found.select("relation", "order", "supersense1").row(0) == ("PURPOSE", None, "artifact")
