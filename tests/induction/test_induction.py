import io
import shutil

import httpx2
import polars as pl
import pytest
import rdflib
from playwright.sync_api import expect, sync_playwright
from pyshacl import validate

import lexicon
from lexicon import InputError
from lexicon.resources.cache import shipped
from lexicon.resources.encoders import Encoder
from lexicon.senses.induction import inducer
from lexicon.senses.induction.fixed import fixed_string
from lexicon.senses.induction.substitutes import substitutes
from lexicon.views import stores

SOCCER, CALCIUM = "00478262-n", "14632648-n"
BANKS = {
    "money": "The bank {} the loan, and the customer paid interest on the money in the account.",
    "river": "Willows {} the muddy bank of the river, where the water carried the boat downstream.",
}
VERBS = ["covered", "shaded", "hid", "filled", "held", "touched", "raised", "kept"] * 8


def sense_of(senses, synset):
    return senses.table.filter(synset=synset).row(0, named=True)


def test_football_and_calcium_come_apart_and_are_named(calcio):
    assert calcio.table.select("synset", "supersense", "occurrences", "in_wordnet").rows() == [
        (SOCCER, "act", 19, True),
        (CALCIUM, "substance", 18, True),
    ]


def test_each_nominal_gets_the_sense_of_its_occurrences(calcio):
    senses = dict(calcio.nominals().select("phrase", "sense").iter_rows())
    assert senses["campo di calcio"] == sense_of(calcio, SOCCER)["sense"]
    assert senses["carbonato di calcio"] == sense_of(calcio, CALCIUM)["sense"]


def test_shares_are_compared_across_subcorpora_and_years(calcio):
    assert calcio.shares("year").select("year", "sense", "share").rows() == [
        (1990, 1, 1.0),
        (1990, 2, 0.0),
        (2010, 1, 0.0),
        (2010, 2, 1.0),
    ]
    assert calcio.shares().filter(share=1)["subcorpus"].to_list() == ["farmaci", "sport"]


def test_occurrences_beyond_the_sample_are_assigned_too(mixed, calcio, monkeypatch):
    monkeypatch.setattr(inducer, "SAMPLE", 32)
    assert mixed.senses("calcio").occurrences["sense"].equals(calcio.occurrences["sense"])


def test_detail_decides_how_fine_the_senses_are(mixed):
    snapshot = mixed.snapshot()
    positions = snapshot.index.positions(snapshot.index.rows_of("di")["word"].to_list())
    coarse, fine = (
        inducer.induce(snapshot.index, positions, snapshot.build.wordnet, None, detail=detail)
        for detail in (-5, 5)
    )
    assert len(coarse.senses) == 1 < len(fine.senses)


def test_a_sample_says_that_it_is_one(mixed):
    assert mixed.senses("calcio", limit=32).extent == "A sample of 32 of 37 occurrences"


def test_a_rare_word_gets_a_message(mixed):
    with pytest.raises(InputError, match="'arbitro' occurs only once, too rare to cluster"):
        mixed.senses("arbitro")


def test_a_word_that_is_no_noun_gets_senses_but_no_synsets(mixed):
    table = mixed.senses("di").table
    assert table["occurrences"].sum() == mixed.concordance("di").total
    assert table["synset"].is_null().all()


def test_a_sense_that_the_wordnet_lacks_is_marked(mixed):
    snapshot = mixed.snapshot()
    positions = snapshot.index.positions(snapshot.index.rows_of("calcio")["word"].to_list())
    # Magnesio has no sense that could name the football.
    senses = inducer.induce(snapshot.index, positions, snapshot.build.wordnet, "magnesio").senses
    assert senses.select("synset", "in_wordnet").row(0) == (None, False)
    assert senses["supersense"][1] == "substance"


def test_a_fixed_string_is_flagged_and_a_free_word_is_not(write, tmp_path):
    days = ["lunedì", "martedì", "mercoledì", "giovedì", "venerdì", "sabato", "domenica"]
    openings = ["Ho visto", "Torna", "Rivedremo", "Comincia", "Danno"]
    text = "\n\n".join(f"{opening} Quelli che il calcio {day}." for opening in openings for day in days)
    built = lexicon.build(write("tv.txt", f"{text}\n\nUna guida di cucina."), tmp_path / "tv", store=False)
    assert set(built.senses("calcio").table["fixed"].str.extract("(Quelli che il calcio)")) == {
        "Quelli che il calcio"
    }


