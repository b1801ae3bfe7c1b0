"""Chooses a frame among those that the head may evoke, then a role in it, each with a confidence."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.frames.inventory import inventory
from lexicon.frames.network import IMPOSSIBLE, FrameNetwork, option_scores
from lexicon.models.arithmetic import Indices, Matrix, softmax
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets

MODEL, HEADS = "frames", "frame-heads.tsv"


@dataclass(frozen=True)
class Calibration:
    """The weight of each column of `frame_features`, and how role scores become probabilities.

    A frame or a role is written when its confidence is at least `least_frame` or `least_role`.
    """

    frame_weights: list[float]
    role_scale: float
    no_role: float
    least_frame: float
    least_role: float


def frame_features(
    pairs: pl.DataFrame, heads: pl.DataFrame, network: FrameNetwork, queries: Matrix
) -> tuple[NDArray[np.intp], Matrix]:
    """Each pair's candidate frames, and the evidence for each. The first is always -1, for no frame."""
    chance = pl.col("chance").cast(pl.Float32)
    listed = heads.filter(pl.col("evoker").is_in(pairs["evoker"].unique().implode()))
    listed = listed.join(
        synsets().select(synset="id", of="supersense"), on="synset", how="left", maintain_order="left"
    )
    listed = listed.with_columns(
        chance,
        frame=inventory().numbers(listed["frame"]),
        place=pl.int_range(1, pl.len() + 1).over("evoker"),
        rest=(1 - chance.sum().over("evoker")).clip(0.02),
    )
    found = pairs.select("evoker", "supersense", own="synset").with_row_index("row").join(listed, on="evoker")
    rows, places, frames = (column.to_numpy() for column in found["row", "place", "frame"])
    fit = pl.lit(pl.Series(option_scores(network, queries, "frame", rows, frames)))
    facts = found.with_columns(fit=fit).select(
        chance.log(),
        (pl.col("fit") - pl.col("fit").max().over("row")).clip(-8),
        pl.col("own") == pl.col("synset"),
        pl.col("supersense") == pl.col("of").cast(pl.String),
        "rest",
    )
    values = facts.cast(pl.Float32).fill_null(0).to_numpy()
    candidates = np.full((len(pairs), places.max(initial=0) + 1), -1)
    evidence = np.zeros((*candidates.shape, values.shape[1] + 1), np.float32)
    candidates[rows, places], evidence[rows, places, :-2] = frames, values[:, :-1]
    evidence[rows, 0, -2], evidence[:, 0, -1] = np.log(values[:, -1]), 1
    return candidates, evidence


@dataclass(frozen=True)
class FrameModel:
    """`heads` has the `frame`, `chance` and `synset` of each `evoker`'s likeliest frames."""

    heads: pl.DataFrame
    network: FrameNetwork
    calibration: Calibration

    def predict(self, pairs: pl.DataFrame, given: pl.Series, *, force: bool = False) -> pl.DataFrame:
        """Each pair's best `frame` and `role`, however unsure, with the confidence of each.

        A frame that is `given` is certain. Otherwise it is one of the optional column `frames`, where that
        has any, and `trust` is how sure that alone makes it. With `force`, some role is taken to fit.
        """
        settings, rows, known = self.calibration, np.arange(len(pairs)), inventory()
        queries = self.network.queries(pairs)
        candidates, evidence = frame_features(pairs, self.heads, self.network, queries)
        scores = np.einsum("ijk,k->ij", evidence, np.array(settings.frame_weights, np.float32))
        scores[:, 1:][candidates[:, 1:] < 0] = IMPOSSIBLE
        chances = softmax(scores) * (candidates >= 0)
        fixed, best = known.numbers(given), chances.argmax(axis=1)
        frames, sure = candidates[rows, best], chances[rows, best]
        if "frames" in pairs.columns:
            frames, sure = _among_allowed(pairs, candidates, chances, frames, sure)
        frames, sure = np.where(fixed >= 0, fixed, frames), np.where(fixed >= 0, 1, sure)

        scores = settings.role_scale * self.network.role_scores(queries, frames)
        scores[:, 0] += IMPOSSIBLE if force else settings.no_role
        chances = softmax(scores)
        best = chances[:, 1:].argmax(axis=1) + 1
        options = pl.Series(np.where(frames >= 0, known.starts[frames] + best, -1)).replace(-1, None)
        return pl.DataFrame([column.gather(options) for column in known.roles]).with_columns(
            frame_confidence=sure.astype(np.float64).round(2),
            role_confidence=(sure * chances[rows, best]).astype(np.float64).round(2),
        )


def _among_allowed(
    pairs: pl.DataFrame, candidates: Indices, chances: Matrix, frames: Indices, sure: Matrix
) -> tuple[Indices, Matrix]:
    """The `frames` and how `sure` each is, where a pair that lists its frames gets the likeliest of those."""
    allowed = pairs.select("frames", "trust").with_row_index("row").explode("frames").drop_nulls()
    rows, numbers = allowed["row"].to_numpy(), inventory().numbers(allowed["frames"])
    chance = (chances[rows] * (candidates[rows] == numbers[:, None])).sum(axis=1)
    allowed = allowed.with_columns(frame=numbers, sure=pl.col("trust") + (1 - pl.col("trust")) * chance)
    best = allowed.sort("sure", descending=True, maintain_order=True).unique("row", keep="first")
    frames, sure = frames.copy(), sure.copy()
    frames[best["row"]], sure[best["row"]] = best["frame"], best["sure"]
    return frames, sure


@cache
def shipped_model(lang: Language) -> FrameModel:
    """The language's model, loaded once in a process.

    Raises:
        ResourceError: The language has none.
    """
    model = lang.weights(MODEL)
    network = FrameNetwork(model.arrays, lang, model.settings["traits"], model.settings["cues"])
    return FrameModel(lang.table(HEADS), network, Calibration(**model.settings["calibration"]))
