import re

import pytest
import rdflib
from playwright.sync_api import expect

import lexicon

TURTLE = {"Accept": "text/turtle"}


def test_an_entry_leads_to_its_translation_and_back(manuals, start, page):
    page.goto(f"{start(manuals).url}/entry/maschera-di-livello")
    page.locator("#translations").get_by_role("link", name="layer mask").click()
    expect(page.locator("h1")).to_have_text("layer mask")
    page.locator(".ancestors").get_by_role("link", name="mask", exact=True).click()
    expect(page).to_have_url(re.compile("/en/noun/mask$"))
    page.locator(".kinds").get_by_role("link", name="layer mask").click()
    page.locator("#translations").get_by_role("link", name="maschera di livello").click()
    expect(page.locator("h1")).to_have_text("maschera di livello")


def test_a_translation_is_reviewed_in_the_browser(both, start, page):
    italian, english = both
    page.goto(f"{start(both, edit=True).url}/en/translations")
    page.get_by_role("button", name="Confirm maschera di livello").click()
    page.get_by_role("button", name="Reject colore di sfondo").click()
    expect(page.get_by_role("link", name="background color")).to_have_count(0)
    found = italian.translate(["maschera di livello", "colore di sfondo"], other=english)
    assert found["confidence"].to_list() == [1, None]
    page.goto(page.url.partition("/en/")[0] + "/en/edit/layer-mask")
    page.get_by_label("A variant of").fill("alpha channel")
    page.get_by_role("form", name="Variant").get_by_role("button").click()
    expect(page.locator("#variants")).to_contain_text("alpha channel preferred")


def test_the_next_page_of_occurrences_is_in_the_same_lexicon(manuals, start, write, tmp_path):
    text = "\n\n".join(f"The layer mask covers {number} pixels." for number in range(2, 112))
    english = lexicon.build(write("masks.txt", text), tmp_path / "en", lang="en", store=False, jobs=1)
    client = start([manuals[0], english])
    following = re.search('rel="next" href="(.*?)"', client.get("/en/occurrences/layer-mask").text)[1]
    assert following == "/en/occurrences/layer-mask?offset=100"
    assert "101–110 of 110" in client.get(following).text


def test_the_iris_of_each_lexicon_resolve(manuals, start):
    client = start(manuals)
    for path, text in (
        ("/entry/layer-mask", '"layer mask"@en'),
        ("/entry/file-system", '"file system"@it'),
        ("/entry/file-system%40en", '"file system"@en'),
        ("/en/lexicon", "English complex nominals"),
        ("/dataset", "void:subset"),
        ("/translation/it:maschera-di-livello:en:layer-mask", "vartrans:Translation"),
    ):
        assert text in client.get(path, headers=TURTLE, follow_redirects=True).text, path
    assert (
        client.get("/en/api/translate?phrase=layer+masks").json()[0]["translation"] == "maschera di livello"
    )
    links = set(re.findall(r'(?:href|action)="(/[^"]*)"', client.get("/en/").text))
    assert {link for link in links if not link.startswith(("/en/", "/static/"))} == {"/"}
    assert "maschera di livello" in client.get("/query?stock=translations&phrase=layer+mask").text


def test_one_lexicon_says_what_translations_need(client):
    assert "another language" in client.get("/translations").text


@pytest.mark.parametrize(
    ("path", "name"), [("ontology", "trajector"), ("inventories/celli-nissim", "CE"), ("supersenses", "food")]
)
def test_our_vocabularies_are_pages_and_rdf(client, path, name):
    assert f'href="/{path}"' in client.get("/inventories").text
    assert f'id="{name}"' in client.get(f"/{path}", headers={"Accept": "text/html"}).text
    for kind in "text/turtle", "application/rdf+xml":
        graph = rdflib.Graph().parse(data=client.get(f"/{path}", headers={"Accept": kind}).text, format=kind)
        assert (rdflib.URIRef(f"https://w3id.org/nominal-lexicon/{path}#{name}"), None, None) in graph
