"""What users stored with a release opens whole in every later one.

`0.1.0.tar.xz` was written by release 0.1.0 (lexicon format 1, model format 1), and is never made again:

    it/, en/               lexicons of the sample texts, with corrections. `it` also has CoNLL-U and terms
    own/                   a lexicon that was built with `it.model`
    it.model, en.model     from `lexicon train`. The English one has relations of its own
    *.entries.tsv          the entries that the release read from each lexicon
    *.answers.tsv          what the release answered with each model
"""

import json
import os
import tarfile
from pathlib import Path

import polars as pl
import pytest
import rdflib

import lexicon
from lexicon.building.folder import FORMAT
from lexicon.views import snapshot

LEXICONS = ("it", "en", "own")
CLINIC = "L'insufficienza renale è grave. La crescita economica del paese è lenta. Passa un treno merci."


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
    assert set(after["key"]) - set(before["key"]) == (
        {"garden-gate", "village-health-care"} if name == "en" else {"chiave-di-def-cantina"}
    )
    # The stored text is analysed again by today's models, which may judge a doubtful candidate otherwise.
    assert before["key"].is_in(after["key"].implode()).mean() >= 0.95


def iris(built):
    return set(built.query("SELECT ?e { ?e a ontolex:MultiWordExpression }").to_polars()["e"])


@pytest.mark.parametrize(
    ("name", "phrase", "quoted"),
    [("it", "statue di pietra", "casa.txt:3"), ("en", "oil price increase", "saved")],
)
def test_show_prints_an_entry_with_its_text(stored, command, name, phrase, quoted):
    done = command("show", stored / name, phrase)
    assert (done.returncode, done.stderr) == (0, "")
    assert quoted in done.stdout


@pytest.mark.parametrize("name", ["it", "en"])
def test_it_is_exported_whole_in_each_format(stored, name):
    old, expected = lexicon.Lexicon(stored / name), table(stored / f"{name}.entries.tsv")
    for suffix in ("ttl", "nt", "jsonld", "rdf", "xml", "graphml", "tsv", "csv", "xlsx"):
        old.export(file := stored / f"export.{suffix}")
        assert file.stat().st_size > 1000
    assert set(table(stored / "export.tsv")["phrase"]) == set(expected["phrase"])
    assert len(rdflib.Graph().parse(stored / "export.ttl")) == len(old.graph())


@pytest.mark.parametrize("name", ["it", "en"])
def test_it_answers_the_stock_queries(stored, name):
    old = lexicon.Lexicon(stored / name)
    assert len(old.query("set-terms").to_polars()) > 0
    assert len(old.query("nominals-of-noun", noun="oil" if name == "en" else "casa").to_polars()) > 1


