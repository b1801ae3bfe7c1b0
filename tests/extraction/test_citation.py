"""An entry is cited as a dictionary would cite it."""

import polars as pl
import pytest

from lexicon.extraction.citation import cited_forms
from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet


def occurrences(code, phrases, document="a.txt"):
    """The phrases as occurrences, each in a sentence of its own."""
    found = parse_phrases(pl.DataFrame({"phrase": phrases}), language(code))
    assert found["error"].null_count() == len(found)
    return found.with_columns(
        entry_key(), document=pl.lit(document, pl.String), quotation=pl.int_range(pl.len()).cast(pl.String)
    )


def cited(code, found):
    found = occurrences(code, found) if isinstance(found, list) else found
    return cited_forms(found, wordnet(language(code))).row(0, named=True)


@pytest.mark.parametrize(
    ("code", "plural", "singular"),
    [
        ("it", "attacchi di panico", "attacco di panico"),
        ("it", "isole ecologiche", "isola ecologica"),
        ("it", "centri comunali di raccolta", "centro comunale di raccolta"),
        ("it", "impianti di trattamento autorizzati", "impianto di trattamento autorizzato"),
        ("it", "servizi di gestione dei rifiuti", "servizio di gestione dei rifiuti"),
        ("it", "paesi membri", "paese membro"),
        ("it", "treni merci", "treno merci"),
        ("it", "servizi clienti", "servizio clienti"),
        ("it", "utenze non domestiche", "utenza non domestica"),
        ("it", "alte tensioni", "alta tensione"),
        ("it", "motori elettrici", "motore elettrico"),
        ("it", "forze motrici", "forza motrice"),
        ("it", "attività produttive", "attività produttiva"),
        ("it", "infezioni da HIV", "infezione da HIV"),
        ("it", "contatori Geiger", "contatore Geiger"),
        ("it", "bombole dell'ossigeno", "bombola dell'ossigeno"),
        ("en", "oil prices", "oil price"),
        ("en", "angles of attack", "angle of attack"),
        ("en", "QT intervals", "QT interval"),
        ("en", "systems analysts", "systems analyst"),
        ("en", "pinnate leaves", "pinnate leaf"),
    ],
)
def test_a_plural_is_cited_in_the_singular_of_the_same_entry(code, plural, singular):
    entry, typed = cited(code, [plural]), occurrences(code, [singular]).row(0, named=True)
    assert entry["phrase"] == singular
    assert all(entry[name] == typed[name] for name in ("key", "number1", "number2"))


@pytest.mark.parametrize(
    ("code", "plural"),
    [
        *(("it", each) for each in ("rifiuti urbani", "rifiuti non pericolosi", "dati personali")),
        *(("it", each) for each in ("diritti umani", "diritti umani fondamentali", "forze armate")),
        *(("it", each) for each in ("migliaia di uomini", "occhiali da sole")),
        *(("en", each) for each in ("human rights", "civil liberties", "armed forces", "natural resources")),
    ],
)
def test_a_plural_term_stays_plural(code, plural):
    entry = cited(code, [plural])
    assert entry["phrase"] == plural
    assert "Plur" in (entry["number1"], entry["number2"])


def test_an_adjective_after_another_plural_follows_the_tree():
    found = occurrences("it", ["servizi di gestione dei rifiuti urbani"])
    of_the_last_noun = found.with_columns(adjective=pl.lit(None, pl.String), prep=pl.lit("di"))
    assert cited("it", of_the_last_noun)["phrase"] == "servizio di gestione dei rifiuti urbani"
    of_the_head = occurrences("it", ["centri per anziani comunali"])
    assert cited("it", of_the_head)["phrase"] == "centro per anziani comunale"


def test_one_attested_singular_outweighs_many_plurals():
    assert cited("it", ["giochi di parole"] * 50 + ["gioco di parole"])["phrase"] == "gioco di parole"


def test_a_slip_of_agreement_is_not_an_attested_singular():
    assert cited("it", ["utenze domestiche", "utenza domestiche"])["phrase"] == "utenza domestica"


def test_a_listed_head_follows_the_commoner_number():
    assert cited("it", ["rifiuti urbani"] * 3 + ["rifiuto urbano"])["phrase"] == "rifiuti urbani"
    assert cited("it", ["lavori stagionali"] + ["lavoro stagionale"] * 3)["phrase"] == "lavoro stagionale"


def test_many_sentences_with_no_singular_keep_the_plural_but_a_repeated_one_does_not():
    found = occurrences("it", ["effetti indesiderati"] * 40)
    assert cited("it", found)["phrase"] == "effetti indesiderati"
    assert cited("it", found.with_columns(quotation=pl.lit("one")))["phrase"] == "effetto indesiderato"


def test_a_term_list_keeps_the_form_that_was_typed():
    typed = occurrences("it", ["isole ecologiche"], document=None)
    assert cited("it", typed)["phrase"] == "isole ecologiche"
    assert (
        cited("it", pl.concat([occurrences("it", ["isola ecologica"]), typed]))["phrase"]
        == "isole ecologiche"
    )


@pytest.mark.parametrize("phrase", ["dispensatori saponi", "treni passeggeri", "ritiro ingombranti"])
def test_a_phrase_stays_as_written_where_its_second_word_may_not_agree(phrase):
    assert cited("it", [phrase])["phrase"] == phrase


def test_no_occurrences_have_no_forms():
    assert cited_forms(occurrences("it", ["treni merci"]).clear(), wordnet(language("it"))).is_empty()


def test_each_entry_is_cited_by_its_own_occurrences():
    found = occurrences("it", ["isole ecologiche", "rifiuti urbani", "treni merci", "treno merci"])
    phrases = cited_forms(found, wordnet(language("it")))["phrase"]
    assert sorted(phrases) == ["isola ecologica", "rifiuti urbani", "treno merci"]
