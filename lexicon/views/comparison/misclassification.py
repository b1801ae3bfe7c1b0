"""What the classifier's mistakes do to a share: as we have measured them, or as the user's sample shows them.

`known_error` and `sampled_error` each give a table of `ERROR`, with a row for a `part` and a `value`.
"""

import polars as pl

from lexicon.relations.labels import EXCLUDED
from lexicon.resources.languages import Language

TABLE = "errors.tsv"
# `correction` is added to the share. `bias` is how far the share may be off, and only stretches the interval.
# `own_variance` is independent in each part. `shared_variance` is common to all, so no test counts it.
ERROR = pl.Schema(
    dict.fromkeys(["part", "value"], pl.String())
    | dict.fromkeys(["correction", "bias", "own_variance", "shared_variance"], pl.Float64())
)
FEWEST_LABELLED = 10


def shape() -> pl.Expr:
    """Nominals with a link and those without have their own models, and so their own mistakes."""
    is_unlinked = pl.col("prep").is_null()
    return pl.when(is_unlinked).then(pl.lit("unlinked")).otherwise(pl.lit("linked")).alias("shape")


def known_confusion(lang: Language, layer: str) -> pl.DataFrame | None:
    """How many `rows` of each `shape` had each `predicted` and each true `label`, where that was measured."""
    if not lang.file(TABLE).exists():
        return None
    found = lang.table(TABLE).filter(layer=layer).with_columns(pl.col("rows").cast(pl.Float64))
    return found if len(found) else None


def known_error(tokens: pl.DataFrame, confusion: pl.DataFrame) -> pl.DataFrame:
    """The error that the `known_confusion` implies for these tokens.

    An entry's occurrences are mostly right or wrong together, so each entry is one draw.
    """
    stratum, measured = ["shape", "predicted"], pl.sum("rows").over("shape", "predicted")
    chances = confusion.select(*stratum, value="label", chance=pl.col("rows") / measured, measured=measured)
    entries = tokens.group_by("part", "key", shape(), predicted="label").len()
    weight = pl.col("len") / pl.sum("len").over("part")
    strata = (
        entries.with_columns(weight=weight)
        .group_by("part", *stratum)
        .agg(pl.sum("weight"), squares=pl.col("weight").pow(2).sum())
    )
    # A prediction that was never measured is taken to be right half the time, on the evidence of one row.
    rows = strata.join(chances, on=stratum, how="left").with_columns(
        pl.col("value").fill_null(pl.col("predicted")),
        pl.col("chance").fill_null(0.5),
        pl.col("measured").fill_null(1),
    )
    variance, weight = pl.col("chance") * (1 - pl.col("chance")), pl.col("weight")
    expected = rows.select(
        "part",
        "value",
        bias=weight * pl.col("chance"),
        own_variance=pl.col("squares") * variance,
        shared_variance=weight**2 * variance / pl.col("measured"),
    )
    counted = strata.select("part", value="predicted", bias=-weight)
    return pl.concat([ERROR.to_frame(), expected, counted], how="diagonal").group_by("part", "value").sum()


def sampled_error(sample: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """The difference estimator (Särndal and others 1992), which is unbiased however poor the classifier.

    `sample` has each labelled token's `part`, its `weight`, our `value` and the user's `truth`.
    The `correction` of the value X is the share of the part's tokens that are not nominals.
    """
    weight = pl.col("weight")
    rows = sample.with_columns(weight / weight.sum().over("part"))
    asked = pl.concat([tokens["value"], sample["truth"], pl.Series([EXCLUDED])]).unique().to_frame("asked")
    is_true, is_predicted = (pl.col(name).eq(pl.col("asked")).cast(pl.Float64) for name in ("truth", "value"))
    difference = is_true - is_predicted
    correction = (weight * difference).sum()
    # One more disagreement is allowed for, so that a sample with none still has some variance.
    variance = (weight * (difference - correction)).pow(2).sum() + weight.pow(2).mean()
    cells = rows.join(asked, how="cross").group_by("part", "asked")
    found = cells.agg(correction=correction, own_variance=variance).rename({"asked": "value"})
    return pl.concat([ERROR.to_frame(), _within_bounds(found, tokens)], how="diagonal").fill_null(0)


def _within_bounds(error: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """By chance a correction may take more than a share has. The shares must still add up to 1."""
    counts = tokens.group_by("part", "value").len()
    share = pl.col("len").fill_null(0) / pl.sum("len").over("part")
    corrected = (share + pl.col("correction")).clip(0)
    rows = error.join(counts, on=["part", "value"], how="left").with_columns(share=share, corrected=corrected)
    correction = pl.col("corrected") / pl.sum("corrected").over("part") - pl.col("share")
    return rows.with_columns(correction=correction).select(error.columns)
