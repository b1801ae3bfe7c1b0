"""The pages give the answers that the command and the corpus do."""

import csv
import io
import random
import re
from html import unescape

import pytest
from playwright.sync_api import expect

import lexicon
from lexicon.rdf.vocabulary import FOLDERS
from lexicon.resources.languages import language


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    more = "The crude oil price rose. They fear an oil price increase. "
    (folder / "oil.txt").write_text(more + "He sells olive oil bottles and an oil tank.")
    return lexicon.build([language("en").file("sample.txt"), folder / "oil.txt"], folder / "out", lang="en")


@pytest.fixture
def english_client(english, start):
    return start(english)


@pytest.fixture(scope="module")
def powers(tmp_path_factory):
    """Potere is more often the verb than the noun. The chapters are numbered."""
    folder, chance = tmp_path_factory.mktemp("powers"), random.Random(0)
    topics = [("re", "corona", "trono", "regno"), ("mago", "incantesimo", "bacchetta", "magia")]
    for chapter in range(1, 13):
        lines = [f"Noi possiamo partire alle {hour}, e tu puoi cenare il {chapter}." for hour in range(2, 23)]
        lines.append(f"Il presidente del club ha parlato il giorno {chapter}.")
        for year in range(8):
            one, two, three = chance.sample(topics[year % 2], 3)
            lines.append(
                f"Il potere di acquisto e il grande potere, {one}, {two} e {three}, nel {chapter}{year}."
            )
        (folder / f"capitolo {chapter} di un libro dal titolo molto lungo.txt").write_text(
            "\n\n".join(lines), encoding="utf-8"
        )
    return lexicon.build(sorted(folder.iterdir()), folder / "out", jobs=1)


@pytest.fixture
def powers_client(powers, start):
    return start(powers)


def rows_on_the_page(client, stock, **values):
    found = client.get("/query", params={"stock": stock, "download": "csv", **values})
    return list(csv.reader(io.StringIO(found.content.decode("utf-8-sig"))))[1:]


def assert_page_and_command_agree(client, built, values):
    for stock in lexicon.stock_queries():
        bound = {each.name: values[each.name] for each in stock.variables if each.name in values}
        expected = lexicon.query(built.path, stock.name, bound).to_polars()
        found = rows_on_the_page(client, stock.name, **bound)
        assert [row[0] for row in found] == expected.to_series().cast(str).fill_null("").to_list(), stock.name
    assert rows_on_the_page(client, "attestations", phrase=values["phrase"])


def test_the_page_and_the_command_give_the_same_rows(client, shown, english_client, english):
    assert_page_and_command_agree(client, shown, {"phrase": "Statue di pietra", "noun": "Pietra"})
    assert_page_and_command_agree(english_client, english, {"phrase": "oil prices", "noun": "oil"})


def test_on_an_english_lexicon_each_stock_query_opens_with_rows_or_a_hint(english_client):
    pages = {
        stock.name: english_client.get("/query", params={"stock": stock.name}).text
        for stock in lexicon.stock_queries()
        if stock.variables
    }
    empty = {name for name, text in pages.items() if ">0 rows" in text}
    assert all("No rows. It takes" in pages[name] for name in empty)
    assert empty.isdisjoint(
        ["attestations", "neighbours", "nominals-of-noun", "nominals-of-relation", "nominals-of-frame"]
    )


def test_run_and_download_take_a_variable_that_was_just_changed_and_an_edit_too(page, client):
    page.goto(f"{client.url}/query?stock=nominals-of-noun")
    page.get_by_label("noun").fill("pietra")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "statua di pietra" in download.value.path().read_text(encoding="utf-8")
    page.get_by_text("The query").click()
    editor = page.get_by_label("SPARQL query")
    editor.fill(editor.input_value().replace("DISTINCT ?phrase ?relation", "DISTINCT ?phrase"))
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".results .word")).to_have_text(["statua di pietra"])
    expect(page.locator(".results .tag")).to_have_count(0)


def test_a_link_of_each_kind_of_iri_leads_to_its_page_and_its_rdf(client, shown):
    base, followed = shown.snapshot().about.base_iri, set()
    for kind in filter(None, FOLDERS):
        query = f'SELECT DISTINCT ?s {{ ?s ?p ?o FILTER STRSTARTS(STR(?s), "{base}{kind}/") }} LIMIT 3'
        for path in re.findall('<td><a href="(.*?)"', client.get("/query", params={"query": query}).text):
            assert client.get(unescape(path)).status_code == 200, path
            rdf = client.get(f"/lexicon{unescape(path)}?format=ttl", follow_redirects=True)
            assert (rdf.status_code, rdf.headers["content-type"].partition(";")[0]) == (200, "text/turtle"), (
                path
            )
            followed.add(kind)
    # The sample has no inventory of its own, and is in one language.
    absent = {"", "concept", "acronym", "acronymform", "variant", "translation"}
    assert followed == set(FOLDERS) - absent


def test_an_iris_page_leads_on_to_all_that_it_has(client):
    text = client.get("/lexicon?triples").text
    assert 'rel="prev"' in client.get(unescape(re.search('rel="next" href="(.*?)"', text)[1])).text
    assert "What it was made with" in (sources := client.get("/lexicon").text) and "<table" not in sources


