"""The senses of a nominal's nouns, and the one reading that an entry has."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets
from lexicon.senses.disambiguation import disambiguator

MANUAL = """Click the icon in the toolbar, and drag the cursor across the window to select some pixels.
The software saves the file to disk. Press a key on the keyboard to open the dialog. Check the mouse speed."""
BIOLOGY = """The rodents were bred in cages, and fed on grain. Rats and voles flee from predators like owls.
The animals have a long tail and brown fur. Each species nests in a burrow. Check the mouse speed."""


def supersense_of(synset):
    return synsets().filter(id=synset)["supersense"].item()


@pytest.mark.parametrize(
    ("lang", "phrase", "slot", "synset"),
    [
        ("en", "heart disease", 1, "05388805-n"),
        ("en", "mouse button", 1, "03793489-n"),
        ("en", "river bank", 2, "09213565-n"),
        ("it", "soluzione acquosa", 1, "14589223-n"),
        ("it", "calcolo renale", 1, "09230768-n"),
        pytest.param(
            "it",
            "succo di pesca",
            2,
            "07751004-n",
            marks=pytest.mark.xfail(reason="sense-shares.tsv gives the fruit one use in twenty", strict=True),
        ),
    ],
)
def test_the_partner_chooses_the_sense(lang, phrase, slot, synset):
    row = lexicon.classify(phrase, lang=lang).row(0, named=True)
    assert (row[f"synset{slot}"], row[f"supersense{slot}"]) == (synset, supersense_of(synset))
    assert 0.5 <= row[f"synset_confidence{slot}"] <= 1


@pytest.mark.parametrize(("text", "supersense"), [(MANUAL, "artifact"), (BIOLOGY, "animal")])
def test_the_field_chooses_it_and_a_typed_phrase_gets_the_entrys_reading(write, tmp_path, text, supersense):
    built = lexicon.build(write("a.txt", text), tmp_path / "out", lang="en", store=False, jobs=1)
    entry = built.lookup("mouse speed").row(0, named=True)
    assert supersense_of(entry["synset1"]) == supersense
    assert built.classify("Mouse speeds")["synset1"].item() == entry["synset1"]


def test_a_corrected_entry_is_interpreted_as_corrected_and_its_frame_follows_its_synset(own):
    own.correct("statua di pietra", relation="CE", synset1="02958343-n")
    found = own.classify(["statue di pietra", "tavolo di granito"])
    assert found.select("relation", "source", "synset_confidence1").row(0) == ("CE", "corrected", 1.0)
    assert found["frame"][0] == "Vehicle"
    assert found[1].equals(lexicon.classify("tavolo di granito"))


def test_the_frame_follows_the_synset():
    frames = lexicon.classify(["soluzione per infusione", "soluzione del problema", "frazione di eiezione"])
    assert frames["frame"][0] in ("Substance", None) and frames["frame"][1] == "Resolve_problem"
    assert frames["frame"][2] != "Political_locales"
    assert lexicon.classify("threshold value", lang="en")["frame"].item() == "Quantity"


@pytest.mark.xfail(reason="with no context, the economic sense of value wins", strict=True)
def test_a_pixels_value_is_no_price():
    assert lexicon.classify("pixel value", lang="en")["frame"].item() != "Expensiveness"


def test_an_unsure_synset_is_left_out_with_its_confidence():
    found = lexicon.classify(language("en").table("nominals.tsv")["phrase"][::40], lang="en")
    assert found["synset2"].is_null().equals(found["synset_confidence2"].is_null())
    assert found["synset_confidence2"].min() >= 0.5
    assert 0.75 < found["synset2"].is_not_null().mean() < 0.97


def test_show_gives_the_english_gloss_too(command, write, tmp_path):
    lexicon.build(write("a.txt", "Ho letto l'intervista al ministro."), tmp_path / "out", store=False)
    shown = " ".join(command("show", "out", "intervista al ministro").stdout.split())
    assert "in English: the questioning of a person" in shown


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.sampled_from(["mouse", "Pixel", "of", "zzzq", "kidneys", ""])), st.integers(0, 9))
def test_bags_add_up_however_a_text_is_cut(words, cut):
    def bag(part):
        return disambiguator(language("en")).topics.bags(
            pl.Series(part, dtype=pl.String), np.zeros(len(part), int), 1
        )

    assert (bag(words) == bag(words[:cut]) + bag(words[cut:])).all()
