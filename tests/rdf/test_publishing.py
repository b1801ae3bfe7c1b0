"""Publishing to real Oxigraph and Virtuoso servers, with a proxy of our own for the faults."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from pathlib import Path

import httpx2
import pytest
from rdf.rdf_samples import entries, in_memory, turtle
from rdf.rdf_servers import ALL, CAP

from lexicon.errors import InputError
from lexicon.rdf.publishing import PublishError, publish
from lexicon.rdf.sparql import run_query
from lexicon.views import stores

SMALL = 8000
OLD = b"@prefix : <urn:old:> .\n\n" + b"".join(b":s%d :p 'citt\\u00E0' .\n\n" % n for n in range(300))
on_oxigraph = pytest.mark.parametrize("server", ["oxigraph"], indirect=True)
on_virtuoso = pytest.mark.parametrize("server", ["virtuoso"], indirect=True)


@pytest.fixture
def graph():
    return f"https://lessico.example/grafo?n={uuid.uuid4()}#it"


@pytest.fixture
def send(server, graph, tmp_path, sample_folder, monkeypatch):
    """Publishes some Turtle, by default the sample lexicon's: directly, or through a proxy."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def send(proxy=None, text=None, **options):
        (path := tmp_path / "sent.ttl").write_bytes(text or (sample_folder / "lexicon.ttl").read_bytes())
        publish(path, server.store(proxy and proxy.url), graph=graph, **{"request_bytes": SMALL} | options)

    return send


def without_updates(request):
    return 404 if request.body.startswith(b"update=") else None


def only_a_graph_store(request):
    return None if "graph=" in request.path or request.method == "HEAD" else 404


def is_second_piece(request):
    return request.method == "POST" and request.body.startswith(b"@prefix")


def is_last_move(request):
    return request.body.startswith(b"update=MOVE") and b"lessico" in request.body


STORES = pytest.mark.parametrize("store", [lambda request: None, without_updates, only_a_graph_store])


@STORES
def test_the_graph_is_replaced_in_bounded_requests(server, proxy, send, graph, sample_store, store, tmp_path):
    send(text=OLD)
    proxy.fault = store
    send(proxy)
    assert server.held(graph) == set(run_query(sample_store, ALL).rows)
    assert max(len(request.body) for request in proxy.seen) < 2 * SMALL
    assert server.drafts() == [] == list(tmp_path.glob("graph-*"))


def test_a_role_keeps_its_iri(server, send, graph):
    send()
    assert "http://premon.fbk.eu/resource/fn17-buildings@place" in {o for *_, o in server.held(graph)}


@STORES
def test_a_failure_midway_keeps_the_old_graph(server, proxy, send, graph, store):
    send(text=OLD)
    old = server.held(graph)
    proxy.fault = lambda request: 507 if is_second_piece(request) else store(request)
    with pytest.raises(PublishError, match="507"):
        send(proxy)
    assert server.held(graph) == old and len(old) == 300
    assert server.drafts() == []


@STORES
def test_a_failure_leaves_no_part_of_a_new_graph(server, proxy, send, graph, store):
    proxy.fault = lambda request: 507 if is_second_piece(request) else store(request)
    with pytest.raises(PublishError, match="507"):
        send(proxy)
    assert server.held(graph) == set()


def test_a_small_lexicon_that_the_store_rejects_keeps_the_old_graph(server, send, graph):
    send()
    old = server.held(graph)
    with pytest.raises(PublishError):
        send(text=OLD + b":cut :short", request_bytes=1 << 20)
    assert server.held(graph) == old and len(old) > CAP


@on_virtuoso
@pytest.mark.parametrize("store", [without_updates, only_a_graph_store])
def test_a_graph_that_the_store_gives_only_in_part_is_not_overwritten(server, proxy, send, graph, store):
    send()
    old, proxy.fault = server.held(graph), store
    with pytest.raises(PublishError, match=f"nothing was changed.* {CAP + 1} triples"):
        send(proxy, OLD)
    assert server.held(graph) == old
    assert server.drafts() == []


@on_oxigraph
@pytest.mark.parametrize("store", [without_updates, only_a_graph_store])
@pytest.mark.parametrize("cut", [lambda body: b"".join(body.splitlines(True)[:100]), lambda body: body[:999]])
def test_a_copy_that_is_cut_on_its_way_is_noticed(server, proxy, send, graph, store, cut):
    send(text=OLD)
    proxy.fault, proxy.change = store, lambda request, body: cut(body) if request.method == "GET" else body
    with pytest.raises(PublishError):
        send(proxy)
    assert len(server.held(graph)) == 300


@on_oxigraph
def test_blank_nodes_are_put_back_as_they_were(server, proxy, send, graph):
    send(text=OLD + b"".join(b"_:one :p %d .\n" % n for n in range(300)), request_bytes=1 << 20)
    proxy.fault = lambda request: 507 if is_second_piece(request) else without_updates(request)
    with pytest.raises(PublishError, match="507"):
        send(proxy)
    assert len({subject for subject, *_ in server.held(graph)}) == 301


def test_an_old_graph_that_cannot_be_put_back_is_kept_in_a_file(server, proxy, send, graph):
    send(text=OLD)
    old = server.held(graph)
    proxy.fault = lambda request: 503 if any(map(is_second_piece, proxy.seen)) else without_updates(request)
    with pytest.raises(PublishError, match="what it held is in") as raised:
        send(proxy)
    kept = Path(re.sub(".* is in ", "", str(raised.value))).read_bytes()
    assert set(run_query(in_memory(kept), ALL).rows) == old


