"""Makes each language's model of the relation in a nominal that has an adjective, or has no link where most do."""

import numpy as np
import polars as pl

from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.model import shipped_model
from lexicon.relations.unlinked import as_main_pattern, gather_evidence, taught_layer
from training.job import Job
from training.tabular import Examples, Learner


def make(job: Job) -> None:
    model = shipped_model(job.lang)
    classes = model.layers.classes[taught_layer(model)]
    table = job.table(f"{job.lang.code}-spans").drop_nulls("relation")
    table = table.select("phrase", label=pl.concat_str(pl.col("^(relation|order)$"), separator="\t"))
    parsed = parse_phrases(table, job.lang).filter(pl.col("error").is_null(), pl.col("label").is_in(classes))
    nominals, rows = as_main_pattern(parsed, job.lang)
    nominals = nominals[rows]
    features = gather_evidence(nominals, model.layer_probabilities(nominals), model)
    examples, learner = Examples.of([features], nominals["label"], classes), Learner(job, epochs=12, axes=64)
    if job.hold_out and not job.trial:
        groups = nominals.select((pl.col("n1") + pl.col("n2")).rank("dense") % 5).to_series().to_numpy()
        said = learner.held_out(examples, groups).argmax(axis=1)
        right = examples.labels[np.arange(len(said)), said]
        print(f"held out: {right.mean():.3f}; the commonest class: {examples.labels.mean(axis=0).max():.3f}")
    job.save(learner.fit(examples).weights)
    print(f"learned from {len(nominals):,} nominals")
