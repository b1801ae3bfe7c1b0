"""Queries to real Oxigraph and Virtuoso servers, with a proxy of our own for the faults."""

import socket
from collections import Counter
from urllib.parse import urlencode

import httpx2
import pytest
from rdf.rdf_servers import ALL, CAP

from lexicon.errors import QueryError
from lexicon.rdf.sparql import run_query
from lexicon.rdf.stock import stock_queries

GRAPH = "https://example.org/lexicon/"
LEMMA = "CONSTRUCT WHERE { word:casa-noun nl:lemma ?lemma }"
on_oxigraph = pytest.mark.parametrize("server", ["oxigraph"], indirect=True)
on_virtuoso = pytest.mark.parametrize("server", ["virtuoso"], indirect=True)


@pytest.fixture
def there(published):
    return lambda query, **bindings: list(
        run_query(published.query(), query, bindings=bindings, graph=GRAPH).rows
    )


@pytest.fixture
def here(sample_store):
    return lambda query, **bindings: list(run_query(sample_store, query, bindings=bindings).rows)


@pytest.mark.parametrize("name", [stock.name for stock in stock_queries() if stock.is_portable])
def test_a_stock_query_gives_the_same_rows_there(there, here, name):
    assert there(name) == here(name)
    assert here(name) or name == "translations"  # test_collections.py asks two lexicons


@pytest.mark.parametrize(
    ("query", "bindings"),
    [
        ("nominals-of-noun", {"noun": "Città"}),
        ("attestations", {"phrase": "Morte per stenti"}),
        ("least-sure", {"limit": "3"}),
        ("ASK { entry:statua-di-pietra a ?class }", {}),
        ("ASK { entry:statua-di-burro a ?class }", {}),
        (LEMMA, {}),
        ("CONSTRUCT WHERE { ?word nl:lemma ?lemma }", {"lemma": "città"}),
        ("# added, then deleted\nSELECT ?constructions { word:casa-noun nl:lemma ?constructions }", {}),
        ("SELECT ?c { ?c nl:lemma 'casa' FILTER (?c != <urn:describe> && STR(?c) != 'insert data') }", {}),
        (r"SELECT ?name { premon:fn17-buildings\@place skos:notation ?name }", {}),
        ("SELECT ?name { ?role skos:notation ?name }", {"role": "premon:fn17-buildings@place"}),
    ],
)
def test_a_query_gives_the_same_rows_there(there, here, query, bindings):
    assert there(query, **bindings) == here(query, **bindings) != []


@pytest.mark.parametrize(
    "nouns",
    [" ".join(f"('n{n}')" for n in range(300)), "# " + "a long comment, " * 2000],
    ids=["brackets", "words"],
)
def test_the_size_guard_is_only_for_our_own_store(there, here, nouns):
    query = f"SELECT ?word {{ VALUES (?noun) {{ ('casa') {nouns}\n}} ?word nl:lemma ?noun }}"
    assert there(query) == [(f"{GRAPH}word/it/casa-noun",)]
    with pytest.raises(QueryError, match="limit"):
        here(query)


def test_the_url_may_name_the_graph(published):
    named = f"{published.query()}?{urlencode({'default-graph-uri': GRAPH})}"
    assert set(run_query(named, ALL).rows) == published.held(GRAPH)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?a ?b ?c }",
        "SELECT ?p { ?s ?p ?o }  # rows that repeat",
        "SELECT DISTINCT ?s ?p { ?s ?p ?o OPTIONAL { ?s rdfs:label ?label } }",
        "SELECT ?s ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s ?p",
        f"SELECT ?s ?o FROM <{GRAPH}> {{ ?s ?p ?o }} ORDER BY ?p",
    ],
)
def test_an_answer_past_the_servers_cap_comes_whole(there, here, query):
    assert Counter(there(query)) == Counter(rows := here(query))
    assert len(rows) > CAP


