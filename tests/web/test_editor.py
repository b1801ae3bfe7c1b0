"""Reviewing and mending entries in real Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import lexicon


@pytest.fixture
def url(editable, start):
    return start(editable, edit=True).url


def relations(built, phrase):
    return built.lookup(phrase).sort("sense")["relation"].to_list()


def mend(page, url, key, form, button="Save", **fields):
    """Fill one form of an entry's editing page, and save it."""
    page.goto(f"{url}/edit/{key}")
    found = page.get_by_role("form", name=form, exact=True).last
    for name, value in fields.items():
        field = found.locator(f"[name={name}]")
        if field.first.get_attribute("type") == "radio":
            found.locator(f"[name={name}][value='{value}']").check()
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(value)
    found.get_by_role("button", name=button, exact=True).click()
    expect(page).to_have_url(re.compile("/entry/"))


def undo_last(page):
    with page.expect_navigation():
        page.locator(".log button").first.click()


def save_sheet(built, *rows):
    (built.path / "corrections.tsv").write_text(
        "\n".join(["phrase\taction\trelation", *rows]), encoding="utf-8"
    )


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


def test_saving_a_sheet_that_was_open_meanwhile_loses_no_decision(page, editable, url):
    opened = (editable.path / "corrections.tsv").read_text()
    page.goto(f"{url}/review")
    for _ in range(16):
        page.keyboard.press("c")
    expect(page.locator("output.saved")).to_have_count(16)
    expect(page.locator("#reviewed")).to_have_text("16")
    (editable.path / "corrections.tsv").write_text(f"{opened}giacca di lana\tadd\n")
    page.goto(f"{url}/reviewed")
    expect(page.locator("tbody tr")).to_have_count(17)


def test_sorting_the_sheet_changes_nothing(page, editable, url):
    rows = ["cane da caccia\treject", "cane da caccia\tconfirm"]
    for saved in rows, sorted(rows):
        save_sheet(editable, *saved)
        page.goto(f"{url}/entry/cane-da-caccia")
        expect(page.locator(".reviewed")).to_be_visible()
    expect(page.locator(".log li")).to_have_count(2)


def test_two_reviewers_get_different_cards_and_between_them_all(new_page, editable, url):
    seen = []
    for page in (pages := [new_page(), new_page()]):
        page.goto(f"{url}/review")
        seen += page.locator(".summary .word").all_text_contents()
    pages[0].keyboard.press("x")
    expect(pages[0].locator("output.saved")).to_have_count(1)
    with pages[1].expect_navigation():
        pages[1].get_by_role("link", name="Next").click()
    seen += pages[1].locator(".summary .word").all_text_contents()
    assert len(set(seen)) == len(seen) == min(60, len(editable.entries()) + 1)


@pytest.mark.parametrize(
    ("values", "news"), [({"action": "reject"}, "Ada rejected it"), ({"order": "LT"}, "Ada set order")]
)
def test_a_reviewer_is_told_of_what_another_has_decided(page, editable, url, values, news):
    page.goto(f"{url}/review")
    editable.correct(page.locator(".queue > li").first.get_attribute("data-key"), by="Ada", **values)
    page.keyboard.press("c")
    expect(page.locator("output.failed")).to_contain_text(news)
    assert editable.decisions()["user"].to_list() == ["Ada"]
    for pressed in "kc":  # the card now shows the news, so this is a decision on it
        page.keyboard.press(pressed)
    expect(page.locator("output.saved")).to_have_text("✓ Confirmed")


def test_a_sense_stays_when_more_text_outvotes_it(page, start, two_senses):
    built, outvote = two_senses
    url, (first, second) = start(built, edit=True).url, relations(built, "casa di campagna")
    order = "LT" if built.lookup("casa di campagna").sort("sense")["order"][1] == "TL" else "TL"
    mend(page, url, "casa-di-campagna", "Relation", order=order)
    outvote(first)
    page.reload()
    expect(page.locator("article h2 .tag")).to_have_text([first, second])
    assert built.lookup("casa di campagna").filter(relation=second)["order"].item() == order


