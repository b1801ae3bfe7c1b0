import subprocess

import pytest
import rdflib
from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper

import lexicon

BASE = "https://example.org/lexicon/"
LABEL = f"SELECT ?phrase WHERE {{ <{BASE}entry/città-di-arte> rdfs:label ?phrase }}"
GRAPH = "CONSTRUCT WHERE { entry:città-di-arte rdfs:label ?phrase }"
ANY = "ASK { ?s ?p ?o }"
DIRECT, FORM = "application/sparql-query", "application/x-www-form-urlencoded"


def phrases(answer):
    return [row["phrase"]["value"] for row in answer["results"]["bindings"]]


def ask(client, query, **fields):
    return client.get("/sparql", params={"query": query, **fields}).json()["boolean"]


def test_a_query_comes_by_get_by_form_or_directly(client):
    responses = [
        client.get("/sparql", params={"query": LABEL}),
        client.post("/sparql", data={"query": LABEL}),
        client.post("/sparql", data={"query": LABEL}, headers={"Content-Type": f"{FORM}; charset=UTF-8"}),
        client.post("/sparql", content=LABEL, headers={"Content-Type": f'{DIRECT}; charset="utf-8"'}),
    ]
    assert [phrases(response.json()) for response in responses] == [["città d'arte"]] * 4


@pytest.mark.parametrize(
    "kind",
    ["application/sparql-results+json", "application/sparql-results+xml", "text/tab-separated-values"],
)
def test_solutions_come_in_the_format_that_accept_prefers(client, kind):
    response = client.get("/sparql", params={"query": LABEL}, headers={"Accept": f"*/*;q=0.1, {kind}"})
    assert response.headers["content-type"].partition(";")[0] == kind
    (row,) = parse_query_results(response.content, QueryResultsFormat.from_media_type(kind))
    assert row["phrase"].value == "città d'arte"


def test_csv_follows_the_standard(client):
    response = client.get("/sparql", params={"query": LABEL}, headers={"Accept": "text/csv"})
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert response.text == "phrase\r\ncittà d'arte\r\n"


@pytest.mark.parametrize(
    "kind", ["text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"]
)
@pytest.mark.parametrize("query", [GRAPH, "DESCRIBE entry:città-di-arte"])
def test_graphs_come_in_the_format_that_accept_prefers(client, kind, query):
    accept = f"application/sparql-results+json, {kind};q=0.5"
    response = client.get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == kind
    quads = parse(response.content, RdfFormat.from_media_type(kind))
    assert "città d'arte" in [quad.object.value for quad in quads]


def test_xml_stays_well_formed_with_a_control_character(client):
    query = r'SELECT ("a\u0001b" AS ?text) {}'
    response = client.get("/sparql", params={"query": query}, headers={"Accept": "application/xml"})
    assert "a\ufffdb" in response.text


def test_dataset_parameters_override_from(client):
    elsewhere = "ASK FROM <urn:other> { ?s ?p ?o }"
    assert ask(client, ANY) and ask(client, f"ASK FROM <{BASE}> {{ ?s ?p ?o }}")
    assert not ask(client, elsewhere)
    assert ask(client, elsewhere, **{"default-graph-uri": BASE})
    assert not ask(client, f"ASK FROM <{BASE}> {{ ?s ?p ?o }}", **{"default-graph-uri": "urn:other"})
    assert not ask(client, ANY, **{"named-graph-uri": "urn:other"})
    direct = {"content": ANY, "headers": {"Content-Type": DIRECT}}
    assert client.post("/sparql?default-graph-uri=urn:other", **direct).json()["boolean"] is False


def test_the_lexicon_is_also_the_named_graph_of_its_base(client):
    named = "ASK { GRAPH : { ?s ?p ?o } }"
    assert ask(client, named) and ask(client, named, **{"named-graph-uri": BASE})
    assert not ask(client, named, **{"default-graph-uri": BASE})
    assert ask(client, "ASK FROM : { ?s ?p ?o }") and ask(
        client, "ASK FROM NAMED : { GRAPH ?g { ?s ?p ?o } }"
    )


def test_relative_iris_start_from_the_base(client):
    assert ask(client, "ASK { <entry/statua-di-pietra> a ontolex:MultiWordExpression }")


