"""Figures for a table of `relation`s beside what was `predicted` for them.

scikit-learn and SciPy are imported where they are used, so that no other command waits for them.
"""

import warnings
from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

_BINS = 10
_RIGHT = pl.col("relation") == pl.col("predicted")


def lemmas() -> pl.Expr:
    """A nominal's lemmas as one text. Rows that share it must not be split between training and test."""
    return pl.concat_str("n1", "prep", "n2", separator=" ", ignore_nulls=True)


def folds_of(nominals: pl.DataFrame, folds: int) -> NDArray[np.intp]:
    """Each row's fold, whatever the order of the rows. Those with the same lemmas share one.

    There are fewer than `folds` if there are fewer distinct nominals.
    """
    from sklearn.model_selection import GroupKFold

    groups, found = nominals.select(lemmas().rank("dense")).to_series(), np.zeros(len(nominals), np.intp)
    if (folds := min(folds, groups.n_unique())) > 1:
        splits = GroupKFold(folds, shuffle=True, random_state=0).split(groups, groups=groups)
        for fold, (_, rows) in enumerate(splits):
            found[rows] = fold
    return found


def cross_validated(
    nominals: pl.DataFrame,
    folds: NDArray[np.intp],
    predict: Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame],
) -> pl.DataFrame:
    """What `predict(train, test)` says of each row when its fold is the test, in the order of the rows."""
    parts = [predict(nominals.filter(folds != n), nominals.filter(folds == n)) for n in np.unique(folds)]
    return pl.concat(parts)[np.argsort(np.argsort(folds, kind="stable"))]


def confusion_table(first: pl.Series, second: pl.Series, corner: str) -> pl.DataFrame:
    """The confusion matrix, with a row for each label of `first`. Column `corner` names the rows."""
    from sklearn.metrics import confusion_matrix

    labels = pl.concat([first, second]).unique().sort()
    with warnings.catch_warnings(action="ignore"):  # scikit-learn doubts a matrix of one label
        counts = confusion_matrix(first, second, labels=labels)
    return pl.DataFrame(counts, labels.to_list(), orient="row").insert_column(0, labels.alias(corner))


def by_relation(rows: pl.DataFrame) -> pl.DataFrame:
    """Each relation's `rows`, `precision`, `recall` and `f1`. A figure that is undefined is null."""
    from sklearn.metrics import precision_recall_fscore_support

    labels = pl.concat(rows["relation", "predicted"]).unique().sort()
    precision, recall, f1, size = precision_recall_fscore_support(
        *rows["relation", "predicted"], zero_division=np.nan
    )
    table = {"relation": labels, "rows": size.astype(int), "precision": precision, "recall": recall, "f1": f1}
    return pl.DataFrame(table).fill_nan(None)


def summary(rows: pl.DataFrame) -> dict[str, float]:
    """Accuracy with Wilson's 95% interval, and F1 averaged over the relations that the rows have."""
    from scipy.stats import binomtest

    right, relations = rows.select(_RIGHT.sum()).item(), by_relation(rows).filter(pl.col("rows") > 0)
    low, high = binomtest(right, len(rows)).proportion_ci(method="wilson")
    f1, sizes = relations["f1"].to_numpy(), relations["rows"].to_numpy()
    return {
        "accuracy": right / len(rows),
        "accuracy_low": float(low),
        "accuracy_high": float(high),
        "macro_f1": float(f1.mean()),
        "weighted_f1": float(np.average(f1, weights=sizes)),
        "majority": float(sizes.max() / len(rows)),
    }


def by_preposition(rows: pl.DataFrame) -> pl.DataFrame:
    """The `summary` of each `prep`. Empty for compounds, which have none."""
    parts = rows.drop_nulls("prep").sort("prep").group_by("prep", maintain_order=True)
    return pl.DataFrame([{"prep": prep, "rows": len(part), **summary(part)} for (prep,), part in parts])


def calibration(rows: pl.DataFrame) -> pl.DataFrame:
    """For each `band` of a tenth: its `rows`, their mean `confidence`, and their `accuracy`."""
    tenth = (pl.col("confidence") * _BINS).floor().clip(upper_bound=_BINS - 1).alias("band")
    bands = rows.group_by(tenth).agg(rows=pl.len(), confidence=pl.mean("confidence"), accuracy=_RIGHT.mean())
    low, high = (((pl.col("band") + end) / _BINS).round(1) for end in (0, 1))
    return bands.sort("band").with_columns(band=pl.format("{}–{}", low, high))


def calibration_error(bands: pl.DataFrame) -> float:
    """The mean gap between confidence and accuracy."""
    return float(np.average((bands["confidence"] - bands["accuracy"]).abs(), weights=bands["rows"]))
