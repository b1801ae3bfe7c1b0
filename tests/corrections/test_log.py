"""The log of decisions: nothing is lost, and each can be undone."""

import io
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pyoxigraph
import pytest

import lexicon
from lexicon import ConflictError, InputError
from lexicon.views.stores import store_of

DOG = "02084071-n"
EYES = (
    "Il glaucoma ad angolo è raro. Ha un glaucoma ad angolo chiuso.\n\n"
    "I glaucomi ad angolo chiuso sono gravi. "
    "Cura il glaucoma ad angolo aperto."
)


def save_sheet(built, *rows, header="phrase\taction\trelation\tnote"):
    (built.path / "corrections.tsv").write_text("\n".join([header, *rows]), encoding="utf-8")


def turtle(built):
    built.export(stream := io.BytesIO())
    return stream.getvalue()


def assert_the_store_is_the_turtle(built):
    (exported := pyoxigraph.Store()).load(turtle(built), pyoxigraph.RdfFormat.TURTLE)
    assert set(exported) == set(store_of(built.snapshot()))


def is_there(built, key):
    return key in built.entries()["key"]


def test_a_decision_records_who_when_and_what_was_seen(own):
    number = own.correct("statue di pietra", relation="CE", by="Ada")
    (row,) = own.decisions("statua di pietra").to_dicts()
    assert (row["number"], row["user"], row["saw"], row["status"]) == (number, "Ada", "OP TL", "in force")
    assert row["time"].endswith("Z") and row["decision"] == "set relation to CE"


def test_no_record_can_be_changed_or_deleted(own):
    own.correct("cane da caccia", "reject")
    for statement in "DELETE FROM decisions", "UPDATE decisions SET action = 'confirm'":
        with pytest.raises(sqlite3.IntegrityError), sqlite3.connect(own.path / "decisions.sqlite") as log:
            log.execute(statement)


def test_an_undo_can_be_undone_but_not_repeated(own):
    undo = own.undo(rejection := own.correct("cane da caccia", "reject"), by="Ada")
    with pytest.raises(ConflictError, match="Ada has already undone"):
        own.undo(rejection)
    with pytest.raises(InputError, match="no decision 9"):
        own.undo(9)
    own.undo(undo)
    assert not is_there(own, "cane-da-caccia")


def test_an_earlier_decision_is_undone_under_a_later_one(own):
    moved = own.correct("tazza da tè", n1="tazzina")
    own.correct("tazzina da tè", relation="LL")
    own.undo(moved)
    assert own.entries().filter(n2="tè").select("key", "relation").rows() == [("tazza-da-tè", "LL")]


def test_a_version_outlasts_a_note_and_a_build_but_not_a_decision(own):
    shown = own.version("cane da caccia")
    own.correct("cane da caccia", note="da rivedere")
    lexicon.build(output=own.path, add=True, store=False)
    own.correct("cane da caccia", "reject", version=shown)
    with pytest.raises(ConflictError, match="is now rejected"):
        own.correct("cane da caccia", "confirm", version=shown)
    own.correct("cane da caccia", "confirm", version=own.version("cane da caccia"))


def test_decisions_made_at_once_are_all_kept(own):
    keys = own.entries()["key"].unique().sort()[:12]
    with ThreadPoolExecutor(4) as pool:
        numbers = list(pool.map(lambda key: lexicon.Lexicon(own.path).correct(key, "confirm"), keys))
    assert sorted(numbers) == list(range(1, 13)) and set(own.entries(reviewed=True)["key"]) == set(keys)


def test_deleting_a_row_undoes_it_and_of_two_alike_the_one_that_went(own):
    reject, confirm = "cane da caccia\treject", "cane da caccia\tconfirm"
    for rows, expected in ([reject, confirm, reject], False), ([confirm, reject], False), ([confirm], True):
        save_sheet(own, *rows)
        assert is_there(own, "cane-da-caccia") == expected
    save_sheet(own)
    assert own.entries(reviewed=True).is_empty()


