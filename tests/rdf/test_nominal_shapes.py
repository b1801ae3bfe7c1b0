import polars as pl
import pytest
from rdf.rdf_samples import in_memory, shapes, turtle

import lexicon
from lexicon.rdf.sparql import run_query

ENGLISH = [
    *(
        "renal failure",
        "kidney failure",
        "QT interval",
        "vitamin D",
        "angle of attack",
        "oil price",
        "price of oil",
    ),
    *("left ventricular ejection fraction", "chronic renal failure", "stone wall", "wall of stone"),
]
COMPONENTS = """
    SELECT ?word ?pos {
      ?entry rdfs:label ?phrase ; ?place ?component FILTER (STRSTARTS(STR(?place), STR(rdf:_)))
      ?component decomp:correspondsTo ?thing . ?thing rdfs:label ?word
      OPTIONAL { ?thing lexinfo:partOfSpeech ?kind } BIND (STRAFTER(STR(?kind), "#") AS ?pos)
    } ORDER BY ?place"""


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    (folder / "terms.txt").write_text("\n".join(ENGLISH), encoding="utf-8")
    built = lexicon.build(folder / "terms.txt", folder / "lexicon", terms=True, lang="en", store=False)
    return in_memory((built.path / "lexicon.ttl").read_bytes())


def table(store, query, **bindings):
    return run_query(store, query, bindings=bindings).to_polars()


def components(store, phrase):
    return " | ".join(" ".join(filter(None, row)) for row in table(store, COMPONENTS, phrase=phrase).rows())


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("insufficienza renale", "insufficienza noun | renale adjective"),
        ("principio attivo", "principio noun | attivo adjective"),
        ("alta tensione", "alto adjective | tensione noun"),
        ("treno merci", "treno noun | merce noun"),
        ("malattia di Crohn", "malattia noun | di preposition | Crohn properNoun"),
        ("vitamina C", "vitamina noun | C symbol"),
        ("diabete di tipo 2", "diabete noun | di preposition | tipo 2"),
        ("insufficienza renale cronica", "insufficienza renale | cronico adjective"),
        ("danno renale da farmaco", "danno noun | renale adjective | da preposition | farmaco noun"),
    ],
)
def test_components_stand_once_each_in_text_order(sample_store, phrase, expected):
    assert components(sample_store, phrase) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("renal failure", "renal adjective | failure noun"),
        ("QT interval", "QT properNoun | interval noun"),
        ("vitamin D", "vitamin noun | D symbol"),
        ("angle of attack", "angle noun | of preposition | attack noun"),
        ("chronic renal failure", "chronic adjective | renal failure"),
        ("left ventricular ejection fraction", "left ventricle | ejection fraction"),
    ],
)
def test_english_components_stand_once_each_in_text_order(english, phrase, expected):
    assert components(english, phrase) == expected


def test_a_classifier_has_no_noun_sense_or_paraphrase(sample_store):
    for lemma in "attivo", "alto", "cronico", "c", '"2"':
        assert table(
            sample_store, "SELECT ?s { ?w nl:lemma ?lemma ; ontolex:sense ?s }", lemma=lemma
        ).is_empty()
        assert len(table(sample_store, "SELECT ?w { ?w nl:lemma ?lemma }", lemma=lemma)) == 1
    found = table(sample_store, "SELECT ?phrase { ?e rdfs:label ?phrase ; ontolex:sense/nl:paraphrase ?p }")
    assert "rifiuti urbani" in found["phrase"]
    assert {"principio attivo", "alta tensione", "vitamina C"}.isdisjoint(found["phrase"])


def test_a_name_and_a_common_noun_that_are_spelt_alike_share_no_sense():
    name = shapes().filter(phrase="malattia di Crohn")
    noun = name.with_columns(key=pl.lit("malattia-di-Crohn"), n2=pl.lit("Crohn"), pattern=pl.lit("N+P+N"))
    senses = table(
        in_memory(turtle(name, noun)), 'SELECT DISTINCT ?s { ?w nl:lemma "crohn" ; ontolex:sense ?s }'
    )
    assert len(senses) == 2


@pytest.mark.parametrize(
    ("query", "bindings", "phrases"),
    [
        ("nominals-of-noun", {"noun": "rene"}, {"insufficienza renale", "insufficienza di rene"}),
        ("nominals-of-noun", {"noun": "Crohn"}, {"malattia di Crohn"}),
        ("nominals-of-noun", {"noun": "attivo"}, set()),
        (
            "nominals-of-adjective",
            {"adjective": "renale"},
            {"insufficienza renale", "danno renale da farmaco"},
        ),
        (
            "nominals-under-synset",
            {"synset": "05332802-n"},
            {"insufficienza renale", "insufficienza di rene"},
        ),
        ("noun-as-landmark", {"noun": "rene"}, {"insufficienza renale", "insufficienza di rene"}),
        ("noun-as-trajector", {"noun": "rene"}, set()),
        ("noun-as-trajector", {"noun": "tensione"}, {"alta tensione"}),
        ("noun-as-landmark", {"noun": "tipo"}, {"diabete di tipo 2"}),
    ],
)
def test_a_query_finds_a_noun_in_any_shape(sample_store, query, bindings, phrases):
    assert set(table(sample_store, query, **bindings)["phrase"]) == phrases


def test_the_other_pole_is_a_noun_where_it_has_one(sample_store):
    found = table(sample_store, "noun-as-trajector", noun="insufficienza")
    assert sorted(found["landmark"]) == ["cronico", "rene", "rene"]


def test_a_nominal_is_listed_though_its_part_was_left_out():
    store = in_memory(turtle(shapes().filter(phrase="diabete di tipo 2")))
    found = table(store, "noun-as-trajector", noun="diabete")
    assert found.select("phrase", "landmark").rows() == [("diabete di tipo 2", None)]


def test_an_adjective_says_the_same_as_its_noun_and_a_long_nominal_says_more():
    store = in_memory(turtle(shapes()))
    assert set(table(store, "synonymous-nominals")["phrase"]) == {
        "insufficienza renale",
        "insufficienza di rene",
    }
    for one, other in [pair := ("insufficienza renale", "insufficienza di rene"), pair[::-1]]:
        assert table(store, "equivalent-nominals", phrase=one)["equivalent"].to_list() == [other]
    assert table(store, "several-prepositions").is_empty()


def test_a_compound_says_the_same_as_its_mirror_image(english):
    assert "price of oil" in table(english, "equivalent-nominals", phrase="oil price")["equivalent"]


def test_the_material_is_the_modifier_on_either_side(english):
    found = table(english, "made-of", synset="00001740-n").filter(pl.col("phrase").str.contains("wall"))
    assert set(found["material"]) == {"stone"}


def test_the_terms_are_listed_best_first(sample_store):
    expected = shapes().filter(pl.col("termhood") >= 0.3)["phrase"].to_list()
    assert table(sample_store, "terms")["phrase"].to_list() == expected
    assert table(sample_store, "terms", min_termhood="0.8")["phrase"].to_list() == expected[:2]


def test_the_triples_keep_the_termhood_as_built(own):
    before = own.query("terms").to_polars()
    assert before["phrase"].to_list()[0] == own.terms()["phrase"][0]
    own.correct(before["phrase"][0], action="reject")
    assert own.query("terms").to_polars().rows()[:5] == before.rows()[1:6]
