import json
import subprocess
import sys
import unicodedata
from itertools import count, islice

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc

import lexicon
from lexicon.building import in_memory
from lexicon.views.marked_text import marked_pieces

STATUE = "Ho comprato una statua di pietra."
PATIENT = "Il paziente soffre di insufficienza renale cronica."
SENTENCES = (STATUE, PATIENT, "Beve da una tazza da tè.", "L'unità di misura è il metro.")


def test_a_string_is_a_text_and_each_nominal_has_its_span_and_the_columns_of_classify():
    found = lexicon.annotate(STATUE)
    assert found.select("document", "start", "end", "phrase").rows() == [(0, 16, 32, "statua di pietra")]
    typed = lexicon.classify(
        pl.DataFrame({"left": ["Ho comprato una"], "phrase": ["statua di pietra"], "right": ["."]})
    )
    assert found.select(typed.columns).drop("^synset_confidence.$").equals(typed.drop("^synset_confidence.$"))


def test_a_long_nominal_comes_before_its_parts():
    whole, part = lexicon.annotate(PATIENT).to_dicts()
    assert (whole["phrase"], part["phrase"]) == ("insufficienza renale cronica", "insufficienza renale")
    assert (whole["part1"], part["part_of"], part["n2"]) == (part["key"], whole["key"], "rene")


@pytest.mark.parametrize(
    "container",
    [list, iter, pl.Series, pd.Series, lambda texts: pd.Series(texts, index=[9, 8, 7, 6], dtype="string")],
)
def test_any_column_of_texts_is_numbered_by_place(container):
    found = lexicon.annotate(container([None, STATUE, "", "Beve da una tazza da tè."]))
    assert found.select("document", "phrase").rows() == [(1, "statua di pietra"), (3, "tazza da tè")]


def test_numpys_array_of_one_value_is_one_text():
    assert lexicon.annotate(np.array(STATUE)).equals(lexicon.annotate(STATUE))


@pytest.mark.parametrize("texts", ["", " \n", "Oggi piove.", [], [float("nan")]])
def test_no_nominal_gives_an_empty_table_with_every_column(texts):
    assert lexicon.annotate(texts).equals(lexicon.annotate(STATUE).clear())


@pytest.mark.parametrize(
    ("texts", "reason"),
    [(b"casa", "bytes"), ([STATUE, 3], "text 1"), (pl.DataFrame({"text": [STATUE]}), "column")],
)
def test_what_is_no_text_is_refused(texts, reason):
    with pytest.raises(lexicon.InputError, match=reason):
        lexicon.annotate(texts)


SPACES = st.sampled_from([" ", "  ", "\t", "\u00a0", " \u200b", "\u2009"])
BETWEEN = st.sampled_from(
    [" ", "\n", "\r\n\r\n", " 🙂 ", " 👩🏽‍🔬. ", "\n\n\ufeff", " \ud83d ", "\x0c\x85 ", " İß ﬁ. "]
)


@st.composite
def untidy_texts(draw):
    sentences = [STATUE, *draw(st.lists(st.sampled_from(SENTENCES), max_size=3))]
    spaced = ("".join(word + draw(SPACES) for word in sentence.split()) for sentence in sentences)
    text = "".join(draw(BETWEEN) + sentence for sentence in spaced)
    return unicodedata.normalize(draw(st.sampled_from(["NFC", "NFD"])), text)


def letters(text):
    return "".join(filter(str.isalpha, unicodedata.normalize("NFC", text)))


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(untidy_texts(), min_size=3, max_size=8))
def test_offsets_index_the_text_as_it_was_given(texts):
    found, whole = lexicon.annotate(texts), set(map(letters, lexicon.annotate(SENTENCES)["phrase"]))
    assert set(found["document"]) == set(range(len(texts)))
    for document, start, end, phrase in found.select("document", "start", "end", "phrase").rows():
        assert texts[document][start:end] == phrase == phrase.strip()
        assert letters(phrase) in whole


def test_a_text_is_read_alike_whatever_it_is_batched_with(leaflet):
    texts = leaflet.read_text("utf-8").split("\n\n")
    alone = [
        lexicon.annotate(text).with_columns(document=pl.lit(place, pl.Int64))
        for place, text in enumerate(texts)
    ]
    assert lexicon.annotate(texts).equals(pl.concat(alone))


