import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import lexicon
from lexicon.frames.labelling import FRAMING, TABLE, with_frames
from lexicon.frames.model import HEADS, shipped_model
from lexicon.resources import framenet
from lexicon.resources.languages import language

LANGUAGES = pytest.mark.parametrize("code", ["it", "en"])


def framed(phrase, lang="it"):
    return lexicon.classify(phrase, lang=lang).row(0, named=True)


def test_the_index_has_elements_types_inheritance_and_units():
    assert len(framenet.frames()) == 1221
    garment = framenet.elements().filter(frame="Clothing", role="Garment").row(0, named=True)
    assert (garment["core_type"], garment["semantic_type"]) == ("Core", "Artifact")
    assert "<" not in garment["definition"]
    assert set(framenet.relations().filter(kind="Inheritance", frame="Clothing")["parent"]) == {"Artifact"}
    assert "Clothing" in framenet.lexical_units().filter(lemma="jacket", pos="N")["frame"]


@pytest.mark.parametrize(
    ("lang", "phrases"),
    [
        ("it", ["vino rosso", "vitamina C", "epatite B", "malattia cronica", "giacca impermeabile"]),
        ("en", ["vitamin D", "hepatitis B", "chronic disease", "waterproof jacket"]),
    ],
)
def test_a_classifier_or_a_code_fills_no_role(lang, phrases):
    found = lexicon.classify(phrases, lang=lang)
    assert found["frame"].is_not_null().any()
    assert found.select("role", "role_confidence").unique().rows() == [(None, None)]


def test_the_index_has_the_heads_of_annotated_fillers():
    materials = framenet.fillers().filter(frame="Clothing", role="Material")
    assert "leather" in materials.filter(phrase_type="N")["word"]
    assert "silk" in materials.filter(preposition="of")["word"]


@pytest.mark.parametrize(
    ("phrase", "lang", "frame", "role"),
    [
        ("giacca di velluto", "it", "Clothing", "Material"),
        ("sciame di api", "it", "Aggregate", "Individuals"),
        pytest.param(
            *("migliaia di formiche", "it", "Quantified_mass", "Individuals"),
            marks=pytest.mark.xfail(reason="the frame of a quantity is too unsure to be given", strict=True),
        ),
        ("distruzione del mulino", "it", "Destroying", "Patient"),
        ("attacco dei vichinghi", "it", "Attack", "Assailant"),
        ("attacco al castello", "it", "Attack", "Victim"),
        ("corduroy jacket", "en", "Clothing", "Material"),
        ("walnut exports", "en", "Exporting", "Goods"),
        ("oil price increase", "en", "Change_position_on_a_scale", "Attribute"),
    ],
)
def test_the_head_evokes_a_frame_and_the_other_noun_fills_a_role(phrase, lang, frame, role):
    found = framed(phrase, lang)
    assert (found["frame"], found["role"]) == (frame, role)
    assert 0 < found["role_confidence"] <= found["frame_confidence"] <= 1


def test_a_head_that_framenet_lacks_gets_the_frame_of_its_kin():
    assert framenet.lexical_units().filter(lemma="sloop").is_empty()
    assert framed("fishing sloop", "en")["frame"] == "Vehicle"


@pytest.mark.parametrize("phrase", ["sgrunfio di pietra", "ciao", ""])
def test_an_unknown_head_or_a_faulty_phrase_has_no_frame(phrase):
    assert [framed(phrase)[name] for name in FRAMING] == [None] * len(FRAMING)


@LANGUAGES
def test_a_nominal_of_the_table_gets_its_label_even_if_that_is_none(code):
    table = language(code).table(TABLE).gather_every(25)
    found = lexicon.classify(table["phrase"].to_list(), lang=code)
    same = found["frame"].eq_missing(table["frame"]) & found["role"].eq_missing(table["role"])
    # A phrase typed alone now and then has other lemmas than it had in its sentence.
    assert same.mean() > 0.97 and same.filter(table["frame"].is_null()).all()
    assert same.filter(found["frame_source"] == "model-labelled").all()


@LANGUAGES
def test_the_tables_use_only_framenets_names(code):
    table, heads = language(code).table(TABLE), language(code).table(HEADS)
    assert table["key"].is_unique().all()
    assert table.drop_nulls("role").join(framenet.elements(), on=["frame", "role"], how="anti").is_empty()
    assert {*table["frame"].drop_nulls(), *heads["frame"]} <= set(framenet.frames()["frame"])


def test_nothing_unsure_is_written_and_a_role_belongs_to_its_frame(built):
    entries, least = built.entries(), shipped_model(language("it")).calibration
    assert 0 < entries["role"].count() < len(entries)
    assert entries["frame_confidence"].min() >= least.least_frame
    assert entries["role_confidence"].min() >= least.least_role
    assert entries.drop_nulls("role").join(framenet.elements(), on=["frame", "role"], how="anti").is_empty()


@settings(derandomize=True, max_examples=15, deadline=None)
@given(data=st.data())
def test_a_frame_does_not_depend_on_the_other_rows(built, data):
    entries = built.entries()
    rows = entries[data.draw(st.lists(st.integers(0, len(entries) - 1), max_size=12))]
    again = with_frames(rows, language("it"))
    assert_frame_equal(again.select(pl.col(*FRAMING)), rows.select(pl.col(*FRAMING)))