@pytest.mark.parametrize(
    "window", ["", f"LIMIT {CAP}", f"LIMIT {2 * CAP + 7} OFFSET 9", "OFFSET 13 LIMIT 9000"]
)
def test_pages_keep_the_order_and_the_window(there, here, window):
    query = f"SELECT ?s {{ ?s ?p ?o }} ORDER BY DESC(STR(?s)) {window}"
    assert there(query) == here(query)


@on_virtuoso
@pytest.mark.parametrize(
    "query", ["CONSTRUCT WHERE { ?s ?p ?o }", "DESCRIBE ?s { ?s ?p ?o }", f"{ALL} ORDER BY RAND()"]
)
def test_an_answer_that_cannot_come_whole_is_refused(there, query):
    with pytest.raises(QueryError, match=f"cuts an answer at {CAP} rows"):
        there(query)


@on_virtuoso
def test_a_stores_own_extensions_can_be_used(there):
    assert there("SELECT (bif:length('casa') AS ?n) {}") == [(4,)]


@on_oxigraph
def test_a_partial_answer_after_a_time_out_is_refused(proxy):
    empty = {"head": {"vars": []}, "results": {"bindings": []}}
    proxy.fault = lambda request: httpx2.Response(200, headers={"X-SQL-State": "S1TAT"}, json=empty)
    with pytest.raises(QueryError, match="only a part"):
        run_query(proxy.url, ALL)


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_query_follows_a_redirect_whole(published, proxy, here, status):
    moved = httpx2.Response(status, headers={"Location": published.query_path})
    proxy.fault = lambda request: moved if request.path == "/old" else None
    assert list(run_query(f"{proxy.url}/old", LEMMA, graph=GRAPH).rows) == here(LEMMA)


@on_oxigraph
def test_a_password_follows_no_redirect(proxy):
    proxy.fault = lambda request: 302 if request.path == "/query" else 401
    with pytest.raises(QueryError, match="401") as raised:
        run_query(proxy.url.replace("//", "//anna:segreto@") + "/query", "ASK {}")
    assert "segreto" not in str(raised.value)
    assert [r.authorization for r in proxy.seen if r.method == "POST"] == ["Basic YW5uYTpzZWdyZXRv", None]


@on_virtuoso
def test_a_query_logs_in_by_digest(server):
    url = server.root.replace("//", f"//{server.login}") + "/sparql-auth"
    assert list(run_query(url, "SELECT (1 AS ?n) {}").rows) == [(1,)]


@on_virtuoso
def test_the_servers_reason_is_given(there):
    with pytest.raises(QueryError, match=r"500 .*Division by 0$"):
        there("SELECT (1/0 AS ?n) {}")


@on_oxigraph
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (302, "302 Found"),
        (
            httpx2.Response(500, html="<head><title>x</title></head><p>Disk\x1b\nfull &amp; more"),
            ": Disk full & more$",
        ),
        (httpx2.Response(200, html=""), "no SPARQL results"),
        (httpx2.Response(200, text="Benvenuti"), "no SPARQL results"),
    ],
)
@pytest.mark.parametrize("query", [ALL, "CONSTRUCT WHERE { ?s ?p ?o }"])
def test_what_is_not_an_answer_is_named(proxy, reply, message, query):
    proxy.fault = lambda request: reply
    with pytest.raises(QueryError, match=message):
        run_query(proxy.url, query)


@on_oxigraph
@pytest.mark.parametrize("update", ["CLEAR ALL", "DEFINE sql:log-enable 2 delete { ?s ?p ?o } { ?s ?p ?o }"])
def test_an_update_is_never_sent(proxy, update):
    with pytest.raises(QueryError, match="read-only"):
        run_query(proxy.url, update)
    assert proxy.seen == []


def test_an_endpoint_that_is_down_gets_one_line():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(QueryError, match="did not answer"):
            run_query(f"http://127.0.0.1:{deaf.getsockname()[1]}/query", "least-sure")
