import io
import shutil

import pytest
import rdflib
from pyoxigraph import RdfFormat
from pyshacl import validate
from rdf.rdf_samples import in_memory

import lexicon
from lexicon.rdf.pieces import pieces
from lexicon.rdf.sparql import run_query
from lexicon.resources.cache import shipped

BASE = "https://example.org/lexicon/"
DETAILS = {
    "title": 'Il "glossario"',
    "creator": "https://orcid.org/0000-0002-1825-0097",
    "licence": "cc by-sa",
}


def exported(first, *others, format="turtle", **options):
    first.export(file := io.BytesIO(), format, others=others, **options)
    return file.getvalue()


def asked(turtle, query):
    return sorted(run_query(in_memory(turtle), query).rows)


@pytest.fixture(scope="module")
def joint(manuals):
    return exported(*manuals, **DETAILS)


@pytest.mark.parametrize("filters", [{}, {"top": 2}])
def test_the_joint_graph_passes_the_shapes(manuals, filters):
    graph = rdflib.Graph().parse(data=exported(*manuals, **filters), format="turtle")
    conforms, _, report = validate(graph, shacl_graph=str(shipped("ontology") / "shapes.ttl"))
    assert conforms, report


def test_a_synset_is_one_node_whatever_the_bases(manuals, write, tmp_path):
    text = write("en.txt", "The layer mask covers the background color.")
    other = lexicon.build(text, tmp_path / "en", lang="en", base_iri="https://other.example/", store=False)
    counts = (
        "SELECT (COUNT(DISTINCT ?synset) AS ?nodes) (COUNT(DISTINCT ?ili) AS ?ilis) { ?synset wn:ili ?ili }"
    )
    ((nodes, ilis),) = manuals[0].query(counts, other).rows
    assert nodes == ilis > 0


def test_an_entry_keeps_its_iri_unless_that_is_taken(joint):
    labels = '"layer mask"@en "file system"@it "file system"@en'
    query = f"SELECT ?entry {{ VALUES ?label {{ {labels} }} ?entry rdfs:label ?label }}"
    names = [iri.removeprefix(f"{BASE}entry/") for (iri,) in asked(joint, query)]
    assert names == ["file-system", "file-system%40en", "layer-mask"]
    assert asked(joint, "SELECT ?lexicon ?lang { ?lexicon lime:language ?lang }") == [
        (f"{BASE}en/lexicon", "en"),
        (f"{BASE}lexicon", "it"),
    ]


def test_two_lexicons_of_one_language_and_base_stay_apart(manuals, tmp_path):
    copy = shutil.copytree(manuals[0].path, tmp_path / "copy")
    found = lexicon.query(
        manuals[0].path, 'SELECT ?entry { ?entry rdfs:label "canale alfa"@it }', others=[copy]
    )
    assert sorted(iri for (iri,) in found.rows) == [
        f"{BASE}entry/canale-alfa",
        f"{BASE}it-2/entry/canale-alfa",
    ]
    with pytest.raises(lexicon.InputError, match="named twice"):
        exported(manuals[0], manuals[0])


def test_each_syntax_and_each_cutting_has_the_same_triples(manuals, joint, tmp_path):
    whole = set(in_memory(joint))
    assert set(in_memory(exported(*manuals, format="ntriples", **DETAILS), RdfFormat.N_TRIPLES)) == whole
    (file := tmp_path / "joint.ttl").write_bytes(joint)
    for size in 700, 10**7:
        assert {quad for piece in pieces(file, size) for quad in in_memory(piece)} == whole


def test_the_dataset_has_the_users_title_creator_and_licence(joint, sample, tmp_path):
    query = "SELECT ?title ?by ?licence { ?set dct:title ?title ; dct:creator ?by ; dct:license ?licence }"
    said = DETAILS["title"], DETAILS["creator"], "https://creativecommons.org/licenses/by-sa/4.0/"
    assert said in asked(joint, query) and len(asked(joint, query)) == 3
    built = lexicon.build(sample, tmp_path / "titled", store=False, **DETAILS)
    assert asked(exported(built), query) == [said]
    assert said[2].encode() in exported(built, format="wn-lmf") and said[2].encode() in exported(
        built, format="tbx"
    )
    with pytest.raises(lexicon.InputError, match="names no licence"):
        exported(built, licence="free")


def test_a_wordnet_file_holds_each_lexicon(manuals):
    text = exported(*manuals, format="wn-lmf")
    assert (
        b'id="nominals-it"' in text and b'id="nominals-en"' in text and text.count(b"<LexicalResource") == 1
    )


def test_lexicons_that_are_published_together_answer_as_they_do_here(manuals, server):
    italian, english = manuals
    italian.publish(server.store(), graph=(graph := "https://example.org/both"), others=[english])
    for name, phrase, expected in (
        ("translations", "layer mask", "maschera di livello"),
        ("equivalent-nominals", "maschera di livello", "layer mask"),
        ("kinds-of", "mask", "layer mask"),
        ("kinds-of", "cutlery", "dessert fork"),
    ):
        here = list(italian.query(name, english, phrase=phrase).rows)
        assert [row[0] for row in here] == [expected]
        assert list(lexicon.query(server.query(), name, {"phrase": phrase}, graph=graph).rows) == here