def test_a_row_that_was_overruled_or_undone_is_not_decided_again_by_a_later_save(own):
    save_sheet(own, "cane da caccia\treject", "statua di pietra\treject")
    own.correct("cane da caccia", "confirm")
    own.undo(2)
    save_sheet(own, "Statua di pietra\tREJECT\t\tdubbio", "cane da caccia\treject\t\tdubbio")
    assert is_there(own, "cane-da-caccia") and is_there(own, "statua-di-pietra")


@pytest.mark.parametrize("name", ["log.tsv", "log.csv", "log.xlsx", "own"])
def test_the_log_is_applied_to_another_lexicon_once(own, built, tmp_path, command, name):
    own.correct("cane da caccia", "confirm", by="Ada", translation="=hunting dog")
    own.correct("tazza da tè", n1="tazzina")
    own.correct("tazzina da tè", "add", relation="LL", is_term="yes")
    own.correct("giacca di lana", "add")
    own.correct("case", "noun", synset1=DOG)
    own.undo(own.correct("paura del buio", "reject"))
    other = lexicon.Lexicon(shutil.copytree(built.path, tmp_path / "other"))
    if name != "own":
        own.export_decisions(tmp_path / name)
    assert [other.apply_decisions(tmp_path / name) for _ in range(2)] == [5, 0]
    assert turtle(other) == turtle(own)
    assert other.decisions()["user", "time", "saw"].row(-1) == own.decisions()["user", "time", "saw"].row(-1)


def test_the_command_lists_undoes_exports_and_applies(own, built, tmp_path, command):
    own.correct("cane da caccia", "reject", by="Ada")
    assert command("decisions", own.path, "-o", "log.tsv").returncode == 0
    assert "Undid decision 1" in command("decisions", own.path, "--undo", 1).stderr
    rows = command("decisions", own.path, "cani da caccia", "--format", "tsv").rows()
    assert [(row["decision"], row["status"]) for row in rows] == [
        ("undid decision 1", "in force"),
        ("rejected it", "undone"),
    ]
    other = shutil.copytree(built.path, tmp_path / "other")
    assert "1 new decision" in command("decisions", other, "--apply", "log.tsv").stderr


def test_a_nouns_sense_holds_in_later_entries_but_not_where_one_was_chosen(own, write):
    own.correct("casa in montagna", synset1="none")
    number = own.correct("casa", "noun", synset1=DOG)
    lexicon.build(write("more.txt", "Ha una casa di legno."), own.path, add=True)
    found = dict(own.entries().filter(n1="casa").select("phrase", "synset1").rows())
    assert (
        found.pop("casa in montagna") is None
        and found["casa di legno"] == DOG
        and set(found.values()) == {DOG}
    )
    own.undo(number)
    assert DOG not in own.entries().filter(n1="casa")["synset1"]
    assert_the_store_is_the_turtle(own)
    with pytest.raises(InputError, match="no noun 'ornitorinco'"):
        own.correct("ornitorinco", "noun", synset1=DOG)


def test_a_new_extent_keeps_the_occurrences_that_have_it_once_each(write, tmp_path):
    built = lexicon.build(write("eyes.txt", EYES), tmp_path / "out", patterns="paper")
    built.correct(built.entries()["key"].item(), extent="glaucoma ad angolo chiuso")
    assert built.lookup("glaucoma ad angolo chiuso")["frequency"].to_list() == [2]
    found = built.occurrences("glaucoma ad angolo chiuso").select("phrase", pl.col("right").str.head(4))
    assert found.rows() == [("glaucoma ad angolo chiuso", "."), ("glaucomi ad angolo chiuso", "sono")]
    assert_the_store_is_the_turtle(built)


def test_a_new_bracketing_shows_in_the_tree_the_parts_and_the_triples(write, tmp_path):
    built = lexicon.build(
        write("tax.txt", "They claim an investment tax credit."), tmp_path / "out", lang="en"
    )
    for bracketing, parts in ("right", (None, "tax-credit")), ("left", ("investment-tax", None)):
        built.correct("investment tax credit", bracketing=bracketing)
        assert built.lookup("investment tax credit").select("part1", "part2").row(0) == parts
        assert is_there(built, parts[0] or parts[1])
        assert lexicon.bracket("investment tax credit", lexicon=built)["bracketing"].item() == bracketing
        assert_the_store_is_the_turtle(built)
    with pytest.raises(InputError, match="too few words"):
        built.correct("tax credit", bracketing="left")


