"""The tables of a comparison, from tokens that have a `part`, a `unit` and a `value`."""

import polars as pl

from lexicon.relations.labels import EXCLUDED
from lexicon.views.comparison.estimates import against_rest, holm, interval, overall_test, proportions

# Each measure, and what it is a proportion of.
MEASURES = {"share": "tokens", "per_million": "words"}
_CELL = ["part", "value"]
_EXAMPLES, _TYPICAL, _FEWEST_TYPICAL = 3, 20, 3


def commonest_first(tokens: pl.DataFrame, column: str) -> pl.Series:
    """The distinct values of a column, by their number of tokens."""
    return tokens.group_by(column).len().sort("len", column, descending=[True, False])[column]


def cell_table(
    tokens: pl.DataFrame, units: pl.DataFrame, error: pl.DataFrame, measure: str
) -> tuple[pl.DataFrame, dict[str, float | None]]:
    """A row for each value in each part, the commonest value first; and the test of the whole table."""
    # The user may give a label that the classifier never does.
    unseen = error.filter(pl.col("correction") > 0, pl.col("value") != EXCLUDED)["value"].sort()
    values = pl.concat([commonest_first(tokens, "value"), unseen]).unique(maintain_order=True)
    parts = units.select("part").unique(maintain_order=True)
    cells = values.to_frame().join(parts, how="cross", maintain_order="left_right")
    counts = tokens.group_by("unit", "value").len("y")
    found = tokens.group_by(_CELL).agg(
        tokens=pl.len(), types=pl.col("key").n_unique(), documents=pl.col("document").n_unique()
    )
    table = cells.select(_CELL).join(found, on=_CELL, how="left", maintain_order="left").fill_null(0)
    estimates = {
        name: _with_error(proportions(counts, units, cells, size), error, units, size)
        for name, size in MEASURES.items()
    }
    for name, scale in zip(MEASURES, (1, 1e6), strict=True):
        table = table.hstack(_with_interval(estimates[name], name).select(pl.all() * scale))
    tests = against_rest(estimates[measure])
    # With two parts, the test of one against the other is that of the other against the one.
    adjusted = holm(tests["p"], repeats=2 if units["part"].n_unique() == 2 else 1)
    return table.with_columns(tests["log_ratio"], adjusted), overall_test(estimates["share"])


def _with_error(cells: pl.DataFrame, error: pl.DataFrame, units: pl.DataFrame, size: str) -> pl.DataFrame:
    """The `proportions`, corrected, and with the classifier's error in their variances."""
    excluded = error.filter(value=EXCLUDED).select("part", excluded="correction")
    parts = units.group_by("part").agg(pl.sum("tokens")).join(excluded, on="part", how="left")
    cells = (
        cells.join(error, on=_CELL, how="left", maintain_order="left")
        .join(parts, on="part", how="left", maintain_order="left")
        .fill_null(0)
    )
    # An error is a share of the part's tokens, and `scale` makes it a proportion of the size.
    tokens = pl.col("tokens").cast(pl.Float64)
    scale = (tokens / pl.col("size")).fill_nan(0)
    # What is not a nominal is taken out of the tokens, but not out of the words.
    kept = 1 - pl.col("excluded") * (size == "tokens")
    cells = cells.with_columns(
        estimate=((pl.col("estimate") + scale * pl.col("correction")) / kept).clip(0),
        variance=(pl.col("variance") + scale**2 * pl.col("own_variance")) / kept**2,
        bias=scale * pl.col("bias"),
        shared_variance=scale**2 * pl.col("shared_variance"),
        size=pl.col("size") * kept,
    )

    def of_rest(amount: pl.Expr) -> pl.Expr:
        return amount.fill_nan(0).sum().over("value") - amount.fill_nan(0)

    # The other parts are pooled as counts, and then divided by their corrected size.
    rest_size = of_rest(pl.col("size"))
    sampling_variance = pl.col("rest_variance") * pl.col("rest_size") ** 2
    return cells.with_columns(
        rest_estimate=of_rest(pl.col("estimate") * pl.col("size")) / rest_size,
        rest_variance=(sampling_variance + of_rest(pl.col("own_variance") * tokens**2)) / rest_size**2,
        rest_size=rest_size,
    )


def _with_interval(cells: pl.DataFrame, name: str) -> pl.DataFrame:
    """A measure's estimate, and an interval that covers both it and the estimate that its `bias` implies."""
    estimate, variance = pl.col("estimate"), pl.col("variance") + pl.col("shared_variance")
    centres = estimate, estimate + pl.col("bias")
    ends = [interval(centre, variance, pl.col("units"), pl.col("size")) for centre in centres]
    low, high = zip(*ends, strict=True)
    columns = {name: estimate, f"{name}_low": pl.min_horizontal(low), f"{name}_high": pl.max_horizontal(high)}
    has_size = pl.col("size") > 0
    return cells.select(pl.when(has_size).then(column).alias(title) for title, column in columns.items())


def cell_examples(tokens: pl.DataFrame) -> pl.DataFrame:
    """For each cell, an occurrence of each of its commonest entries, with the number of its `tokens`."""
    entries = tokens.group_by(*_CELL, "key").agg(pl.col("row").min(), tokens=pl.len())
    ranked = entries.sort("tokens", "key", descending=[True, False])
    return ranked.group_by(_CELL, maintain_order=True).head(_EXAMPLES)


def typical_entries(tokens: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """The entries that each part uses more than the others. Welch's t discounts those of one document."""
    entries = tokens.with_columns(value="key")
    cells = entries.group_by(_CELL).agg(
        pl.first("entry"), tokens=pl.len(), documents=pl.col("document").n_unique()
    )
    cells = cells.filter(pl.col("tokens") >= _FEWEST_TYPICAL)
    rates = proportions(entries.group_by("unit", "value").len("y"), units, cells, "words")
    found = cells.hstack(against_rest(rates)).with_columns(
        per_million=1e6 * rates["estimate"], elsewhere=1e6 * rates["rest_estimate"]
    )
    overused = found.filter(pl.col("t") > 0)
    ranked = overused.sort("part", pl.col("t").round(9), "value", descending=[False, True, False])
    shown = "part", "entry", "tokens", "documents", "per_million", "elsewhere", "log_ratio", "t"
    return ranked.group_by("part", maintain_order=True).head(_TYPICAL).select(*shown, key="value")
