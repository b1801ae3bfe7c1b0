"""Remakes the sense tagger's weights: python -m training.senses ../shared/italian/corpus

Any raw text serves, in any of our languages. The network learns to tell each noun's senses, mixed by their
priors, from those of the other nouns in its batch. The guesser learns the priors of the wordnet's nouns.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
import torch
from lexicon.senses.evidence import NEAR, OFFSETS, WEIGHTS, Contexts, endings
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor, nn

from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SUPERSENSES, synsets, wordnet
from lexicon.senses.priors import described_nouns, sense_priors, supersense_priors
from lexicon.text.distinct import factorize
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages
from training.network import fit, half_weights

CODE, BAG, HIDDEN, MEANING = 40, 64, 192, 48
BATCH = 384
# A hypernym gets a vector if this many nouns share it. With fewer it would learn the word and not the sense.
LEAST_NOUNS = 6
LEAST_ENDING = 12
# Unit vectors have small coordinates, which learn slowly.
SCALE = 10
# The share of contexts that are cut down to a nominal's length.
SHORT = 0.2


class Network(nn.Module):
    """The context layers of `Evidence`, under the same names."""

    def __init__(self, dimensions: int, concepts: int) -> None:
        super().__init__()
        self.near, self.bag = nn.Linear(dimensions, CODE), nn.Linear(dimensions, BAG)
        self.hidden, self.output = nn.Linear(NEAR * CODE + BAG, HIDDEN), nn.Linear(HIDDEN, MEANING)
        self.supersense = nn.Parameter(torch.randn(len(SUPERSENSES), MEANING) * 0.1)
        self.concept = nn.Parameter(torch.zeros(concepts, MEANING))

    def loss(self, batch: tuple[Tensor, Tensor, Tensor, csr_array]) -> Tensor:
        words, around, present, mixtures = batch
        near = nn.functional.embedding(around[:, :NEAR], self.near(words)) * present[:, :NEAR, None]
        bag = nn.functional.embedding_bag(around, self.bag(words) / 4, per_sample_weights=present, mode="sum")
        contexts = self.output(self.hidden(torch.cat([near.flatten(1), bag], dim=1)).relu())
        meanings = nn.functional.embedding_bag(
            torch.from_numpy(mixtures.indices),
            torch.cat([self.supersense, self.concept / 3]),
            torch.from_numpy(mixtures.indptr[:-1]),
            per_sample_weights=torch.from_numpy(mixtures.data),
            mode="sum",
        )
        return nn.functional.cross_entropy(contexts @ meanings.T, torch.arange(len(around)))

    @torch.no_grad()
    def arrays(self) -> dict[str, NDArray[np.float16]]:
        """The weights, with the scales of training folded in."""
        self.near.weight *= SCALE
        self.bag.weight *= SCALE / 4
        self.bag.bias /= 4
        self.concept /= 3
        return half_weights(self)


def running_text(paths: list[Path], lang: Language) -> pl.DataFrame:
    """The corpus's `sentence`, `lemma` and `pos`, without determiners, as the tagger reads it."""
    passages, parts, first = read_passages(paths), [], 0
    while batch := list(islice(passages, 5000)):
        tokens = tag_passages(batch, lang).filter(pl.col("pos") != "DET")
        parts.append(tokens.select(pl.col("sentence") + first, pl.col("lemma", "pos").cast(pl.String)))
        first = parts[-1]["sentence"][-1] + 1
    return pl.concat(parts)


def sense_mixtures(lemmas: pl.Series, lang: Language) -> tuple[csr_array, NDArray[np.int32]]:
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


