import polars as pl
import pytest

import lexicon
from lexicon.errors import InputError
from lexicon.relations.inventories import inventory, inventory_files
from lexicon.relations.mappings import FIVE, HUB, broader, orders
from lexicon.resources.languages import language


def relation(phrase, lang, name):
    return lexicon.classify(phrase, lang=lang, inventory=name)["relation"][0]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("celli-nissim", "OP"),
        ("barker-szpakowicz", "MATERIAL"),
        ("levi", "MAKE2"),
        ("warren", "CONSTITUTE"),
        ("o-seaghdha", "BE"),
        ("nastase-szpakowicz", "QUALITY"),
        ("girju", "PART-WHOLE"),
        ("lauer", "of"),
    ],
)
def test_both_languages_answer_alike_in_each_inventory(name, code):
    assert relation("plastic fork", "en", name) == relation("forchetta di plastica", "it", name) == code


def test_each_of_the_twenty_has_one_of_the_five_and_a_pole():
    assert set(broader(HUB)) == set(orders(HUB, language("en"))) == set(inventory(HUB).codes)
    assert {code for name in inventory_files() for code in broader(name).values()} == set(
        inventory(FIVE).codes
    )


def test_an_english_compound_gets_its_poles_and_head():
    found = lexicon.classify(["plastic fork", "flood damage"], lang="en")
    assert found.select("order", "head").rows() == [("LT", "MH"), ("TL", "MH")]


def test_it_says_where_no_mapping_holds():
    found = lexicon.classify("winter semester", lang="en", inventory="girju").row(0, named=True)
    assert (found["relation"], found["confidence"], found["mapped_from"]) == (None, None, "TIME")
    assert found["note"] == "no relation of girju holds"
    assert relation("accordo tra le parti", "it", "levi") is None


def test_a_sentient_noun_tells_an_actor_from_an_instrument():
    assert [relation(phrase, "en", "o-seaghdha") for phrase in ("lorry driver", "roof repair")] == [
        "ACTOR",
        "INST",
    ]


def test_the_chances_of_merged_relations_add_up():
    phrases = ["garden shed", "river boat", "harbour light", "summer camp", "attic window"]
    fine, coarse = (lexicon.classify(phrases, lang="en", inventory=name) for name in (HUB, FIVE))
    kept = fine["relation"].replace_strict(broader(HUB)) == coarse["relation"]
    gains = (coarse["confidence"] - fine["confidence"]).filter(kept)
    assert gains.min() >= -0.001 and gains.max() > 0.02


def test_a_close_second_relation_is_kept():
    nouns = ["garden", "steel", "winter", "school", "water", "music", "bank", "fire"]
    found = lexicon.classify([f"{a} {b}" for a in nouns for b in nouns if a != b], lang="en")
    close = found.filter(source="predicted").drop_nulls("relation2")
    assert 0 < len(close) < len(found)
    assert (close["relation2"] != close["relation"]).all() and close["confidence"].max() <= 2 / 3 + 0.001


def test_a_phrase_that_is_no_nominal_keeps_its_row():
    assert lexicon.classify(["mangiare"], inventory="levi")["error"].count() == 1


def test_a_users_model_maps_only_if_its_inventory_is_known(tmp_path):
    phrases = ["stone wall", "glass door", "morning train", "winter storm"]
    for name, labels in {"own": ["stuff"] * 2 + ["when"] * 2, "levi": ["MAKE2"] * 2 + ["IN"] * 2}.items():
        lexicon.train(pl.DataFrame({"phrase": phrases, "relation": labels}), tmp_path / name, lang="en")
    found = lexicon.classify(phrases, lang="en", model=tmp_path / "levi", inventory=FIVE)
    assert found["relation"].to_list() == ["OP", "OP", "LL", "LL"]
    with pytest.raises(InputError, match="your own"):
        lexicon.classify(phrases, lang="en", model=tmp_path / "own", inventory=FIVE)


def test_one_query_finds_an_italian_nominal_for_an_english_one(write, tmp_path, command):
    terms = {
        "en": "plastic fork\nplastic bag\n",
        "it": "forchetta di plastica\nplastica della forchetta\nforchetta di legno\n",
    }
    for lang, text in terms.items():
        lexicon.build(write(f"{lang}.txt", text), tmp_path / lang, terms=True, lang=lang, jobs=1)
    options = ["--bind", "phrase=plastic fork", "--format", "tsv"]
    rows = command("query", "en", "equivalent-nominals", "--with", "it", *options).rows()
    assert [
        (row["lang"], row["relation"]) for row in rows if row["equivalent"] == "forchetta di plastica"
    ] == [("it", "OP")]
    assert "forchetta di legno" not in [row["equivalent"] for row in rows]
    back = lexicon.query(
        tmp_path / "it", "equivalent-nominals", {"phrase": "forchetta di plastica"}, others=[tmp_path / "en"]
    )
    assert "plastic fork" in [row[0] for row in back.rows]
    assert command("query", "en", "equivalent-nominals", *options).rows() == []
    assert "named twice" in command("query", "en", "set-terms", "--with", "en").stderr


def test_rules_may_name_a_verbnet_class():
    assert lexicon.rules(lang="en", verbnet=True)["rule"].str.contains("verb of the class").any()


def test_an_italian_preposition_gives_its_counterpart_among_lauers():
    expected = {"caffè con panna": "with", "casa con giardino": "with", "treno per Roma": "for"}
    expected |= {"casa in montagna": "in", "morte per stenti": "from", "statua di pietra": "of"}
    assert lexicon.classify(list(expected), inventory="lauer")["relation"].to_list() == [*expected.values()]
