import io

import polars as pl
import pytest

import lexicon
from lexicon.terms.translation.settling import settled_senses


def translation(ours, theirs, phrase):
    return ours.translate(phrase, other=theirs).select("translation", "confidence").row(0)


def test_a_phrase_in_any_form_is_translated_in_either_direction(manuals):
    italian, english = manuals
    found = lexicon.translate(english.path, ["Layer masks", "dessert fork", "of the"], other=italian.path)
    assert found["phrase"].to_list() == ["Layer masks", "dessert fork", "of the"]
    assert found["translation"].to_list() == ["maschera di livello", None, None]
    assert set(found["forms"][0].split("|")) == {"maschera di livello", "maschere di livello"}
    assert translation(italian, english, "maschere di livello") == ("layer mask", found["confidence"][0])


def test_the_command_translates_a_table_or_each_term(manuals, command, write):
    italian, english = (each.path for each in manuals)
    table = write("asked.tsv", "phrase\ncolore di sfondo\ncane da caccia\n")
    rows = command("translate", italian, "--input", table, "--with", english, "--format", "tsv").rows()
    assert [row["translation"] for row in rows] == ["background color", ""]
    assert manuals[0].translate(other=english)["phrase"].equals(manuals[0].terms()["phrase"])


def test_two_lexicons_of_one_language_are_refused(manuals, built):
    with pytest.raises(lexicon.InputError, match="both lexicons are Italian"):
        manuals[0].translate(other=built)


def test_a_decision_in_one_lexicon_holds_in_both_directions(both):
    italian, english = both
    refusal = italian.correct("maschera di livello", translation_en="none")
    english.correct("dessert fork", translation_it="cani da caccia")
    english.correct("brush size", translation_it="calibro della punta")
    english.correct("background color", "reject")
    assert translation(english, italian, "layer mask") == (None, None)
    assert translation(italian, english, "cane da caccia") == ("dessert fork", 1)
    assert translation(english, italian, "brush size") == ("calibro della punta", 1)
    assert translation(italian, english, "colore di sfondo") == (None, None)
    italian.undo(refusal)
    assert translation(english, italian, "layer mask")[0] == "maschera di livello"


def test_a_glossary_of_two_lexicons_is_bilingual(manuals):
    italian, english = manuals
    italian.export(sheet := io.BytesIO(), "tsv", top=50, others=[english])
    glossary = pl.read_csv(sheet.getvalue(), separator="\t").filter(term="canale alfa")
    assert glossary["translation_en"].item() == "alpha channel" and glossary["confidence_en"].item() > 0.5
    italian.export(termbase := io.BytesIO(), "tbx", others=english.path)
    assert b"<term>alpha channel</term>" in termbase.getvalue()


def test_a_translation_rules_out_a_sense(manuals):
    rodent, device = "02330245-n", "03793489-n"
    wordnets = tuple(each.snapshot().build.wordnet for each in manuals)
    shared = {"adjective": None, "prep": None, "synset_confidence1": 0.6, "synset_confidence2": 0.6}
    italian = {
        "key": "a",
        "pattern": "N+P+N",
        "n1": "tasto",
        "n2": "mouse",
        "synset1": None,
        "synset2": device,
    }
    english = {
        "key": "b",
        "pattern": "N+N",
        "n1": "mouse",
        "n2": "button",
        "synset1": rodent,
        "synset2": None,
    }
    tables = (pl.DataFrame([row | shared]).cast({pl.Null: pl.String}) for row in (italian, english))
    _, settled = settled_senses(*tables, wordnets)
    assert settled.filter(side=1)["synset"].to_list() == [device]
