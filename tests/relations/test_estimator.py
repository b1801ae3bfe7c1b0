import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lexicon.errors import InputError
from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.phrases import parse_phrases
from lexicon.models import weights as model_file
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.learning import temperature
from lexicon.relations.model import load_model
from lexicon.resources.languages import language

IT = language("it")


@pytest.fixture(scope="module")
def table():
    return labelled_nominals(IT).head(1200)


@pytest.fixture(scope="module")
def fitted(table):
    return RelationClassifier(members=2, epochs=4).fit(table[:400], table["relation"][:400])


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.model_.to_weights().save(tmp_path / "model")
    return tmp_path / "model"


def test_a_pipeline_beats_the_commonest_relation_in_cross_validation(table):
    parse = FunctionTransformer(parse_phrases, kw_args={"lang": IT})
    pipeline = make_pipeline(parse, RelationClassifier(members=1, epochs=4))
    scores = cross_val_score(pipeline, table.select("phrase"), table["relation"].to_numpy(), cv=2)
    assert scores.min() > table["relation"].value_counts(normalize=True)["proportion"].max() + 0.1


def test_predictions_never_read_the_label_columns(fitted, table):
    bare = parse_phrases(table.select("phrase"), IT)
    assert np.array_equal(fitted.predict_proba(table), fitted.predict_proba(bare))


def test_labels_may_be_numbers(table):
    rows = table[:60]
    labels = np.where(rows["prep"] == "di", 10, 9)
    assert (
        RelationClassifier(members=1).fit(rows.select("n1", "prep", "n2"), labels).score(rows, labels) > 0.9
    )


def test_two_rows_are_learned_though_no_cue_is_common_enough_to_be_read(table):
    rows = table.unique("relation", keep="first", maintain_order=True).head(2)
    assert RelationClassifier(members=1).fit(rows, rows["relation"]).score(rows, rows["relation"]) == 1


def test_a_saved_model_predicts_as_the_estimator_does(fitted, saved, table):
    assert np.abs(load_model(saved).probabilities(table) - fitted.predict_proba(table)).max() < 0.05


def test_layers_that_some_rows_leave_empty_are_still_learned(table):
    rows = table[:300].with_columns(pl.when(pl.int_range(pl.len()) % 2 == 0).then(pl.col("order", "head")))
    model = RelationClassifier(members=1, epochs=4).fit(rows, rows["relation"]).model_
    found = model.layers.decode(
        model.layer_probabilities(rows),
        rows.select("relation", "order", "head", "phrase_type").clear(len(rows)),
    )
    assert (found["order"] == table["order"][:300]).fill_null(False).mean() > 0.8


def test_overconfident_scores_are_cooled():
    random = np.random.default_rng(0)
    scores = random.normal(size=(4000, 3)) * 2
    truth = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    assert temperature(2 * scores, np.eye(3)[truth]) == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"phrase\trelation\n",
        lambda data: data[: len(data) // 2],
        lambda data: data[:200_000] + bytes(64) + data[200_064:],
        lambda data: IT.file("senses.npz").read_bytes(),
    ],
)
def test_a_damaged_model_is_refused_by_name(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(InputError, match=r"model: not a model .* or a damaged one"):
        load_model(saved)


def test_a_model_of_another_format_says_what_to_do(fitted, saved, monkeypatch):
    monkeypatch.setattr(model_file, "FORMAT", 99)
    fitted.model_.to_weights().save(saved)
    monkeypatch.undo()
    with pytest.raises(InputError, match="format 99: train it again"):
        load_model(saved)