def test_what_is_not_a_term_stays_an_entry(built_leaflet, tmp_path):
    own = lexicon.Lexicon(shutil.copytree(built_leaflet.path, tmp_path / "own"))
    own.correct(key := own.terms()["key"][0], is_term="no")
    assert key not in own.terms()["key"] and is_there(own, key)


def test_an_entry_that_was_worked_on_outlives_a_build_that_drops_it(own):
    own.correct("cane da caccia", relation="RR")
    lexicon.build(output=own.path, add=True, min_frequency=2, store=False)
    assert own.lookup("cane da caccia")["relation"].to_list() == ["RR"]


def decide_at_random(built, chance):
    row = chance.choice(
        built.entries().filter(pl.col("n1").is_in(["bicchiere", "olio", "bottiglia", "casa"])).to_dicts()
    )
    relation, sense = chance.choice(built.manifest.relations), {"sense": row["relation"]}
    choices = [
        {"action": "confirm"},
        {"action": "reject"},
        {"action": "reject", **sense},
        {"action": "add", "relation": relation},
        {"relation": relation, **sense},
        {"order": "LT"},
        {"synset2": chance.choice([DOG, "none"])},
        {"n2": chance.choice(["latte", "vetro", "oliva"])},
        {"canonical": "olio d'oliva"},
        {"is_term": "no"},
        {"extent": "bicchiere di vino rosso"},
    ]
    if chance.random() < 0.1:
        return built.correct(row["n1"], "noun", synset1=DOG)
    values = chance.choice(choices)
    try:
        return built.correct(row["phrase"] if values.get("action") == "add" else row["key"], **values)
    except InputError as error:
        assert "long nominal" in str(error)


@pytest.mark.filterwarnings("ignore:.*It is kept")
@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_steps_loses_nothing_and_undoing_all_gives_the_first_lexicon(
    own, built, tmp_path, write, seed
):
    chance, rows, standing = random.Random(seed), [], set()
    plain = lexicon.Lexicon(shutil.copytree(built.path, tmp_path / "plain"))
    for step in range(24):
        kind, before = chance.choice(["decide"] * 4 + ["undo", "sheet", "sort"]), own.entries()
        if step in (9, 17):
            text = write(
                f"{step}.txt", f"Ha {step} bicchieri di vetro, un bicchiere di latte e un olio di semi."
            )
            for each in own, plain:
                lexicon.build(text, each.path, add=True, jobs=1)
        elif kind == "decide" and (number := decide_at_random(own, chance)):
            after = own.entries()
            undo = own.undo(number)
            assert own.entries().equals(before)
            own.undo(undo)
            assert own.entries().equals(after)
            standing.add(number)
        elif kind == "undo" and standing:
            own.undo(number := chance.choice(sorted(standing)))
            standing.remove(number)
        elif kind == "sheet":
            rows.append(f"{chance.choice(before['key'].to_list())}\t{chance.choice(['confirm', 'reject'])}")
            save_sheet(own, *rows)
        elif kind == "sort":
            save_sheet(own, *chance.sample(rows, len(rows)))
            assert own.entries().equals(before)
        logged = own.decisions().filter(pl.col("status") != "undone", pl.col("action") != "undo")
        assert standing <= set(logged["number"]) and len(logged) == len(standing) + len(rows)
        if step % 4 == 3:
            assert_the_store_is_the_turtle(own)

    stepwise = turtle(own)
    next(own.path.glob("builds/*/versions.sqlite")).unlink()
    assert turtle(lexicon.Lexicon(own.path)) == stepwise
    for number in logged["number"]:
        own.undo(number)
    assert turtle(own) == turtle(plain)
    assert_the_store_is_the_turtle(own)