def test_rejecting_one_sense_never_removes_the_entry(page, start, two_senses):
    built, outvote = two_senses
    first, second = relations(built, "casa di campagna")
    page.goto(f"{start(built, edit=True).url}/entry/casa-di-campagna")
    page.locator("#sense-1 summary").click()
    page.locator("#sense-1").get_by_role("button", name="Reject").click()
    expect(page.locator("article h2 .tag")).to_have_text([second])
    outvote(first)
    page.reload()
    expect(page.locator("article h2 .tag")).to_have_text([second])


def test_a_confirmation_carries_what_was_seen_to_another_lexicon(page, editable, url, shown, tmp_path):
    page.goto(f"{url}/review")
    key, seen = editable.review_queue(limit=1).select("key", "relation").row(0)
    page.keyboard.press("c")
    expect(page.locator("output.saved")).to_have_count(1)
    other = lexicon.Lexicon(shutil.copytree(shown.path, tmp_path / "other"))
    other.correct(key, relation="CE" if seen != "CE" else "IS")
    editable.export_decisions(tmp_path / "sheet.tsv")
    shutil.copy(tmp_path / "sheet.tsv", other.path / "corrections.tsv")
    assert relations(other, key) == [seen]


def test_a_confirmation_is_undone_and_a_double_click_confirms_one_card(page, editable, url):
    before = editable.entries()
    page.goto(f"{url}/review")
    page.get_by_role("button", name="Confirm").first.dblclick()
    expect(page.locator("output.saved")).to_have_count(1)
    page.keyboard.press("u")
    expect(page.locator("output").first).to_have_text("Undone")
    expect(page.locator("#reviewed")).to_have_text("0")
    assert editable.entries().equals(before) and len(editable.decisions()) == 2


def test_two_senses_that_were_made_one_are_two_again(page, editable, url):
    mend(page, url, "cane-da-caccia", "Another sense", "Add", relation="RR")
    mend(page, url, "cane-da-caccia", "Relation", relation="OP")
    expect(page.locator("article h2 .tag")).to_have_text(["OP"])
    undo_last(page)
    expect(page.locator("article h2 .tag")).to_have_text(["OP", "RR"])


def test_a_merge_keeps_a_confirmed_relation_and_is_undone(page, editable, url):
    editable.correct("bicchiere di latte", "confirm", relation="CE")
    editable.correct("bicchiere di cristallo", relation="LL")
    before = editable.entries()
    mend(page, url, "bicchiere-di-cristallo", "Lemmas", n2="latte")
    expect(page.locator("h1")).to_have_text("bicchiere di latte")
    expect(page.locator("article h2 .tag")).to_have_text(["CE"])
    undo_last(page)
    assert editable.entries().equals(before)


def test_a_canonical_form_takes_no_other_entrys_name(page, editable, url):
    mend(page, url, "bicchiere-di-cristallo", "Canonical form", canonical="bicchiere di latte")
    save_sheet(editable, "bicchiere di latte\treject")
    assert page.reload().ok
    assert editable.rejected()["key"].to_list() == ["bicchiere-di-latte"]


def test_rejected_entries_are_listed_found_and_brought_back(page, editable, url):
    page.goto(f"{url}/interpret?phrase=giacche di lana")
    page.get_by_role("button", name="Add to the lexicon").click()
    expect(page).to_have_url(re.compile("/entry/giacca-di-lana"))
    for phrase in "giacca di lana", "cane da caccia":
        editable.correct(phrase, "reject")
    page.reload()
    expect(page.locator("h1")).to_have_text("Rejected")
    page.goto(f"{url}/rejected")
    expect(page.locator(".log .word")).to_have_count(2)
    page.goto(f"{url}/search?q=giac")
    page.get_by_role("link", name="1 rejected entry").click()
    undo_last(page)
    assert editable.rejected()["phrase"].to_list() == ["cane da caccia"]


def test_reviewers_go_on_while_the_sheet_has_a_slip(page, editable, url):
    page.goto(f"{url}/review")
    save_sheet(editable, "statua di pietra\t\tZZ")
    page.keyboard.press("c")
    expect(page.locator("output.saved")).to_have_count(1)
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("status").first).to_contain_text("line 2: 'ZZ' is not a valid relation")
    expect(page.locator("#reviewed")).to_have_text("1")