@on_oxigraph
@pytest.mark.parametrize("status", [403, 500, 504])
def test_a_draft_is_kept_only_while_its_move_may_be_running(server, proxy, send, graph, status):
    send(text=OLD)
    proxy.fault = lambda request: status if is_last_move(request) else None
    with pytest.raises(PublishError, match=str(status)) as raised:
        send(proxy)
    assert len(server.held(graph)) == 300
    if status == 504:
        httpx2.post(f"{server.root}/update", data={"update": re.search("MOVE <.*>", str(raised.value))[0]})
        assert len(server.held(graph)) > CAP
    assert server.drafts() == []


@on_oxigraph
def test_updates_are_found_at_sparql_too(server, proxy, send):
    def fault(request):
        if request.path == "/sparql" and request.body.startswith(b"update="):
            headers = {"Content-Type": "application/x-www-form-urlencoded"}
            return httpx2.post(f"{server.root}/update", content=request.body, headers=headers)
        return without_updates(request)

    proxy.fault = fault
    send(proxy)
    assert [request.path for request in proxy.seen if is_last_move(request)] == ["/sparql"]


@on_oxigraph
def test_an_update_url_of_another_store_is_refused(server, proxy, send, graph):
    proxy.fault = lambda request: 200
    with pytest.raises(PublishError, match="do not reach"):
        send(update_url=f"{proxy.url}/update")
    assert server.held(graph) == set()


@pytest.mark.parametrize(
    ("stop", "moment"), [(signal.SIGINT, "PUT"), (signal.SIGTERM, "PUT"), (signal.SIGINT, "MOVE")]
)
def test_an_interrupted_command_leaves_a_whole_graph(server, proxy, send, graph, built, stop, moment):
    send(text=OLD)
    has_come = threading.Event()

    def fault(request):
        if is_last_move(request) if moment == "MOVE" else request.body.startswith(b"@prefix"):
            has_come.set()
            time.sleep(0.5)  # the store gets the request only after the signal

    proxy.fault = fault
    words = [
        sys.executable,
        "-m",
        "lexicon",
        "publish",
        built.path,
        server.store(proxy.url),
        "--graph",
        graph,
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as command:
        assert has_come.wait(60)
        os.kill(command.pid, stop)
        assert command.wait(60) == 130 and b"Traceback" not in command.stderr.read()
    time.sleep(0.5)
    assert len(server.held(graph)) == (len(stores.store_of(built.snapshot())) if moment == "MOVE" else 300)
    assert server.drafts() == []


@on_virtuoso
def test_a_password_is_not_shown_to_a_store_that_asks_for_digest(server, proxy, graph, tmp_path, monkeypatch):
    (path := tmp_path / "one.ttl").write_bytes(turtle(entries()[:1]))
    monkeypatch.setenv("LEXICON_STORE_USER", "dba")
    monkeypatch.setenv("LEXICON_STORE_PASSWORD", "sbagliata")
    with pytest.raises(PublishError, match=r"401.*LEXICON_STORE_USER"):
        publish(path, proxy.url + server.store_path, graph=graph)
    monkeypatch.setenv("LEXICON_STORE_PASSWORD", "dba")
    publish(path, proxy.url + server.store_path, graph=graph)
    assert server.held(graph)
    assert {request.authorization.split()[0] for request in proxy.seen if request.authorization} == {"Digest"}


@on_oxigraph
@pytest.mark.parametrize("status", [302, 307, 401, 500])
def test_credentials_follow_no_redirect_and_stay_out_of_messages(proxy, sample_folder, monkeypatch, status):
    monkeypatch.setenv("LEXICON_STORE_TOKEN", "segreto")
    proxy.fault = lambda request: status
    with pytest.raises(PublishError, match=str(status)) as raised:
        publish(sample_folder / "lexicon.ttl", f"{proxy.url}/store?key=chiave%20mia", graph="urn:a")
    assert "segreto" not in str(raised.value) and "chiave" not in str(raised.value)
    assert {(r.path.partition("&")[0], r.authorization) for r in proxy.seen} == {
        ("/store?key=chiave%20mia", "Bearer segreto")
    }


@on_oxigraph
def test_a_user_and_password_come_from_the_environment(proxy, send, monkeypatch):
    monkeypatch.setenv("LEXICON_STORE_USER", "anna")
    monkeypatch.setenv("LEXICON_STORE_PASSWORD", "segreto")
    send(proxy)
    assert {r.authorization for r in proxy.seen if r.method != "HEAD"} == {"Basic YW5uYTpzZWdyZXRv"}
    run_query(f"{proxy.url}/query", "ASK {}")
    assert proxy.seen[-1].authorization is None


def test_the_query_endpoint_is_not_taken_for_the_graph_store(server, sample_folder, graph):
    with pytest.raises(PublishError, match="graph store"):
        publish(sample_folder / "lexicon.ttl", server.query(), graph=graph)


def test_a_store_that_is_down_gets_one_line(sample_folder):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(PublishError, match="did not answer"):
            publish(
                sample_folder / "lexicon.ttl", f"http://127.0.0.1:{deaf.getsockname()[1]}/", graph="urn:a"
            )


@on_oxigraph
def test_a_bad_url_or_graph_is_refused_before_any_request(proxy, sample_folder):
    for url, graph in [("store", "urn:a"), (f"{proxy.url}/due parole", "urn:a"), (proxy.url, "no iri")]:
        with pytest.raises(InputError):
            publish(sample_folder / "lexicon.ttl", url, graph=graph)
    assert proxy.seen == []
