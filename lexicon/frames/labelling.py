"""Gives nominals their frames and roles: corrected, looked up, or predicted where that is safe."""

import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.nominals import has_no_noun, of_head
from lexicon.frames.features import pairs
from lexicon.frames.inventory import NONE
from lexicon.frames.model import MODEL, FrameModel, shipped_model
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
    if interpreted.is_empty() or not lang.has_model(MODEL):
        return rows.hstack(FRAMING.to_frame().clear(len(rows)))
    frame, role = (pl.col(name) for name in GIVEN.values())
    known, model = _known(interpreted, lang, use_table), shipped_model(lang)
    settled = known.select(settled=frame.fill_null(pl.col("listed_frame")).replace(NONE, None))
    found = known.hstack(_predicted(rows, settled, model, lang))

    # The language's threshold allows for wrong synsets, so it does not hold under one that the user chose.
    is_chosen = pl.lit(rows.select(of_head("synset_confidence{}", lang).eq_missing(1)).to_series())
    least = pl.when(is_chosen).then(0).otherwise(lang.least_confidence("frame"))
    found = found.with_columns(
        *_layer("frame", frame, least.clip(model.calibration.least_frame)),
        *_layer("role", role, model.calibration.least_role),
        frame_source=pl.when(frame.is_not_null())
        .then(pl.lit("corrected"))
        .when(pl.col("listed_frame").is_not_null())
        .then(pl.lit("model-labelled"))
        .otherwise(pl.lit("predicted")),
    )
    return rows.hstack(found.select(pl.when(pl.col("frame").is_not_null()).then(pl.col(*FRAMING))))


def _known(interpreted: pl.DataFrame, lang: Language, use_table: bool) -> pl.DataFrame:
    """Each row's corrections, as in `GIVEN`, and the `listed_frame` and `listed_role` of our table."""
    blank = interpreted["n1"].cast(pl.String).clear(len(interpreted))
    given = pl.DataFrame({name: interpreted.get_column(name, default=blank) for name in GIVEN.values()})
    table = lang.table(TABLE).filter(use_table)
    table = table.select("key", pl.col("frame", "role").fill_null(NONE).name.prefix("listed_"))
    # A long compound goes by its parts' heads.
    keys = interpreted.drop("nouns", strict=False).select(entry_key())
    known = given.hstack(keys).join(table, on="key", how="left", maintain_order="left")
    # The table's role holds only in the table's frame.
    frame = pl.col(GIVEN["frame"])
    role = pl.when(frame.is_null() | (frame == pl.col("listed_frame"))).then("listed_role")
    # A classifier or a code is no participant: vino rosso, vitamina C.
    no_filler = interpreted.select(has_no_noun(1) | has_no_noun(2)).to_series()
    return known.with_columns(listed_role=pl.when(no_filler).then(pl.lit(NONE)).otherwise(role))


def _layer(name: str, corrected: pl.Expr, least: float | pl.Expr) -> list[pl.Expr]:
    """The frame or the role, and its confidence: corrected, or else listed, or else predicted if sure."""
    listed, probability = pl.col(f"listed_{name}"), pl.col(f"{name}_confidence")
    value = pl.coalesce(corrected, listed, pl.when(probability >= least).then(name)).replace(NONE, None)
    confidence = pl.coalesce(
        pl.when(corrected.is_not_null()).then(1.0), pl.when(listed.is_not_null()).then(_LABELLED), probability
    )
    return [value.alias(name), pl.when(value.is_not_null()).then(confidence).alias(f"{name}_confidence")]


def _predicted(rows: pl.DataFrame, settled: pl.DataFrame, model: FrameModel, lang: Language) -> pl.DataFrame:
    """The frame follows the head's synset. The model chooses among that synset's frames, or else freely."""
    sure = rows.select(of_head("synset_confidence{}", lang).fill_null(1).round(1).alias("trust"))
    distinct, places = factorize(pairs(rows, lang).hstack(settled).hstack(sure))
    distinct = distinct.hstack(synset_frames(distinct["synset"], lang))
    trust = pl.col("trust") * pl.when("own").then(_OF_SYNSET).otherwise(_OF_HYPERNYM)
    distinct = distinct.with_columns(trust)
    has_none = pl.col("own") & (pl.col("frames").list.len() == 0) & pl.col("settled").is_null()
    has_frame = distinct.select(~has_none.fill_null(False)).to_series()
    found = model.predict(distinct, distinct["settled"])
    return found.select(pl.when(has_frame).then(pl.all()))[places]
