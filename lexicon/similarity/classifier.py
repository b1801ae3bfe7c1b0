"""The k-NN classifier, as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.similarity.search import ALPHA, MEASURE, K, Nearest, NominalIndex, check
from lexicon.similarity.voting import vote
from lexicon.text.dataframes import as_polars, is_frame


class NeighboursClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn estimator that labels a nominal by the vote of the nearest, under S = α·S1 + (1 − α)·S2.

    The paper's system is `NeighboursClassifier(k=1, alpha=0.5, measure="wup", link=False)`.

    Args:
        k: The number of neighbours that vote.
        alpha: The weight of the first noun.
        measure: As in `lexicon.neighbours`.
        link: Prefer the same preposition and determiner.
        lang: The language's code, such as `it` or `en`.

    >>> model = NeighboursClassifier(k=1).fit(["tavolo di legno", "gita in barca"], ["material", "means"])
    >>> model.predict(["sedia di ferro"]).tolist()
    ['material']
    """

    def __init__(
        self, k: int = K, *, alpha: float = ALPHA, measure: str = MEASURE, link: bool = True, lang: str = "it"
    ) -> None:
        self.k = k
        self.alpha = alpha
        self.measure = measure
        self.link = link
        self.lang = lang

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Remember the nominals and their labels.

        Args:
            X: Phrases, rows of (n1, n2) or (n1, prep, n2), or a table with `n1` and `n2` or with `phrase`.
            y: A label for each, in any inventory.

        Returns:
            The estimator.

        Raises:
            InputError: A phrase is not a nominal, there is none, or an option is out of range.
        """
        check(self.k, self.alpha)
        check_consistent_length(X, y)
        self.classes_, self.labels_ = np.unique(np.asarray(y), return_inverse=True)
        if not len(self.classes_):
            raise InputError("there is no labelled nominal to learn from")
        self.index_ = NominalIndex(self._nominals(X), language(self.lang), self.measure)
        return self

    def nearest(self, X: Any) -> Nearest:
        """Find each nominal's neighbours among those that were fitted.

        Args:
            X: As in `fit`.

        Returns:
            Their `rows` and `similarity`, as a matrix each.
        """
        check_is_fitted(self)
        return self.index_.nearest(self._nominals(X), self.k, alpha=self.alpha, link=self.link)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Take the vote.

        Args:
            X: As in `fit`.

        Returns:
            For each nominal, the share of each of `classes_`.
        """
        found = self.nearest(X)
        return vote(found.similarity, self.labels_[found.rows], len(self.classes_))

    def predict(self, X: Any) -> NDArray:
        """Label each nominal.

        Args:
            X: As in `fit`.

        Returns:
            The label that wins each vote.
        """
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _nominals(self, X: Any) -> pl.DataFrame:
        table = _table(X)
        if {"n1", "n2"} <= set(table.columns):
            return table
        if "phrase" not in table.columns:
            raise InputError(
                "give phrases, rows of (n1, n2) or (n1, prep, n2), or a table with those columns"
            )
        parsed = parse_phrases(table, language(self.lang))
        if faults := parsed.drop_nulls("error").select("phrase", "error").rows():
            raise InputError("{!r} is not a nominal: {}".format(*faults[0]))
        return parsed


def _table(X: Any) -> pl.DataFrame:
    if is_frame(X):
        return as_polars(X)
    cells = np.asarray(X, dtype=object)
    cells = cells[:, None] if cells.ndim == 1 else np.atleast_2d(cells)
    names = {1: ["phrase"], 2: ["n1", "n2"], 3: ["n1", "prep", "n2"]}.get(cells.shape[1], [])
    texts = ([cell if isinstance(cell, str) else None for cell in column] for column in cells.T)
    columns = zip(names, texts, strict=False)
    return pl.DataFrame([pl.Series(name, column, pl.String) for name, column in columns])
