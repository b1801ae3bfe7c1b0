"""Counts as proportions, with intervals and tests that take documents, and not words, as what was sampled.

A proportion is a ratio estimator over clusters, with its linearized variance (Cochran 1977, chapter 9).
"""

import numpy as np
import polars as pl
from scipy import special

# A part with fewer documents is cut into about `_BLOCKS` runs of paragraphs, which stand in for documents.
FEWEST_DOCUMENTS, _BLOCKS = 10, 20
# Sums over the `m` units, where `y` is a unit's count of one value and `x` is its size.
_SUMS = ("y", "yy", "xy", "x", "xx", "m")


def with_units(passages: pl.DataFrame) -> pl.DataFrame:
    """The passages of each `part`, each with the number of its `unit`: a document, or a block of one."""
    words, is_cut = pl.col("words").cast(pl.Int64), pl.col("document").n_unique() < FEWEST_DOCUMENTS
    block = (is_cut * ((words.cum_sum() - words) * _BLOCKS // words.sum().clip(1))).over("part")
    ordered = passages.sort("part", "document", "place")
    return ordered.with_columns(unit=pl.struct("part", "document", block.alias("block")).rle_id())


def proportions(counts: pl.DataFrame, units: pl.DataFrame, cells: pl.DataFrame, size: str) -> pl.DataFrame:
    """For each of the `cells`, the proportion of its `value` in its `part`, and in the other parts together.

    Args:
        counts: The tokens `y` of each `value` in each `unit`.
        units: Each `unit` with its `part` and its sizes.
        cells: Pairs of a `part` and a `value`.
        size: The column of `units` that the tokens are a proportion of.

    Returns:
        The cells with `estimate`, `variance`, `size` and `units`, and with the same four after `rest_`.
    """
    sized = units.select("unit", "part", x=pl.col(size).cast(pl.Float64))
    x, y = pl.col("x"), pl.col("y").cast(pl.Float64)
    of_parts = sized.group_by("part").agg(x.sum(), xx=(x * x).sum(), m=(x > 0).sum().cast(pl.Float64))
    of_parts = of_parts.with_columns(pl.sum("x", "xx", "m").name.prefix("all_"))
    of_cells = (
        counts.join(sized, on="unit")
        .group_by("part", "value")
        .agg(y.sum(), yy=(y * y).sum(), xy=(x * y).sum())
    )
    of_values = of_cells.group_by("value").agg(pl.sum("y", "yy", "xy").name.prefix("all_"))
    sums = (
        cells.select("part", "value")
        .join(of_cells, on=["part", "value"], how="left", maintain_order="left")
        .join(of_parts, on="part", how="left", maintain_order="left")
        .join(of_values, on="value", how="left", maintain_order="left")
        .fill_null(0)
    )
    own = _ratio(*map(pl.col, _SUMS))
    rest = _ratio(*(pl.col(f"all_{name}") - pl.col(name) for name in _SUMS))
    return sums.select("part", "value", **own, **{f"rest_{name}": column for name, column in rest.items()})


def _ratio(y: pl.Expr, yy: pl.Expr, xy: pl.Expr, x: pl.Expr, xx: pl.Expr, m: pl.Expr) -> dict[str, pl.Expr]:
    """The ratio from the `_SUMS`. Its variance is never taken as less than that of independent tokens."""
    ratio = y / x
    clustered = m / (m - 1).clip(1) * (yy - 2 * ratio * xy + ratio**2 * xx) / x**2
    smoothed = ((y + 0.5) / (x + 1)).clip(0, 1)
    variance = pl.max_horizontal(clustered, smoothed * (1 - smoothed) / x)
    return {"estimate": ratio, "variance": variance, "size": x, "units": m}


def interval(estimate: pl.Expr, variance: pl.Expr, units: pl.Expr, size: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """Wilson's 95% interval for the effective sample size, with Student's t (Korn & Graubard 1998)."""
    freedom = (units - 1).clip(1)
    t = freedom.map_batches(lambda df: pl.Series(special.stdtrit(df.to_numpy(), 0.975)), pl.Float64)
    p = estimate.clip(0, 1)
    smoothed = (p * size + 0.5) / (size + 1)
    effective_size = smoothed * (1 - smoothed) / variance
    k = t**2 / effective_size
    centre, margin = (p + k / 2) / (1 + k), (k * p * (1 - p) + k**2 / 4).sqrt() / (1 + k)
    return pl.min_horizontal(centre - margin, p).clip(0), pl.max_horizontal(centre + margin, p).clip(0, 1)


def against_rest(cells: pl.DataFrame) -> pl.DataFrame:
    """Each cell's `log_ratio` to the other parts (Hardie 2014), and Welch's `t` and `p`.

    A part with one unit says nothing about how documents vary, and has no `p`. Where either side has no
    size there is no proportion, and so no `log_ratio`.
    """
    own, rest = pl.col("variance"), pl.col("rest_variance")
    is_seen = pl.col("estimate") + pl.col("rest_estimate") > 1e-12
    # A count of 0 is taken as 0.5, so that the ratio is finite.
    floored = [pl.max_horizontal(f"{side}estimate", 0.5 / pl.col(f"{side}size")) for side in ("", "rest_")]
    log_ratio = pl.when(pl.col("size") > 0, pl.col("rest_size") > 0, is_seen).then(
        (floored[0] / floored[1]).log(2)
    )
    t = (pl.col("estimate") - pl.col("rest_estimate")) / (own + rest).sqrt()
    freedom = (own + rest) ** 2 / (own**2 / (pl.col("units") - 1) + rest**2 / (pl.col("rest_units") - 1))
    found = cells.select(log_ratio=log_ratio, t=t, freedom=freedom)
    p = pl.Series("p", 2 * special.stdtr(found["freedom"].to_numpy(), -np.abs(found["t"].to_numpy())))
    return found.drop("freedom").with_columns(p).fill_nan(None)


def holm(p: pl.Series, repeats: int = 1) -> pl.Series:
    """The p-values adjusted for their number (Holm 1979). Each test is among them `repeats` times."""
    ranked = p.to_frame("p").with_row_index().sort("p", nulls_last=True)
    remaining = pl.col("p").count() // repeats - pl.int_range(pl.len()) // repeats
    return ranked.with_columns((pl.col("p") * remaining).cum_max().clip(0, 1)).sort("index")["p"]


def overall_test(cells: pl.DataFrame) -> dict[str, float | None]:
    """Whether the values' shares differ between parts at all: Rao & Scott's (1981) chi-squared, as an F."""
    cells = cells.filter(pl.col("size") > 0)
    size, share = pl.col("size"), pl.col("estimate")
    total = size.sum().over("value")
    cells = cells.with_columns(pooled=(size * share).sum().over("value") / total, weight=1 - size / total)
    cells = cells.filter(pl.col("pooled") > 0)
    parts, values = cells["part"].n_unique(), cells["value"].n_unique()
    if (freedom := (parts - 1) * (values - 1)) < 1:
        return dict.fromkeys(["cramers_v", "design_effect", "p"])
    # Each value has its own design effect: a rare one that a sample has corrected may have a huge one.
    pooled = pl.col("pooled")
    deviation = size * (share - pooled) ** 2 / pooled
    independent = (parts - 1) * pooled * (1 - pooled)
    effect = (pl.col("weight") * size * pl.col("variance")).sum().over("value") / independent
    chi_squared, f, design_effect, tokens, design_freedom = cells.select(
        chi_squared=deviation.sum(),
        f=(deviation / effect).sum() / freedom,
        design_effect=(effect * pooled).sum() / parts,
        tokens=size.sum() / values,
        design_freedom=pl.sum("units") / values - parts,
    ).row(0)
    return {
        "cramers_v": (chi_squared / tokens / (min(parts, values) - 1)) ** 0.5,
        "design_effect": design_effect,
        "p": float(special.fdtrc(freedom, freedom * design_freedom, f)) if design_freedom > 0 else None,
    }
