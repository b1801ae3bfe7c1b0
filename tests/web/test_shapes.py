"""Nominals of every shape in the explorer and in `show`, and the page of terms."""

import re
import shutil
from html import unescape

import pytest

import lexicon

TERMS = [
    *("insufficienza renale", "principio attivo", "treno merci", "malattia di Crohn", "diabete di tipo 2"),
    *("alta tensione", "centro comunale di raccolta", "consumo dell'acqua potabile", "vitamina C"),
]
TEXT = """L'insufficienza renale è grave. Le insufficienze renali si curano. Si teme l'insufficienza renale.

Il principio attivo è noto. Ogni principio attivo agisce. Studiamo la raccolta dei rifiuti urbani.
"""


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listed")
    (folder / "terms.txt").write_text("\n".join(TERMS), encoding="utf-8")
    return lexicon.build(folder / "terms.txt", folder / "lexicon", terms=True)


@pytest.fixture(scope="module")
def attested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("attested")
    (folder / "text.txt").write_text(TEXT, encoding="utf-8")
    return lexicon.build(folder / "text.txt", folder / "lexicon")


def words(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub("<[^>]*>", " ", response.text)).split())


def test_every_shape_has_its_pages(listed, start):
    client = start(listed, edit=True)
    for key, phrase in listed.entries().select("key", "phrase").rows():
        assert phrase in words(client.get(f"/entry/{key}")) and phrase in words(client.get(f"/graph/{key}"))
        for path in ("/interpret", "/neighbours", "/paraphrases"):
            assert "None" not in words(client.get(path, params={"phrase": phrase}))
        assert key in listed.search(phrase)["key"]


def test_an_adjective_is_shown_with_its_noun(listed, start, command):
    client = start(listed)
    for shown in (
        words(client.get("/entry/insufficienza-renale")),
        words(client.get("/interpret?phrase=insufficienza+renale")),
        command("show", listed.path, "insufficienza renale").stdout,
    ):
        assert "renale → rene" in shown and "kidney" in shown
    assert "insufficienza renale" in words(client.get("/noun/rene"))


@pytest.mark.parametrize(
    ("phrase", "word", "kind"),
    [
        ("principio attivo", "attivo", "classifier"),
        ("alta tensione", "alto", "classifier"),
        ("vitamina C", "C", "code"),
    ],
)
def test_a_side_with_no_noun_has_no_synset_or_role(listed, start, phrase, word, kind):
    [article] = listed.articles(listed.lookup(phrase))
    [side] = [noun for noun in article.senses[0].nouns if not noun.is_noun]
    assert (side.lemma, side.kind, side.pole, side.synset) == (word, kind, None, None)
    client, key = start(listed), article.row["key"]
    assert f"{kind} {word}" in words(page := client.get(f"/entry/{key}"))
    assert f'/noun/{word.lower()}"' not in page.text + client.get(f"/graph/{key}").text


def test_a_tree_has_its_links_and_its_paraphrases_keep_to_it(attested, start, command):
    page = start(attested).get("/entry/raccolta-di-def-rifiuto-pl-urbano")
    assert re.search(r"raccolta dei [A-Z]+ rifiuti urbani", words(page))
    shown = command("show", attested.path, "raccolta dei rifiuti urbani").stdout
    assert re.search(r"raccolta dei \[[A-Z]+ rifiuti urbani\]\]", shown)
    assert "i rifiuti urbani" in shown and "i dei" not in shown


def test_an_entry_shows_its_termhood_and_its_other_forms(attested, start):
    shown = words(start(attested).get("/entry/insufficienza-renale"))
    assert re.search(r"termhood [01]\.\d\d", shown) and "also insufficienze renali" in shown
    assert attested.concordance("insufficienza renale").total == 3


def test_the_terms_page_and_its_twin_list_what_python_does(attested, start):
    client, terms = start(attested), attested.terms()
    twin = client.get("/api/terms").json()
    assert twin["total"] == len(terms) > 1
    assert [(row["phrase"], row["example"]) for row in twin["rows"]] == terms["phrase", "example"].rows()
    page = client.get("/terms?offset=1")
    assert re.findall(r'href="/entry/([^"]+)"', page.text) == terms["key"][1:].to_list()
    assert "The ranking learns" in words(page) and "<form method" not in page.text


def test_the_buttons_of_the_terms_page_decide_and_lead_back(attested, start, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(attested.path, tmp_path / "own"))
    client, (first, second, *_) = start(own, edit=True), own.terms()["key"]
    forms = re.findall('(?s)<form method="post".*?</form>', client.get("/terms").text)
    for form in (forms[0], forms[3]):
        done = client.post("/corrections", data=dict(re.findall(r'name="(\w+)" value="([^"]*)"', form)))
        assert done.headers["location"].startswith("/terms?offset=0#term-")
    assert own.entries(reviewed=True)["key"].to_list() == [first] and second not in own.terms()["key"]
    assert "✓ Reviewed" in words(client.get("/terms"))


def test_a_lexicon_with_no_text_says_why_it_has_no_terms(listed, start):
    client, refusal = start(listed), "has no text to rank them by"
    assert refusal in words(client.get("/terms")) and refusal in client.get("/api/terms").json()["detail"]
    assert "logDice" in words(client.get("/browse"))


def test_a_classifier_is_not_listed_as_a_noun(attested):
    assert attested.catalogue().nouns("attivo") == [] and attested.sketch("attivo").senses == 0
    assert "principio attivo" in attested.search("attivo")["phrase"]
