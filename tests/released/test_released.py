"""What users stored with a release opens whole in every later one.

`0.1.0.tar.xz` was written by release 0.1.0 (lexicon format 1, model format 1), and is never made again:

    it/, en/               lexicons of the sample texts, with corrections. `it` also has CoNLL-U and terms
    own/                   a lexicon that was built with `it.model`
    it.model, en.model     from `lexicon train`. The English one has relations of its own
    *.entries.tsv          the entries that the release read from each lexicon
    *.answers.tsv          what the release answered with each model
"""

import tarfile
from pathlib import Path

import polars as pl
import pytest

import lexicon

LEXICONS = ("it", "en", "own")


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def table(file):
    return pl.read_csv(file, separator="\t")


def corrected_senses(entries):
    return entries.filter(source="corrected").select("key", "phrase", "relation", "order").sort("key").rows()


@pytest.mark.parametrize("name", LEXICONS)
def test_a_lexicon_has_the_entries_that_it_had(stored, name):
    expected = table(stored / f"{name}.entries.tsv")
    assert lexicon.Lexicon(stored / name).entries().select(expected.columns).rows() == expected.rows()


@pytest.mark.parametrize("name", LEXICONS)
def test_its_store_has_them_too(stored, name):
    query = "SELECT ?phrase { ?entry a ontolex:MultiWordExpression ; rdfs:label ?phrase }"
    found = lexicon.Lexicon(stored / name).query(query).to_polars()["phrase"]
    assert set(found) == set(table(stored / f"{name}.entries.tsv")["phrase"])


def test_its_text_is_still_there_whatever_became_of_its_index(stored):
    next(stored.glob("it/builds/*/index/postings")).write_bytes(b"cut")
    assert lexicon.Lexicon(stored / "it").concordance("nonno").total == 3


@pytest.mark.parametrize("name", LEXICONS)
def test_adding_text_keeps_its_corrections(stored, name, write):
    text = "The garden gate was open." if name == "en" else "La chiave della cantina è persa."
    before = table(stored / f"{name}.entries.tsv")
    after = lexicon.build(write("more.txt", text), stored / name, add=True, store=False).entries()
    assert corrected_senses(after) == corrected_senses(before) != []
    assert set(after["key"]) - set(before["key"]) == {
        "garden-gate" if name == "en" else "chiave-di-def-cantina"
    }
    # The stored text is analysed again by today's models, which may judge a doubtful candidate otherwise.
    assert before["key"].is_in(after["key"].implode()).mean() >= 0.95


@pytest.mark.parametrize("lang", ["it", "en"])
def test_a_model_answers_as_it_did(stored, lang):
    expected = table(stored / f"{lang}.answers.tsv")
    found = lexicon.classify(expected["phrase"].to_list(), lang=lang, model=stored / f"{lang}.model")
    assert found["relation"].to_list() == expected["relation"].to_list()
    assert found["confidence"].to_list() == pytest.approx(expected["confidence"].to_list(), abs=0.02)