@pytest.mark.parametrize("mistake", ["==", "<>", "AND"])
def test_a_mistake_in_a_filter_is_marked_where_it_is(client, mistake):
    query = f"SELECT * {{\n ?s ?p ?x .\n FILTER (?x {mistake} 2)\n\n ?a ?b ?c .\n}}"
    assert "at line 3, column 13" in client.get("/sparql", params={"query": query}).text


def test_a_search_finds_a_noun_by_its_plural_and_a_nominal_without_its_article(powers_client):
    assert '/noun/presidente"' in powers_client.get("/search?q=presidenti").text
    assert (
        powers_client.get("/search?q=presidente di club&go").headers["location"]
        == "/entry/presidente-di-def-club"
    )


def test_a_nouns_page_and_its_queries_have_the_long_compounds(english_client, english):
    entries = english.entries()
    with_oil = set(entries.filter(entries["phrase"].str.contains(r"\boil\b"))["phrase"])
    text = english_client.get("/noun/oil").text
    assert "Inside longer nominals" in text and all(f">{phrase}</a>" in text for phrase in with_oil)
    poles = {
        row[0]
        for pole in ("landmark", "trajector")
        for row in english.query(f"noun-as-{pole}", noun="oil").rows
    }
    assert poles == set(english.lookup("oil").drop_nulls("order")["phrase"]) and "crude oil price" in poles


def test_the_words_of_a_tree_are_links_and_interpret_draws_one(page, english_client):
    page.goto(f"{english_client.url}/interpret?phrase=oil tank inspection report")
    expect(page.locator(".leaf")).to_have_text(["oil", "tank", "inspection", "report"])
    page.locator(".leaf").first.click()
    expect(page).to_have_url(re.compile("/noun/oil$"))


def test_occurrences_go_by_chapter_and_keep_their_line_numbers(page, powers_client):
    page.goto(f"{powers_client.url}/occurrences/presidente-di-def-club")
    chapters = [int(name.split()[1]) for name in page.locator("cite :first-child").all_text_contents()]
    assert chapters == sorted(chapters) and chapters[-1] == 12
    cite, line = (page.locator(part).first.bounding_box() for part in ("cite", "cite :last-child"))
    assert line["width"] > 0 and line["x"] + line["width"] <= cite["x"] + cite["width"] + 1


def test_the_overviews_link_counts_what_it_leads_to(client):
    counted = re.search(r'<a href="/browse">(\d+ senses)</a>', client.get("/").text)[1]
    assert f"{counted}, by" in client.get("/browse").text


def test_browse_offers_a_frames_own_roles_and_follows_back(page, editable, start):
    editable.correct("statua di pietra", frame="Clothing", role="Style")
    editable.correct("cane da caccia", frame="Clothing", role="none")
    url = start(editable).url
    page.goto(f"{url}/browse?frame=Clothing")
    assert {"Style", "none"} <= set(roles := page.locator("[name=role] option").all_text_contents()) and len(
        roles
    ) < 8
    page.locator("[name=role]").select_option("none")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("tbody")).not_to_contain_text("statua")
    expect(page.locator("tbody")).to_contain_text("cane da caccia")
    page.go_back(wait_until="commit")
    expect(page.locator("[name=role]")).to_have_value("")


def test_a_suggestion_for_an_earlier_text_cannot_be_opened(page, client):
    page.goto(client.url)
    page.get_by_role("combobox").fill("statua di")
    expect(page.get_by_role("option").first).to_contain_text("statua")
    page.keyboard.press("ArrowDown")
    page.route("**/suggestions*", lambda route: None)  # a slow connection
    page.get_by_role("combobox").fill("cane da caccia")
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("cane da caccia")


def test_a_nouns_senses_are_not_the_verbs(powers, powers_client):
    assert powers.senses("potere").pos != "NOUN"
    assert "/senses/potere" in powers_client.get("/noun/potere").text
    assert set(re.findall("<mark>(.*?)</mark>", powers_client.get("/senses/potere").text)) == {"potere"}


def test_the_graph_of_senses_follows_the_theme_and_a_click_leads_to_a_sense(page, powers_client):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{powers_client.url}/senses/potere")
    expect(page.locator("#space canvas")).to_be_visible()
    assert page.evaluate("getComputedStyle(space).backgroundColor") != "rgb(255, 255, 255)"
    # Where the first collocate is drawn, by the camera's own matrices.
    x, y = page.evaluate("""() => {
        const { glplot, dataScale } = space._fullLayout.scene._scene;
        const box = glplot.canvas.getBoundingClientRect();
        const trace = space.data.find((each) => each.meta), { model, view, projection } = glplot.cameraParams;
        let at = [...["x", "y", "z"].map((axis, n) => trace[axis][0] * dataScale[n]), 1];
        for (const m of [model, view, projection])
            at = [0, 1, 2, 3].map((r) => at.reduce((sum, v, c) => sum + v * m[4 * c + r], 0));
        return [box.x + (box.width * (1 + at[0] / at[3])) / 2,
            box.y + (box.height * (1 - at[1] / at[3])) / 2];
    }""")
    page.mouse.move(x, y)
    expect(page.locator("#space .hovertext")).to_be_visible()
    page.mouse.click(x, y)
    expect(page).to_have_url(re.compile("#sense-[0-9]+$"))
