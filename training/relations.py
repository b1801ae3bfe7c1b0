"""Makes each language's relation classifier.

The estimator fits an ensemble, and a large encoder learns the same table. One small network then learns the
mean of their probabilities on many more nominals.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from lexicon.extraction.nominals import NOMINAL, in_main_order
from lexicon.models.arithmetic import Matrix
from lexicon.models.network import Network
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.learning import TrainingSet, learn, temperature
from lexicon.relations.model import Model
from lexicon.relations.network import initial_weights, pair_scores
from lexicon.text.tables import LINE
from training.contexts import with_contexts
from training.corpora import corpus_entries
from training.job import Job
from training.relation_teacher import TRIAL_PHRASES, english_labels, teacher_answers
from training.unlabelled import english_compounds, unlabelled

# A second, blind reading by the labelling model agreed this often, on 700 and 575 rows: a table label's
# confidence.
ITALIAN_AGREEMENT, ENGLISH_AGREEMENT = 0.93, 0.88
MEMBERS, ENGLISH_EPOCHS, STUDENT_EPOCHS, STUDENT_HELD_OUT = 4, 8, 8, 2000
# The teacher labels about 70 phrases a second on one core.
ITALIAN_UNLABELLED = 40_000


def distilled(ensemble: Model, labelled: pl.DataFrame, rest: pl.DataFrame, answers: Matrix) -> Model:
    """One network that learns the mean of the ensemble and the labels, or else the teacher's `answers`."""
    nominals = pl.concat([table.select(NOMINAL) for table in (labelled, rest)], how="vertical_relaxed")
    others, random = np.vstack([ensemble.layers.targets(labelled), answers]), np.random.default_rng(0)
    targets = (ensemble.layer_probabilities(nominals) + others) / 2
    data = TrainingSet.of(nominals, ensemble.features, ensemble.layers, targets)
    weights = initial_weights(
        data.pairs, len(ensemble.features.cues), targets.shape[1], random, lower=512, upper=256
    )
    held = random.permutation(np.arange(len(labelled), len(nominals)))[:STUDENT_HELD_OUT]
    rows = np.concatenate([np.arange(len(labelled)), np.setdiff1d(np.arange(len(nominals)), held)])
    learn(weights, data, rows, epochs=STUDENT_EPOCHS, distilling=True, random=random)
    student, relations = Network(weights), ensemble.layers.spans["relation"]
    scores = pair_scores(student, ensemble.features.encode(nominals[held]))[:, relations]
    return replace(ensemble, networks=[student], temperature=temperature(scores, targets[held, relations]))


def _italian(job: Job) -> Model:
    # Typical nominals of the heads that the corpus seldom has. A model wrote and labelled them. They only
    # teach.
    written = job.table("it-written").with_columns(source=pl.lit("written"))
    table = pl.concat([with_contexts(job), written], how="diagonal")
    labels = read_labelled(table, job.lang)
    rows = labels.filter(pl.col("error").is_null())
    sources = table["source"].gather(rows[LINE] - 1)
    ensemble = RelationClassifier("it", members=MEMBERS).fit(rows, rows["relation"], sources).model_
    # Any such list will do, so the model that judges its candidates is no input.
    others = unlabelled(job, corpus_entries(job), rows)
    others = job.few(others.sample(min(len(others), ITALIAN_UNLABELLED), seed=0), TRIAL_PHRASES)
    answers = teacher_answers(job, labels, others["phrase"], ensemble.layers)
    return replace(distilled(ensemble, rows, others, answers), agreement=ITALIAN_AGREEMENT)


def _english(job: Job) -> Model:
    labels = english_labels(job)
    rows = in_main_order(labels.filter(pl.col("pattern").is_in(["N+N", "N+of+N"])), job.lang)
    ensemble = (
        RelationClassifier("en", members=MEMBERS, epochs=ENGLISH_EPOCHS).fit(rows, rows["relation"]).model_
    )
    others = job.few(english_compounds(job, rows), TRIAL_PHRASES)
    answers = teacher_answers(job, labels, others["phrase"], ensemble.layers)
    return replace(distilled(ensemble, rows, others, answers), agreement=ENGLISH_AGREEMENT)


def make(job: Job) -> None:
    model = {"it": _italian, "en": _english}[job.lang.code](job)
    job.save(model.to_weights())
    print(f"learned from {model.rows:,} rows")
