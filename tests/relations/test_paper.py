import numpy as np
import polars as pl
import pytest
from sklearn.base import clone

import lexicon
from lexicon.extraction.phrases import parse_phrases
from lexicon.papers.celli_nissim import PUBLISHED
from lexicon.relations.paper import CelliNissimClassifier, supersenses_of
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses import tagger

ITALIAN = language("it")
LABELS = {
    "statua di marmo": "OP",
    "tavolo di legno": "OP",
    "anello di ferro": "OP",
    "migliaia di uomini": "IS",
    "migliaia di donne": "IS",
    "casa in montagna": "LL",
}


def nominals(*phrases):
    return parse_phrases(pl.DataFrame({"phrase": phrases}), ITALIAN)


def predictions(*phrases, **setting):
    system = clone(CelliNissimClassifier(**setting)).fit(nominals(*LABELS), list(LABELS.values()))
    return system.predict(nominals(*phrases)).tolist()


def test_the_baseline_says_each_prepositions_commonest_relation():
    asked = "migliaia di cani", "anello in oro", "tazza da tè"
    assert predictions(*asked, strings=False, supersenses=None) == ["OP", "LL", "OP"]


def test_strings_carry_a_noun_that_was_seen_and_supersenses_one_that_was_not():
    assert predictions("migliaia di cani", "centinaia di soldati", supersenses=None) == ["IS", "OP"]
    assert predictions("centinaia di soldati", strings=False, supersenses="tagger") == ["IS"]


@pytest.mark.parametrize("source", ["lookup", "tagger"])
def test_without_backoff_a_noun_that_the_wordnet_lacks_is_not_covered(source):
    asked = "sbirulatore di marmo", "muro di marmo"
    assert predictions(*asked, supersenses=source, backoff=False) == [None, "OP"]
    assert None not in predictions(*asked, supersenses=source)


def test_lookup_takes_the_commonest_supersense_or_in_a_tie_the_first_or_else_act():
    senses = wordnet(ITALIAN).senses.filter(wordnet=ITALIAN.wordnets[0])
    lemmas = senses["lemma"].unique().sort().gather_every(150)
    found = supersenses_of(pl.DataFrame({"n1": lemmas, "n2": "sbirulatore"}), ITALIAN, "lookup", True)
    ties = 0
    for lemma, supersense in zip(lemmas, found["supersense1"], strict=True):
        own = synsets()["supersense"].gather(senses.filter(lemma=lemma)["synset"]).to_list()
        commonest = {name for name in own if own.count(name) == max(map(own.count, own))}
        ties += len(commonest) > 1
        assert supersense == (own[0] if len(commonest) > 1 else commonest.pop())
    assert ties > 5
    assert set(found["supersense2"]) == {"act"}


def test_the_tagger_sees_neither_our_tables_supersenses_nor_the_rows_own():
    table = ITALIAN.table("nominals.tsv").drop_nulls("supersense1").head(1500)
    found = supersenses_of(table, ITALIAN, "tagger", True)["supersense1"]
    informed = tagger.SenseTagger(wordnet(ITALIAN)).tag_nominals(table.select("n1", "prep", "n2"))
    gold = table["supersense1"]
    assert 0.6 < (found == gold).mean() < (informed["supersense1"] == gold).mean()


def test_gold_supersenses_must_be_in_the_table():
    with pytest.raises(lexicon.InputError, match="supersense1"):
        predictions("muro di marmo", supersenses="gold")


@pytest.mark.parametrize("name", ["6", "7", "8"])
def test_the_published_totals_follow_from_their_rows(name):
    table = ITALIAN.rules(PUBLISHED)[name]
    rows = np.array([figures for prep, figures in table["rows"].items() if prep != "all"])
    for heading, figures, total in zip(table["columns"], rows.T, table["rows"]["all"], strict=True):
        if heading.endswith("rows"):
            sizes, expected = figures, figures.sum()
        elif heading.endswith("coverage"):
            expected = 100 * sizes.sum() / 1700
        else:
            expected = np.average(figures, weights=sizes)
        assert total == pytest.approx(expected, abs=0.006)


def test_the_tables_stand_beside_the_published_figures():
    cells = {cell[:3]: cell[3:] for cell in lexicon.celli_nissim(rows=500).rows()}
    assert {table for table, _, _ in cells} == {"3", "5", "6", "7", "8", "gold"}
    assert cells["5", "all", "all rows"] == (500, 1700)
    assert cells["7", "di", "backoff: string"][1] == 59.71
    assert cells["8", "all", "no backoff: coverage"][0] < cells["8", "all", "backoff: coverage"][0] == 100
    assert cells["6", "all", "baseline"][0] < cells["7", "all", "backoff: string"][0] < 75


def test_the_command_takes_a_users_table_in_any_inventory(command, write):
    things = "tavolo muro anello vaso ponte letto"
    rows = [
        f"{n1} di {n2}\t{label}"
        for n1 in things.split()
        for n2, label in [("ferro", "what"), ("nonna", "whose")]
    ]
    table = write("own.tsv", "\n".join(["phrase\trelation", *rows]))
    done = command("celli-nissim", table)
    assert "12 (1328)" in done.stdout
    assert "100 (56.40)" in done.stdout
    assert "whose" in done.stdout
    assert "gold" not in done.stdout
    with pytest.raises(lexicon.InputError, match="from 10 to 12 rows"):
        lexicon.celli_nissim(table, rows=1700)
