"""Makes the encoder of a noun's context, and the guesser of an unknown noun's supersense.

Any raw text serves, in any of our languages. The network learns to tell each noun's senses, mixed by their
priors, from those of the other nouns in its batch. The guesser learns the priors of the wordnet's nouns.
"""

from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from lexicon.models.arithmetic import Indices
from lexicon.models.vocabulary import bags, indices
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SUPERSENSES, synsets, wordnet
from lexicon.senses.network import ENCODER, NEAR, OFFSETS, Contexts, context_vectors, supersense_scores
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import described_nouns, sense_priors
from lexicon.text.distinct import factorize
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages
from training.corpora import ITALIAN, corpus_folder
from training.job import Job
from training.network import Trainable, arrays, fit, layer, scaled

CODE, BAG, HIDDEN, MEANING = 40, 64, 192, 48
BATCH, STEPS, GUESSER_STEPS = 384, 14_000, 1000
# A hypernym gets a vector if this many nouns share it. With fewer it would learn the word and not the sense.
LEAST_NOUNS = 6
LEAST_ENDING = 12
# Unit vectors have small coordinates, which learn slowly.
SCALE = 10
# A bag and a sense are sums of many rows, each of which must learn more slowly.
SCALES = {"encoder.near": SCALE, "encoder.bag": SCALE / 4, "encoder.bag_bias": 1 / 4, "concept": 1 / 3}
# The share of contexts that are cut down to a nominal's length.
SHORT = 0.2


def running_text(corpus: Path, lang: Language) -> pl.DataFrame:
    """The corpus's `sentence`, `lemma` and `pos`, without determiners, as the tagger reads it."""
    passages, parts, first = read_passages([corpus], lang=lang.code), [], 0
    while batch := list(islice(passages, 5000)):
        tokens = tag_passages(batch, lang).filter(pl.col("pos") != "DET")
        parts.append(tokens.select(pl.col("sentence") + first, pl.col("lemma", "pos").cast(pl.String)))
        first = parts[-1]["sentence"][-1] + 1
    return pl.concat(parts)


def sense_mixtures(lemmas: pl.Series, lang: Language) -> tuple[csr_array, Indices]:
    """Each noun's weight on each supersense and then on each concept, and the concepts' synsets."""
    senses = sense_priors(wordnet(lang), lemmas)
    above = senses.select("noun", "prior", concept=synsets()["ancestors"].gather(senses["synset"])).explode(
        "concept"
    )
    support = above.group_by("concept").agg(pl.sum("prior")).filter(pl.col("prior") >= LEAST_NOUNS)
    concepts = support.select("concept").sort("concept").with_row_index("column", len(SUPERSENSES))
    cells = pl.concat(
        [
            senses.select("noun", "prior", column=pl.col("supersense").cast(pl.UInt32)),
            above.join(concepts, on="concept", maintain_order="left").drop("concept"),
        ]
    )
    nouns, priors, columns = (column.to_numpy() for column in cells)
    return csr_array((priors, (nouns, columns)), (len(lemmas), len(SUPERSENSES) + len(concepts))), concepts[
        "concept"
    ].to_numpy()


