"""Makes each language's frame model, and its `frame-heads.tsv`."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import polars as pl
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax

from lexicon.frames.inventory import inventory
from lexicon.frames.model import HEADS, Calibration, FrameModel, frame_features
from lexicon.frames.network import IMPOSSIBLE, FrameNetwork
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.resources.word_frequencies import zipf_frequencies
from lexicon.resources.wordnet import wordnet
from lexicon.senses.priors import described_nouns
from training import frames_network
from training.frames_data import ENGLISH, FOLDS, annotations, compounds, labelled
from training.frames_heads import Ranker
from training.job import Job
from training.network import Parameters, fit

LANGUAGES = [ENGLISH, language("it")]
# The share of right frames and roles that the thresholds aim at. One reading labelled all of a head's
# rows, so held-out rows agree with the others more than a new reading would.
FRAME_PRECISION, ROLE_PRECISION = 0.82, 0.77
_LEAST_CHANCE, _ENGLISH_NOUNS, _TUNINGS = 0.2, 25_000, 3
_PRETRAINING_STEPS, _TUNING_STEPS = 1700, 220
# The share of FrameNet's compounds that are shown with no cue. Otherwise the network ties what they teach to
# their cues, and loses it where the same nouns are joined in another way, as in a paraphrase.
_CUELESS_SHARE = 0.3
_NOTE = """\
# The frames that each noun may evoke, the chance of each, and the synset that leads to it.
# Written by training/frames.py. Rows may be added and changed: a noun's chances add up to 1 at most.
"""

Fold = tuple[pl.DataFrame, pl.DataFrame, FrameNetwork]


class Pretrained:
    """A network that has learned FrameNet's annotations, from which networks for nominals are fine-tuned."""

    def __init__(self, job: Job, rows: pl.DataFrame, annotated: pl.DataFrame) -> None:
        torch.manual_seed(0)
        self._job, self._random = job, np.random.default_rng(0)
        examples = frames_network.examples(annotated, LANGUAGES[1:])
        self._known = frames_network.Vocabulary(
            pl.concat([examples, _as_examples(rows)], how="diagonal_relaxed")
        )
        self._examples = self._known.encode(examples), examples["weight"].to_numpy()
        batches = frames_network.batches(self._random, (*self._examples, 512))
        self._parameters = self._fitted(
            frames_network.initial_parameters(self._known), batches, _PRETRAINING_STEPS, 0.25
        )

    def tuned(self, rows: pl.DataFrame) -> dict[Language, FrameNetwork]:
        """For each language, the network after it has also learned these nominals.

        The mean of several tunings' weights is as good as their ensemble, and costs no more to run than one.
        """
        rows = _as_examples(rows.drop_nulls("frame"))
        cueless = rows.filter("annotated").drop(self._known.cue_columns)
        nominals = np.concatenate([self._known.encode(rows), self._known.encode(cueless)])
        weights = np.append(
            1 - _CUELESS_SHARE * rows["annotated"].to_numpy(), [_CUELESS_SHARE] * len(cueless)
        )
        batches = frames_network.batches(self._random, (*self._examples, 128), (nominals, weights, 256))
        tunings = [self._fitted(self._parameters, batches, _TUNING_STEPS, 1.0) for _ in range(_TUNINGS)]
        mean = {name: sum(tuning[name] for tuning in tunings) / _TUNINGS for name in self._parameters}
        return {lang: frames_network.exported(mean, self._known, lang) for lang in LANGUAGES}

    def _fitted(
        self, start: Parameters, batches: Iterator[np.ndarray], steps: int, decay: float
    ) -> Parameters:
        parameters = {name: value.detach().clone() for name, value in start.items()}
        loss = partial(frames_network.loss, parameters, self._known, self._random)
        fit(parameters, loss, batches, steps=self._job.steps(steps), rate=5e-3, decay=decay)
        return parameters


