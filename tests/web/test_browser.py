"""The explorer in real Chromium, which must be on PATH."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

PAGES = [
    "/",
    "/browse",
    "/search?q=casa",
    "/noun/casa",
    "/entry/casa-in-montagna",
    "/occurrences/scatola-di-cartone",
    "/interpret?phrase=busto+di+granito",
    "/query?stock=attestations&phrase=scatola+di+cartone",
    "/word/it/casa-noun",
    "/api",
    "/terms",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that may raise no error, break no policy, and ask no other site for anything."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []


def test_every_page_fits_a_phone(page, client):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in PAGES:
        assert page.goto(client.url + path).ok
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_search_suggests_as_you_type_and_works_from_the_keyboard(page, client):
    page.goto(client.url)
    page.keyboard.press("/")
    page.keyboard.insert_text("CITTA D")
    expect(page.get_by_role("option").first).to_contain_text("città d'arte")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("città d'arte")


def test_a_plot_leads_to_the_nominals_that_it_counts(page, client, shown):
    page.goto(client.url)
    page.locator("#by-prep a[href='/browse?relation=LL&prep=in']").click()
    phrases = shown.entries().filter(prep="in", relation="LL")["phrase"].to_list()
    expect(page.locator("tbody .word")).to_have_text(phrases)


def test_an_entry_has_its_diagram_neighbours_and_a_graph_to_click_through(page, client):
    page.goto(f"{client.url}/entry/casa-in-montagna")
    expect(page.locator(".trajector .word")).to_have_text("casa")
    expect(page.locator(".landmark .word")).to_have_text("montagna")
    expect(page.locator("blockquote mark").first).to_have_text("casa in montagna")
    expect(page.locator(".neighbours tbody tr")).to_have_count(8)
    page.locator(".web text", has_text="casa per le vacanze").click()
    expect(page.locator("h1")).to_have_text("casa per le vacanze")
    page.get_by_label("A nominal to interpret").fill("busto di granito")
    page.keyboard.press("Enter")
    expect(page.locator("h2.relation")).to_contain_text("owner-property")


def test_the_corpus_stays_text(page, client):
    for path in "/entry/scatola-di-cartone", PAGES[5], PAGES[7]:
        page.goto(client.url + path)
        expect(page.locator("main")).to_contain_text("</script> <b>e</b> una scatola di cartone & {{ 7")
        assert page.locator("main script").count() == 0 and page.evaluate("window.hacked") is None


def test_the_sparql_page_runs_points_at_errors_and_downloads(page, client):
    page.goto(f"{client.url}/query")
    page.get_by_label("SPARQL query").fill("SELECT * {\n  ?s nope:p ?o }")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("line 2.*nope: is not declared"))
    expect(page.get_by_label("SPARQL query")).to_be_focused()
    assert page.evaluate("document.activeElement.selectionStart") > len("SELECT * {\n  ?s ")

    page.get_by_role("link", name="have a noun, first or second").click()
    page.get_by_label("noun").fill("pietra")
    page.keyboard.press("Enter")
    expect(page.locator(".results .word")).to_have_text(["statua di pietra"])
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "statua di pietra,OP" in download.value.path().read_text(encoding="utf-8")


def test_the_theme_follows_the_system_until_the_reader_chooses(page, client):
    page.emulate_media(color_scheme="dark")
    page.goto(client.url)
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 24, 22)")
    page.get_by_label("Light or dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 249, 244)")


def test_the_queue_is_worked_from_the_keyboard(page, editable, start):
    queue = editable.review_queue(limit=None)
    page.goto(f"{start(editable, edit=True).url}/review")
    for key in "c", "x", "j", "3":
        page.keyboard.press(key)
    expect(page.locator("output.saved")).to_have_text(["✓ Confirmed", "✓ Rejected", "✓ Now located-location"])
    keys, entries = queue["key"], editable.entries()
    reviewed = dict(entries.filter(source="corrected")["key", "relation"].rows())
    assert reviewed == {keys[0]: queue["relation"][0], keys[3]: "LL"} and keys[1] not in entries["key"]

    page.get_by_role("link", name="Next").click()
    # The decisions have reordered the queue, which goes on with every card that was not yet shown.
    unseen = editable.review_queue(limit=None).join(
        queue[:20], on=["key", "relation"], how="anti", maintain_order="left"
    )
    expect(page.locator(".summary .word")).to_have_text(unseen["phrase"][:20].to_list())


def test_a_correction_that_is_not_saved_says_so(page, editable, start):
    page.goto(f"{start(editable, edit=True).url}/review")
    (editable.path / "corrections.tsv").write_text("phrase\trelation\nstatua di pietra\tZZ\n")
    page.keyboard.press("c")
    expect(page.locator("output.failed")).to_contain_text("Not saved")
    expect(page.locator("output.saved")).to_have_count(0)
    (editable.path / "corrections.tsv").unlink()
    page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(re.compile("skipped=.{160}$"))


def test_a_changed_card_is_drawn_again_and_confirmed_as_it_shows(page, editable, start):
    key, was = editable.review_queue(limit=1).select("key", "relation").row(0)
    page.goto(f"{start(editable, edit=True).url}/review")
    card, relations = page.locator(".queue > li").first, editable.manifest.relations
    place = 1 if was == relations[0] else 0
    for pressed in str(place + 1), "k", "c", "k":
        page.keyboard.press(pressed)
    expect(card.locator("output")).to_have_text("✓ Confirmed")
    expect(card.locator("h2 .tag")).to_have_text(relations[place])
    assert editable.lookup(key)["relation"].to_list() == [relations[place]]


def test_a_decision_on_the_last_card_can_be_taken_back(page, editable, start):
    key = editable.review_queue()["key"][-1]
    page.goto(f"{start(editable, edit=True).url}/review")
    for pressed in "j" * 19 + "x":
        page.keyboard.press(pressed)
    expect(page.locator("output.saved")).to_have_text("✓ Rejected")
    for pressed in "kc":
        page.keyboard.press(pressed)
    expect(page.locator("output.saved")).to_have_text("✓ Confirmed")
    assert editable.entries(reviewed=True)["key"].to_list() == [key]
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile("skipped=.{152}$"))


def test_a_page_of_another_origin_can_neither_read_nor_write(browser, editable, start, tmp_path):
    url = start(editable, edit=True).url
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other, browser.new_page() as page:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        attempt = "([url, options]) => fetch(url, options).then(response => response.text(), () => 'refused')"
        assert page.evaluate(attempt, [f"{url}/sparql?query=ASK{{}}", {}]) == "refused"
        writing = {"method": "POST", "mode": "no-cors", "body": "phrase=cane-da-caccia&action=confirm"}
        page.evaluate(attempt, [f"{url}/corrections", writing])
        other.shutdown()
    assert editable.entries(reviewed=True).is_empty()
