"""How far two labellings of the same nominals agree."""

import math

import polars as pl

from lexicon.extraction.keys import entry_key

# The normal quantile of a 95% interval.
_Z = 1.96


def paired(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """The rows of `first` that `second` has too, with the columns of both. The second's end in `_b`.

    Rows match by entry, and by each side of the context that both tables have. Repeats pair in order.
    """
    sides = [
        side for side in ("left", "right") if all((table[side] != "").any() for table in (first, second))
    ]
    # A phrase that is not a nominal has no entry, and may still be labelled: X, most likely.
    entry = pl.when(pl.col("error").is_null()).then(entry_key()).otherwise(_letters("phrase"))
    item = pl.concat_str(entry, *map(_letters, sides), separator="|")
    first, second = (
        table.with_columns(item=item).with_columns(repeat=pl.int_range(pl.len()).over("item"))
        for table in (first, second)
    )
    return first.join(second, on=["item", "repeat"], suffix="_b", maintain_order="left")


def _letters(column: str) -> pl.Expr:
    """What is left of a text whichever way an editor has changed its quotes, spaces and accents."""
    return pl.col(column).str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


def kappa(first: pl.Series, second: pl.Series) -> dict[str, float | None]:
    """Cohen's (1960) `kappa` of two labellings, its 95% interval, and `observed` and `chance` agreement.

    Kappa is undefined, and None, when both gave one and the same label to everything.

    >>> kappa(pl.Series(["OP", "OP", "RR", "RR"]), pl.Series(["OP", "RR", "RR", "RR"]))["kappa"]
    0.5
    """
    from sklearn.metrics import cohen_kappa_score

    size, observed = len(first), float((first == second).sum() / len(first))
    chance = sum((first == label).sum() * (second == label).sum() for label in first.unique()) / size**2
    found: dict[str, float | None] = dict.fromkeys(["kappa", "kappa_low", "kappa_high"])
    if chance < 1:
        value = float(cohen_kappa_score(first, second))
        reach = _Z * math.sqrt(observed * (1 - observed) / size) / (1 - chance)
        found = {"kappa": value, "kappa_low": max(value - reach, -1.0), "kappa_high": min(value + reach, 1.0)}
    return found | {"observed": observed, "chance": chance}
