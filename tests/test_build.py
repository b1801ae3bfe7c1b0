import math
import random

import polars as pl
import pytest
import rdflib
from text.formats import write_formats

import lexicon
from lexicon import InputError
from lexicon.building import shards

FIRST = "Il cane da caccia dorme. La statua di pietra è alta. I cani da caccia corrono."
SECOND = "Il cane da caccia abbaia. Temono un colpo di stato. La riforma del mercato del lavoro è ferma."


def entry(built, phrase):
    return built.lookup(phrase).row(0, named=True)


def turtle(built):
    return (built.path / "lexicon.ttl").read_bytes()


def test_rdflib_reads_the_same_triples_as_the_store_holds(built):
    assert len(rdflib.Graph().parse(built.path / "lexicon.ttl")) == len(built.graph()) > 1000


def test_inflected_forms_are_one_entry_cited_in_the_singular(built):
    found = entry(built, "giochi di parole")
    assert (found["phrase"], found["key"], found["frequency"]) == ("gioco di parole", "gioco-di-parola-pl", 2)


def test_the_canonical_form_is_one_that_people_write(built):
    assert entry(built, "migliaio-di-uomo-pl")["phrase"] == "migliaia di uomini"


def test_determiner_and_number_tell_entries_apart(write, tmp_path):
    terms = write("terms.txt", "colpo di stato\ncolpo dello stato\ngioco di parola\nGiochi di parole\n")
    keys = lexicon.build(terms, tmp_path / "out", terms=True).entries()["key"]
    assert sorted(keys) == ["colpo-di-def-stato", "colpo-di-stato", "gioco-di-parola", "gioco-di-parola-pl"]


def test_a_term_that_is_no_nominal_is_reported_with_its_line(write, tmp_path):
    with pytest.warns(UserWarning, match=r"terms\.txt, line 2: 'buongiorno' is not a nominal"):
        built = lexicon.build(write("terms.txt", "luna di miele\nbuongiorno\n"), tmp_path / "out", terms=True)
    assert built.entries().select("phrase", "frequency", "set_term").rows() == [
        ("luna di miele", 0, "wordnet")
    ]


def test_counts_chains_and_attestations(write, tmp_path):
    built = lexicon.build([write("a.txt", FIRST), write("b.txt", SECOND)], tmp_path / "out")
    dog = entry(built, "cane da caccia")
    assert (dog["frequency"], dog["documents"], dog["log_dice"]) == (3, 2, 14)
    assert all(quoted["text"] in FIRST + SECOND for quoted in dog["attestations"])
    assert entry(built, "riforma del mercato")["continues"] == ["mercato-di-def-lavoro"]
    assert built.occurrences("cani da caccia")["document"].to_list() == ["a.txt", "a.txt", "b.txt"]
    assert built.entries()["phrase"][0] == "cane da caccia"


def test_log_dice_counts_each_noun_in_its_slot(built):
    # Forchetta stands first in two nominals, and plastica last in one.
    assert entry(built, "forchetta di plastica")["log_dice"] == round(14 + math.log2(2 / 3), 2)


def test_min_frequency_leaves_no_link_to_what_it_drops(write, tmp_path):
    text = write("a.txt", "La riforma del mercato del lavoro è ferma. La riforma del mercato è urgente.")
    built = lexicon.build(text, tmp_path / "out", min_frequency=2)
    assert built.entries()["phrase"].to_list() == ["riforma del mercato"]
    assert b"mercato-di-def-lavoro" not in turtle(built)


def test_each_format_and_encoding_gives_the_same_entries(sample, tmp_path):
    paragraphs = sample.read_text(encoding="utf-8").strip().split("\n\n")
    expected = lexicon.extract(sample).select("key").sort("key")
    for name, path in write_formats(paragraphs, tmp_path).items():
        assert lexicon.extract(path).select("key").sort("key").equals(expected), name


def test_the_turtle_does_not_depend_on_shards_or_cores(built, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 300)
    again = lexicon.build(sample, tmp_path / "out", jobs=2, store=False)
    assert len(again.manifest.shards) > 2
    assert turtle(again) == turtle(built)


