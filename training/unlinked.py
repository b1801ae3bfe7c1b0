"""Makes each language's model of the relation in a nominal such as insufficienza renale."""

import numpy as np
import polars as pl

from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.layers import Layers, two_best
from lexicon.relations.model import shipped_model
from lexicon.relations.unlinked import as_main_pattern, gather_evidence, taught_layer
from training.job import Job
from training.relation_teacher import TRIAL_PHRASES, english_labels, teacher_answers
from training.tabular import Examples, Learner
from training.unlabelled import english_adjectives

LEAST_CONFIDENCE = 0.45


def taught(job: Job, labelled: pl.DataFrame, layers: Layers) -> pl.DataFrame:
    """More English nominals, each with the `label` that the large encoder is fairly sure of."""
    others = job.few(english_adjectives(job, labelled), TRIAL_PHRASES)
    answers = teacher_answers(job, english_labels(job), others["phrase"], layers, "en-unlinked")
    others = others.hstack(two_best(answers, layers.relations)).filter(
        pl.col("confidence") >= LEAST_CONFIDENCE
    )
    return others.with_columns(label="relation", read=pl.lit("taught"))


def make(job: Job) -> None:
    model = shipped_model(job.lang)
    classes = model.layers.classes[taught_layer(model)]
    table = job.table(f"{job.lang.code}-unlinked")
    table = table.select("phrase", "read", label=pl.concat_str(pl.col("^(relation|order)$"), separator="\t"))
    parsed = parse_phrases(table, job.lang).filter(pl.col("error").is_null(), pl.col("label").is_in(classes))
    if job.lang.code == "en":
        parsed = pl.concat([parsed, taught(job, parsed, model.layers)], how="diagonal_relaxed")
    nominals, rows = as_main_pattern(parsed, job.lang)
    nominals = nominals[rows]
    features = gather_evidence(nominals, model.layer_probabilities(nominals), model)
    # In a quick reading, more pairs got the commonest label. An intercept takes that up, and is left
    # out.
    is_quick = (nominals["read"] == "quick").to_numpy()
    examples = Examples.of([features], nominals["label"], classes, 3 * is_quick[:, None].astype(np.float32))
    learner = Learner(job, epochs=16, axes=160, decay=1)
    if job.hold_out and not job.trial:
        groups = nominals.select((pl.col("n1") + pl.col("n2")).rank("dense") % 5).to_series().to_numpy()
        said = learner.held_out(examples, groups).argmax(axis=1)
        right = examples.labels[np.arange(len(said)), said][~is_quick]
        commonest = examples.labels[~is_quick].mean(axis=0).max()
        print(f"held out: {right.mean():.3f}; the commonest class: {commonest:.3f}")
    job.save(learner.fit(examples).weights)
    print(f"learned from {len(nominals):,} nominals")