def test_with_no_query_the_service_describes_itself(client):
    graph = rdflib.Graph().parse(data=client.get("/sparql").text, format="turtle")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    service = graph.value(None, rdflib.RDF.type, sd.Service)
    assert str(graph.value(service, sd.endpoint)) == f"{client.url}/sparql"
    assert len(list(graph.objects(service, sd.resultFormat))) == 8
    assert client.get("/sparql", headers={"Accept": "text/html"}).headers["location"] == "/query"


def body(content, kind):
    return {"content": content, "headers": {"Content-Type": kind}}


@pytest.mark.parametrize(
    ("method", "request_", "status", "reason"),
    [
        ("PUT", {"params": {"query": ANY}}, 405, "read-only"),
        ("GET", {"params": [("query", ANY), ("query", ANY)]}, 400, "has 2"),
        ("POST", {"params": {"query": ANY}, **body(ANY, DIRECT)}, 400, "has 2"),
        ("POST", {"data": {"other": ANY}}, 400, "has 0"),
        ("POST", {"content": ANY}, 415, "Content-Type"),
        ("POST", body(ANY, "text/plain"), 415, "Content-Type"),
        ("POST", body(ANY.encode("utf-16"), f"{DIRECT}; charset=UTF-16"), 415, "UTF-8"),
        ("POST", body(ANY.encode("utf-16-le"), DIRECT), 400, "UTF-8"),
        ("POST", body("query=ASK%7B%7D%23citt%E0", FORM), 400, "UTF-8"),
        ("GET", {"params": {"query": "SELECT * {\n  ?s ?p }"}}, 400, "line 2, column"),
        ("GET", {"params": {"query": ANY, "default-graph-uri": "no iri"}}, 400, "not an IRI"),
        ("GET", {"params": {"query": ANY}, "headers": {"Accept": "image/png"}}, 406, "JSON, XML"),
        ("POST", {"data": {"update": "CLEAR ALL"}}, 403, "read-only"),
        ("POST", body("CLEAR ALL", "application/sparql-update"), 403, "read-only"),
        ("POST", body("DELETE WHERE { ?s ?p ?o }", DIRECT), 400, "read-only"),
        ("POST", body("ASK { FILTER" + "(" * 5000 + "1" + ")" * 5000 + "}", DIRECT), 400, "limit"),
        ("POST", body("#" * 3_000_000, DIRECT), 413, "Too Large"),
    ],
)
def test_a_bad_request_gets_its_reason(client, method, request_, status, reason):
    response = client.request(method, "/sparql", **request_)
    assert response.status_code == status and reason in response.text
    assert ask(client, ANY)


@pytest.mark.parametrize(("method", "directly"), [(GET, False), (POST, False), (POST, True)])
@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")
def test_sparqlwrapper_is_answered(client, method, directly):
    wrapper = SPARQLWrapper(f"{client.url}/sparql", returnFormat=JSON)
    wrapper.setMethod(method)
    if directly:
        wrapper.setRequestMethod(POSTDIRECTLY)
    wrapper.setQuery(LABEL)
    assert phrases(wrapper.queryAndConvert()) == ["città d'arte"]
    wrapper.setReturnFormat(XML)
    assert "città d'arte" in wrapper.queryAndConvert().toxml()
    wrapper.setQuery(GRAPH)
    assert len(wrapper.queryAndConvert()) == 1


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflibs_store_is_answered(client, method):
    graph = rdflib.Graph(SPARQLStore(f"{client.url}/sparql", method=method), identifier=BASE)
    assert str(graph.value(rdflib.URIRef(f"{BASE}entry/città-di-arte"), rdflib.RDFS.label)) == "città d'arte"


def test_curl_is_answered(client):
    words = ["curl", "-sS", "--noproxy", "*", "-H", "Accept: text/csv", "--data-urlencode", f"query={LABEL}"]
    printed = subprocess.check_output([*words, f"{client.url}/sparql"], encoding="utf-8")
    assert printed.splitlines() == ["phrase", "città d'arte"]


def test_the_stock_queries_give_the_same_rows_as_on_the_folder(client, shown):
    for stock in lexicon.stock_queries():
        remote = lexicon.query(f"{client.url}/sparql", stock.name)
        assert list(remote.rows) == list(shown.query(stock.name).rows), stock.name


def test_neighbours_can_be_reached_from_the_endpoint(client, shown):
    bindings = {"phrase": "statua di pietra"}
    rows = list(lexicon.query(f"{client.url}/sparql", "neighbours", bindings).rows)
    assert len(rows) == 10 and rows == list(shown.query("neighbours", **bindings).rows)
