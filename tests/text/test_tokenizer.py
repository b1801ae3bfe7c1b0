import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.resources.languages import language
from lexicon.text.spelling import APOSTROPHES
from lexicon.text.tokenizer import tokenize

ITALIAN = language("it")


def forms(text: str) -> str:
    return " ".join(tokenize([text], ITALIAN)["form"])


def sentences(text: str) -> list[str]:
    words = tokenize([text], ITALIAN).group_by("sentence", maintain_order=True).agg("form")
    return [" ".join(sentence) for sentence in words["form"]]


@pytest.mark.parametrize("apostrophe", APOSTROPHES)
def test_an_apostrophe_of_any_shape_ends_an_elided_word(apostrophe):
    assert forms(f"l{apostrophe}acqua dell{apostrophe}Arno") == "l' acqua dell' Arno"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("la liberta' e' fragile", "la libertà è fragile"),
        ("perche' un caffe’", "perché un caffè"),
        ("E' la CITTA'", "È la CITTÀ"),
        ("la biodegradabilita' del sapone", "la biodegradabilità del sapone"),
        ("meta' del raccolto", "metà del raccolto"),
        ("un po' de' suoi", "un po' de' suoi"),
        ("dell' acqua", "dell' acqua"),
    ],
)
def test_an_apostrophe_is_an_accent_only_where_a_word_needs_one(text, expected):
    assert forms(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("verso 'la meta' del viaggio", "verso ' la meta ' del viaggio"),
        ("il ‘cane dell’orto’ dorme", "il ' cane dell' orto ' dorme"),
        ("un 'killer' di zanzare", "un ' killer ' di zanzare"),
        ("la 'vita segreta' delle api", "la ' vita segreta ' delle api"),
        ("negli anni '80 la meta' dei campi", "negli anni ' 80 la metà dei campi"),
    ],
)
def test_a_closing_quote_is_no_accent(text, expected):
    assert forms(text) == expected


def test_decomposed_accents_and_ligatures_are_composed_but_offsets_stay_as_written():
    text = unicodedata.normalize("NFD", "la città è ﬁnita")
    words = tokenize([text], ITALIAN)
    assert words["form"].to_list() == ["la", "città", "è", "finita"]
    assert [text[start:end] for start, end in words.select("start", "end").iter_rows()] == text.split()


@pytest.mark.parametrize("gap", ["\u00a0", "\u202f", "\t", "\r\n", " \ufeff", "\u200b ", "\u200b", "\ufeff"])
def test_odd_spaces_and_invisible_marks_part_words(gap):
    assert forms(f"\ufefftazza{gap}di{gap}latte") == "tazza di latte"


@pytest.mark.parametrize("break_", ["\u00ad", "\u200b", "\ufeff", "-\n", "- \r\n  ", "\u00ad\n", "‐\n"])
def test_a_broken_word_is_mended(break_):
    assert forms(f"consiglio di ammini{break_}strazione") == "consiglio di amministrazione"


def test_two_words_hyphenated_at_the_end_of_a_line_stay_two():
    assert forms("analisi costi-\nbenefici") == forms("analisi costi-benefici") == "analisi costi - benefici"


@pytest.mark.parametrize(
    "word",
    [
        "week-end",
        "post-operatorio",
        "COVID-19",
        "1.250,75",
        "S.p.A.",
        "dott.ssa",
        "dott.",
        "3°",
        "a@b.it",
        "https://a.it/b?c=1",
    ],
)
def test_compounds_numbers_abbreviations_and_addresses_stay_whole(word):
    assert tokenize([f"({word})"], ITALIAN)["form"].to_list() == ["(", word, ")"]


def test_sentences_end_at_stops_and_blank_lines_only():
    text = "Lo dice l'art. 5 del sig. G. Neri. «Davvero?» chiese lei. «Sì.» Un mazzo\ndi rose\n\ndi maggio"
    assert sentences(text) == [
        "Lo dice l' art. 5 del sig. G. Neri .",
        "« Davvero ? » chiese lei .",
        "« Sì . »",
        "Un mazzo di rose",
        "di maggio",
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text() | st.text("aeltà \n-'’.\u00ad\u200b\u0300A1"))
def test_words_are_in_order_and_leave_out_no_letter(text):
    words = tokenize([text], ITALIAN)
    spans = words.select("start", "end").rows()
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    covered = {place for start, end in spans for place in range(start, end)}
    assert all(place in covered for place, character in enumerate(text) if character.isalnum())
    assert all(form and form == "".join(form.split()) for form in words["form"])
