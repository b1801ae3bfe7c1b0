"""The lexicon changes while it is served."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import lexicon
from lexicon.building.folder import digest
from lexicon.views.catalogue import Catalogue, Listing

RELATION = "SELECT ?code { entry:statua-di-pietra ontolex:sense/nl:relation/skos:notation ?code }"


def relation(client):
    return client.get("/sparql", params={"query": RELATION}).json()["results"]["bindings"][0]["code"]["value"]


def test_a_correction_is_on_disk_shows_at_once_and_survives_a_build(editable, start, write, tmp_path):
    client = start(editable, edit=True)
    assert relation(client) == "OP" and "cause-effect" not in client.get("/noun/statua").text
    response = client.post("/api/corrections", json={"phrase": "statua di pietra", "relation": "CE"})
    assert response.status_code == 204 and "CE" in (editable.path / "corrections.tsv").read_text()
    assert relation(client) == "CE" and "cause-effect" in client.get("/noun/statua").text
    lexicon.Lexicon(editable.path).export(tmp_path / "reviewed.tsv", reviewed=True)
    assert "statua di pietra\tstatua\tdi\tpietra\tCE" in (tmp_path / "reviewed.tsv").read_text()

    lexicon.build(write("more.txt", "Comprò una giacca di lana."), editable.path, add=True)
    assert relation(client) == "CE" and client.get("/entry/giacca-di-lana").status_code == 200


def test_forms_reject_bring_back_and_add_without_scripts(editable, start):
    client = start(editable, edit=True)

    def send(**fields):
        return client.post("/corrections", data=fields, follow_redirects=True)

    assert "Bring it back" in send(phrase="cane-da-caccia", action="reject").text
    assert "Reviewed" in send(phrase="cane-da-caccia", action="confirm").text
    assert send(phrase="Giacche di lana", action="add").url.path == "/entry/giacca-di-lana"
    assert send(phrase="cane-da-caccia", relation="LL", back="offset=3").url.raw_path == b"/review?offset=3"
    assert "is not a valid relation" in send(phrase="cane-da-caccia", relation="ZZ").text
    assert "has no sense CE" in send(phrase="cane-da-caccia", action="confirm", sense="CE").text
    assert send(phrase="cane-da-caccia", action="confirm", sense="LL").status_code == 200


def test_an_entry_shows_its_frame_and_role(editable, start):
    editable.correct("fumo degli incendi", frame="Fire_burning", role="Fire")
    text = start(editable).get("/entry/fumo-di-def-incendio-pl").text
    assert ">Fire_burning</a>" in text and ">Fire</a>" in text


def test_a_slip_in_the_corrections_file_is_named_until_it_is_mended(editable, start):
    client, file = start(editable), editable.path / "corrections.tsv"
    file.write_text("phrase\trelation\nstatua di pietra\tZZ\n")
    for response in client.get("/"), client.get("/sparql", params={"query": RELATION}):
        assert response.status_code == 503 and "corrections.tsv, line 2" in response.text
    file.write_text("phrase\trelation\nstatua di pietra\tLL\n")
    assert relation(client) == "LL"


def test_a_request_whose_build_is_deleted_under_it_is_done_again(editable, start, write, monkeypatch):
    client, read, calls = start(editable), editable.occurrences, []

    def caught_in_the_swap(key):
        calls.append(old := editable.snapshot())
        if len(calls) == 1:
            lexicon.build(write("more.txt", "Vide una statua di pietra."), editable.path, add=True)
            old.build.scan("occurrences").collect()
        return read(key)

    monkeypatch.setattr(editable, "occurrences", caught_in_the_swap)
    assert "2 occurrences" in client.get("/occurrences/statua-di-pietra").text and len(calls) == 2


def test_clients_get_no_error_during_builds(editable, start, write):
    client, done = start(editable), threading.Event()

    def visit(path):
        statuses = []
        while not done.wait(0.02):
            statuses.append(client.get(path).status_code)
        return statuses

    paths = ["/entry/statua-di-pietra", f"/sparql?query={RELATION}", "/occurrences/statua-di-pietra"]
    with ThreadPoolExecutor(len(paths)) as pool:
        visits = pool.map(visit, paths)
        try:
            for name in "lana", "seta":
                lexicon.build(write(f"{name}.txt", f"Comprò una giacca di {name}."), editable.path, add=True)
                assert client.get(f"/entry/giacca-di-{name}?format=ttl").status_code == 200
        finally:
            done.set()
        assert [set(statuses) for statuses in visits] == [{200}] * len(paths)


def test_confirming_stores_the_reading_that_the_page_showed(editable, start):
    client = start(editable, edit=True)
    assert 'name="shown_relation" value="OP"' in client.get("/entry/statua-di-pietra").text
    editable.correct("statua di pietra", relation="CE")
    client.post(
        "/corrections", data={"phrase": "statua-di-pietra", "action": "confirm", "shown_relation": "OP"}
    )
    assert relation(client) == "OP"


def test_a_page_of_the_queue_has_one_card_for_an_entry(editable, start, monkeypatch):
    client, first = start(editable, edit=True), editable.review_queue(limit=3)
    twice = Listing(first[[0, 1, 0, 2]], 4)
    monkeypatch.setattr(Catalogue, "review_queue", lambda *_: twice)
    text = client.get("/review").text
    assert re.findall('name="phrase" value="(.*?)"', text) == first["key"].to_list()[:2]
    assert re.search('skipped=[0-9a-f]{16}"', text)


def test_next_shows_each_card_once_however_decisions_reorder_the_queue(editable, start):
    client, address, shown = start(editable, edit=True), "/review", []
    queue = editable.review_queue(limit=None)["key"].to_list()
    while keys := re.findall('name="phrase" value="(.*?)"', text := client.get(address).text):
        shown += keys
        for key, action in zip(keys, ["reject", "confirm", "reject"], strict=False):
            client.post("/corrections?bare", data={"phrase": key, "action": action})
        address = re.search('id="next" rel="next" href="(.*?)"', text)[1]
    assert sorted(shown) == sorted(queue) and len(queue) > 40
    assert "Go back to those that you skipped" in text
    assert client.get("/review?skipped=20").status_code == 400


def test_a_correction_readies_the_store_for_the_next_query(editable, start):
    client = start(editable, edit=True)
    client.post("/api/corrections", json={"phrase": "statua di pietra", "relation": "CE"})
    state, deadline = digest(editable.snapshot().corrections), time.monotonic() + 60
    while not any(editable.path.glob(f"builds/*/stores-*/{state}")):
        assert time.monotonic() < deadline
        time.sleep(0.05)
