"""Every server and listener here is the test's own, on loopback."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import psutil
import pytest

import lexicon

ANY = {"query": "ASK { ?s ?p ?o }"}
CROSS = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i"
ENDLESS = {"query": f"SELECT (COUNT(*) AS ?n) {{ {CROSS} }}"}
CONFIRM = {"phrase": "statua di pietra", "action": "confirm"}
OTHER = "https://other.example"


def workers():
    found = set()
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found |= {child} if "lexicon.web.worker" in child.cmdline() else set()
    return found


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "SERVICESILENT<URL>{ ?s ?p ?o }",
        "?s ?p 1SERVICE<URL>{}",
        "VALUES ?u { <URL> } sErViCe ?u {}",
        "FILTER EXISTS { SERVICE <URL> {} }",
        r"S\u0045RVICE <URL> {}",
        "FILTER(1<2)SERVICE<URL>{}#>\n",
    ],
)
def test_no_query_opens_a_connection(client, pattern):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        query = f"SELECT * {{ {pattern.replace('URL', url)} }}"
        for path in "/sparql", "/query":
            assert client.get(path, params={"query": query}).status_code == 400
        loaded = client.get("/sparql", params={"query": f"ASK FROM <{url}> {{ ?s ?p ?o }}"})
        assert loaded.json()["boolean"] is False
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_word_service_is_no_call(client):
    query = 'SELECT ?service { BIND("SERVICE <a> {}" AS ?service) }'
    assert "SERVICE <a>" in client.get("/sparql", params={"query": query}).text


def test_no_query_opens_a_file(client, write):
    triples, query = write("mine.nt", "<urn:a> <urn:b> <urn:c> ."), write("mine.rq", "ASK {}")
    loaded = client.get("/sparql", params={"query": f"ASK FROM <{triples.as_uri()}> {{ ?s ?p ?o }}"})
    assert loaded.json()["boolean"] is False
    for path in "/sparql", "/query":
        assert client.get(path, params={"query": str(query)}).status_code == 400
    (row,) = client.get("/api/classify", params={"phrase": str(write("a.txt", "cane da caccia"))}).json()
    assert row["error"]


def test_a_query_past_the_time_limit_is_killed_and_the_next_is_answered(shown, start):
    before, client = workers(), start(shown, limits=lexicon.Limits(seconds=1.5))
    response = client.get("/sparql", params=ENDLESS)
    assert response.status_code == 422 and "time limit of 1.5 s" in response.text
    assert workers() <= before
    assert client.get("/sparql", params=ANY).json()["boolean"]


def test_a_query_past_the_size_or_memory_limit_gives_no_part_of_its_result(shown, start):
    client = start(shown, limits=lexicon.Limits(result=0.05, memory=150))
    for query in f"SELECT * {{ {CROSS} }}", "CONSTRUCT WHERE { ?s ?p ?o }":
        response = client.get("/sparql", params={"query": query})
        assert response.status_code == 422 and "size limit of 0.05 MB" in response.text
    response = client.get("/sparql", params={"query": f"SELECT * {{ {CROSS} }} ORDER BY ?c"})
    assert response.status_code == 422 and "memory limit of 150 MB" in response.text
    assert client.get("/sparql", params=ANY).json()["boolean"]


def test_stopped_queries_leave_nothing_in_the_log(shown, start, caplog):
    client = start(shown, limits=lexicon.Limits(seconds=0.01))
    with ThreadPoolExecutor(4) as clients:
        responses = clients.map(lambda _: client.get("/sparql", params=ENDLESS), range(16))
        assert {response.status_code for response in responses} == {422}
    assert [record.message for record in caplog.records if record.name == "asyncio"] == []


def test_a_query_ends_when_its_client_goes(shown, start):
    before, client = workers(), start(shown, limits=lexicon.Limits(seconds=600))
    client.get("/sparql", params=ANY)
    (worker,) = workers() - before
    with pytest.raises(httpx2.ReadTimeout):
        client.get("/sparql", params=ENDLESS, timeout=0.2)
    for _ in range(400):
        if worker not in workers():
            break
        time.sleep(0.05)
    assert worker not in workers()


def test_only_the_servers_own_names_are_answered(client, shown, start):
    def status(client, host):
        return client.get("/", headers={"Host": host}).status_code

    assert [status(client, host) for host in ("localhost:1", "[::1]:1", "127.0.0.1")] == [200] * 3
    assert [status(client, host) for host in ("other.example", "localhost.other.example", "[", "")] == [
        403
    ] * 4
    assert status(start(shown, allow_hosts=["Lessico.example"]), "lessico.example:443") == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": OTHER},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_write(editable, start, headers):
    client = start(editable, edit=True)
    responses = [
        client.get("/sparql", params=ANY, headers=headers),
        client.post("/corrections", data=CONFIRM, headers={**headers, "Sec-Fetch-Dest": "document"}),
        client.post("/api/corrections", json=CONFIRM, headers=headers),
    ]
    assert [response.status_code for response in responses] == [403] * 3
    assert not any("access-control-allow-origin" in response.headers for response in responses)
    assert editable.entries(reviewed=True).is_empty()


def test_a_link_from_another_site_opens_a_page_that_cannot_be_framed(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert response.status_code == 200
    policy = response.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in policy and "default-src 'none'" in policy and "unsafe" not in policy


def test_cors_lets_the_named_site_in(shown, start):
    client = start(shown, cors=["https://Other.example/"])
    named = {"Origin": OTHER, "Sec-Fetch-Site": "cross-site"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    for response in client.options("/sparql", headers=named | asking), client.get("/", headers=named):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, OTHER)
    assert client.get("/", headers={"Origin": "https://third.example"}).status_code == 403


def test_nothing_is_written_without_edit(client, shown):
    responses = client.post("/corrections", data=CONFIRM), client.post("/api/corrections", json=CONFIRM)
    for response in *responses, client.get("/review"):
        assert response.status_code == 403 and "--edit" in response.text
    assert shown.entries(reviewed=True).is_empty()


def test_options_that_cannot_work_are_refused(client, shown, start):
    faults = {
        "name the sites": {"edit": True, "cors": ["*"]},
        "not an origin": {"cors": ["other.example"]},
        "another --port": {"port": client.base_url.port},
    }
    for reason, options in faults.items():
        with pytest.raises(lexicon.InputError, match=reason):
            start(shown, **options)
    with pytest.raises(lexicon.InputError, match="above 0"):
        lexicon.Limits(seconds=0)