def train_contexts(words: pl.DataFrame, lang: Language, *, steps: int) -> dict[str, NDArray[np.generic]]:
    """The weights that compare a context with a sense."""
    nouns = (words["pos"] == "NOUN").arg_true().to_numpy().astype(np.intp)
    contexts = Contexts.of(words["lemma"], words["sentence"].to_numpy(), nouns)
    lemmas, places = factorize(words["lemma"].gather(nouns).to_frame())
    mixtures, concepts = sense_mixtures(lemmas.to_series(), lang)
    embedded = torch.from_numpy(vectors(lang)(contexts.words) * SCALE)
    # Ambiguous nouns would teach each sense the company of the others, so they are seldom drawn.
    # Frequent ones are thinned out, as word2vec thins them, so that a concept is not one word.
    clarity = mixtures[:, : len(SUPERSENSES)].toarray().max(axis=1) ** 6
    chances = clarity[places] / (np.bincount(places)[places] + 20) ** 0.6
    random = np.random.default_rng(0)

    def batches() -> Iterator[tuple[Tensor, Tensor, Tensor, csr_array]]:
        for rows in random.choice(len(nouns), (steps, BATCH), p=chances / chances.sum()):
            around = contexts.around[rows]
            side = random.choice([-1, 1], (BATCH, 1)) * OFFSETS
            kept = (random.random((BATCH, 1)) > SHORT) | ((side > 0) & (side <= 2))
            present = (around >= 0) & kept & (random.random(around.shape) > 0.1)
            distinct, inverse = np.unique(around * present, return_inverse=True)
            yield (
                embedded[distinct],
                torch.from_numpy(inverse),
                torch.from_numpy(present).float(),
                mixtures[places[rows]],
            )

    network = Network(embedded.shape[1], len(concepts))
    fit(network, network.loss, batches(), steps=steps, decay=0.1)
    return {**network.arrays(), "concepts": concepts}


def train_guesser(lang: Language) -> dict[str, NDArray[np.generic]]:
    """The weights that guess a supersense from a word's vector and ending."""
    ranked = described_nouns(lang)["lemma"]
    lemmas = pl.concat([ranked, wordnet(lang).senses["lemma"]]).unique().sort()
    lemmas = lemmas.filter(~lemmas.str.contains("[ _]"))
    targets = torch.from_numpy(supersense_priors(sense_priors(wordnet(lang), lemmas), len(lemmas)))
    targets *= 1 + 2 * torch.tensor(lemmas.is_in(ranked.implode()).to_list())[:, None]
    found = endings(lemmas).filter(pl.len().over("ending") >= LEAST_ENDING)
    names = found["ending"].unique().sort().to_list()
    columns = found["ending"].cast(pl.Enum(names)).to_physical().to_numpy()
    spelt = csr_array(
        (np.ones(len(found), np.float32), (found["noun"].to_numpy(), columns)), (len(lemmas), len(names))
    )
    embedded = torch.from_numpy(vectors(lang)(lemmas) * SCALE)
    guesser = nn.ParameterDict(
        {
            "guess": nn.Linear(embedded.shape[1], len(SUPERSENSES)),
            "ending": torch.zeros(len(names), len(SUPERSENSES)),
        }
    )

    def loss(rows: NDArray[np.intp]) -> Tensor:
        # A word without a vector must be guessed from its ending alone.
        seen = embedded[rows] * (torch.rand(len(rows), 1) > 0.2)
        scores = guesser["guess"](seen) + torch.from_numpy(spelt[rows].toarray()) @ guesser["ending"]
        return nn.functional.cross_entropy(scores, targets[rows])

    fit(
        guesser,
        loss,
        np.random.default_rng(0).integers(len(lemmas), size=(1000, 256)),
        steps=1000,
        rate=0.01,
        decay=0.1,
    )
    guesser["guess"].weight.data *= SCALE
    return {**half_weights(guesser), "endings": np.array(names)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--lang", default="it")
    parser.add_argument("--steps", type=int, default=14_000)
    arguments = parser.parse_args()
    lang = language(arguments.lang)
    torch.manual_seed(0)
    words = running_text(arguments.corpus, lang)
    np.savez_compressed(
        lang.file(WEIGHTS), **train_contexts(words, lang, steps=arguments.steps), **train_guesser(lang)
    )


if __name__ == "__main__":
    main()
