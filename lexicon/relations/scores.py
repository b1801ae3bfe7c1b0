"""Figures for a table of `relation`s beside what was `predicted` for them."""

import math
from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

# The normal quantile of a 95% interval.
Z = 1.96
_BINS = 10
_RIGHT = pl.col("relation") == pl.col("predicted")


def folds_of(nominals: pl.DataFrame, folds: int) -> NDArray[np.intp]:
    """Each row's fold, whatever the order of the rows. Those with the same lemmas share one."""
    lemmas = pl.concat_str("n1", "prep", "n2", separator=" ", ignore_nulls=True)
    places = nominals.select(lemmas.rank("dense") - 1).to_series().to_numpy()
    return np.random.default_rng(0).permutation(int(places.max(initial=0)) + 1)[places] % folds


def cross_validated(
    nominals: pl.DataFrame,
    folds: NDArray[np.intp],
    predict: Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame],
) -> pl.DataFrame:
    """What `predict(train, test)` says of each row when its fold is the test, in the order of the rows."""
    parts = [predict(nominals.filter(folds != n), nominals.filter(folds == n)) for n in np.unique(folds)]
    return pl.concat(parts)[np.argsort(np.argsort(folds, kind="stable"))]


def interval(right: int, rows: int) -> tuple[float, float]:
    """Wilson's 95% interval for an accuracy.

    >>> [round(end, 3) for end in interval(81, 100)]
    [0.722, 0.875]
    """
    reach = Z * math.sqrt(right * (rows - right) / rows + Z**2 / 4)
    centre, size = right + Z**2 / 2, rows + Z**2
    return max((centre - reach) / size, 0), min((centre + reach) / size, 1)


def confusion(first: ArrayLike, second: ArrayLike) -> tuple[list[str], NDArray[np.intp]]:
    """All the labels, and how often each in `first` (a row) goes with each in `second` (a column)."""
    labels, codes = np.unique(np.array([first, second], dtype=str), return_inverse=True)
    counts = np.zeros((len(labels), len(labels)), np.intp)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    return labels.tolist(), counts


def confusion_table(first: ArrayLike, second: ArrayLike, corner: str) -> pl.DataFrame:
    """The `confusion` matrix, with the rows' labels in its first column, `corner`."""
    labels, counts = confusion(first, second)
    return pl.DataFrame(counts, labels, orient="row").insert_column(0, pl.Series(corner, labels))


def by_relation(rows: pl.DataFrame) -> pl.DataFrame:
    """Each relation's `rows`, `precision`, `recall` and `f1`."""
    labels, counts = confusion(rows["relation"], rows["predicted"])
    table = pl.DataFrame(
        {
            "relation": labels,
            "rows": counts.sum(axis=1),
            "said": counts.sum(axis=0),
            "right": counts.diagonal(),
        }
    )
    size, said, right = pl.col("rows"), pl.col("said"), pl.col("right")
    return table.select(
        "relation", "rows", precision=right / said, recall=right / size, f1=2 * right / (size + said)
    ).fill_nan(None)


def summary(rows: pl.DataFrame) -> dict[str, float]:
    """Accuracy with its interval, and F1 averaged over the relations that the rows have."""
    right, relations = rows.select(_RIGHT.sum()).item(), by_relation(rows).filter(pl.col("rows") > 0)
    low, high = interval(right, len(rows))
    f1, sizes = relations["f1"].to_numpy(), relations["rows"].to_numpy()
    return {
        "accuracy": right / len(rows),
        "accuracy_low": low,
        "accuracy_high": high,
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
