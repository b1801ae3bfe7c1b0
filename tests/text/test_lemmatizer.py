from collections import Counter

import pytest

from lexicon.resources.languages import language
from lexicon.text.lemmatizer import FILTERS, Lemmatizer

ITALIAN = language("it")


@pytest.fixture(scope="module")
def lemmatizer():
    return Lemmatizer(ITALIAN)


@pytest.mark.parametrize(
    ("form", "pos", "number", "lemma"),
    [
        ("uomini", "NOUN", "Plur", "uomo"),
        ("Città", "NOUN", "Plur", "città"),
        ("sale", "NOUN", "Sing", "sale"),
        ("sale", "NOUN", "Plur", "sala"),
        ("sale", "VERB", "Sing", "salire"),
        ("previste", "VERB", "Plur", "prevedere"),
        ("accorgendosi", "VERB", None, "accorgere"),
        ("stata", "AUX", "Sing", "essere"),
        ("situata", "ADJ", "Sing", "situato"),
        ("attrici", "NOUN", "Plur", "attore"),
        ("smartphone", "NOUN", "Plur", "smartphone"),
        ("Napoli", "PROPN", None, "Napoli"),
        # Truncated
        ("bicchier", "NOUN", "Sing", "bicchiere"),
        ("uom", "NOUN", "Sing", "uomo"),
        ("caval", "NOUN", "Sing", "cavallo"),
        ("mezz'", "ADJ", "Sing", "mezzo"),
        # In an older spelling
        ("operaj", "NOUN", "Plur", "operaio"),
        ("ajuti", "NOUN", "Plur", "aiuto"),
        ("desiderî", "NOUN", "Plur", "desiderio"),
        ("ufficii", "NOUN", "Plur", "ufficio"),
        ("dicea", "VERB", "Sing", "dire"),
    ],
)
def test_the_lemma_follows_part_of_speech_and_number(lemmatizer, form, pos, number, lemma):
    assert lemmatizer.lemmas(form, pos, number) == (lemma,)


@pytest.mark.parametrize(
    ("step", "form", "pos", "lemma"),
    [
        ("lexicon", "buoi", "NOUN", "bue"),
        ("alterations", "finestrucce", "NOUN", "finestruccia"),
        ("alterations", "anaerobicissimi", "ADJ", "anaerobico"),
        ("prefixes", "pseudoproblemi", "NOUN", "pseudoproblema"),
        ("guess", "glicoproteiche", "ADJ", "glicoproteico"),
        ("guess", "twittavano", "VERB", "twittare"),
    ],
)
def test_each_filter_places_words_that_those_before_it_miss(step, form, pos, lemma):
    place = FILTERS.index(step)
    assert Lemmatizer(ITALIAN, filters=FILTERS[:place]).lemmas(form, pos, "Plur") == (form,)
    assert Lemmatizer(ITALIAN, filters=FILTERS[: place + 1]).lemmas(form, pos, "Plur") == (lemma,)


def test_a_really_ambiguous_form_keeps_its_rivals(lemmatizer):
    assert lemmatizer.lemmas("principi", "NOUN", "Plur") == ("principio", "principe")


def test_no_form_is_listed_twice():
    rows = ITALIAN.table("lemmas.tsv").iter_rows()
    counts = Counter((pos, form) for pos, _, forms in rows for form in forms.split())
    assert [key for key, count in counts.items() if count > 1] == []