def _as_examples(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(evoker_lang="lang", weight=10.0)


def calibrated(folds: list[Fold]) -> Calibration:
    """The calibration that suits rows which their networks and their heads' tables never saw."""
    evidence, possible, gold, scores, options = [], [], [], [], []
    known = inventory()
    # Only these are a sample of a text. Each of FrameNet's compounds has a listed head and a role, and the
    # phrases that were read alone were picked for their heads.
    folds = [(rows.filter(read="in context"), heads, network) for rows, heads, network in folds]
    for rows, heads, network in folds:
        queries, frames = network.queries(rows), known.numbers(rows["frame"])
        candidates, found = frame_features(rows, heads, network, queries)
        evidence.append(found)
        possible.append((candidates >= 0) | (np.arange(candidates.shape[1]) == 0))
        gold.append((candidates == frames[:, None]).argmax(axis=1))  # 0 too, if no candidate is right
        option = rows.join(
            known.roles.with_row_index("option"),
            on=["frame", "role"],
            how="left",
            nulls_equal=True,
            maintain_order="left",
        )["option"]
        own = frames >= 0
        scores.append(network.role_scores(queries, frames)[own])
        options.append((option.fill_null(0).to_numpy() - known.starts[frames])[own])
    facts, allowed, roles = np.concatenate(evidence), np.concatenate(possible), np.concatenate(scores)
    first = np.arange(roles.shape[1]) == 0
    weights = minimize(
        lambda w: _loss(np.where(allowed, facts @ w, IMPOSSIBLE), gold), np.ones(facts.shape[2])
    ).x
    scale, none = minimize(
        lambda w: _loss(roles.astype(float) * w[0] + first * w[1], options),
        [0.7, 0],
        bounds=[(0.1, 2), (-3, 3)],
    ).x
    calibration = Calibration(weights.round(3).tolist(), round(float(scale), 3), round(float(none), 3), 0, 0)
    judged = pl.concat(held_out(folds, calibration))
    least_frame = _threshold(judged, "frame", FRAME_PRECISION)
    judged = judged.with_columns(pl.col("role_confidence") * (pl.col("frame_confidence") >= least_frame))
    least_role = _threshold(judged, "role", ROLE_PRECISION)
    return replace(calibration, least_frame=least_frame, least_role=least_role)


def _loss(scores: np.ndarray, right: list[np.ndarray]) -> float:
    return float(-log_softmax(scores, axis=1)[np.arange(len(scores)), np.concatenate(right)].mean())


def held_out(folds: list[Fold], calibration: Calibration) -> Iterator[pl.DataFrame]:
    """Each fold's predictions, with whether each is right, and whether the row has a frame and a role."""
    for rows, heads, network in folds:
        found = FrameModel(heads, network, calibration).predict(rows, rows["frame"].clear(len(rows)))
        frame = (found["frame"] == rows["frame"]).fill_null(False)
        yield found.with_columns(
            rows["read"],
            frame_right=frame,
            role_right=frame & (found["role"] == rows["role"]).fill_null(False),
            has_frame=rows["frame"].is_not_null(),
            has_role=rows["role"].is_not_null(),
        )


def _threshold(judged: pl.DataFrame, layer: str, precision: float) -> float:
    """The lowest confidence above which this share is right."""
    chance = f"{layer}_confidence"
    ranked = judged.sort(chance, descending=True, maintain_order=True)
    is_safe = pl.col(f"{layer}_right").cum_sum() >= precision * pl.int_range(1, pl.len() + 1)
    safe = ranked.head(ranked.select(is_safe.arg_true().max().fill_null(0)).item() + 1)
    return float(safe[chance][-1])


def report(folds: list[Fold], calibration: Calibration) -> None:
    judged = pl.concat(held_out(folds, calibration))
    figures = []
    for layer, least in {"frame": calibration.least_frame, "role": calibration.least_role}.items():
        right, written = pl.col(f"{layer}_right"), pl.col(f"{layer}_confidence") >= least
        written &= pl.col("frame_confidence") >= calibration.least_frame
        figures += [
            right.filter(f"has_{layer}").mean().alias(layer),
            right.filter(written).mean().alias(f"{layer} precision"),
            written.filter(f"has_{layer}").mean().alias(f"{layer} coverage"),
        ]
    print(calibration, judged.group_by("read").agg(figures).sort("read"), sep="\n", flush=True)


def write_heads(job: Job, ranker: Ranker, rows: pl.DataFrame, lang: Language) -> None:
    """Rank the frames of the wordnet's nouns that are in use, and of every noun in our tables."""
    nouns = wordnet(lang).senses["lemma"].unique().sort()
    nouns = nouns.filter(nouns.str.contains(r"^\p{L}{2,}$"))
    if lang.encoder:
        nouns = nouns.gather(np.argsort(-zipf_frequencies(nouns, lang.code), kind="stable")[:_ENGLISH_NOUNS])
    else:
        nouns = nouns.filter(vectors(lang)(nouns).any(axis=1))
    ours = [
        rows.filter(lang=lang.code)["evoker"],
        described_nouns(lang)["lemma"],
        *lang.table("nominals.tsv")["n1", "n2"],
    ]
    if lang == ENGLISH:
        ours.append(ranker.bridge.units.filter(pos="N")["lemma"])
    lemmas = pl.concat([nouns, *ours]).str.to_lowercase().unique().sort()
    table = pl.concat(ranker.ranked(job.few(lemmas.filter(lemmas.str.contains(r"^\p{L}"))), lang))
    table = table.filter(pl.col("chance").max().over("evoker") >= _LEAST_CHANCE, pl.col("chance") >= 0.03)
    text = table.select("evoker", "frame", "chance", "synset").write_csv(separator="\t", quote_style="never")
    job.path(lang, HEADS).write_text(_NOTE + text, encoding="utf-8")


def write_weights(job: Job, pretrained: Pretrained, rows: pl.DataFrame, heads: pl.DataFrame) -> None:
    """Calibrate on the folds, whose candidates `heads` has, and then learn from all the rows."""
    networks = [pretrained.tuned(rows.filter(pl.col("fold") != fold)) for fold in range(FOLDS)]
    for lang, network in pretrained.tuned(rows).items():
        parts = [{"lang": lang.code, "fold": fold} for fold in range(FOLDS)]
        folds = [
            (rows.filter(**part), heads.filter(**part), found[lang])
            for part, found in zip(parts, networks, strict=True)
        ]
        calibration = calibrated(folds)
        report(folds, calibration)
        settings = {"traits": network.traits, "cues": network.cues, "calibration": asdict(calibration)}
        job.save(Weights(dict(network.weights), settings), lang)


def make(job: Job) -> None:
    rows, annotated = (
        pl.concat(labelled(job, lang) for lang in LANGUAGES),
        job.few(annotations(compounds(job))),
    )
    ranker = Ranker(rows, annotated)
    for lang in LANGUAGES:
        write_heads(job, ranker, rows, lang)
    write_weights(job, Pretrained(job, rows, annotated), rows, ranker.held_out)
