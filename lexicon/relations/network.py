"""The network over two nouns and their link, for relations, prepositions, paraphrases and frames."""

from __future__ import annotations  # `np.random` takes time to import, and only training needs it

from typing import NamedTuple

import numpy as np

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.network import Network, Tensor

_DROPOUT = 0.15


class Pairs(NamedTuple):
    """Encoded nominals, with each distinct noun and each distinct link once.

    Attributes:
        nouns: A vector for each distinct noun.
        first: Each nominal's row of `nouns` for one noun.
        second: The same for the other.
        links: For each distinct link, the indices of its cues, or -1.
        link: Each nominal's row of `links`.
        context: A vector for each nominal's context. It may have no columns.
    """

    nouns: Tensor
    first: Indices
    second: Indices
    links: Indices
    link: Indices
    context: Matrix


def pair_scores(net: Network, pairs: Pairs) -> Tensor:
    """The unnormalised score of each output for each nominal.

    There are two hidden layers, and the output reads both. The lower adds up a part for each noun, for the
    link and for the context, so that each distinct noun is multiplied only once.
    """
    parts: list[tuple[Tensor, Indices]] = []
    for layer, rows in (("first", pairs.first), ("second", pairs.second)):
        used, places = np.unique(rows, return_inverse=True)
        parts.append((net.linear(layer, net.take(pairs.nouns, used)), places))
    parts.append((net.bag(net.weights["cues"], pairs.links, bias=net.weights["lower_bias"]), pairs.link))

    def scores(rows: slice) -> Tensor:
        lower, *others = (net.take(part, places[rows]) for part, places in parts)
        for other in (net.linear("context", pairs.context[rows]), *others):
            lower += other
        lower = net.dropout(net.relu(lower), _DROPOUT)
        upper = net.dropout(net.relu(net.linear("upper", lower)), _DROPOUT)
        return net.linear("output", net.join([lower, upper]))

    return net.batched(scores, len(pairs.first))


def initial_weights(
    pairs: Pairs, cues: int, outputs: int, random: np.random.Generator, *, lower: int = 384, upper: int = 192
) -> dict[str, Matrix]:
    """Small random weights for `pair_scores`.

    Args:
        pairs: Any inputs of the width that the network is to read.
        cues: The size of the vocabulary of cues.
        outputs: The number of scores.
        random: Draws the weights.
        lower: The width of the first hidden layer.
        upper: The width of the second.
    """
    nouns, context = pairs.nouns.shape[1], pairs.context.shape[1]
    drawn = {
        "first": (nouns, lower),
        "second": (nouns, lower),
        "upper": (lower, upper),
        "output": (lower + upper, outputs),
    }
    zeros = {"cues": (cues, lower), "context": (context, lower)}
    biases = {"lower_bias": lower, "upper_bias": upper, "output_bias": outputs}
    weights = {
        name: random.standard_normal(shape, np.float32) / (3 * shape[0]) ** 0.5
        for name, shape in drawn.items()
    }
    return weights | {name: np.zeros(shape, np.float32) for name, shape in (zeros | biases).items()}