def test_a_common_nominal_is_no_fixed_string(mixed, calcio):
    assert fixed_string(mixed.snapshot().index, calcio.occurrences["position"].to_numpy()) is None
    assert calcio.table["fixed"].is_null().all()


@pytest.mark.parametrize("method", ["contexts", "plain"])
def test_english_senses_come_apart_by_either_method(write, sample, tmp_path, method):
    texts = [write(f"{name}.txt", "\n\n".join(map(text.format, VERBS))) for name, text in BANKS.items()]
    rest = write("rest.txt", "A kitchen table stood by the garden wall, and nobody came.\n\n" * 200)
    found = lexicon.build([*texts, rest], tmp_path / "en", lang="en", store=False).senses(
        "bank", method=method
    )
    assert found.shares().filter(pl.col("share") > 0)["share"].to_list() == [1, 1]
    assert set(found.table["supersense"]) == {"group", "object"}
    graph = found.graph()
    assert graph.edges
    assert all(graph.nodes[one]["sense"] == graph.nodes[other]["sense"] for one, other in graph.edges)


def test_english_senses_need_no_encoder_even_among_unknown_words(write, tmp_path, monkeypatch):
    texts = [text.format(f"{verb} zorblax") for text in BANKS.values() for verb in VERBS]
    texts.append("A kitchen table stood by the garden wall.")
    built = lexicon.build(write("banks.txt", "\n\n".join(texts)), tmp_path / "en", lang="en", store=False)
    monkeypatch.delattr(Encoder, "_recalled")
    substitutes.cache_clear()
    table = built.senses("bank").table
    assert table["occurrences"].to_list() == [len(VERBS)] * 2
    assert table["substitutes"].list.len().to_list() == [5, 5]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_induced_senses_are_in_the_triples_and_keep_the_shapes(mixed, calcio):
    uses = "SELECT ?phrase { ?sense ontolex:isLexicalizedSenseOf synset:%s ; nl:usedIn/rdfs:label ?phrase }"
    assert "carbonato di calcio" in mixed.query(uses % CALCIUM).to_polars()["phrase"]
    graph = rdflib.Graph().parse(mixed.path / "lexicon.ttl")
    shapes = rdflib.Graph().parse(shipped("ontology") / "shapes.ttl")
    ours = [f"https://w3id.org/nominal-lexicon/shapes#{name}" for name in ("InducedSense", "Collocate")]
    assert validate(graph, shacl_graph=shapes, use_shapes=ours)[0]


def test_a_correction_leaves_the_store_as_a_full_write_would(mixed, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(mixed.path, tmp_path / "own"))
    own.correct("carbonato di calcio", "reject")
    own.export(file := io.BytesIO())
    assert b"nl:InducedSense" in file.getvalue()
    assert len(rdflib.Graph().parse(data=file.getvalue(), format="turtle")) == len(
        stores.store_of(own.snapshot())
    )


def test_the_command_prints_the_senses_and_draws_them(mixed, command, tmp_path):
    done = command("senses", mixed.path, "calcio", "--format", "tsv", "-o", "calcio.html")
    assert list(done.rows()[0])[:4] == ["sense", "label", "collocates", "occurrences"]
    assert [row["synset"] for row in done.rows()] == [SOCCER, CALCIUM]
    page = (tmp_path / "calcio.html").read_text(encoding="utf-8")
    assert '"type":"scatter3d"' in page
    assert "<script src" not in page


def test_the_explorer_draws_the_senses_beside_their_lines(mixed):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with lexicon.serving(mixed) as url, sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{url}/noun/calcio")
        page.get_by_text("its senses in the corpus").click()
        expect(page.locator("#space canvas").first).to_be_visible(timeout=60_000)
        page.get_by_text("19 lines").click()
        expect(page.locator(".concordance li")).to_have_count(19)
        expect(page.locator(".concordance")).to_contain_text("</script><script>")
        assert (faults, page.evaluate("window.hacked")) == ([], None)
        rare = httpx2.get(f"{url}/senses/arbitro", trust_env=False)
        assert (rare.status_code, "too rare" in rare.text) == (404, True)
