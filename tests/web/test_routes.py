import csv
import html
import io
import re
import signal
import subprocess
import sys
from urllib.parse import quote

import httpx2
import polars as pl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

import lexicon

BASE = "https://example.org/lexicon/"
TURTLE, HTML = {"Accept": "text/turtle"}, {"Accept": "text/html"}
QUOTED = "SELECT ?text { entry:scatola-di-cartone ontolex:sense/frac:attestation/rdf:value ?text }"


def links(response):
    return {html.unescape(url) for url in re.findall(r'(?:href|src)="([^"]*)"', response.text)}


def test_the_iris_of_each_kind_resolve_to_turtle_and_to_a_page(client, shown):
    subjects = sorted({quad.subject.value for quad in parse(path=shown.path / "lexicon.ttl")})
    paths = [iri.removeprefix(BASE) for iri in subjects if iri.startswith(BASE)]
    one_of_each = {path.partition("/")[0]: path for path in paths}.values()
    assert len(one_of_each) > 10
    for path in {*one_of_each, *(path for path in paths if "%" in path or "città" in path)}:
        response = client.get(f"/{path}", headers=TURTLE)
        assert response.status_code == 200, response.text
        quads = parse(response.content, RdfFormat.TURTLE)
        assert BASE + path in {quad.subject.value for quad in quads}
        page = client.get(f"/{path}", headers=HTML)
        assert (page.status_code, page.headers["content-type"]) == (200, "text/html; charset=utf-8"), path


def test_an_entrys_turtle_holds_its_senses_and_attestations(client):
    response = client.get("/lexicon/entry/statua-di-pietra", headers=TURTLE, follow_redirects=True)
    graph = rdflib.Graph().parse(data=response.text, format="turtle")
    assert any("il vento dal nord" in text for text in graph.objects(None, rdflib.RDF.value))
    assert [client.get("/entry/nulla", headers=kind).status_code for kind in (TURTLE, HTML)] == [404, 404]


def test_every_link_of_the_main_pages_leads_to_a_page_of_ours(client):
    pages = "/", "/entry/casa-in-montagna", "/noun/casa", "/graph/casa-in-montagna", "/query", "/api"
    found = {url for page in pages for url in links(client.get(page))} - {"#main"}
    assert all(re.match("/(?!/)", url) for url in found)
    for url in found:
        assert client.get(url, headers=HTML).status_code == 200, url


def test_enter_in_the_search_box_opens_an_exact_match(client):
    def place(text):
        return client.get("/search", params={"q": text, "go": ""}).headers.get("location")

    assert [place(text) for text in ("Cane da caccia", "casa", "cas")] == [
        "/entry/cane-da-caccia",
        "/noun/casa",
        None,
    ]


def test_a_leading_equals_sign_stays_text_in_downloads(client):
    def download(suffix):
        return client.get("/query", params={"query": QUOTED, "download": suffix})

    (text,) = [row["text"]["value"] for row in download("json").json()["results"]["bindings"]]
    query = (
        f"SELECT (CONCAT('=', ?quoted) AS ?text) {{ {QUOTED.partition('{')[2].replace('?text', '?quoted')}"
    )
    sheets = {
        suffix: client.get("/query", params={"query": query, "download": suffix}).content
        for suffix in ("csv", "tsv", "xlsx")
    }
    assert "</script>" in text
    assert pl.read_excel(sheets["xlsx"])["text"].to_list() == [f"={text}"]
    for suffix, delimiter in ("csv", ","), ("tsv", "\t"):
        rows = csv.reader(io.StringIO(sheets[suffix].decode("utf-8-sig")), delimiter=delimiter)
        assert list(rows) == [["text"], [f"'={text}"]]


def test_a_stock_querys_variable_stays_data(client):
    response = client.get("/query", params={"stock": "nominals-of-noun", "noun": 'casa" } ?s ?p ?o } #'})
    assert response.status_code == 200 and "0 rows" in response.text