def test_endless_input_streams_and_a_long_text_keeps_its_offsets(monkeypatch):
    monkeypatch.setattr(in_memory, "_BATCH_CHARACTERS", 100)
    batches = list(islice(lexicon.annotate_batches((STATUE for _ in count()), jobs=1), 2))
    assert pl.concat(batches)["document"].to_list() == list(range(6))
    found = lexicon.annotate("\n\n".join([STATUE] * 6), jobs=1)
    assert found["start"].to_list() == [16 + place * (len(STATUE) + 2) for place in range(6)]


def test_a_sentence_in_another_language_is_reported_and_stops_nothing():
    with pytest.warns(UserWarning, match="English"):
        found = lexicon.annotate(["The price of oil has been rising with the demand for it.", STATUE])
    assert found["document"].to_list() == [1]


def test_our_tables_become_pandas_ones_without_pyarrow(built):
    tables = (
        lexicon.annotate(STATUE),
        lexicon.classify("statua di pietra"),
        built.entries(),
        built.query("nominals-of-noun", noun="statua").to_polars(),
        built.concordance("statua di pietra").lines,
    )
    for table in tables:
        frame = table.to_pandas()
        assert (list(frame.columns), list(frame["phrase"])) == (table.columns, table["phrase"].to_list())
    assert tables[0].to_pandas()["start"].dtype == "int64"


def test_overlapping_nominals_are_cut_into_pieces_that_make_the_text():
    rows = pl.DataFrame({"start": [0, 2], "end": [3, 5]})
    pieces = [(text, len(within), len(ending)) for text, within, ending in marked_pieces("abcdef", rows)]
    assert pieces == [("ab", 1, 0), ("c", 2, 1), ("de", 1, 1), ("f", 0, 0)]


def test_a_notebook_shows_a_text_an_entry_and_a_lexicon(built):
    text = lexicon.annotate(f"<script>. {STATUE}")._repr_html_()
    assert ">statua di pietra</mark>" in text and "&lt;script&gt;" in text and "<script>" not in text
    assert "<table" in lexicon.annotate(STATUE).head(1)._repr_html_()
    assert "landmark" in built.entry("statue di pietra")._repr_html_()
    assert f"{built.manifest.entries} entries" in built._repr_html_()


def test_tag_marks_each_nominal_on_its_first_word(write):
    lines = lexicon.tag(write("text.txt", f"{PATIENT} Il tetto della casa crolla."))
    marks = {
        cells[1]: cells[9].split("|")[0]
        for line in lines
        if "Nominal=" in line
        for cells in [line.split("\t")]
    }
    whole, part, roof = lexicon.annotate(f"{PATIENT} Il tetto della casa crolla.")["relation"]
    assert marks == {"insufficienza": f"Nominal=5-7:{whole},5-6:{part}", "tetto": f"Nominal=2-5:{roof}"}


def test_spacy_finds_the_component_and_displacy_draws_its_spans():
    script = f"""
import json, spacy
nlp = spacy.blank("it")
nlp.add_pipe("nominals")
docs = nlp.pipe([{STATUE!r}, ""])
print(json.dumps([[(span.text, span.label_) for span in doc.spans["nominals"]] for doc in docs]))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [
        [["statua di pietra", "OP"]],
        [],
    ]
    (nlp := spacy.blank("it")).add_pipe("nominals")
    doc = Doc(nlp.vocab).from_bytes(nlp(STATUE).to_bytes())
    assert doc.spans["nominals"][0]._.nominal["phrase_type"] == "material"
    assert "OP" in displacy.render(doc, style="span", options={"spans_key": "nominals"})


@pytest.mark.parametrize(("head", "phrases"), [(2, ["casa in montagna"]), (0, [])])
def test_the_component_follows_the_documents_own_tree(head, phrases):
    (nlp := spacy.blank("it")).add_pipe("nominals")
    words, tags = (
        ["Compra", "una", "casa", " ", "in", "montagna"],
        ["VERB", "DET", "NOUN", "SPACE", "ADP", "NOUN"],
    )
    doc = Doc(nlp.vocab, words, pos=tags, heads=[0, 2, 0, 2, 5, head], deps=["ROOT", *["dep"] * 5])
    assert [" ".join(span.text.split()) for span in nlp(doc).spans["nominals"]] == phrases
