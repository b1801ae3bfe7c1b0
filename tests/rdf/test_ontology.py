import re

import polars as pl
import pytest
import rdflib
from pyoxigraph import NamedNode, parse
from pyshacl import validate
from rdf.rdf_samples import about, entries, every_shape, in_memory, shapes, turtle

from lexicon.rdf.about import header
from lexicon.rdf.outline import Outline
from lexicon.rdf.stock import stock_queries
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI, OURS, OUTSIDE, PREFIXES, SCHEMES, concepts, term
from lexicon.resources.cache import shipped
from lexicon.resources.wordnet import SUPERSENSES

ONTOLOGY = shipped("ontology")
DEFINITIONS = [quad for path in ONTOLOGY.rglob("*.ttl") if path.stem != "shapes" for quad in parse(path=path)]


def conforms(text: bytes) -> bool:
    graph = rdflib.Graph().parse(data=text, format="turtle")
    return validate(graph, shacl_graph=str(ONTOLOGY / "shapes.ttl"))[0]


def used(sample_store) -> set[str]:
    quads = [*sample_store, *DEFINITIONS, *parse(path=ONTOLOGY / "shapes.ttl")]
    iris = {node.value for quad in quads for node in quad.triple if isinstance(node, NamedNode)}
    for query in (Outline(stock.text) for stock in stock_queries()):
        body = [token for token in query.tokens if token.start >= len(query.prologue)]
        iris |= {query.iri(token, {}) for token in body if token.kind in ("name", "iri")}
    return iris


def test_the_shapes_pass():
    assert conforms(turtle(every_shape()))


def test_the_shapes_allow_a_users_inventory_with_no_poles_head_or_phrase_type():
    own = entries()[:2].drop("order", "head", "phrase_type").with_columns(relation=pl.lit("fatto di / con"))
    written = turtle(own, inventory=None)
    assert b"concept:relation-fatto%20di%20%2F%20con a nl:Relation" in written
    assert conforms(written)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("nl:confidence 0.95", "nl:confidence 1.95"),
        ("nl:relation celli-nissim:OP", "nl:relation celli-nissim:XX"),
        ("nl:landmark component:pietra-n2-sg", "nl:landmark component:statua-n1-sg"),
        ("nl:landmark component:pietra-n2-sg ;", ""),
        ("nl:head component:statua-n1-sg", "nl:head component:tavolo-n1-sg"),
        ("rdf:_3 component:pietra-n2-sg ;", ""),
        ("prov:wasAttributedTo source:model-labelled ;", ""),
        ('ontolex:writtenRep "statua di pietra"@it', 'ontolex:writtenRep "statua di pietra"'),
        ("wn:hypernym synset:14580897-n", "wn:hypernym synset:0-n"),
    ],
)
def test_the_shapes_catch_broken_data(right, wrong):
    written = turtle(entries()[:2])
    assert right.encode() in written
    assert not conforms(written.replace(right.encode(), wrong.encode(), 1))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("nl:termhood 0.9", "nl:termhood 1.9"),
        (" ;\n    nl:n2Sense wordsense:rene-body-05332802", ""),
        ("nl:standsFor word:rene-noun", "nl:standsFor word:renale-adjective"),
        ("lexinfo:partOfSpeech lexinfo:adjective", "lexinfo:partOfSpeech lexinfo:determiner"),
    ],
)
def test_the_shapes_catch_a_broken_entry_with_an_adjective(right, wrong):
    written = turtle(shapes()[:1])
    assert right.encode() in written
    assert not conforms(written.replace(right.encode(), wrong.encode(), 1))


def test_each_of_our_terms_is_defined_and_commented(sample_store):
    explaining = {term("rdfs:comment"), term("skos:definition")}
    explained = {quad.subject.value for quad in DEFINITIONS if quad.predicate in explaining}
    ours = {iri for iri in used(sample_store) if iri.startswith(OURS) and "shapes#" not in iri}
    assert ours - explained == {PREFIXES["nl"]}


def test_each_outside_term_is_on_our_list(sample_store):
    listed = {namespace + name for namespace, names in OUTSIDE.values() for name in ["", *names.split()]}
    others = (OURS, DEFAULT_BASE_IRI, PREFIXES["ili"], PREFIXES["premon"], "http://www.w3.org/ns/shacl#")
    unlisted = {iri for iri in used(sample_store) - listed if not iri.startswith(others)}
    assert {iri for iri in unlisted if "license" not in iri} == {
        PREFIXES["rdf"] + name for name in ("first", "rest", "nil", "langString")
    }


def test_the_schemes_hold_the_labels_of_the_guidelines():
    assert tuple(concepts("supersense")) == SUPERSENSES
    assert {prefix: len(concepts(prefix)) for prefix in SCHEMES}["phrase"] == 21


def test_the_reference_names_each_of_our_terms():
    page = (ONTOLOGY.parent / "docs/reference/rdf.md").read_text(encoding="utf-8")
    names = {quad.subject.value.partition("#")[2] for quad in parse(path=ONTOLOGY / "ontology.ttl")} - {""}
    assert {name for name in names if f"`nl:{name}`" not in page} == set()


def test_the_worked_entry_is_what_we_write(sample_store):
    """The blocks marked `ttl` show entries that the sample lacks."""
    page = (ONTOLOGY.parent / "docs/reference/rdf.md").read_text(encoding="utf-8")
    shown = "".join(re.findall(r"```turtle\n(.*?)```", page, re.DOTALL))
    assert set() < set(in_memory(header(about()) + shown.encode())) <= set(sample_store)
