import io
import shutil

import networkx as nx
import polars as pl
import pytest

import lexicon
from lexicon.rdf.store import open_store
from lexicon.terms.acronyms import stands_for
from lexicon.views.stores import store_path

TEXT = """L'insufficienza renale è grave.
Chi ha un'insufficienza renale beve poco. L'insufficienza renale peggiora.

L'insufficienza dei reni si cura. L'insufficienza renale acuta (IRA) è improvvisa.

La raccolta dei rifiuti è settimanale. La raccolta dei rifiuti costa. Il comune cura la raccolta rifiuti.

Arrivano migliaia di uomini. Partono per la luna di miele. Compra una tazza da tè e beve una tazza di tè.
"""


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    (folder / "text.txt").write_text(TEXT, encoding="utf-8")
    return lexicon.build(folder / "text.txt", folder / "lexicon")


@pytest.fixture
def mine(linked, tmp_path):
    return lexicon.Lexicon(shutil.copytree(linked.path, tmp_path / "mine"))


def kinds(opened, phrase):
    return {kind: under for kind, under, _ in opened.query("kinds-of", phrase=phrase).rows}


def variants(opened, phrase):
    return {variant: role for variant, role, _ in opened.query("variants-of", phrase=phrase).rows}


def test_a_long_nominal_is_under_its_part_and_that_under_its_head(linked):
    assert kinds(linked, "insufficienza renale") == {"insufficienza renale acuta": "insufficienza renale"}
    assert kinds(linked, "Insufficienze") == {
        "insufficienza renale": "insufficienza",
        "insufficienza dei reni": "insufficienza",
        "insufficienza renale acuta": "insufficienza renale",
    }


@pytest.mark.parametrize("noun", ["migliaio", "uomo", "luna", "miele", "rene"])
def test_a_measure_an_idiom_and_a_modifier_have_no_kinds(linked, noun):
    assert kinds(linked, noun) == {}


def test_kinds_go_on_through_the_wordnet(linked):
    assert "tazza da tè" in kinds(linked, "contenitore")
    network = linked.network("kinds")
    assert list(network.successors("insufficienza-renale-acuto")) == ["insufficienza-renale"]
    assert nx.has_path(network, "tazza-da-tè", "00001740-n")
    assert network.out_degree("luna-di-miele") == 0


def test_an_article_names_its_variants_and_a_variants_its_preferred_term(linked):
    assert linked.entry("insufficienza renale").links["variants"] == "insufficienza dei reni"
    assert linked.entry("insufficienza dei reni").links["variant of"] == "insufficienza renale"


def test_shapes_of_one_concept_are_variants_and_a_false_friend_is_not(linked):
    assert variants(linked, "insufficienza renale") == {"insufficienza dei reni": "variant"}
    assert variants(linked, "raccolta rifiuti") == {"raccolta dei rifiuti": "preferred term"}
    assert variants(linked, "insufficienza renale acuta") == {"IRA": "acronym"}
    assert variants(linked, "tazza da tè") == {}


def test_terms_and_the_glossary_have_one_row_for_a_concept(linked):
    terms = linked.terms()
    term = terms.row(by_predicate=pl.col("phrase") == "insufficienza renale", named=True)
    assert term["variants"] == "insufficienza dei reni" and "insufficienza dei reni" in term["forms"].split(
        "|"
    )
    assert "insufficienza dei reni" not in terms["phrase"]
    linked.export(file := io.BytesIO(), "tbx")
    assert file.getvalue().count(b"<conceptEntry") == len(terms)
    assert b"<term>insufficienza dei reni</term>" in file.getvalue()


def test_the_user_mends_links_and_takes_that_back(mine):
    before = set(open_store(store_path(mine.snapshot())))
    made = [
        mine.correct("insufficienza dei reni", variant_of="none"),
        mine.correct("tazza di tè", variant_of="tazze da tè"),
        mine.correct("luna di miele", kind_of="head"),
        mine.correct("raccolta rifiuti", kind_of="raccolta dei rifiuti"),
        mine.correct("insufficienza renale acuta", kind_of="none"),
    ]
    assert variants(mine, "insufficienza renale") == kinds(mine, "insufficienza renale") == {}
    assert list(mine.query("variants-of", phrase="tazza da tè").rows) == [("tazza di tè", "variant", 1.0)]
    assert kinds(mine, "luna") == {"luna di miele": "luna"}
    assert kinds(mine, "raccolta dei rifiuti") == {"raccolta rifiuti": "raccolta dei rifiuti"}
    for number in made:
        mine.undo(number)
    assert set(open_store(store_path(mine.snapshot()))) == before


def test_no_link_leads_to_a_rejected_entry(mine):
    mine.correct("tazza di tè", variant_of="tazza da tè")
    for phrase in "insufficienza renale", "tazza da tè":
        mine.correct(phrase, "reject")
    assert kinds(mine, "insufficienza")["insufficienza renale acuta"] == "insufficienza"
    assert mine.entries().drop_nulls("variant_of")["phrase"].to_list() == ["raccolta rifiuti"]


@pytest.mark.parametrize("target", ["cane da caccia", "tazza di tè"])
def test_a_link_needs_another_entry(mine, target):
    with pytest.raises(lexicon.InputError, match="another entry"):
        mine.correct("tazza di tè", variant_of=target)


@pytest.mark.parametrize(
    ("acronym", "phrase", "fits"),
    [
        ("WTG", "wind turbine generator", True),
        ("WTG", "turbine generator", False),
        ("UE", "paesi membri", False),
    ],
)
def test_an_acronym_must_spell_the_whole_nominal(acronym, phrase, fits):
    assert stands_for(acronym, phrase) == fits


def test_two_drugs_of_one_class_are_no_synonyms(write, tmp_path):
    text = write(
        "drugs.txt", "L'uso di gefitinib è raro. L'uso del mitotano è raro. L'uso del mitotano cresce."
    )
    assert lexicon.build(text, tmp_path / "drugs", store=False).entries()["variant_of"].count() == 0


def test_an_ordinal_after_a_bare_preposition_is_part_of_the_kind(write):
    text = write("text.txt", "La terapia di prima linea fallisce. Il ricordo del primo giorno resta.")
    found = lexicon.extract(text)["phrase"].to_list()
    assert "terapia di prima linea" in found and "primo giorno" not in found
    assert lexicon.classify(["ustione di secondo grado", "primo piano"])["error"].count() == 0
