import pickle
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.resources.languages import language
from lexicon.similarity import search
from lexicon.similarity.search import NominalIndex, best

ITALIAN = language("it")


@pytest.fixture(scope="module")
def table():
    return (
        labelled_nominals(ITALIAN)
        .unique(["n1", "prep", "n2"], keep="first", maintain_order=True)
        .sample(3000, seed=0, shuffle=True)
    )


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.integers(0, 3000), st.integers(1, 40), st.integers(1, 500))
def test_the_best_scores_are_those_of_a_full_sort(size, k, levels):
    scores = (np.random.default_rng(size).integers(-1, levels, size) / levels).astype(np.float32)
    expected = [place for place in np.argsort(-scores, kind="stable") if scores[place] >= 0]
    assert best(scores, k).tolist() == expected[:k]


@pytest.mark.parametrize("measure", ["wup", "blend"])
def test_the_search_in_blocks_is_the_papers_formula(table, measure, monkeypatch):
    monkeypatch.setattr(search, "_CELLS", 2000)
    rows, queries = table[:200], table[200:212]
    found = NominalIndex(rows, ITALIAN, measure).nearest(queries, 5, alpha=0.3, link=False)
    for place, query in enumerate(queries.iter_rows(named=True)):
        first, second = (
            lexicon.word_similarity(query[n], rows[n], measure=measure)["similarity"] for n in ("n1", "n2")
        )
        scores = (0.3 * first + 0.7 * second).to_numpy()
        assert found.similarity[place] == pytest.approx(np.sort(scores)[::-1][:5], abs=1e-5)
        assert found.similarity[place] == pytest.approx(scores[found.rows[place]], abs=1e-5)
        assert found.second[place] == pytest.approx(second.to_numpy()[found.rows[place]], abs=1e-5)


def test_our_setting_beats_the_papers_on_unseen_rows(table):
    train, test = table[:2600], table[2600:]
    ours, paper = (
        model.fit(train, train["relation"]).score(test, test["relation"])
        for model in (
            lexicon.NeighboursClassifier(),
            lexicon.NeighboursClassifier(1, alpha=0.5, measure="wup", link=False),
        )
    )
    assert ours > max(0.66, paper + 0.1)


def test_the_classifier_is_tuned_in_a_pipeline(table):
    rows = table[:300].select("n1", "prep", "n2")
    tuned = GridSearchCV(
        make_pipeline(lexicon.NeighboursClassifier()), {"neighboursclassifier__alpha": [0, 0.6]}, cv=2
    )
    assert tuned.fit(rows, table[:300]["relation"].to_numpy()).best_params_ == {
        "neighboursclassifier__alpha": 0.6
    }
    assert tuned.predict_proba(rows).sum(axis=1) == pytest.approx(1)
    assert np.array_equal(pickle.loads(pickle.dumps(tuned)).predict(rows), tuned.predict(rows))


@pytest.mark.parametrize("measure", ["wup", "blend"])
def test_a_language_needs_only_a_wordnet_and_vectors(measure):
    bare = replace(ITALIAN, code="bare", wordnets=("omw-en",))
    compounds = pl.DataFrame({"n1": ["morning", "apple", "student"], "n2": ["milk", "juice", "protest"]})
    asked = pl.DataFrame({"n1": ["peach", "teacher"], "n2": ["nectar", "strike"]})
    assert NominalIndex(compounds, bare, measure).nearest(asked, 1).rows.ravel().tolist() == [1, 2]


def test_pairs_with_no_preposition_take_any_labels_and_alpha_picks_the_noun():
    model = lexicon.NeighboursClassifier(k=9, alpha=1).fit(
        [("tavolo", "legno"), ("viaggio", "treno")], [7, 20]
    )
    assert model.predict([("sedia", "autobus")]).tolist() == [7]
    assert clone(model).set_params(alpha=0).fit([("tavolo", "legno"), ("viaggio", "treno")], [7, 20]).predict(
        [("sedia", "autobus")]
    ).tolist() == [20]


def test_the_preposition_counts_unless_the_link_is_off():
    phrases, labels = ["tazza di tè", "tazzina da caffè"], ["content", "purpose"]
    for link, expected in ((True, "purpose"), (False, "content")):
        assert lexicon.NeighboursClassifier(link=link).fit(phrases, labels).predict(["tazza da tè"]) == [
            expected
        ]


def test_the_classifier_names_a_phrase_that_is_no_nominal():
    with pytest.raises(lexicon.InputError, match="'casa' is not a nominal"):
        lexicon.NeighboursClassifier().fit(["casa"], ["OP"])


def test_the_experiments_agree_with_the_classifier_and_are_plotted(table, tmp_path):
    page, labelled = tmp_path / "plots.html", table.select("phrase", "relation")
    found = lexicon.kim_baldwin(labelled[:400], test=labelled[400:460], output=page)
    assert set(found["experiment"]) == {"measure", "k", "training", "alpha"}
    model = lexicon.NeighboursClassifier().fit(table[:400], table[:400]["relation"])
    ours = found.filter(experiment="measure", system="ours", measure="blend")["accuracy"].item()
    assert ours == pytest.approx(model.score(table[400:460], table[400:460]["relation"]), abs=1e-3)
    by_relation = found.filter(experiment="alpha", system="ours", alpha=0.6).drop_nulls("relation")
    assert by_relation.select((pl.col("accuracy") * pl.col("tested")).sum() / 60).item() == pytest.approx(
        ours, abs=1e-3
    )
    assert page.read_text(encoding="utf-8").count('class="plotly-graph-div"') == 6


def test_the_experiments_never_learn_from_the_test_table(table):
    with pytest.raises(lexicon.InputError, match="also in the test table"):
        lexicon.kim_baldwin(table[:20], test=table[:20])
