"""Scores each frame, and each role of a frame, for a pair of nouns.

A noun's embedding is a projection of its vector plus a row for each of its traits, and the languages share
those rows. The relation classifier's network turns two embeddings and their cues into a query. Its dot
product with a row of `role` or of `frame` is that one's score.
"""

import numpy as np
import polars as pl

from lexicon.frames.inventory import inventory
from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.network import Network, Tensor
from lexicon.models.vocabulary import bags, indices
from lexicon.relations.network import Pairs, pair_scores
from lexicon.resources.languages import Language
from lexicon.senses.nouns import Nouns
from lexicon.text.distinct import factorize

IMPOSSIBLE = -1e4
# A trait of less weight than this tells little of its noun, and most are a rare sense's.
_RARE_TRAIT = 0.03
_VECTOR_DROPOUT, _TRAIT_DROPOUT = 0.15, 0.17


def trait_weights(nouns: Nouns) -> pl.DataFrame:
    """Each `noun`'s `trait`s that are worth reading, each once, with a `weight`."""
    traits = nouns.traits().filter(pl.col("weight") > _RARE_TRAIT)
    return traits.group_by("noun", "trait", maintain_order=True).agg(pl.sum("weight").sqrt())


def noun_embeddings(net: Network, vectors: Matrix, traits: Indices, weights: Matrix) -> Tensor:
    """An embedding for each noun, from its vector and from its traits as `bags` gives them."""
    projected = net.linear("projection", net.dropout(vectors, _VECTOR_DROPOUT))
    return net.bag(net.weights["traits"], traits, net.dropout(weights, _TRAIT_DROPOUT), bias=projected)


def option_scores(net: Network, queries: Tensor, table: str, owners: Indices, options: Indices) -> Tensor:
    """The score of each of `options`, rows of `role` or of `frame`, for its owner among the queries."""
    rows, width = net.weights[table], net.weights["role"].shape[1]
    own = net.join([queries[:, :width] if table == "role" else queries[:, width:]])  # a contiguous copy
    return net.batched(
        lambda at: (net.take(own, owners[at]) * net.take(rows, options[at])).sum(1), len(owners)
    )


def role_options(frames: Indices) -> tuple[Indices, Indices, Indices]:
    """For each role of the frames: its frame's place, its place in that frame, and its row. -1 has none."""
    starts = inventory().starts
    sizes = np.diff(starts)[frames] * (frames >= 0)
    owners, places = np.nonzero(np.arange(sizes.max(initial=0)) < sizes[:, None])
    return owners, places, starts[frames[owners]] + places


class FrameNetwork(Network):
    """A language's trained weights. `traits` and `cues` name the rows of the tables of those names."""

    def __init__(
        self, weights: dict[str, Matrix], lang: Language, traits: list[str], cues: list[str]
    ) -> None:
        super().__init__(weights)
        self.lang, self.traits, self.cues = lang, traits, cues

    def queries(self, pairs: pl.DataFrame) -> Matrix:
        """A query for each row of `features.pairs`."""
        lemmas, noun = factorize(pl.concat(pairs["evoker", "filler"]).to_frame())
        cues = pl.DataFrame({cue.name: indices(cue, self.cues) for cue in pairs.select("^cue_.*$")})
        nouns, (links, link) = Nouns(lemmas.to_series(), self.lang), factorize(cues)
        owners, traits, weights = trait_weights(nouns)
        rows = bags(owners.to_numpy(), indices(traits, self.traits), len(lemmas), weights.to_numpy())
        embeddings, no_context = (
            noun_embeddings(self, nouns.vectors(), *rows),
            np.zeros((len(pairs), 0), np.float32),
        )
        evoker, filler = np.split(noun, 2)
        return pair_scores(self, Pairs(embeddings, evoker, filler, links.to_numpy(), link, no_context))

    def role_scores(self, queries: Matrix, frames: Indices) -> Matrix:
        """The score of each option of each query's frame, padded with `IMPOSSIBLE`."""
        owners, places, options = role_options(frames)
        scores = np.full((len(frames), np.diff(inventory().starts).max()), IMPOSSIBLE, np.float32)
        scores[owners, places] = option_scores(self, queries, "role", owners, options)
        return scores
