"""FROM, FROM NAMED and GRAPH on a lexicon's own store."""

from collections import Counter
from itertools import product

import pytest
from pyoxigraph import NamedNode, Store
from rdf.rdf_samples import entries, in_memory, turtle

from lexicon.errors import QueryError
from lexicon.rdf.sparql import result_of, run_query
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI as BASE
from lexicon.rdf.vocabulary import prefixes

HOUSE = "?w nl:lemma 'casa'"
DATASETS = [
    "",
    f"FROM <{BASE}>",
    "from :",
    "FROM ex:lexicon\\/",
    "FROM <>",
    "FROM NAMED :",
    f"FROM : FROM NAMED <{BASE}> FROM NAMED <urn:other>",
    "FROM <urn:other>",
    "FROM <urn:other> FROM :",
    "FROM <urn:other> FROM NAMED :",
]
PATTERNS = [
    HOUSE,
    f"GRAPH <{BASE}> {{ {HOUSE} }}",
    f"graph?g{{{HOUSE}}}",
    f"GRAPH <urn:other> {{ {HOUSE} }}",
    f"GRAPH : {{ SELECT ?w {{ {HOUSE} }} }}",
    f"GRAPH ?g {{ {HOUSE} GRAPH : {{ ?w rdfs:label ?l }} }}",
    f"GRAPH : {{ {HOUSE} }} OPTIONAL {{ ?w rdfs:label ?l }}",
    f"{{ {HOUSE} }} UNION {{ GRAPH ?g {{ {HOUSE} }} }}",
    f"VALUES ?g {{ : <urn:other> }} GRAPH ?g {{ {HOUSE} }} BIND (STR(?w) AS ?l) FILTER isIRI(?w)",
    f"?w rdfs:label ?l FILTER EXISTS {{ GRAPH : {{ {HOUSE} }} }}",
    f"GRAPH : {{ {HOUSE} }} . ?w rdfs:label ?l",
    f"GRAPH ?g {{ {HOUSE} }} FILTER NOT EXISTS {{ ?w rdfs:label ?any }}",
]


@pytest.mark.filterwarnings("ignore:the graph <urn")
def test_a_folder_answers_as_a_store_that_has_the_lexicon_as_a_named_graph(sample_folder, sample_store):
    named = Store()
    for graph in None, NamedNode(BASE):
        named.load(path=sample_folder / "lexicon.ttl", to_graph=graph)
    sizes = set()
    for dataset, pattern in product(DATASETS, PATTERNS):
        query = f"PREFIX ex: <https://example.org/> SELECT ?w ?g ?l {dataset} {{ {pattern} }}"
        expected = Counter(result_of(named.query(query, prefixes=prefixes(), base_iri=BASE)).rows)
        assert Counter(run_query(sample_store, query).rows) == expected, query
        sizes.add(expected.total())
    assert sizes == {0, 1, 2}


def test_another_graph_is_empty_with_a_warning_unless_the_lexicon_is_given_its_name(sample_store):
    query = f"ASK FROM <urn:mine> {{ {HOUSE} }}"
    with pytest.warns(UserWarning, match=f"<urn:mine> is empty here.*{BASE}"):
        assert list(run_query(sample_store, query).rows) == [(False,)]
    assert list(run_query(sample_store, query, graph="urn:mine").rows) == [(True,)]


def test_two_lexicons_are_named_together():
    store = in_memory(turtle(entries()[:1]) + turtle(entries()[1:2], base_iri="https://altro.example/"))
    count = "SELECT (COUNT(*) AS ?n) {} {{ ?e a ontolex:MultiWordExpression }}"
    assert list(run_query(store, count.format(f"FROM <{BASE}> FROM <https://altro.example/>")).rows) == [(2,)]
    for query in count.format(f"FROM <{BASE}>"), "ASK { GRAPH ?g { ?s ?p ?o } }":
        with pytest.raises(QueryError, match="make one graph"):
            run_query(store, query)
