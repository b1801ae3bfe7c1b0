"""`--add` takes over what it can from the last build, and still gives what a full build gives."""

import pytest
from pyoxigraph import Store

import lexicon
from lexicon.paraphrases.suggestions import Suggester
from lexicon.rdf import nominals, store
from lexicon.relations.interpreter import Interpreter
from lexicon.senses import topics
from lexicon.views import stores

PAGE = "Ho visto una statua di pietra. Il guardiano del faro dorme."


def loaded(built):
    (found := Store()).load(path=built.path / "lexicon.ttl")
    return set(found)


@pytest.fixture
def texts(sample, leaflet, write):
    return [sample, leaflet, write("page.txt", PAGE)]


def test_adding_reads_only_what_changed_and_updates_the_store_in_place(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(topics, "_CORPUS_STEPS", 1)  # a page would move the field of so small a corpus
    full = lexicon.build(texts, tmp_path / "full", store=False)
    lexicon.build(texts[:2], tmp_path / "grown", jobs=1)
    read, interpret = set(), Interpreter.interpret

    def noted(self, rows, **options):
        read.update(rows["key"])
        return interpret(self, rows, **options)

    monkeypatch.setattr(Interpreter, "interpret", noted)
    monkeypatch.setattr(store, "_BYTES_PER_CHANGE", 1)
    monkeypatch.delattr(stores, "load_store")
    grown = lexicon.build(texts[2], tmp_path / "grown", add=True, jobs=1)
    assert {"statua-di-pietra", "guardiano-di-def-faro"} <= read and len(read) < 5
    assert (grown.path / "lexicon.ttl").read_bytes() == (full.path / "lexicon.ttl").read_bytes()
    assert grown.entries().equals(full.entries())
    assert set(stores.store_of(grown.snapshot())) == loaded(full)


def test_adding_paraphrases_only_what_changed_and_an_export_paraphrases_nothing(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(topics, "_CORPUS_STEPS", 1)
    lexicon.build(texts[:2], tmp_path / "out", store=False, jobs=1)
    asked, suggestions = [], Suggester.suggestions

    def noted(self, found, *options):
        asked.extend(found["phrase"])
        return suggestions(self, found, *options)

    monkeypatch.setattr(Suggester, "suggestions", noted)
    grown = lexicon.build(texts[2], tmp_path / "out", add=True, store=False, jobs=1)
    grown.export(tmp_path / "all.nt")
    assert asked.count("guardiano del faro") == 1 and len(asked) < 5
    assert "#paraphrase>" in (tmp_path / "all.nt").read_text(encoding="utf-8")


def test_a_store_follows_a_build_that_drops_most_entries_and_keeps_a_decision(texts, tmp_path, monkeypatch):
    lexicon.build(texts, tmp_path / "out").correct("insufficienza renale", relation="LL")
    monkeypatch.setattr(store, "_BYTES_PER_CHANGE", 1)
    monkeypatch.delattr(stores, "load_store")
    fewer = lexicon.build([], tmp_path / "out", add=True, min_frequency=2)
    assert set(stores.store_of(fewer.snapshot())) == loaded(fewer)


def test_in_a_large_corpus_a_passing_nominal_has_fewer_triples_and_still_answers(
    built, sample, tmp_path, monkeypatch
):
    monkeypatch.setattr(nominals, "_LARGE_CORPUS", 10)
    lean = lexicon.build(sample, tmp_path / "lean")
    assert len(lean.graph()) < len(built.graph())
    for stock in (each for each in lexicon.stock_queries() if each.is_portable):
        assert list(lean.query(stock.name).rows) == list(built.query(stock.name).rows)
