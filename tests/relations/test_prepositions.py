import subprocess
import sys

import pytest

import lexicon


@pytest.mark.parametrize(
    ("n1", "n2", "relation", "expected"),
    [
        ("busto", "granito", "OP", "di"),
        ("accordo", "sindacato", "RR", "con"),
        ("accesso", "archivio", "rr", "a"),
        ("ricovero", "clinica", "located-location", "in"),
    ],
)
def test_the_likeliest_preposition_comes_first(n1, n2, relation, expected):
    found = lexicon.preposition(n1, n2, relation=relation)
    assert found["preposition"][0] == expected
    assert len(found) == 8
    assert found["probability"].sum() == pytest.approx(1, abs=0.005)


def test_the_relation_moves_the_choice():
    place, part = (dict(lexicon.preposition("casa", "collina", relation=r).rows()) for r in ("LL", "OP"))
    assert place["in"] + place["su"] > 3 * (part["in"] + part["su"])


def test_inflection_and_letter_case_do_not_matter_and_unknown_nouns_get_an_answer():
    assert lexicon.preposition("Tazze", "TÈ", relation="OP").equals(
        lexicon.preposition("tazza", "tè", relation="OP")
    )
    assert lexicon.preposition("sbirulazione", "qwx", relation="RR")["preposition"][0] == "di"


@pytest.mark.parametrize(
    ("n1", "options", "cause"),
    [
        ("casa", {"relation": "ZZ"}, "choose among CE"),
        ("casa di pietra", {"relation": "LL"}, "two nouns"),
        ("", {"relation": "LL"}, "two nouns"),
        ("house", {"relation": "LL", "lang": "en"}, "in English"),
    ],
)
def test_a_mistake_is_named(n1, options, cause):
    with pytest.raises(lexicon.InputError, match=cause):
        lexicon.preposition(n1, "montagna", **options)


def test_the_command_imports_no_heavy_library():
    words = "-X importtime -m lexicon preposition busto granito --relation OP --format tsv"
    done = subprocess.run([sys.executable, *words.split()], capture_output=True, text=True)
    assert done.stdout.startswith("preposition\tprobability\ndi\t")
    assert not {"sklearn", "scipy", "spacy", "wn"} & set(done.stderr.split())