def test_the_page_says_when_it_shows_only_the_first_rows(client):
    response = client.get("/query", params={"query": "SELECT * { ?s ?p ?o } LIMIT 1200"})
    assert "the first 500 of 1,200 rows" in response.text


def test_the_api_classifies_and_finds_neighbours_as_python_does(client, shown):
    phrases = ["busto di granito", "di"]
    expected = lexicon.classify(phrases).to_dicts()
    assert client.get("/api/classify", params={"phrase": phrases}).json() == expected
    assert client.post("/api/classify", json=[phrases[0], {"phrase": "di", "left": "un"}]).json() == expected
    found = client.get("/api/neighbours", params={"phrase": phrases[0], "k": 3}).json()
    near = shown.neighbours(phrases[0], k=3)
    assert (found["neighbours"], found["relation"]) == (near.table.to_dicts(), near.relation)
    refused = client.get("/api/neighbours", params={"phrase": "di"})
    assert refused.status_code == 400 and "not a nominal" in refused.json()["detail"]


def test_the_api_reads_the_lexicon_and_describes_itself(client, shown):
    (sense,) = shown.lookup("città d'arte").to_dicts()
    assert client.get("/api/entries/città-di-arte").json() == [
        sense | {"version": shown.version("città d'arte")}
    ]
    assert client.get("/api/search?q=CITTA").json()["rows"] == shown.search("citta").to_dicts()
    assert client.get("/api/nouns/casa").json()["senses"] == len(shown.lookup("casa"))
    assert client.get("/api/counts?by=prep").json() == shown.counts("prep").to_dicts()
    document = client.get("/api/openapi.json").json()
    assert {"/classify", "/neighbours"} <= document["paths"].keys() and document["servers"] == [
        {"url": "/api"}
    ]


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(text=st.text("aà di\"'<>%/\\.*=#\0\n😀", max_size=12))
def test_no_text_makes_the_server_fail(client, text):
    fields = ["search?q", "suggestions?q", "interpret?phrase", "neighbours?phrase", "browse?offset"]
    fields += ["browse?noun", "query?query", "query?stock=made-of&synset", "api/search?q", "api/counts?by"]
    folders = "entry", "noun", "graph", "word/it", "static", "api/nouns"
    paths = [f"/{field}=" for field in fields] + [f"/{folder}/" for folder in folders]
    for path in paths:
        assert client.get(path + quote(text, safe="")).status_code < 500, path


@pytest.mark.parametrize("body", [rb'["\ud800 di pietra"]', b"\xff", b"[NaN]", b"{}"])
def test_bad_json_is_refused(client, body):
    response = client.post("/api/classify", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)


def test_an_inventory_without_poles_has_pages_too(write, tmp_path, start):
    rows = [
        "statua di pietra\tMADE <OF>",
        "muro di mattoni\tMADE <OF>",
        "casa in montagna\tAT",
        "vita in città\tAT",
    ]
    table = write("own.tsv", "\n".join(["phrase\trelation", *rows]))
    lexicon.train(table, tmp_path / "model")
    options = {"terms": True, "model": tmp_path / "model", "base_iri": "https://lessico.example/nomi#"}
    client = start(lexicon.build(table, tmp_path / "own", **options), edit=True)
    for path in "/", "/entry/statua-di-pietra", "/review", "/interpret?phrase=statua+di+pietra", "/browse":
        assert "MADE &lt;OF&gt;" in client.get(path).text and "None" not in client.get(path).text, path
    assert "as the first noun" in client.get("/noun/statua").text
    assert "statua di pietra" in client.get("/entry/statua-di-pietra", headers=TURTLE).text


def test_the_command_prints_its_address_and_ends_quietly_at_ctrl_c(shown):
    words = [sys.executable, "-m", "lexicon", "serve", str(shown.path), "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert httpx2.get(f"{url}/sparql?query=ASK{{}}", trust_env=False, timeout=60).json()["boolean"]
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1] and server.returncode == 0
        finally:
            server.kill()
