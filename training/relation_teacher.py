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
EPOCHS, LATER_EPOCHS, OTHERS_SHARE, TRIAL_PHRASES = 2, 2, 0.25, 60


def english_labels(job: Job) -> pl.DataFrame:
    """Each labelled English `phrase`, with its `relation`."""
    tables = (job.table(name).select("phrase", "relation") for name in ENGLISH_TABLES)
    return read_labelled(pl.concat(tables), job.lang)


def relation_teacher(job: Job, labels: pl.DataFrame) -> Teacher:
    """The encoder that has learned the `labels`.

    It ends with every layer free to learn. The English one then sees `nominals.tsv`, whose labels are the
    most careful, with a sample of the others so that it does not forget their fields.
    """
    layers, labels = Layers.fit(labels), job.few(labels, TRIAL_PHRASES)

    def taught(rows: pl.DataFrame, epochs: int, after: Teacher | None = None) -> Teacher:
        examples = rows["phrase"].str.to_lowercase(), layers.targets(rows), layers.spans.values()
        return Teacher(job, ENCODERS[job.lang.code], *examples, epochs, after)

    teacher = taught(labels, EPOCHS)
    if job.lang.code != "en":
        return taught(labels, 1, teacher)
    is_careful = pl.col("phrase").is_in(job.table(ENGLISH_TABLES[0])["phrase"].implode())
    others = labels.filter(~is_careful).sample(fraction=OTHERS_SHARE, seed=0)
    return taught(pl.concat([labels.filter(is_careful)] * LATER_EPOCHS + [others]), 1, teacher)


def teacher_answers(job: Job, labels: pl.DataFrame, phrases: pl.Series, layers: Layers) -> Matrix:
    """What the encoder says of some phrases once it has learned the `labels`, as `layers` lays that out."""
    own, found = Layers.fit(labels), relation_teacher(job, labels).probabilities(phrases.str.to_lowercase())
    return found[:, [own.outputs.index(output) for output in layers.outputs]]