def train_contexts(words: pl.DataFrame, lang: Language, *, steps: int) -> Weights:
    """The encoder's weights, once it has learned to compare a context with a sense."""
    nouns = (words["pos"] == "NOUN").arg_true().to_numpy().astype(np.intp)
    contexts = Contexts.of(words["lemma"], words["sentence"].to_numpy(), nouns)
    lemmas, places = factorize(words["lemma"].gather(nouns).to_frame())
    mixtures, concepts = sense_mixtures(lemmas.to_series(), lang)
    embedded = vectors(lang)(contexts.words)
    # Ambiguous nouns would teach each sense the contexts of the others, so they are seldom drawn.
    # Frequent ones are thinned out, as word2vec thins them, so that a concept is not one word.
    clarity = mixtures[:, : len(SUPERSENSES)].toarray().max(axis=1) ** 6
    probabilities = clarity[places] / (np.bincount(places)[places] + 20) ** 0.6
    random = np.random.default_rng(0)

    parameters = {
        **layer("encoder.near", embedded.shape[1], CODE),
        **layer("encoder.bag", embedded.shape[1], BAG),
        **layer("encoder.hidden", NEAR * CODE + BAG, HIDDEN),
        **layer("encoder.output", HIDDEN, MEANING),
        "supersense": torch.randn(len(SUPERSENSES), MEANING) * 0.1,
        "concept": torch.zeros(len(concepts), MEANING),
    }

    def loss(rows: Indices) -> Tensor:
        net, around = Trainable(scaled(parameters, SCALES)), contexts.around[rows]
        side = random.choice([-1, 1], (BATCH, 1)) * OFFSETS
        kept = (random.random((BATCH, 1)) > SHORT) | ((side > 0) & (side <= 2))
        present = (around >= 0) & kept & (random.random(around.shape) > 0.1)
        distinct, inverse = np.unique(around * present, return_inverse=True)
        encoded = context_vectors(net, embedded[distinct], np.where(present, inverse, -1))
        cells, table = (
            mixtures[places[rows]].tocoo(),
            net.join([net.weights["supersense"], net.weights["concept"]], 0),
        )
        meanings = net.bag(table, *bags(cells.row, cells.col, BATCH, cells.data))
        return functional.cross_entropy(encoded @ meanings.T, torch.arange(BATCH))

    batches = random.choice(len(nouns), (steps, BATCH), p=probabilities / probabilities.sum())
    fit(parameters, loss, batches, steps=steps, decay=0.1)
    weights = arrays(scaled(parameters, SCALES))
    return Weights({name: array for name, array in weights.items() if name.startswith(ENCODER)})


def train_guesser(lang: Language, *, steps: int) -> Weights:
    """The weights that guess a supersense from a word's vector and ending."""
    ranked = described_nouns(lang)["lemma"]
    lemmas = pl.concat([ranked, wordnet(lang).senses["lemma"]]).unique().sort()
    lemmas = lemmas.filter(~lemmas.str.contains("[ _]"))
    nouns, random = Nouns(lemmas, lang), np.random.default_rng(0)
    targets = torch.from_numpy(nouns.supersenses())
    targets *= 1 + 2 * torch.tensor(lemmas.is_in(ranked.implode()).to_list())[:, None]
    found = nouns.endings().filter(pl.len().over("trait") >= LEAST_ENDING)
    names, embedded = found["trait"].unique().sort().to_list(), nouns.vectors()
    endings, _ = bags(found["noun"].to_numpy(), indices(found["trait"], names), len(lemmas))
    parameters = layer("guess", embedded.shape[1], len(SUPERSENSES)) | {
        "ending": torch.zeros(len(names), len(SUPERSENSES))
    }

    def loss(rows: Indices) -> Tensor:
        # A word without a vector must be guessed from its ending alone.
        seen = embedded[rows] * (random.random((len(rows), 1)) > 0.2)
        scores = supersense_scores(Trainable(scaled(parameters, {"guess": SCALE})), seen, endings[rows])
        return functional.cross_entropy(scores, targets[rows])

    fit(parameters, loss, random.integers(len(lemmas), size=(steps, 256)), steps=steps, rate=0.01, decay=0.1)
    return Weights(arrays(scaled(parameters, {"guess": SCALE})), {"endings": names})


def make(job: Job) -> None:
    torch.manual_seed(0)
    with corpus_folder(job, list(ITALIAN)) as corpus:
        contexts = train_contexts(running_text(corpus, job.lang), job.lang, steps=job.steps(STEPS))
    guesser = train_guesser(job.lang, steps=job.steps(GUESSER_STEPS))
    job.save(Weights(contexts.arrays | guesser.arrays, guesser.settings))
