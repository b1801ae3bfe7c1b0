"""Publishing and remote queries, on a real Oxigraph server, with a proxy of our own for the faults."""

import re
import socket
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from rdf.rdf_samples import OXIGRAPH, entries, in_memory, turtle

from lexicon.errors import InputError, QueryError
from lexicon.rdf.publishing import PublishError, publish
from lexicon.rdf.sparql import run_query, stock_queries

GRAPH = "https://lessico.example/grafo?n=1#it"
ALL = "SELECT * { ?s ?p ?o }"
SMALL = 8000


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [OXIGRAPH, "serve", "--bind", f"127.0.0.1:{port}"], stderr=subprocess.PIPE
    ) as process:
        try:
            assert b"Listening" in process.stderr.readline()
            time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture
def proxy(server):
    """Passes requests on, unless its `fault` gives a status for one. It notes each in `seen`."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            front.seen.append((self.command, self.path, self.headers.get("Authorization"), len(body)))
            status, text = front.fault(self), str(self.headers).encode()
            if not status:
                headers = {
                    name: self.headers[name] for name in ("Content-Type", "Accept") if self.headers[name]
                }
                try:
                    reply = urlopen(Request(server + self.path, body or None, headers, method=self.command))
                except HTTPError as error:
                    reply = error
                status, text = reply.status, reply.read()
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(text)

        do_GET = do_PUT = do_POST = do_DELETE = answer

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as front:
        front.url, front.seen, front.fault = f"http://127.0.0.1:{front.server_port}", [], lambda request: None
        threading.Thread(target=front.serve_forever, args=[0.01], daemon=True).start()
        yield front
        front.shutdown()


@pytest.fixture
def old(server, tmp_path, monkeypatch):
    """The rows of a smaller lexicon, which the graph holds at the start."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "old.ttl").write_bytes(turtle(entries()[:1], words=7))
    publish(tmp_path / "old.ttl", f"{server}/store", graph=GRAPH)
    return held(server)


def held(server):
    return set(run_query(f"{server}/query", ALL, graph=GRAPH).rows)


def graphs(server):
    return list(run_query(f"{server}/query", "SELECT ?g { GRAPH ?g {} }").rows)


def without_updates(request):
    return 404 if request.path == "/update" else None


@pytest.mark.parametrize("fault", [lambda request: None, without_updates])
def test_the_graph_is_replaced_in_bounded_requests(server, proxy, old, sample_folder, sample_store, fault):
    proxy.fault = fault
    publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store", graph=GRAPH, request_bytes=SMALL)
    assert held(server) == set(run_query(sample_store, ALL).rows) != old
    assert max(size for *_, size in proxy.seen) < 2 * SMALL
    assert graphs(server) == [(GRAPH,)]


def test_queries_give_the_same_rows_there(server, sample_folder, sample_store):
    publish(sample_folder / "lexicon.ttl", f"{server}/store", graph=GRAPH)
    typed = ["ASK { entry:statua-di-pietra a ?class }", "CONSTRUCT WHERE { word:casa-noun nl:lemma ?lemma }"]
    cases = [
        (query, {}) for query in [*(stock.name for stock in stock_queries() if stock.is_portable), *typed]
    ]
    cases += [("nominals-of-noun", {"noun": "Città"}), ("attestations", {"phrase": "Morte per stenti"})]
    named = f"{server}/query?{urlencode({'default-graph-uri': GRAPH})}"
    assert set(run_query(named, ALL).rows) == held(server)
    for query, bindings in cases:
        there = list(run_query(f"{server}/query", query, bindings=bindings, graph=GRAPH).rows)
        assert there == list(run_query(sample_store, query, bindings=bindings).rows) != []


@pytest.mark.parametrize("updates", [True, False])
def test_a_failure_midway_keeps_the_old_graph(server, proxy, old, sample_folder, updates):
    def fault(request):
        return 507 if len(proxy.seen) == 6 else None if updates else without_updates(request)

    proxy.fault = fault
    with pytest.raises(PublishError, match="507"):
        publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store", graph=GRAPH, request_bytes=SMALL)
    assert held(server) == old
    assert graphs(server) == [(GRAPH,)]


def test_an_old_graph_that_cannot_be_put_back_is_kept_in_a_file(proxy, old, sample_folder):
    proxy.fault = lambda request: 503 if len(proxy.seen) > 4 else without_updates(request)
    with pytest.raises(PublishError, match="what it held is in") as raised:
        publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store", graph=GRAPH, request_bytes=SMALL)
    kept = Path(re.sub(".* is in ", "", str(raised.value))).read_bytes()
    assert set(run_query(in_memory(kept), ALL).rows) == old


@pytest.mark.parametrize("status", [302, 307, 401, 500])
def test_credentials_follow_no_redirect_and_stay_out_of_messages(proxy, sample_folder, monkeypatch, status):
    monkeypatch.setenv("LEXICON_STORE_TOKEN", "segreto")
    proxy.fault = lambda request: status
    with pytest.raises(PublishError, match=str(status)) as raised:
        publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store?key=segreto", graph=GRAPH)
    assert "segreto" not in str(raised.value)
    assert [(method, login) for method, _, login, _ in proxy.seen] == [("PUT", "Bearer segreto")]


def test_a_user_and_password_come_from_the_environment(proxy, sample_folder, monkeypatch):
    monkeypatch.setenv("LEXICON_STORE_USER", "anna")
    monkeypatch.setenv("LEXICON_STORE_PASSWORD", "segreto")
    publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store", graph=GRAPH)
    run_query(f"{proxy.url}/query", "ASK {}")
    assert [login for _, _, login, _ in proxy.seen] == ["Basic YW5uYTpzZWdyZXRv", None]


def test_a_querys_password_follows_no_redirect(proxy):
    proxy.fault = lambda request: 302 if request.path == "/query" else 401
    with pytest.raises(QueryError, match="401") as raised:
        run_query(proxy.url.replace("//", "//anna:segreto@") + "/query", "ASK {}")
    assert "segreto" not in str(raised.value)
    assert [login for _, _, login, _ in proxy.seen] == ["Basic YW5uYTpzZWdyZXRv", None]


def test_a_page_that_is_no_endpoint_is_named(proxy):
    proxy.fault = lambda request: 200
    with pytest.raises(QueryError, match="no SPARQL results"):
        run_query(proxy.url, "least-sure")


def test_a_store_that_is_down_gets_one_line(sample_folder):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/store"
        with pytest.raises(PublishError, match="did not answer"):
            publish(sample_folder / "lexicon.ttl", url, graph=GRAPH)
        with pytest.raises(QueryError, match="did not answer"):
            run_query(url, "least-sure")


def test_a_bad_url_or_graph_is_refused_before_any_request(proxy, sample_folder):
    for url, graph in [("store", GRAPH), (f"{proxy.url}/due parole", GRAPH), (proxy.url, "no iri")]:
        with pytest.raises(InputError):
            publish(sample_folder / "lexicon.ttl", url, graph=graph)
    assert proxy.seen == []
