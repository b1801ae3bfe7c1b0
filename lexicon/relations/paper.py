"""The systems of Celli & Nissim (2009, section 4), as configurations of one estimator."""

from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

from lexicon.errors import InputError
from lexicon.resources.languages import Language, language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.candidates import DEFAULT_SUPERSENSE
from lexicon.senses.tagger import SenseTagger
from lexicon.text.dataframes import DataFrame, as_polars

SUPERSENSE_COLUMNS = ["supersense1", "supersense2"]


class CelliNissimClassifier(ClassifierMixin, BaseEstimator):
    """Celli & Nissim's system, as a scikit-learn estimator: a linear SVM for each preposition.

    With neither strings nor supersenses it is their baseline: each preposition's commonest relation.

    Args:
        lang: The language's code, such as `it` or `en`.
        strings: Read the two lemmas.
        supersenses: Where the supersenses come from: the `tagger`, `lookup` in the wordnet, or the table's
            `gold` columns.
        backoff: Guess a missing supersense. Otherwise such a nominal is not learned from, and is predicted
            None.
    """

    def __init__(
        self,
        lang: str = "it",
        *,
        strings: bool = True,
        supersenses: str | None = "tagger",
        backoff: bool = True,
    ) -> None:
        self.lang = lang
        self.strings = strings
        self.supersenses = supersenses
        self.backoff = backoff

    def fit(self, X: DataFrame, y: ArrayLike) -> Self:
        """Learn the relations of nominals.

        Args:
            X: A table of nominals, as `labelled_nominals` gives it.
            y: The relation of each row.

        Returns:
            The estimator.

        Raises:
            InputError: `supersenses` is unknown, or is `gold` and the table lacks those columns.
        """
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        self._commonest = int(np.bincount(codes).argmax())
        rows = self._read(as_polars(X)).with_columns(code=codes).drop_nulls()
        self.svms_ = {
            prep: _svm(part.drop("prep")) for (prep,), part in rows.group_by("prep", maintain_order=True)
        }
        return self

    def predict(self, X: DataFrame) -> NDArray[np.object_]:
        """Label each nominal.

        Args:
            X: A table of nominals, as `labelled_nominals` gives it.

        Returns:
            Its relation. A preposition that was never seen gets the commonest of all.
        """
        check_is_fitted(self)
        X = as_polars(X)
        found = np.full(len(X), None, object)
        for (prep,), part in self._read(X).with_row_index("row").drop_nulls().group_by("prep"):
            svm = self.svms_.get(prep)
            codes = self._commonest if svm is None else svm.predict(part.drop("row", "prep"))
            found[part["row"].to_numpy()] = self.classes_[codes]
        return found

    def _read(self, nominals: pl.DataFrame) -> pl.DataFrame:
        lemmas = ["n1", "n2"] if self.strings else []
        rows = nominals.select(pl.col("prep").cast(pl.String).fill_null(""), *lemmas)
        if self.supersenses is None:
            return rows
        return rows.hstack(supersenses_of(nominals, language(self.lang), self.supersenses, self.backoff))


def _svm(rows: pl.DataFrame) -> BaseEstimator:
    """The classifier of one preposition, which learns `code` from the other columns."""
    if rows.width == 1 or rows["code"].n_unique() == 1:
        return DummyClassifier().fit(rows, rows["code"])
    # Without strings there are few distinct rows, and each is learned once, with a weight.
    rows = rows.group_by(rows.columns, maintain_order=True).len()
    svm = LinearSVC(dual=True, tol=0.1, max_iter=100_000, random_state=0)
    pipeline = make_pipeline(OneHotEncoder(handle_unknown="ignore"), svm)
    return pipeline.fit(rows.drop("code", "len"), rows["code"], linearsvc__sample_weight=rows["len"])


def supersenses_of(nominals: pl.DataFrame, lang: Language, source: str, backoff: bool) -> pl.DataFrame:
    """`supersense1` and `supersense2`. Without `backoff` they are null where the source has no sense."""
    if source == "tagger":
        tagger = SenseTagger(wordnet(lang), use_table=False)
        tagged = tagger.tag_nominals(nominals.select("n1", "prep", "n2"))
        # The paper's tagger backs off to the wordnet. Ours starts there, and backs off to a guess.
        return tagged.select(
            pl.when(backoff | pl.col(f"synset{slot}").is_not_null()).then(f"supersense{slot}")
            for slot in (1, 2)
        )
    if source == "lookup":
        lemmas, supersenses = _looked_up(lang)
        found = nominals.select(pl.col("n1", "n2").replace_strict(lemmas, supersenses, default=None))
        found.columns = SUPERSENSE_COLUMNS
    elif source != "gold":
        raise InputError(f"supersenses come from tagger, lookup or gold, and not from {source!r}")
    elif missing := [name for name in SUPERSENSE_COLUMNS if name not in nominals.columns]:
        raise InputError(f"gold supersenses need the column `{missing[0]}`")
    else:
        found = nominals.select(pl.col(SUPERSENSE_COLUMNS).cast(pl.String))
    return found.fill_null(DEFAULT_SUPERSENSE) if backoff else found


def _looked_up(lang: Language) -> pl.DataFrame:
    """Section 4.2: the supersense that most of a lemma's senses have, or in a tie its first sense's."""
    senses = wordnet(lang).senses.filter(wordnet=lang.wordnets[0])
    senses = senses.select("lemma", synsets()["supersense"].cast(pl.String).gather(senses["synset"]))
    supersense = pl.col("supersense")
    lemmas = senses.group_by("lemma").agg(commonest=supersense.mode(), first=supersense.first())
    commonest = pl.col("commonest").list
    return lemmas.select("lemma", pl.when(commonest.len() == 1).then(commonest.first()).otherwise("first"))
