"""How far several labellings of the same nominals agree."""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.keys import entry_key

# The normal quantile of a 95% interval.
_Z = 1.96
ITEM = ["item", "repeat"]


def with_items(tables: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """The tables, where the rows that label one thing have the same `ITEM`.

    Rows match by entry, and by each side of the context that all tables have. Repeats match in order.
    """
    sides = [side for side in ("left", "right") if all((table[side] != "").any() for table in tables)]
    # A phrase that is not a nominal has no entry, and may still be labelled: X, most likely.
    entry = pl.when(pl.col("error").is_null()).then(entry_key()).otherwise(letters("phrase"))
    item = pl.concat_str(entry, *map(letters, sides), separator="|")
    return [
        table.with_columns(item=item).with_columns(repeat=pl.int_range(pl.len()).over("item"))
        for table in tables
    ]


def letters(column: str) -> pl.Expr:
    """A text's letters and digits alone, which stay when an editor changes quotes, spaces or accents."""
    text = pl.col(column).cast(pl.String).fill_null("")
    return text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


def kappa(first: pl.Series, second: pl.Series) -> dict[str, float | None]:
    """Cohen's (1960) `kappa` of two labellings, its 95% interval, and `observed` and `chance` agreement.

    Kappa is undefined, and None, when both gave one and the same label to everything.

    >>> kappa(pl.Series(["OP", "OP", "RR", "RR"]), pl.Series(["OP", "RR", "RR", "RR"]))["kappa"]
    0.5
    """
    size, observed = len(first), float((first == second).sum() / len(first))
    chance = sum((first == label).sum() * (second == label).sum() for label in first.unique()) / size**2
    return _kappa(observed, chance, math.sqrt(observed * (1 - observed) / size))


def fleiss_kappa(labels: pl.DataFrame) -> dict[str, float | None]:
    """As `kappa`, for a full column from each labeller (Fleiss 1971). The interval is Gwet's (2008)."""
    votes, raters = _votes(labels), labels.width
    shares, agreed = votes.mean(axis=0) / raters, (votes * (votes - 1)).sum(axis=1) / (raters * (raters - 1))
    observed, chance = float(agreed.mean()), float(shares @ shares)
    influence = agreed - 2 * (1 - observed) / max(1 - chance, 1e-12) * (votes @ shares / raters)
    return _kappa(observed, chance, float(influence.std() / math.sqrt(max(len(votes) - 1, 1))))


def krippendorff_alpha(labels: pl.DataFrame) -> float | None:
    """Krippendorff's alpha for nominal labels. It counts every row that two labellers have filled."""
    votes = _votes(labels)
    votes = votes[votes.sum(axis=1) > 1]
    raters, totals = votes.sum(axis=1), votes.sum(axis=0)
    observed = ((raters**2 - (votes**2).sum(axis=1)) / (raters - 1)).sum()
    expected = (totals.sum() ** 2 - totals @ totals) / (totals.sum() - 1)
    return float(1 - observed / expected) if expected else None


def _votes(labels: pl.DataFrame) -> NDArray[np.float64]:
    """For each row, how many labellers gave each label."""
    names = pl.concat(labels.get_columns()).drop_nulls().unique().sort()
    votes = labels.select(pl.sum_horizontal(pl.all() == name).alias(name) for name in names)
    return votes.to_numpy().astype(float)


def _kappa(observed: float, chance: float, error: float) -> dict[str, float | None]:
    found: dict[str, float | None] = dict.fromkeys(["kappa", "kappa_low", "kappa_high"])
    if chance < 1:
        value, margin = (observed - chance) / (1 - chance), _Z * error / (1 - chance)
        found = {
            "kappa": value,
            "kappa_low": max(value - margin, -1.0),
            "kappa_high": min(value + margin, 1.0),
        }
    return found | {"observed": observed, "chance": chance}
