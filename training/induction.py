"""Remakes the network that guesses a word's substitutes: python -m training.induction LEXICON

LEXICON is the folder of a lexicon of raw text. The network learns to tell each word from the others in its
batch by its company. It is never asked for an occurrence on which induction is measured.
`induction.credits.md`, beside each language's weights, says which text they were learned from.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from lexicon.senses.induction.company import SLOTS, Company
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.pseudo_words import drawn_cases
from lexicon import Lexicon
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.induction.substitutes import NEARNESS, WEIGHTS, bag_weights, word_vectors
from training.network import fit, half_weights

CODE, HIDDEN, MEANING = 96, 512, 96
BATCH = 1024
# So many lemmas get a code of their own, beside what their word vector gives them.
OWN_CODES = 8000
# How often each part of speech is asked for.
ASKED = {"NOUN": 0.76, "ADJ": 0.1, "VERB": 0.14}
# A word is asked for if it stands this often.
FEWEST = 5
# A stored vector has so many coordinates, each a whole number up to this size.
STORED, STORED_STEPS = 128, 15
# Unit vectors have small coordinates, which learn slowly.
SCALE = 8
SHARPNESS = 13


class Batch(NamedTuple):
    """The distinct words' vectors and own codes, and the rest as places among them."""

    embedded: Tensor
    own: Tensor
    slots: Tensor
    bags: tuple[Tensor, Tensor, Tensor]
    candidates: Tensor
    answers: Tensor


class Network(nn.Module):
    """The layers of `Substitutes`, under the same names."""

    def __init__(self, dimensions: int, lemmas: int) -> None:
        super().__init__()
        self.code, self.own = (
            nn.Linear(dimensions, CODE, bias=False),
            nn.Parameter(torch.zeros(lemmas + 1, CODE)),
        )
        self.hidden, self.output = nn.Linear((SLOTS + 2) * CODE, HIDDEN), nn.Linear(HIDDEN, MEANING)
        self.direct = nn.Linear((SLOTS + 2) * CODE, MEANING, bias=False)
        self.substitute = nn.Linear(CODE, MEANING, bias=False)

    def loss(self, batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            codes = self.code(batch.embedded).float()
        codes = codes + functional.embedding(batch.own, self.own, padding_idx=len(self.own) - 1)
        words, starts, weights = batch.bags
        bags = functional.embedding_bag(words, codes, starts, mode="sum", per_sample_weights=weights)
        # The first word is none, whose vector is all zeros.
        read = torch.cat([functional.embedding(batch.slots, codes).flatten(1), bags.view(BATCH, -1)], dim=1)
        with torch.autocast("cpu", torch.bfloat16):
            read = read.bfloat16()
            contexts = functional.normalize(self.output(self.hidden(read).relu()) + self.direct(read))
            candidates = functional.normalize(self.substitute(codes[batch.candidates]))
            return functional.cross_entropy(SHARPNESS * contexts @ candidates.T, batch.answers)

    @torch.no_grad()
    def arrays(self) -> dict[str, NDArray[np.float16]]:
        """The weights, with the scale of training folded in."""
        self.code.weight *= SCALE
        weights = half_weights(self)
        return weights | {"own": weights["own"][:-1]}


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


def lines(lemmas: pl.Series) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lemmas).encode(), np.uint8)


def stored_vectors(index: Index, lang: Language) -> dict[str, NDArray[np.generic]]:
    """An encoder is too slow for the thousands of words around a noun, so its vectors ship with the network.

    They are cut to their principal components. A word that is rare in this text has none.
    """
    totals = index.vocabulary.group_by("lemma").agg(pl.sum("count"))
    words = totals.filter(pl.col("count") >= FEWEST)["lemma"].sort()
    centred = vectors(lang)(words)
    centred -= centred.mean(axis=0)
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -STORED:]
    steps = np.rint(STORED_STEPS * reduced / np.abs(reduced).max(axis=1, keepdims=True))
    return {"words": lines(words), "vectors": steps.astype(np.int8)}


def train(index: Index, lang: Language, measured: Numbers, *, steps: int) -> dict[str, NDArray[np.generic]]:
    """The network's weights."""
    totals = index.vocabulary.filter(pl.col("pos") != "PROPN").group_by("lemma").agg(pl.sum("count"))
    lemmas = totals.sort("count", "lemma", descending=True).head(OWN_CODES)["lemma"].sort()
    own = index.vocabulary["lemma"].replace_strict(lemmas, range(len(lemmas)), default=len(lemmas))
    owns = np.append(len(lemmas), own.to_numpy())
    stored = stored_vectors(index, lang) if lang.encoder else {}
    embedded = np.pad(word_vectors(lang, stored)(index.vocabulary["lemma"]), ((1, 0), (0, 0)))
    matrix = torch.from_numpy(embedded * SCALE).bfloat16()
    random = np.random.default_rng(0)

    def dropped(words: Numbers, each: float, whole: float) -> Numbers:
        kept = (random.random(words.shape, np.float32) > each) & (random.random((BATCH, 1)) > whole)
        return np.where(kept, words, -1)

    def batch(positions: Numbers) -> Batch:
        company = Company.of(index, positions)
        slots = dropped(company.slots, 0.15, 0.03)
        sentence, beyond = dropped(company.sentence, 0.3, 0.05), dropped(company.beyond, 0.5, 0.4)
        weights = np.hstack([bag_weights(sentence, NEARNESS), bag_weights(beyond, 1.0)]).reshape(
            2 * BATCH, -1
        )
        bags = np.hstack([sentence, beyond])[weights.reshape(BATCH, -1) > 0]
        sizes = (weights > 0).sum(axis=1)
        candidates, answers = np.unique(index.words[positions], return_inverse=True)
        is_read = np.zeros(len(matrix), bool)
        is_read[np.concatenate([[-1], slots.ravel(), bags, candidates]) + 1] = True
        words, places = np.flatnonzero(is_read), is_read.cumsum() - 1
        own = np.where(random.random(len(words)) > 0.25, owns[words], len(lemmas))
        tensor = torch.from_numpy
        return Batch(
            matrix[tensor(words)],
            tensor(own),
            tensor(places[slots + 1]),
            (tensor(places[bags + 1]), tensor(sizes.cumsum() - sizes), tensor(weights[weights > 0])),
            tensor(places[candidates + 1]),
            tensor(answers),
        )

    network = Network(matrix.shape[1], len(lemmas))
    fit(
        network,
        network.loss,
        map(batch, questions(index, measured, steps)),
        steps=steps,
        rate=4e-3,
        decay=0.15,
    )
    return {**network.arrays(), **stored, "lemmas": lines(lemmas)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--steps", type=int, default=10_000)
    arguments = parser.parse_args()
    snapshot = Lexicon(arguments.lexicon).snapshot()
    lang = language(snapshot.build.lang)
    measured = np.concatenate([case.positions for case in drawn_cases(snapshot)])
    torch.manual_seed(0)
    np.savez_compressed(lang.file(WEIGHTS), **train(snapshot.index, lang, measured, steps=arguments.steps))


if __name__ == "__main__":
    main()
