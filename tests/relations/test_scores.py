import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from lexicon.relations import scores
from lexicon.relations.agreement import kappa

quick = settings(derandomize=True, max_examples=30, deadline=None)
labels = st.sampled_from(["CE", "IS", "LL", "OP"])
pairs = st.lists(st.tuples(labels, labels), min_size=1, max_size=40)


@quick
@given(pairs)
def test_the_figures_are_those_of_scikit_learn_and_scipy(rows):
    gold, said = map(list, zip(*rows, strict=True))
    found = scores.summary(pl.DataFrame({"relation": gold, "predicted": said}))
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(gold, said))
    for average in ("macro", "weighted"):
        f1 = metrics.f1_score(gold, said, labels=sorted(set(gold)), average=average)
        assert found[f"{average}_f1"] == pytest.approx(f1)
    wilson = binomtest(sum(a == b for a, b in rows), len(rows)).proportion_ci(method="wilson")
    assert (found["accuracy_low"], found["accuracy_high"]) == pytest.approx(tuple(wilson), abs=1e-4)
    expected = metrics.cohen_kappa_score(gold, said) if len({*gold, *said}) > 1 else None
    assert kappa(pl.Series(gold), pl.Series(said))["kappa"] == pytest.approx(expected)


def test_calibration_error_weighs_each_band_by_its_rows():
    rows = pl.DataFrame(
        {"relation": ["OP"] * 4, "predicted": ["OP", "OP", "RR", "OP"], "confidence": [1, 0.9, 0.95, 0.55]},
        strict=False,
    )
    bands = scores.calibration(rows)
    assert bands.select("band", "rows").rows() == [("0.5–0.6", 1), ("0.9–1.0", 3)]
    assert scores.calibration_error(bands) == pytest.approx((0.45 + (2.85 - 2)) / 4)


@quick
@given(st.lists(st.sampled_from(["casa", "tazza", "muro", "cane", "libro"]), min_size=2), st.integers(2, 4))
def test_no_fold_is_trained_on_the_lemmas_that_it_tests(nouns, count):
    table = pl.DataFrame({"n1": nouns, "prep": "di", "n2": "pietra"}).with_row_index()

    def predict(train, test):
        assert not set(train["n1"]) & set(test["n1"])
        assert len(train) + len(test) == len(table)
        return test

    folds = scores.folds_of(table, count)
    assert scores.cross_validated(table, folds, predict).equals(table)
    assert np.array_equal(scores.folds_of(table.reverse(), count), folds[::-1])
