"""The large encoder that has learned each language's labelled relations."""

import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.relations.labels import read_labelled
from lexicon.relations.layers import Layers
from training.job import Job
from training.teacher import Teacher

ENCODERS = {"it": "xlm-roberta", "en": "roberta"}
# The English encoder learns adjectives too, and so teaches both models of relations.
ENGLISH_TABLES = ("en-nominals", "en-compounds", "en-unlinked")
EPOCHS, TRIAL_PHRASES = 2, 60


def english_labels(job: Job) -> pl.DataFrame:
    """Each labelled English `phrase`, with its `relation`."""
    tables = (job.table(name).select("phrase", "relation") for name in ENGLISH_TABLES)
    return read_labelled(pl.concat(tables), job.lang)


def teacher_answers(job: Job, labels: pl.DataFrame, phrases: pl.Series, layers: Layers) -> Matrix:
    """What the encoder says of some phrases once it has learned the `labels`, as `layers` lays that out."""
    own, labels = Layers.fit(labels), job.few(labels, TRIAL_PHRASES)
    examples = labels["phrase"].str.to_lowercase(), own.targets(labels), own.spans.values()
    teacher = Teacher(job, ENCODERS[job.lang.code], *examples, EPOCHS)
    found = teacher.probabilities(phrases.str.to_lowercase())
    return found[:, [own.outputs.index(output) for output in layers.outputs]]