@pytest.mark.parametrize("seed", range(2))
def test_adding_in_any_order_tags_only_what_is_new_and_equals_a_full_build(
    seed, sample, write, tmp_path, monkeypatch
):
    paragraphs = sample.read_text(encoding="utf-8").split("\n\n")
    files = [write(f"{number}.txt", text) for number, text in enumerate(paragraphs)]
    full = lexicon.build(files, tmp_path / "full", store=False)
    random.Random(seed).shuffle(files)
    lexicon.build(files[:3], tmp_path / "out", store=False)
    tagged, tag = [], shards.tag_passages
    monkeypatch.setattr(shards, "tag_passages", lambda p, *a, **k: tagged.extend(p) or tag(p, *a, **k))
    with pytest.warns(UserWarning, match=f"already has: {files[2].name}"):
        added = lexicon.build(files[2:], tmp_path / "out", add=True, store=False)
    assert {passage.document for passage in tagged} == {file.name for file in files[3:]}
    assert turtle(added) == turtle(full)


def test_a_build_that_would_drop_inputs_needs_replace(own, write):
    other = write("other.txt", FIRST)
    with pytest.raises(InputError, match=r"would drop sample\.txt.*--replace"):
        lexicon.build(other, own.path)
    assert lexicon.build(other, own.path, replace=True).manifest.entries == 2
    assert len(own.entries()["key"].unique()) == 2


def test_another_file_of_the_same_name_is_not_added_in_silence(own, write):
    with pytest.raises(InputError, match=r"already has another sample\.txt"):
        lexicon.build(write("sample.txt", FIRST), own.path, add=True)


def test_a_file_of_the_same_name_elsewhere_is_another_input(write, tmp_path):
    lexicon.build(write("2020/testo.txt", FIRST).parent, tmp_path / "out", store=False)
    with pytest.raises(InputError, match=r"would drop testo\.txt"):
        lexicon.build(write("2021/testo.txt", SECOND).parent, tmp_path / "out")


def test_a_file_reached_by_another_name_is_not_counted_twice(write, tmp_path):
    file = write("corpus/2020/testo.txt", FIRST)
    lexicon.build(file.parent, tmp_path / "out", store=False)
    with pytest.warns(UserWarning, match="passed over"):
        again = lexicon.build(tmp_path / "corpus", tmp_path / "out", add=True, store=False)
    assert entry(again, "statua di pietra")["frequency"] == 1


def test_a_rebuild_keeps_the_iris_and_reads_a_list_as_a_list(write, tmp_path):
    text, terms = write("a.txt", FIRST), write("terms.txt", "luna di miele")
    lexicon.build(text, tmp_path / "out", base_iri="https://example.org/mine/", store=False)
    added = turtle(lexicon.build(terms, tmp_path / "out", terms=True, add=True, store=False))
    assert turtle(lexicon.build([text, terms], tmp_path / "out", store=False)) == added


def test_an_export_goes_through_a_link_and_never_over_the_lexicon(own, write, tmp_path):
    (link := tmp_path / "link.ttl").symlink_to(target := write("target.ttl", ""))
    own.export(link)
    assert target.read_bytes() == turtle(own)
    with pytest.raises(InputError, match="needs this file"):
        own.export(own.path / "corrections.tsv")


def test_a_folder_that_is_no_lexicon_is_never_replaced(sample, write, tmp_path):
    thesis = write("work/thesis.txt", "Capitolo primo")
    with pytest.raises(InputError, match="holds other files"):
        lexicon.build(sample, thesis.parent, replace=True)
    assert list(thesis.parent.iterdir()) == [thesis]


def test_a_lexicon_built_without_its_store_loads_it_at_the_first_query(sample, tmp_path):
    built = lexicon.build(sample, tmp_path / "out", store=False, base_iri="https://example.org/mine/")
    found = built.query("SELECT ?e { ?e a ontolex:MultiWordExpression }").to_polars()
    assert len(found) == built.manifest.entries
    assert found["e"].str.starts_with("https://example.org/mine/").all()


def test_exports_are_filtered(built, tmp_path):
    built.export(tmp_path / "frequent.tsv", min_frequency=2)
    phrases = pl.read_csv(tmp_path / "frequent.tsv", separator="\t")["phrase"]
    assert set(phrases) == {"casa in montagna", "gioco di parole"}
    built.export(tmp_path / "frequent.nt", min_frequency=2)
    graph = rdflib.Graph().parse(tmp_path / "frequent.nt")
    kind = rdflib.URIRef("http://www.w3.org/ns/lemon/ontolex#MultiWordExpression")
    assert len(set(graph.subjects(rdflib.RDF.type, kind))) == 2
