"""Gives nominals their frames and roles: corrected, looked up, or predicted where that is safe."""

import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.nominals import has_no_noun, of_head
from lexicon.frames.features import pairs
from lexicon.frames.inventory import NONE
from lexicon.frames.model import Model, shipped_model
from lexicon.frames.of_synsets import synset_frames
from lexicon.resources.languages import Language
from lexicon.text.distinct import factorize

TABLE = "frames.tsv"
FRAMING = pl.Schema(
    {"frame": pl.String, "role": pl.String}
    | {"frame_confidence": pl.Float64, "role_confidence": pl.Float64, "frame_source": pl.String}
)
GIVEN = {"frame": "given_frame", "role": "given_role"}
# The confidence of a label in our table. It is a convention: each row was read once, so none is measured.
_LABELLED = 0.9
# How sure a frame is from the head's synset alone, if that is certain, and from the synset's hypernym.
_OF_SYNSET, _OF_HYPERNYM = 0.7, 0.2


def with_frames(interpreted: pl.DataFrame, lang: Language, *, use_table: bool = True) -> pl.DataFrame:
    """Interpretations or entries, with the columns of `FRAMING`. What is unsure, or does not fit, is null.

    The optional columns `given_frame` and `given_role` hold the user's corrections, or `NONE`. Under a
    corrected frame, the role is chosen anew. A language with no model of frames has none.
    """
    rows = interpreted.drop(*FRAMING, *GIVEN.values(), strict=False)
    if interpreted.is_empty() or not lang.has_model("frames"):
        return rows.hstack(FRAMING.to_frame().clear(len(rows)))
    frame, role = (pl.col(name) for name in GIVEN.values())
    blank = interpreted["n1"].cast(pl.String).clear(len(rows))
    given = pl.DataFrame({name: interpreted.get_column(name, default=blank) for name in GIVEN.values()})
    table = (
        lang.table(TABLE)
        .filter(use_table)
        .select("key", listed=pl.col("frame").fill_null(NONE), filled=pl.col("role").fill_null(NONE))
    )
    keys = rows.drop("nouns", strict=False).select(entry_key())  # a long compound goes by its parts' heads
    known = given.hstack(keys).join(table, on="key", how="left", maintain_order="left")
    # The table's role holds only in the table's frame.
    known = known.with_columns(pl.when(frame.is_null() | (frame == pl.col("listed"))).then("filled"))
    # A classifier or a code is no participant: vino rosso, vitamina C.
    no_filler = rows.select(has_no_noun(1) | has_no_noun(2)).to_series()
    known = known.with_columns(filled=pl.when(no_filler).then(pl.lit(NONE)).otherwise("filled"))

    settled = known.select(settled=frame.fill_null(pl.col("listed")).replace(NONE, None))
    model = shipped_model(lang)
    found = known.hstack(_predicted(rows, settled, model, lang))

    def layer(name: str, corrected: pl.Expr, listed: pl.Expr, least: float | pl.Expr) -> list[pl.Expr]:
        probability = pl.col(f"{name}_confidence")
        value = pl.coalesce(corrected, listed, pl.when(probability >= least).then(name)).replace(NONE, None)
        sure = (
            pl.when(corrected.is_not_null())
            .then(1.0)
            .when(listed.is_not_null())
            .then(_LABELLED)
            .otherwise(probability)
        )
        return [value.alias(name), pl.when(value.is_not_null()).then(sure).alias(f"{name}_confidence")]

    # The language's bar allows for wrong synsets, so it does not hold under one that the user chose.
    is_chosen = pl.lit(rows.select(of_head("synset_confidence{}", lang).eq_missing(1)).to_series())
    bar = pl.when(is_chosen).then(0).otherwise(lang.least_confidence("frame"))
    found = found.with_columns(
        *layer("frame", frame, pl.col("listed"), bar.clip(model.calibration.least_frame)),
        *layer("role", role, pl.col("filled"), model.calibration.least_role),
        frame_source=pl.when(frame.is_not_null())
        .then(pl.lit("corrected"))
        .when(pl.col("listed").is_not_null())
        .then(pl.lit("model-labelled"))
        .otherwise(pl.lit("predicted")),
    )
    return rows.hstack(found.select(pl.when(pl.col("frame").is_not_null()).then(pl.col(*FRAMING))))


def _predicted(rows: pl.DataFrame, settled: pl.DataFrame, model: Model, lang: Language) -> pl.DataFrame:
    """The frame follows the head's synset. The model chooses among that synset's frames, or else freely."""
    sure = rows.select(of_head("synset_confidence{}", lang).fill_null(1).round(1).alias("trust"))
    distinct, places = factorize(pairs(rows, lang).hstack(settled).hstack(sure))
    distinct = distinct.hstack(synset_frames(distinct["synset"], lang))
    distinct = distinct.with_columns(
        pl.col("trust") * pl.when("own").then(_OF_SYNSET).otherwise(_OF_HYPERNYM)
    )
    has_none = distinct.select(
        pl.col("own") & (pl.col("frames").list.len() == 0) & pl.col("settled").is_null()
    )
    found = model.predict(distinct, distinct["settled"])
    return found.select(pl.when(~has_none.to_series().fill_null(False)).then(pl.all()))[places]
