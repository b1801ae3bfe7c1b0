"""The explorer in real Chromium, which must be on PATH."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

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
    assert page.evaluate("document.activeElement.selectionStart") == len("SELECT * {\n  ?s ")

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
