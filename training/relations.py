"""Makes each language's relation classifier.

The Italian table has no contexts, for they are other people's text. DATA holds them: in `train.tsv` for the
rows that it has, and in the corpora for the rows that give a `line` and a `start`. The estimator fits an
ensemble. One network, several times as fast, then learns the ensemble's probabilities on the table and on the
corpus's other nominals. English ships the ensemble itself.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.models.network import Network
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.learning import TrainingSet, learn, temperature
from lexicon.relations.model import Model
from lexicon.relations.network import initial_weights, pair_scores
from lexicon.text.tables import LINE
from training.corpora import corpus_entries
from training.job import Job

# A second, blind reading by the labelling model agreed this often, on 700 and 575 rows: a table label's
# confidence.
ITALIAN_AGREEMENT, ENGLISH_AGREEMENT = 0.93, 0.88
CONTEXT_CHARACTERS = 70
MEMBERS, ENGLISH_EPOCHS, STUDENT_EPOCHS, STUDENT_HELD_OUT = 4, 10, 8, 2000


def with_contexts(job: Job) -> pl.DataFrame:
    """The Italian table, with `left` and `right`."""
    table, given, place = job.table("it-nominals"), job.table("it-contexts"), ["phrase", "source"]
    given = given.select(*place, "left", "right").unique(place, keep="first")
    parts = [table.filter(pl.col("line").is_null()).join(given, on=place, how="left", maintain_order="left")]
    for (source,), rows in table.drop_nulls("line").group_by("source", maintain_order=True):
        lines = pl.Series(job.lines(source))
        text, start = pl.lit(lines.gather(rows["line"].cast(pl.Int64) - 1)), pl.col("start").cast(pl.Int64)
        left = text.str.head(start).str.tail(CONTEXT_CHARACTERS)
        right = text.str.slice(start + pl.col("phrase").str.len_chars(), CONTEXT_CHARACTERS)
        parts.append(rows.with_columns(left=left, right=right))
    return pl.concat(parts)


def distilled(teacher: Model, labelled: pl.DataFrame, unlabelled: pl.DataFrame) -> Model:
    """One network that answers as the ensemble does. On labelled rows it heeds the label as much."""
    nominals = pl.concat([table.select(NOMINAL) for table in (labelled, unlabelled)], how="vertical_relaxed")
    targets, random = teacher.layer_probabilities(nominals), np.random.default_rng(0)
    targets[: len(labelled)] = (targets[: len(labelled)] + teacher.layers.targets(labelled)) / 2
    data = TrainingSet.of(nominals, teacher.features, teacher.layers, targets)
    weights = initial_weights(
        data.pairs, len(teacher.features.cues), targets.shape[1], random, lower=512, upper=256
    )
    held = random.permutation(np.arange(len(labelled), len(nominals)))[:STUDENT_HELD_OUT]
    rows = np.concatenate([np.arange(len(labelled)), np.setdiff1d(np.arange(len(nominals)), held)])
    learn(weights, data, rows, epochs=STUDENT_EPOCHS, distilling=True, random=random)
    student, relations = Network(weights), teacher.layers.spans["relation"]
    scores = pair_scores(student, teacher.features.encode(nominals[held]))[:, relations]
    return replace(teacher, networks=[student], temperature=temperature(scores, targets[held, relations]))


def _italian(job: Job) -> Model:
    # Typical nominals of the heads that the corpus seldom has. A model wrote and labelled them. They only
    # teach.
    written = job.table("it-written").with_columns(source=pl.lit("written"))
    table = pl.concat([with_contexts(job), written], how="diagonal")
    rows = read_labelled(table, job.lang).filter(pl.col("error").is_null())
    sources = table["source"].gather(rows[LINE] - 1)
    ensemble = RelationClassifier("it", members=MEMBERS).fit(rows, rows["relation"], sources).model_
    others = corpus_entries(job).join(rows.select(entry_key()), on="key", how="anti", maintain_order="left")
    others = parse_phrases(job.few(others), job.lang).filter(pl.col("error").is_null())
    return replace(distilled(ensemble, rows, others), agreement=ITALIAN_AGREEMENT)


def _english(job: Job) -> Model:
    tables = (read_labelled(job.table(name), job.lang) for name in ("en-nominals", "en-compounds"))
    rows = pl.concat(table.filter(pl.col("error").is_null()).select(*NOMINAL, "relation") for table in tables)
    model = (
        RelationClassifier("en", members=MEMBERS, epochs=ENGLISH_EPOCHS).fit(rows, rows["relation"]).model_
    )
    return replace(model, agreement=ENGLISH_AGREEMENT)


def make(job: Job) -> None:
    model = {"it": _italian, "en": _english}[job.lang.code](job)
    job.save(model.to_weights())
    print(f"learned from {model.rows:,} rows")
