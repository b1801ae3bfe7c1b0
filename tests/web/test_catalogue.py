import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexicon
from lexicon.views.catalogue import Catalogue


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("CITTA D’ARTE", "città d'arte"),
        ("citta' d'ar", "città d'arte"),
        ("caffe\u0300", "bottega del caffè"),
        ("piet stat", "statua di pietra"),
        ("migliaio uomo", "migliaia di uomini"),
        ("statue di pietra", "statua di pietra"),
        ("statue", "statua di pietra"),
    ],
)
def test_search_is_blind_to_accents_case_order_and_inflection(shown, typed, first):
    assert shown.search(typed)["phrase"][0] == first


@pytest.mark.parametrize("typed", ["", "  ", ".*", "(", "zzz"])
def test_a_search_for_no_word_finds_nothing(shown, typed):
    assert shown.search(typed).is_empty()


def test_a_sketch_has_a_column_for_each_relation_and_role(editable):
    editable.correct("forchetta di plastica", relation="OP", order="TL")
    editable.correct("forchetta da dessert", relation="OP", order="LT")

    def columns(noun):
        return {(c.relation, c.role): [n["key"] for n in c.nominals] for c in editable.sketch(noun).columns}

    assert columns("forchetta") == {
        ("OP", "trajector"): ["forchetta-di-plastica"],
        ("OP", "landmark"): ["forchetta-da-dessert"],
    }
    assert columns("plastica") == {("OP", "landmark"): ["forchetta-di-plastica"]}
    assert sum(count for _, count in editable.sketch("forchetta").meanings) == 2


def test_the_queue_puts_the_likely_terms_that_are_most_in_doubt_first(editable):
    queue = editable.review_queue(limit=None)
    doubts = [termhood * (1 - termhood * sure) for sure, termhood in queue["confidence", "termhood"].rows()]
    assert doubts == pytest.approx(sorted(doubts, reverse=True)) and len(queue) == len(editable.entries())
    editable.correct(queue["key"][0], "confirm")
    editable.correct(queue["key"][1], "reject")
    editable.correct(queue["key"][3], synset1="03383948-n")
    assert editable.review_queue(limit=None)["key"].sort().equals(queue["key"][2:].sort())


def test_corrections_laid_over_the_index_give_the_corrected_entries(editable):
    before = editable.catalogue()
    editable.correct("statua di pietra", relation="CE")
    editable.correct("cane da caccia", "reject")
    editable.correct("occhiali da sole", "add")
    editable.correct("tavolo di noce", n2="legno")
    catalogue, entries = editable.catalogue(), editable.entries()

    assert catalogue._built is before._built
    assert_frame_equal(catalogue.listing(None).rows, entries)
    assert_frame_equal(catalogue.listing(7, 5).rows, entries.slice(5, 7))
    assert_frame_equal(catalogue.listing(relation="CE").rows, entries.filter(relation="CE"))
    assert dict(editable.counts("relation").rows()) == dict(entries["relation"].value_counts().rows())
    assert editable.search("cacc").is_empty() and len(catalogue.rejected_entry("cane-da-caccia"))
    assert editable.search("occh")["phrase"].to_list() == ["occhiali da sole"]
    assert catalogue.entry("tavolo-di-noce")["n2"].to_list() == ["legno"]
    assert catalogue.nouns("noc") == [] and catalogue.nouns("LEGNO")[0] == ("legno", 1)
    assert catalogue.size == entries.select(pl.col("key").n_unique()).item()


TYPED = [
    *("statua di pietra", "Statue di  pietra", "statua-di-pietra", "statua della pietra", "Case", "pietra"),
    *("tavolo di noce", "tavolo-di-noce", "Tavolone di Legno", "cane da caccia", "occhiali da sole", "zzz"),
]


@pytest.fixture
def corrected(editable):
    editable.correct("cane da caccia", "reject")
    editable.correct("occhiali da sole", "add")
    editable.correct("tavolo di noce", n2="legno", canonical="tavolone di legno")
    return editable


def test_disk_and_memory_give_the_same_answers(corrected):
    disk, memory = Catalogue(corrected.snapshot()), corrected.catalogue()
    for typed in TYPED:
        assert_frame_equal(disk.look_up(typed), memory.look_up(typed))
        assert_frame_equal(disk.search(typed).rows, memory.search(typed).rows)
        assert disk.nouns(typed) == memory.nouns(typed)
    assert_frame_equal(disk.review_queue(9, 4, prep="di").rows, memory.review_queue(9, 4, prep="di").rows)


def test_the_explorer_finds_what_python_and_the_command_find(corrected, start, command):
    client, unfound = start(corrected), []
    for typed in TYPED:
        keys = set(lexicon.Lexicon(corrected.path).lookup(typed)["key"])
        listed = client.get("/api/search", params={"q": typed, "limit": 1000}).json()["rows"]
        assert keys <= {row["key"] for row in listed}
        unfound += [] if keys else [typed]
    assert unfound == ["cane da caccia", "zzz"]
    for typed, page in [("Case", "/noun/casa"), ("Tavolone di Legno", "/entry/tavolo-di-legno")]:
        assert client.get("/search", params={"q": typed, "go": ""}).headers["location"] == page
        shown = command("show", corrected.path, typed, "--format", "tsv").rows()
        assert [row["key"] for row in shown] == corrected.lookup(typed)["key"].to_list()


@pytest.mark.parametrize("phrase", ["statua di pietra", "Statue di pietra", "statua-di-pietra"])
def test_a_stock_query_gives_the_same_rows_on_the_page_as_in_the_command(shown, client, phrase):
    page = client.get("/query", params={"stock": "attestations", "phrase": phrase, "download": "json"}).json()
    expected = shown.query("attestations", phrase=phrase)
    column = expected.columns[0]
    found = [row[column]["value"] for row in page["results"]["bindings"]]
    assert found == expected.to_polars()[column].to_list() != []


def test_an_unknown_column_is_named(shown):
    with pytest.raises(lexicon.InputError, match="colour"):
        shown.review_queue(colour="red")
    with pytest.raises(lexicon.InputError, match="relation"):
        shown.counts("colour")