def test_a_decision_that_did_not_reach_the_server_holds_the_page_until_it_does(page, editable, url):
    page.goto(f"{url}/review")
    page.route("**/corrections*", lambda route: route.fulfill(status=503, body="away"))
    page.keyboard.press("c")
    expect(page.locator("output.failed")).to_contain_text("Not saved")
    with page.expect_response("**/corrections*"):
        page.get_by_role("link", name="Next").click()
    assert "skipped" not in page.url
    page.unroute("**/corrections*")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#reviewed")).to_have_text("1")
    expect(page).to_have_url(re.compile("skipped=.{152}$"))


def test_a_decision_after_a_thousand_others_shows_in_the_next_query(page, editable, url):
    keys = editable.entries().filter(sense=1)["key"].to_list()
    save_sheet(editable, *(f"{keys[row % len(keys)]}\tconfirm" for row in range(1000)))
    mend(page, url, "statua-di-pietra", "Relation", relation="CE")
    page.goto(f"{url}/query?stock=nominals-of-noun&noun=statua")
    expect(page.locator(".results .tag")).to_have_text(["CE"])


def test_back_shows_no_stale_card(page, editable, url):
    page.goto(f"{url}/review")
    first = page.locator(".summary .word").first.text_content()
    page.keyboard.press("x")
    expect(page.locator("output.saved")).to_have_count(1)
    page.get_by_role("link", name="all decisions").click()
    expect(page.locator(".log .word")).to_have_text([first])
    page.go_back(wait_until="commit")
    expect(page.locator(".summary .word").first).not_to_have_text(first)


def test_every_field_is_mended_in_the_browser(page, editable, url):
    key = "statua-di-pietra"
    mend(page, url, key, "Relation", phrase_type="denomination", head="MH")
    mend(page, url, key, "The sense of pietra", "Set in this entry", synset="none")
    mend(page, url, key, "The sense of statua", "Set in this entry", other_synset="2084071")
    mend(page, url, key, "Frame and role", frame="Clothing", role="Style")
    mend(page, url, key, "Term", "Not a term")
    mend(page, url, key, "Note", note="<b>da rivedere</b>")
    expect(page.locator(".log li").first).to_contain_text("<b>da rivedere</b>")
    columns = ("phrase_type", "head", "synset1", "synset2", "frame", "role", "termhood")
    assert editable.lookup(key).select(columns).rows() == [
        ("denomination", "MH", "02084071-n", None, "Clothing", "Style", 0)
    ]
    mend(page, url, key, "Extent", extent="statua di pietra lavica")
    expect(page.locator("h1")).to_have_text("statua di pietra lavica")
    mend(page, url, "statua-di-pietra-lavico", "Bracketing", bracketing="2")
    assert editable.lookup("statua di pietra lavica").select("part1", "part2").row(0) == (key, None)
    mend(page, url, "statua-di-pietra-lavico", "Bracketing", bracketing="1")
    expect(page.locator(".tree .tree .leaf")).to_have_text(["pietra", "lavica"])


def test_one_decision_sets_a_nouns_sense_in_every_entry(page, editable, url):
    page.goto(f"{url}/noun/casa")
    page.get_by_role("link", name="set its sense").click()
    (choice := page.locator("[name=synset]").nth(2)).check()
    chosen = choice.get_attribute("value")
    page.get_by_role("button", name="Set for the whole lexicon").click()
    expect(page.locator(".meanings li")).to_have_count(1)
    assert set(editable.entries().filter(n1="casa")["synset1"]) == {chosen}


def test_the_editors_pages_fit_a_phone(page, editable, url):
    editable.correct(long := "servizio di gestione dei rifiuti solidi urbani", "add")
    key = editable.lookup(long)["key"][0]
    editable.correct("cane da caccia", "reject")
    page.set_viewport_size({"width": 360, "height": 700})
    for path in "/review", "/reviewed", "/rejected", "/decisions", f"/edit/{key}", f"/entry/{key}", "/login":
        assert page.goto(url + path).ok
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
