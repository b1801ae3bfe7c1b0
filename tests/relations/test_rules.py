from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexicon
from lexicon.relations.cn2 import Examples, induce

THINGS = ["tavolo", "sedia", "statua", "porta", "scala", "cancello", "vaso", "ponte"]
GROUPS = {
    ("di", "material"): ["ferro", "bronzo", "ottone", "acciaio", "rame", "alluminio"],
    ("di", "owner"): ["nonni", "zii", "cugini", "avvocati", "studenti", "pescatori"],
    ("per", "user"): ["nonni", "zii", "cugini", "avvocati", "studenti", "pescatori"],
}
TABLE = pl.DataFrame(
    [
        (f"{n1} {prep} {n2}", relation)
        for (prep, relation), nouns in GROUPS.items()
        for n1, n2 in product(THINGS, nouns)
    ],
    ["phrase", "relation"],
    orient="row",
)


def test_rules_read_as_sentences_and_hold_on_unseen_rows():
    found = lexicon.rules(TABLE)
    assert set(found["rule"]) == {
        "N2 is a substance → material",
        "N2 is a person, the preposition is di → owner",
        "the preposition is per → user",
    }
    assert found["precision"].to_list() == [1, 1, 1]
    assert (found["rows"].sum(), found["unseen"].sum()) == (108, 36)
    assert found["coverage"].sum() == pytest.approx(1, abs=1e-3)
    examples = found.filter(relation="user")["examples"].item().split("; ")
    assert len(examples) == 3 and set(examples) <= set(TABLE.filter(relation="user")["phrase"])


def test_a_hypernym_tells_apart_what_one_supersense_joins():
    kinds = {
        "birds": ["passero", "gabbiano", "corvo", "fagiano", "airone"],
        "fish": ["trota", "salmone", "tonno", "merluzzo", "carpa"],
    }
    rows = [
        (f"{n1} di {n2}", kind, "animal")
        for kind, nouns in kinds.items()
        for n1, n2 in product(THINGS, nouns)
    ]
    found = lexicon.rules(pl.DataFrame(rows, ["phrase", "relation", "supersense2"], orient="row"))
    assert "N2 is a kind of bird → birds" in found["rule"]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.integers(0, 1000), st.sets(st.integers(0, 11), min_size=1, max_size=3))
def test_cn2_finds_a_planted_rule(seed, planted):
    meets = np.random.default_rng(seed).random((600, 12)) < 0.5
    positive = meets[:, list(planted)].all(axis=1)
    found = induce(
        Examples.of(*np.nonzero(meets), meets.shape), positive, ~positive, min_precision=0.75, conditions=3
    )
    assert list(found) == [tuple(sorted(planted))]


def test_the_command_reads_a_spreadsheets_table_and_reports_its_faults(command, write):
    text = TABLE.write_csv(separator=";") + "casa;owner\npunto di vista;X\n"
    done = command("rules", write("labels.csv", text, "utf-8-sig"), "--format", "tsv")
    assert [row["rule"] for row in done.rows()] == lexicon.rules(TABLE)["rule"].to_list()
    assert "line 146: 'casa' is not a nominal" in done.stderr


def test_too_small_a_table_is_refused():
    with pytest.raises(lexicon.InputError, match="at least 10"):
        lexicon.rules(TABLE[:5])
