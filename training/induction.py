"""Makes the network that guesses a word's substitutes.

It learns to tell each word from the others in its batch by its context. It is never asked for an occurrence
on which induction is measured.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional
from wordfreq import top_n_list

from benchmarks.pseudo_words import cases_of
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.induction.substitutes import context_vectors, vectors_of, word_embeddings
from lexicon.senses.induction.windows import SLOTS, Windows
from training.corpora import indexed
from training.job import Job
from training.network import Trainable, arrays, fit, layer, scaled

CODE, HIDDEN, MEANING = 96, 512, 96
BATCH = 1024
STEPS = {"it": 10_000, "en": 6000}
# So many lemmas get a row of their own, beside what their word vector gives them.
OWN_ROWS = 8000
# How often each part of speech is asked for.
ASKED = {"NOUN": 0.76, "ADJ": 0.1, "VERB": 0.14}
# A word is asked for if it occurs this often.
FEWEST = 5
COMMON = 30_000
# A stored vector has so many coordinates, each a whole number up to this size.
STORED, STORED_STEPS = 128, 15
# Unit vectors have small coordinates, which learn slowly.
SCALES = {"code": 8}
INVERSE_TEMPERATURE = 13
# For each part of a window, the share of its words that is dropped, and of the windows that lose it whole.
DROPOUT = ((0.15, 0.03), (0.3, 0.05), (0.5, 0.4))
OWN_DROPOUT = 0.25


def questions(index: Index, measured: Numbers, steps: int) -> Iterator[Numbers]:
    """Batches of positions. Each has one subcorpus and part of speech, so that neither gives a hint."""
    random = np.random.default_rng(0)
    words = index.vocabulary.with_row_index("word")
    asked = words.filter(pl.col("pos").is_in(list(ASKED)), pl.col("count") >= FEWEST)
    is_asked = np.isin(index.words, asked["word"].to_numpy())
    is_asked[measured] = False
    places = np.flatnonzero(is_asked)
    found = index.origins(places).select("position", "subcorpus", word=index.words[places])
    found = found.join(asked.select("word", "pos"), on="word", maintain_order="left")
    # Frequent words are thinned out, as word2vec thins them.
    groups = found.with_columns(chance=(pl.len().over("word", "subcorpus") + 20) ** -0.5).partition_by(
        "subcorpus", "pos"
    )
    sizes = dict(found["subcorpus"].value_counts().iter_rows())
    shares = np.array([ASKED[group["pos"][0]] * sizes[group["subcorpus"][0]] ** 0.65 for group in groups])
    pools = [(group["position"].to_numpy(), group["chance"].to_numpy().cumsum()) for group in groups]
    for chosen in random.choice(len(groups), steps, p=shares / shares.sum()):
        positions, chances = pools[chosen]
        yield positions[np.searchsorted(chances, random.random(BATCH) * chances[-1])]


def stored_vectors(index: Index, lang: Language, common: int) -> Weights:
    """An encoder is too slow for the thousands of words around a noun, so its vectors ship with the network.

    They are cut to their principal components. A word has one if it recurs in this text, or is among
    the language's `common` ones.
    """
    totals = index.vocabulary.group_by("lemma").agg(pl.sum("count"))
    usual = pl.Series("lemma", top_n_list(lang.code, common), pl.String)
    usual = usual.filter(usual.is_in(wordnet(lang).senses["lemma"].implode()))
    words = pl.concat([totals.filter(pl.col("count") >= FEWEST)["lemma"], usual]).unique().sort()
    centred = vectors(lang)(words)
    centred -= centred.mean(axis=0)
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -STORED:]
    steps = np.rint(STORED_STEPS * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    return Weights({"vectors": steps.astype(np.int8)}, {"words": words.to_list()})


def train(index: Index, lang: Language, measured: Numbers, *, steps: int) -> Weights:
    """The network that learns from an indexed text, but for the positions `measured`."""
    totals = index.vocabulary.filter(pl.col("pos") != "PROPN").group_by("lemma").agg(pl.sum("count"))
    lemmas = totals.sort("count", "lemma", descending=True).head(OWN_ROWS)["lemma"].sort()
    own = index.vocabulary["lemma"].replace_strict(lemmas, range(len(lemmas)), default=-1).to_numpy()
    stored = stored_vectors(index, lang, min(COMMON, 5 * steps)) if lang.encoder else Weights({})
    matrix = vectors_of(stored, lang)(index.vocabulary["lemma"])
    random, inputs = np.random.default_rng(0), (SLOTS + 2) * CODE
    parameters = {
        "own": torch.zeros(len(lemmas), CODE),
        **layer("code", matrix.shape[1], CODE, bias=False),
        **layer("hidden", inputs, HIDDEN),
        **layer("output", HIDDEN, MEANING),
        **layer("direct", inputs, MEANING, bias=False),
        **layer("substitute", CODE, MEANING, bias=False),
    }

    def dropped(words: Numbers, rates: tuple[float, float]) -> Numbers:
        kept = (random.random(words.shape, np.float32) > rates[0]) & (random.random((BATCH, 1)) > rates[1])
        return np.where(kept, words, -1)

    def loss(positions: Numbers) -> Tensor:
        net = Trainable(scaled(parameters, SCALES))
        words, windows = Windows(*map(dropped, Windows.of(index, positions), DROPOUT)).renumbered()
        candidates, answers = np.unique(index.words[positions], return_inverse=True)

        def embedded(words: Numbers) -> Tensor:
            rows = np.where(random.random(len(words)) > OWN_DROPOUT, own[words], -1)
            return word_embeddings(net, matrix[words], net.bag(net.weights["own"], rows[:, None]))

        contexts = functional.normalize(context_vectors(net, embedded(words), windows))
        substitutes = functional.normalize(net.linear("substitute", embedded(candidates)))
        scores = INVERSE_TEMPERATURE * contexts @ substitutes.T
        return functional.cross_entropy(scores, torch.from_numpy(answers))

    fit(parameters, loss, questions(index, measured, steps), steps=steps, rate=4e-3, decay=0.15)
    return Weights(
        arrays(scaled(parameters, SCALES)) | stored.arrays, stored.settings | {"lemmas": lemmas.to_list()}
    )


def make(job: Job) -> None:
    torch.manual_seed(0)
    with indexed(job) as index:
        # The words are measured in other texts too. SemCor is a part of one of them.
        words = job.table(f"{job.lang.code}-pseudo-words")
        cases = cases_of(
            words.with_columns(pl.col("subcorpus").replace("brown", "semcor")), index, strict=False
        )
        measured = np.concatenate([case.positions for case in cases])
        job.save(train(index, job.lang, measured, steps=job.steps(STEPS[job.lang.code])))
