"""Remakes the weights that pick a preposition: python -m training.prepositions ../shared/italian/corpus

The package's table favours the rare prepositions, so the model learns from all the entries of a corpus too.
Their prepositions are the writers' own, and their relations are our classifier's.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.prepositions import WEIGHTS, PrepositionModel, features
from lexicon.resources.languages import Language, language

COLUMNS = ["n1", "prep", "n2", "relation"]
LEAST_ROWS, LEAST_WEIGHT, STEP = 4, 0.03, 1 / 64
STRENGTH = 0.1


def examples(corpus: Path, lang: Language) -> pl.DataFrame:
    """Each distinct pair of nouns with its preposition and relation, from the table and from the corpus."""
    batches = lexicon.extract_batches(corpus, lang=lang.code, jobs=1)
    entries = pl.concat(batches).unique("key", keep="first", maintain_order=True)
    found = lexicon.classify(entries, lang=lang.code).select(COLUMNS).drop_nulls()
    return pl.concat([labelled_nominals(lang).select(COLUMNS), found]).unique().sort(COLUMNS)


def fit(rows: pl.DataFrame, lang: Language, strength: float = STRENGTH) -> PrepositionModel:
    found = features(rows, lang).filter(pl.len().over("feature") >= LEAST_ROWS)
    names = found["feature"].unique().sort()
    places = found["feature"].cast(pl.Enum(names)).to_physical()
    inputs = csr_matrix((np.ones(len(found), np.float32), (found["row"], places)), (len(rows), len(names)))
    # Every row has its relation as a feature, which does an intercept's work.
    learner = LogisticRegression(C=strength, fit_intercept=False, max_iter=400, tol=3e-4)
    weights = learner.fit(inputs, rows["prep"].to_numpy()).coef_.T
    # Coarse weights compress well, and the faint ones are not worth their names.
    kept = np.abs(weights).max(axis=1) >= LEAST_WEIGHT
    rounded = (weights[kept] / STEP).round() * STEP
    return PrepositionModel(learner.classes_.tolist(), names.filter(kept), rounded.astype(np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("--lang", default="it")
    arguments = parser.parse_args()
    lang = language(arguments.lang)
    rows = examples(arguments.corpus, lang)
    model = fit(rows, lang)
    model.save(lang.file(WEIGHTS))
    print(f"learned {len(model.features):,} features from {len(rows):,} rows")


if __name__ == "__main__":
    main()
