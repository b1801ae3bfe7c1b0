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
LATER_EPOCHS, OTHERS_SHARE, TRIAL_PHRASES = 2, 0.25, 60


def english_labels(job: Job) -> pl.DataFrame:
    """Each labelled English `phrase`, with its `relation`."""
    tables = (job.table(name).select("phrase", "relation") for name in ENGLISH_TABLES)
    return read_labelled(pl.concat(tables), job.lang)


def relation_teacher(job: Job, labels: pl.DataFrame, last_table: str | None) -> Teacher:
    """The encoder that has learned the `labels`.

    It sees them all once. The English one goes on, with every layer free to learn, to `nominals.tsv`, whose
    labels are the most careful, and a sample of the others so that it does not forget their fields. Then it
    sees the `last_table`, if one is named.
    """
    layers, labels = Layers.fit(labels), job.few(labels, TRIAL_PHRASES)

    def taught(rows: pl.DataFrame, after: Teacher | None = None) -> Teacher:
        examples = rows["phrase"].str.to_lowercase(), layers.targets(rows), layers.spans.values()
        return Teacher(job, ENCODERS[job.lang.code], *examples, after)

    if job.lang.code != "en":
        return taught(labels)

    def is_in(table: str) -> pl.Expr:
        return pl.col("phrase").is_in(job.table(table)["phrase"].implode())

    is_careful = is_in(ENGLISH_TABLES[0])
    others = labels.filter(~is_careful).sample(fraction=OTHERS_SHARE, seed=0)
    teacher = taught(pl.concat([labels.filter(is_careful)] * LATER_EPOCHS + [others]), after=taught(labels))
    return taught(labels.filter(is_in(last_table)), after=teacher) if last_table else teacher


def teacher_answers(
    job: Job, labels: pl.DataFrame, phrases: pl.Series, layers: Layers, last_table: str | None = None
) -> Matrix:
    """What the `relation_teacher` says of some phrases, as `layers` lays that out."""
    own, teacher = Layers.fit(labels), relation_teacher(job, labels, last_table)
    found = teacher.probabilities(phrases.str.to_lowercase())
    return found[:, [own.outputs.index(output) for output in layers.outputs]]
