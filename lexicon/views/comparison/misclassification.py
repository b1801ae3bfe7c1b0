"""What the classifier's mistakes do to a share: as we have measured them, or as the user's sample shows them.

Each function gives, for a `part` and a `value`, the columns of `ERROR`.
"""

import polars as pl

from lexicon.relations.labels import EXCLUDED
from lexicon.resources.languages import Language

TABLE = "errors.tsv"
# `shift` corrects the share, and `lean` is how far it may be off, which only stretches the interval.
# `noise` is a variance of the part's own. `doubt` is one that all parts share, so it cancels between them.
ERROR = pl.Schema(
    {"part": pl.String, "value": pl.String} | dict.fromkeys(["shift", "lean", "noise", "doubt"], pl.Float64)
)
FEWEST_LABELLED = 10


def shape() -> pl.Expr:
    """Nominals with a link and those without have their own models, and so their own mistakes."""
    return (
        pl.when(pl.col("prep").is_null()).then(pl.lit("unlinked")).otherwise(pl.lit("linked")).alias("shape")
    )


def known_confusion(lang: Language, layer: str) -> pl.DataFrame | None:
    """How many `rows` of each `shape` had each `predicted` and each true `label`, where that was measured."""
    if not lang.file(TABLE).exists():
        return None
    found = lang.table(TABLE).filter(layer=layer).with_columns(pl.col("rows").cast(pl.Float64))
    return found if len(found) else None


def known_error(tokens: pl.DataFrame, confusion: pl.DataFrame) -> pl.DataFrame:
    """From what each prediction turned out to be when it was measured.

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
    # A prediction that was never measured is taken as a toss of a coin, of which nothing is known.
    rows = strata.join(chances, on=stratum, how="left").with_columns(
        pl.col("value").fill_null(pl.col("predicted")),
        pl.col("chance").fill_null(0.5),
        pl.col("measured").fill_null(1),
    )
    spread, weight = pl.col("chance") * (1 - pl.col("chance")), pl.col("weight")
    expected = rows.select(
        "part",
        "value",
        lean=weight * pl.col("chance"),
        noise=pl.col("squares") * spread,
        doubt=weight**2 * spread / pl.col("measured"),
    )
    counted = strata.select("part", value="predicted", lean=-weight)
    return pl.concat([ERROR.to_frame(), expected, counted], how="diagonal").group_by("part", "value").sum()


def sampled_error(sample: pl.DataFrame, values: pl.Series) -> pl.DataFrame:
    """The difference estimator (Särndal and others 1992), which is unbiased however poor the classifier.

    `sample` has each labelled token's `part`, its `weight`, our `value` and the user's `truth`. Where that is
    X, the `shift` of the value X says how many of the part's tokens are no nominals.
    """
    rows = sample.with_columns(pl.col("weight") / pl.sum("weight").over("part"))
    asked = pl.concat([values, pl.Series([EXCLUDED])]).unique().to_frame("asked")
    gap = (pl.col("truth") == pl.col("asked")).cast(pl.Float64) - (pl.col("value") == pl.col("asked")).cast(
        pl.Float64
    )
    weight = pl.col("weight")
    # One more disagreement is allowed for, so that a sample with none still leaves some doubt.
    noise = (weight * (gap - (weight * gap).sum())).pow(2).sum() + weight.pow(2).mean()
    found = (
        rows.join(asked, how="cross").group_by("part", "asked").agg(shift=(weight * gap).sum(), noise=noise)
    )
    return pl.concat([ERROR.to_frame(), found.rename({"asked": "value"})], how="diagonal").fill_null(0)
