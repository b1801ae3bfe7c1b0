"""Makes the English paraphrase model, from the package's table and the verbs of SemEval-2010."""

from dataclasses import replace

import numpy as np
import polars as pl

from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.models.arithmetic import Matrix
from lexicon.models.network import Network
from lexicon.paraphrases import suggestions
from lexicon.paraphrases.patterns import PREPOSITION, VERB, labelled
from lexicon.relations.labels import read_labelled
from lexicon.relations.layers import Layers
from lexicon.relations.learning import TrainingSet, learn, with_new_outputs
from lexicon.relations.model import Model, shipped_model
from training.job import Job

EPOCHS = 10
# A pattern is learned if this many nominals have it. People's few compounds are each shown several times.
LEAST_NOMINALS, PEOPLE_REPEATS = 6, 4
PAIR = ["n1", "n2"]


def peoples_verbs(job: Job) -> pl.DataFrame:
    """SemEval-2010's nominals, with each `pattern` that two people gave, and its `share`."""
    table = job.table("semeval-2010").cast({"count": pl.Int64})
    table = parse_phrases(table.filter(pl.col("count") > 1), job.lang).filter(pl.col("error").is_null())
    return table.select(*NOMINAL, share=pl.col("count") / pl.col("count").sum().over(PAIR), said="paraphrase")


def _targets(nominals: pl.DataFrame, shares: pl.DataFrame) -> tuple[list[str], Matrix]:
    """The patterns that are common enough to learn, and each nominal's share of each."""
    shares = shares.filter(pl.len().over("pattern") >= LEAST_NOMINALS)
    patterns = shares["pattern"].unique().sort()
    found = nominals.select(PAIR).with_row_index("row").join(shares, on=PAIR).sort("row", "pattern")
    targets = np.zeros((len(nominals), len(patterns)), np.float32)
    np.add.at(
        targets,
        (found["row"].to_numpy(), patterns.search_sorted(found["pattern"]).to_numpy()),
        found["share"].to_numpy(),
    )
    return patterns.to_list(), targets


def paraphrase_model(parent: Model, rows: pl.DataFrame, people: pl.DataFrame) -> Model:
    """One of the parent's networks, taught the prepositions and verbs. The relations stay as a side task."""
    own, asked = labelled(parent.lang), people.select(NOMINAL).unique(PAIR, keep="first", maintain_order=True)
    known = rows.join(own, on=PAIR, how="semi", maintain_order="left").select(NOMINAL)
    nominals = pl.concat([known, *[asked] * PEOPLE_REPEATS])
    shares = {kind: own.filter(kind=kind) for kind in (PREPOSITION, VERB)}
    shares[suggestions.PEOPLE] = people.select(*PAIR, "share", pattern="said")
    found = {"relation": (parent.layers.relations, parent.probabilities(nominals))}
    found |= {layer: _targets(nominals, table) for layer, table in shares.items()}
    layers = Layers({layer: names for layer, (names, _) in found.items()}, parent.layers.readings)
    data = TrainingSet.of(
        nominals, parent.features, layers, np.hstack([targets for _, targets in found.values()])
    )
    sources = [place if layer == "relation" else -1 for place, (layer, _) in enumerate(layers.outputs)]
    weights, random = with_new_outputs(parent.networks[0].weights, sources), np.random.default_rng(0)
    learn(weights, data, np.arange(len(nominals)), epochs=EPOCHS, random=random)
    return replace(parent, layers=layers, networks=[Network(weights)], temperature=1.0)


def make(job: Job) -> None:
    rows = read_labelled(job.table("en-nominals"), job.lang).filter(pl.col("error").is_null())
    job.save(paraphrase_model(shipped_model(job.lang), rows, peoples_verbs(job)).to_weights())
