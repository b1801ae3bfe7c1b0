"""Makes the model that picks a preposition.

It is the relation model's network over the relation model's encoding of the two nouns, with a layer of
outputs for each relation. The package's table favours the rare prepositions, so it learns from all the
entries of a corpus too. Their prepositions are the writers' own, and their relations are our classifier's.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.phrases import parse_phrases
from lexicon.models.network import Network
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.layers import Layers
from lexicon.relations.learning import TrainingSet, learn, temperature
from lexicon.relations.model import Model, shipped_model
from lexicon.relations.network import initial_weights, pair_scores
from training.corpora import corpus_entries
from training.job import Job

COLUMNS = ["n1", "prep", "n2", "relation"]
EPOCHS, HELD_OUT_SHARE = 8, 0.03


def examples(job: Job) -> pl.DataFrame:
    """Each distinct pair of nouns with its preposition and relation, from the table and from the corpus."""
    entries = parse_phrases(corpus_entries(job).select("phrase", "left", "right"), job.lang)
    found = Interpreter(job.lang).interpret(entries.filter(pl.col("error").is_null()))
    rows = pl.concat(table.select(COLUMNS) for table in (labelled_nominals(job.lang), found))
    return job.few(rows.drop_nulls().unique().sort(COLUMNS))


def train(rows: pl.DataFrame, parent: Model, epochs: int = EPOCHS) -> Model:
    """The model of these examples. It reads only the nouns, as the relation model `parent` does."""
    features, random = replace(parent.features, cues=[], encoder=Network({})), np.random.default_rng(0)
    layers = Layers({relation: list(parent.lang.prepositions) for relation in parent.layers.relations}, [])
    matches = [
        (pl.col("relation") == relation) & (pl.col("prep") == prep) for relation, prep in layers.outputs
    ]
    targets = rows.select(pl.concat_arr(matches)).to_series().to_numpy().astype(np.float32)
    data = TrainingSet.of(rows.select("n1", "n2"), features, layers, targets)
    weights = initial_weights(data.pairs, 0, targets.shape[1], random)
    held, rest = np.split(random.permutation(len(rows)), [int(HELD_OUT_SHARE * len(rows))])
    learn(weights, data, rest, epochs=epochs, random=random)

    # Only the layer of a row's own relation has a target.
    scores = pair_scores(Network(weights), features.encode(rows[held].select("n1", "n2")))
    scores, wanted = (array.reshape(-1, len(parent.lang.prepositions)) for array in (scores, targets[held]))
    scores, wanted = scores[wanted.any(axis=1)], wanted[wanted.any(axis=1)]
    right = scores.argmax(axis=1) == wanted.argmax(axis=1)
    print(f"held-out accuracy {right.mean():.3f} on {len(held):,} rows")
    return Model(
        features, layers, [Network(weights)], temperature(scores, wanted), len(rows), parent.inventory
    )


def make(job: Job) -> None:
    job.save(train(examples(job), shipped_model(job.lang)).to_weights())
