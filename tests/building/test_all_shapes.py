"""What a build promises holds for nominals of every shape, which only the whole corpus can judge."""

from importlib import import_module

import polars as pl
import pytest

import lexicon
from lexicon.building import entries, shards, term_lists
from lexicon.building.corpus import bracketed_occurrences
from lexicon.building.folder import Settings
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet

TERMS = {
    "it": (
        *(
            "insufficienza renale",
            "principio attivo",
            "treno merci",
            "malattia di Crohn",
            "diabete di tipo 2",
        ),
        *("sistema nervoso centrale", "centro comunale di raccolta", "velocità di filtrazione glomerulare"),
        "servizio di gestione dei rifiuti urbani",
    ),
    "en": (
        *("renal failure", "solid waste", "QT interval", "vitamin D", "angle of attack"),
        *("long term debt", "left ventricular ejection fraction"),
    ),
}


def turtle(built):
    return (built.path / "lexicon.ttl").read_bytes()


def test_the_leaflet_has_adjectives_names_codes_and_trees(built_leaflet):
    patterns = set(built_leaflet.entries()["pattern"])
    assert {"N+A", "N+A+A", "N+P+Name", "N+P+N+Code", "N+P+N+A"} <= patterns


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_turtle_does_not_depend_on_shards_parts_or_jobs(
    built_leaflet, leaflet, tmp_path, monkeypatch, jobs
):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 100)
    monkeypatch.setattr(entries, "_RUN_ROWS", 7)
    monkeypatch.setattr(entries, "_PART_ROWS", 5 * jobs)
    again = lexicon.build(leaflet, tmp_path / "out", jobs=jobs, store=False)
    assert min(len(again.manifest.shards), len(again.snapshot().build.parts("entries"))) > 2
    assert turtle(again) == turtle(built_leaflet)


def test_adding_equals_a_full_build_and_so_does_an_upgrade(leaflet, write, tmp_path):
    paragraphs = leaflet.read_text(encoding="utf-8").split("\n\n")
    files = [write(f"{number}.txt", text) for number, text in enumerate(paragraphs)]
    full = turtle(lexicon.build(files, tmp_path / "full", store=False))
    lexicon.build(files[3:], tmp_path / "added", store=False)
    lexicon.build(files[1], tmp_path / "added", add=True, store=False)
    assert turtle(lexicon.build([files[2], files[0]], tmp_path / "added", add=True, store=False)) == full

    lexicon.build(files[2:], tmp_path / "upgraded", patterns="paper", store=False)
    assert (
        turtle(lexicon.build(files[:2], tmp_path / "upgraded", add=True, patterns="all", store=False)) == full
    )


@pytest.mark.parametrize("patterns", ["all", "paper"])
@pytest.mark.parametrize("lang", TERMS)
def test_a_list_of_terms_may_have_every_shape(lang, patterns, write, tmp_path):
    listed = write("terms.txt", "\n".join(TERMS[lang]))
    built = lexicon.build(listed, tmp_path / "out", terms=True, lang=lang, patterns=patterns, store=False)
    found = built.entries()
    assert set(TERMS[lang]) < set(found["phrase"])
    assert {*found["part1"], *found["part2"]} - {None} <= set(found["key"])
    assert found["relation"].null_count() == 0


def test_stored_terms_of_every_shape_survive_another_analysis(write, tmp_path):
    listed = write("terms.txt", "\n".join(TERMS["it"]))
    first = turtle(lexicon.build(listed, tmp_path / "out", terms=True, patterns="paper", store=False))
    assert turtle(lexicon.build(output=tmp_path / "out", add=True, patterns="all", store=False)) == first


def test_pass_2_only_reads_the_shards(built_leaflet):
    folder = built_leaflet.path / "shards"

    def state():
        return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}

    before, stored = state(), [shards.Shard(folder / name) for name in built_leaflet.manifest.shards]
    assert (
        "insufficienza-renale" in pl.concat(bracketed_occurrences(stored, language("it"), parts=True))["key"]
    )
    assert state() == before
    assert not list(built_leaflet.path.rglob(".occurrences-*"))


@pytest.mark.parametrize(
    ("lang", "plain", "kinds", "described"),
    [
        ("it", "coda di cavallo", {"principio attivo", "sistema nervoso centrale"}, "brezza leggera"),
        ("en", "traffic jam", {"renal failure", "central nervous system"}, "last laugh"),
    ],
)
def test_the_reference_has_the_wordnets_terms_with_a_classifying_adjective(lang, plain, kinds, described):
    def phrases(patterns):
        settings = Settings.chosen(None, lang=lang, patterns=patterns)
        return set(term_lists.reference_terms(wordnet(language(lang)), settings)["phrase"])

    every, papers = phrases("all"), phrases("paper")
    assert plain in papers and papers < every
    assert kinds <= every - papers
    assert described not in every


def test_a_stored_reference_lexicon_gets_those_terms_when_you_ask(write, tmp_path, monkeypatch):
    def a_few(wordnet, settings):
        terms = term_lists.reference_terms(wordnet, settings)
        return terms.filter(pl.col("phrase").is_in(["coda di cavallo", "sistema nervoso centrale"]))

    def phrases(*files, **options):
        return set(lexicon.build(files, tmp_path / "out", store=False, **options).entries()["phrase"])

    monkeypatch.setattr(import_module("lexicon.api.build"), "reference_terms", a_few)
    assert phrases(patterns="paper") == {"coda di cavallo"}
    papers = phrases(write("terms.txt", "luna di miele"), terms=True, add=True)
    assert papers == {"coda di cavallo", "luna di miele"}
    assert phrases(add=True, patterns="all") == papers | {"sistema nervoso centrale", "sistema nervoso"}
    assert phrases(add=True, patterns="paper") == papers