@pytest.mark.parametrize(
    "arguments", [("terms", "it"), ("export", "it", "--top", "5", "-o", "glossary.xlsx")]
)
def test_asking_for_its_terms_names_the_upgrade(stored, command, arguments):
    done = command(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "`lexicon build --add -o it --patterns all`" in done.stderr
    assert not (stored / "glossary.xlsx").exists()


def test_it_takes_a_new_lemma_and_nominals_of_the_new_shapes(stored):
    old = lexicon.Lexicon(stored / "it")
    before = iris(old)
    old.correct("bicchieri di cristallo", n2="latte")
    added = ["insufficienza renale", "malattia di Crohn", "raccolta dei rifiuti urbani"]
    for phrase in added:
        old.correct(phrase, "add")
    assert old.unmatched_corrections() == []
    assert len(old.occurrences("bicchiere di latte")) == 2
    assert old.lookup("insufficienza renale")["n2"].to_list() == ["rene"]
    assert set(added) < set(old.entries(reviewed=True)["phrase"])
    assert len(iris(old) - before) == len(added) + 1  # rifiuti urbani is a part
    assert {iri.rpartition("/")[2] for iri in before - iris(old)} == {"bicchiere-di-cristallo"}


def test_an_english_one_takes_them_too(stored):
    old = lexicon.Lexicon(stored / "en")
    old.correct("oak table", n1="pine")
    old.correct("left ventricular ejection fraction", "add")
    keys = {iri.rpartition("/")[2] for iri in iris(old)}
    assert {"pine-table", "ejection-fraction", "left-ventricular-ejection-fraction"} <= keys
    assert "oak-table" not in keys


@pytest.mark.parametrize("add", [False, True])
@pytest.mark.parametrize("adjectives", [False, True])
def test_a_later_build_keeps_the_papers_patterns_and_its_choice_of_adjectives(stored, write, add, adjectives):
    manifest = json.loads((file := stored / "own/manifest.json").read_bytes())
    manifest["settings"]["adjectives"] = adjectives
    file.write_text(json.dumps(manifest))
    files = [write("clinic.txt", CLINIC), *[stored / "casa.txt"] * (not add)]
    built = lexicon.build(files, stored / "own", add=add, store=False)
    assert (built.manifest.settings.patterns, built.manifest.format) == ("paper", FORMAT)
    patterns = set(built.entries()["pattern"]) - {"N+P+N", "N+Pdet+N", "N+P+D+N"}
    assert patterns == ({"N+A+Pdet+N"} if adjectives else set())


@pytest.mark.parametrize("name", ["it", "en"])
def test_all_patterns_upgrade_it_from_its_stored_text_with_its_corrections_and_iris(stored, name, write):
    old = lexicon.Lexicon(stored / name)
    corrections, senses = (old.path / "corrections.tsv").read_bytes(), corrected_senses(old.entries())
    before = iris(old)
    text = write("clinic.txt", "The patient has renal failure." if name == "en" else CLINIC)
    phrase = "renal failure" if name == "en" else "insufficienza renale"
    assert phrase not in lexicon.build(text, old.path, add=True, store=False).entries()["phrase"]
    for file in [*stored.glob("*.txt"), *stored.glob("*.conllu")]:
        file.unlink()

    new = lexicon.build(output=old.path, add=True, patterns="all")
    assert (new.manifest.settings.patterns, new.manifest.settings.adjectives) == ("all", True)
    assert new.lookup(phrase)["frequency"].to_list() == [1]
    assert len(new.terms()) > 0
    assert (old.path / "corrections.tsv").read_bytes() == corrections
    assert (corrected_senses(new.entries()), new.unmatched_corrections()) == (senses, [])
    # Today's models may judge a doubtful candidate otherwise.
    assert len(before - iris(new)) <= 0.05 * len(before)


def test_a_correction_still_finds_an_entry_that_is_now_cited_in_the_singular(stored):
    # Only the user's CoNLL-U says that these conti are counts, so the typed phrase reads as another entry.
    lexicon.Lexicon(stored / "it").correct("conti di provincia", relation="CE")
    new = lexicon.build(output=stored / "it", add=True, patterns="all", store=False)
    found = new.entries().filter(n2="provincia").select("phrase", "relation")
    assert found.rows() == [("conte di provincia", "CE")]


def test_a_read_only_one_is_read_without_a_change_to_its_folder(stored, monkeypatch):
    monkeypatch.setattr(snapshot, "home", lambda: stored / "cache")
    access, folder = os.access, stored / "it"
    monkeypatch.setattr(
        os,
        "access",
        lambda path, mode, **options: (
            not (mode & os.W_OK and Path(path).is_relative_to(folder)) and access(path, mode, **options)
        ),
    )
    before, old = set(folder.rglob("*")), lexicon.Lexicon(folder)
    assert len(iris(old)) == old.entries()["key"].n_unique()
    assert old.concordance("nonno").total == 3
    assert set(folder.rglob("*")) == before


@pytest.mark.parametrize("lang", ["it", "en"])
def test_a_model_answers_as_it_did(stored, lang):
    expected = table(stored / f"{lang}.answers.tsv")
    found = lexicon.classify(expected["phrase"].to_list(), lang=lang, model=stored / f"{lang}.model")
    assert found["relation"].to_list() == expected["relation"].to_list()
    # A long nominal is bracketed by today's models, so the user's may get another pair of its nouns.
    moved = (found["confidence"] - expected["confidence"]).abs() > 0.02
    assert found["phrase"].filter(moved).to_list() == (["village health care system"] if lang == "en" else [])


def test_a_lexicon_is_free_for_any_use_once_nothing_of_the_release_is_in_it(stored):
    def is_free(built):
        return not built.method().resources["asks"].str.contains("non-commercial").any()

    assert not is_free(lexicon.Lexicon(stored / "it"))
    assert is_free(lexicon.build(output=stored / "it", add=True, store=False))
    assert not is_free(lexicon.build(output=stored / "own", add=True, store=False))  # it keeps its model
