"""pandas is taken wherever a table or a column is."""

import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.paper import CelliNissimClassifier
from lexicon.resources.languages import language
from lexicon.text.dataframes import as_polars

PHRASES = ["statua di pietra", None, "tazza da tè"]


def in_pandas(table):
    return pd.DataFrame(table.to_dict(as_series=False))


@pytest.fixture(scope="module")
def labelled():
    return labelled_nominals(language("it")).head(60)


@pytest.mark.parametrize("function", ["classify", "paraphrase"])
def test_a_pandas_table_or_column_gives_what_a_list_does(function):
    frame = pd.DataFrame({"note": [1, 2, 3], "phrase": PHRASES, "left": [None] * 3}, index=[7, 5, 3])
    answer = getattr(lexicon, function)
    expected = answer(PHRASES)
    for given in (frame, frame.convert_dtypes(), frame.set_index("phrase"), frame.phrase.astype("category")):
        assert answer(given).equals(expected)
    assert answer(frame["phrase"].tolist()).equals(expected)


def test_a_table_without_phrases_is_refused():
    with pytest.raises(lexicon.InputError, match="no column `phrase`"):
        lexicon.classify(pd.DataFrame({"termine": ["statua di pietra"]}))


def test_a_labelled_table_may_be_in_pandas(labelled):
    table = labelled.select("phrase", "relation")
    assert lexicon.agreement(in_pandas(table), table).disagreements.is_empty()
    assert lexicon.rules(in_pandas(table)).equals(lexicon.rules(table))


def test_an_estimator_takes_pandas(labelled):
    frame = in_pandas(labelled)
    for model in (CelliNissimClassifier(), lexicon.NeighboursClassifier()):
        expected = model.fit(labelled, labelled["relation"]).predict(labelled)
        assert list(model.fit(frame, frame["relation"]).predict(frame)) == list(expected)


def test_a_numeric_label_beside_an_empty_cell_stays_whole():
    frame = pd.DataFrame({"relation": [1, None], "mixed": ["OP", 2], 0: [0.5, pd.NA]})
    assert as_polars(frame).cast(pl.String).rows() == [("1", "OP", "0.5"), (None, "2", None)]


def test_pandas_is_not_needed():
    code = "import sys; sys.modules['pandas'] = None; import lexicon; print(len(lexicon.classify('a')))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"
