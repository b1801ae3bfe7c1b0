"""The lexicon changes while it is served."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import lexicon
from lexicon.views.catalogue import Catalogue, Listing

RELATION = "SELECT ?code { entry:statua-di-pietra ontolex:sense/nl:relation/skos:notation ?code }"


def relation(client):
    return client.get("/sparql", params={"query": RELATION}).json()["results"]["bindings"][0]["code"]["value"]


def test_a_correction_is_on_disk_shows_at_once_and_survives_a_build(editable, start, write, tmp_path):
    client = start(editable, edit=True)
    assert relation(client) == "OP" and "cause-effect" not in client.get("/noun/statua").text
    response = client.post("/api/corrections", json={"phrase": "statua di pietra", "relation": "CE"})
    assert (response.status_code, response.headers["decision"]) == (204, "1")
    assert relation(client) == "CE" and "cause-effect" in client.get("/noun/statua").text
    lexicon.Lexicon(editable.path).export(tmp_path / "reviewed.tsv", reviewed=True)
    assert "statua di pietra\tstatua\tdi\tpietra\tCE" in (tmp_path / "reviewed.tsv").read_text()

    lexicon.build(write("more.txt", "Comprò una giacca di lana."), editable.path, add=True)
    assert relation(client) == "CE" and client.get("/entry/giacca-di-lana").status_code == 200


def test_the_api_takes_the_users_own_columns_but_no_misspelling_of_ours(editable, start):
    client = start(editable, edit=True)

    def send(**fields):
        return client.post("/api/corrections", json={"phrase": "cane da caccia", **fields})

    assert send(translation_en="hunting dog", domain="caccia", by="Ada").status_code == 204
    for typed, meant in ("relaton", "relation"), ("verison", "version"):
        refused = send(**{typed: "LL"})
        assert refused.status_code == 400 and f"write {meant!r}" in refused.json()["detail"]
    assert [send(domain=value).status_code for value in (7, ["caccia"], "a" * 1001)] == [422] * 3
    assert send(decided_by="Bice").status_code == 400
    assert editable.decisions().select("user", "decision").rows() == [
        ("Ada", "wrote translation_en “hunting dog”, wrote domain “caccia”")
    ]
    assert send(self="sì", keys="due", model_dump="no").status_code == 204  # names that Python uses


def test_forms_reject_bring_back_and_add_without_scripts(editable, start):
    client = start(editable, edit=True)

    def send(**fields):
        return client.post("/corrections", data=fields, follow_redirects=True)

    assert "Bring it back" in send(phrase="cane-da-caccia", action="reject").text
    assert "Reviewed" in send(phrase="cane-da-caccia", action="confirm").text
    assert send(phrase="Giacche di lana", action="add").url.path == "/entry/giacca-di-lana"
    assert (
        send(phrase="cane-da-caccia", relation="LL", next="/review?offset=3").url.raw_path
        == b"/review?offset=3"
    )
    assert "is not a valid relation" in send(phrase="cane-da-caccia", relation="ZZ").text
    assert "has no sense CE" in send(phrase="cane-da-caccia", action="confirm", sense="CE").text
    assert send(phrase="cane-da-caccia", action="confirm", sense="LL").status_code == 200


def test_emptying_kind_of_unlinks_an_entry_that_has_no_head_noun(editable, start):
    fields = {"phrase": "cane-da-caccia", "kind_of": "", "was_kind_of": "cane", "head_noun": "none"}
    start(editable, edit=True).post("/corrections", data=fields)
    assert editable.decisions()["decision"].to_list() == ["set kind_of to none"]


def test_an_entry_shows_its_frame_and_role(editable, start):
    editable.correct("fumo degli incendi", frame="Fire_burning", role="Fire")
    text = start(editable).get("/entry/fumo-di-def-incendio-pl").text
    assert ">Fire_burning</a>" in text and ">Fire</a>" in text


def test_a_slip_in_the_corrections_file_is_named_until_it_is_mended(editable, start):
    client, file = start(editable), editable.path / "corrections.tsv"
    file.write_text("phrase\trelation\nstatua di pietra\tZZ\n")
    assert "corrections.tsv, line 2" in client.get("/").text and relation(client) == "OP"
    file.write_text("phrase\trelation\nstatua di pietra\tLL\n")
    assert relation(client) == "LL" and "line 2" not in client.get("/").text


def test_a_request_whose_build_is_deleted_under_it_is_done_again(editable, start, write, monkeypatch):
    client, read, calls = start(editable), lexicon.Lexicon.occurrences, []

    def caught_in_the_swap(self, key):
        calls.append(old := editable.snapshot())
        if len(calls) == 1:
            lexicon.build(write("more.txt", "Vide una statua di pietra."), editable.path, add=True)
            old.build.scan("occurrences").collect()
        return read(self, key)

    monkeypatch.setattr(lexicon.Lexicon, "occurrences", caught_in_the_swap)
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


def test_a_decision_on_an_entry_that_has_changed_is_refused_with_the_news(editable, start):
    client = start(editable, edit=True)
    asked = {"phrase": "statua-di-pietra", "action": "confirm"}
    shown = client.get("/api/entries/statua-di-pietra").json()[0]["version"]
    editable.correct("statua di pietra", relation="CE", by="Ada")
    refused = client.post("/api/corrections", json=asked | {"version": shown})
    assert refused.status_code == 409 and "Ada set relation to CE" in refused.json()["detail"]
    assert client.post("/api/undo", json={"number": 1, "by": "Bice"}).status_code == 204
    assert relation(client) == "OP"
    assert [row["user"] for row in client.get("/api/decisions?phrase=statue di pietra").json()] == [
        "Bice",
        "Ada",
    ]


def test_where_other_machines_can_come_in_a_decision_needs_the_token(editable, start):
    client, asked = (
        start(editable, edit=True, allow_hosts=["lessico.example"]),
        {"phrase": "cane da caccia", "action": "reject"},
    )
    token = (file := editable.path / ".lexicon/token").read_text()
    assert file.stat().st_mode & 0o077 == 0
    refused = [
        client.post("/api/corrections", json=asked),
        client.post("/api/corrections", json=asked, headers={"Authorization": "token è".encode()}),
        client.post("/corrections", data=asked),
        client.post("/undo", data={"number": 1}),
        client.post("/login", data={"name": "Ada"}),
        client.get("/login?token=wrong"),
        *map(
            client.get,
            ["/review", "/decisions", "/api/decisions", "/history?of=casa", "/edit/cane-da-caccia"],
        ),
    ]
    assert {response.status_code for response in refused} == {401} and editable.decisions().is_empty()
    assert token not in client.get("/entry/cane-da-caccia").text
    assert (
        client.post("/api/corrections", json=asked, headers={"Authorization": f"token {token}"}).status_code
        == 204
    )
    onward = client.post("/login", data={"token": token, "name": "Niccolò", "next": "//other.example"})
    assert onward.headers["location"] == "/review"
    assert client.post("/undo", data={"number": 1}).status_code == 303
    assert editable.decisions()["user"].to_list() == ["Niccolò", "guest"]


def test_a_read_only_server_tells_nobody_who_decided_what(editable, start):
    editable.correct("statua di pietra", "confirm", by="Ada", note="chiedere al cliente")
    client = start(editable)
    assert {
        client.get(path).status_code for path in ("/decisions", "/api/decisions", "/history?of=casa")
    } == {403}
    assert "cliente" not in client.get("/entry/statua-di-pietra").text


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
    state, deadline = editable.snapshot().mark, time.monotonic() + 60
    while not any(editable.path.glob(f"builds/*/stores-*/{state}")):
        assert time.monotonic() < deadline
        time.sleep(0.05)
