"""The procedure of Rossini Favretti, Tamburini & Zaninello, section 3, after Heyer and others (2001).

A word's collocates are found by log-likelihood ratio over the sentence, and then the collocates' collocates.
Those that attract each other are joined in a graph, and each cluster of the graph is a sense.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.senses.induction.index import CONTENT_WORDS, Index, Numbers
from lexicon.senses.induction.windows import OFFSETS, Windows

if TYPE_CHECKING:
    import networkx

# The ratio at which p < 0.001.
_SIGNIFICANT = 10.83
_COLLOCATES = 100
# A collocate's own collocates are found in this many of its sentences.
_SENTENCES = 400
_SMALLEST_CLUSTER = 3


def collocates(index: Index, positions: Numbers, hidden: Sequence[int] | Numbers = ()) -> pl.DataFrame:
    """The content words that these sentences attract: `word`, `count` and `ratio`, strongest first."""
    starts, ends = index.sentences(positions)
    # A sentence counts once, however often it has the word. Text with no full stops is cut off.
    _, firsts = np.unique(starts, return_index=True)
    starts = np.maximum(starts, positions + OFFSETS[0])[firsts]
    sizes = np.minimum(ends, positions + OFFSETS[-1] + 1)[firsts] - starts
    tokens = index.words[np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())]
    words, counts = np.unique(tokens[index.has_pos(tokens, CONTENT_WORDS)], return_counts=True)
    kept = (counts > 1) & ~np.isin(words, hidden) & ~np.isin(words, index.words[positions])
    words, counts = words[kept], counts[kept]
    ratios = log_likelihood(counts, len(tokens), index.counts[words], len(index.words))
    order = np.argsort(-ratios, kind="stable")[: (ratios >= _SIGNIFICANT).sum()]
    return pl.DataFrame({"word": words.astype(np.int64), "count": counts, "ratio": ratios})[order]


def log_likelihood(near: Numbers, sample: int, anywhere: Numbers, corpus: int) -> NDArray[np.float64]:
    """Dunning's (1993) ratio for words seen `near` in a `sample` of tokens. A repelled word's is negative.

    >>> log_likelihood(np.array([10, 1]), 100, np.array([20, 1000]), 10_000).round(1)
    array([ 65.6, -14.4])
    """
    seen = np.array([[near, sample - near], [anywhere - near, corpus - sample - anywhere + near]], np.float64)
    expected = seen.sum(axis=0, keepdims=True) * seen.sum(axis=1, keepdims=True) / corpus
    terms = seen * np.log(np.maximum(seen, 1e-9) / np.maximum(expected, 1e-9))
    return 2 * terms.sum(axis=(0, 1)) * np.sign(seen[0, 0] - expected[0, 0])


def cooccurrence_graph(index: Index, words: Sequence[int]) -> networkx.Graph:
    """The words, joined where one is a collocate of the other. An edge's `weight` is its log `ratio`."""
    import networkx

    graph = networkx.Graph()
    graph.add_nodes_from(words)
    for word in words:
        found = collocates(index, index.positions([word], most=_SENTENCES)).head(_COLLOCATES)
        for other, _, ratio in found.iter_rows():
            if other in graph and ratio > graph.get_edge_data(word, other, {"ratio": 0})["ratio"]:
                graph.add_edge(word, other, ratio=round(ratio, 1), weight=float(np.log(ratio)))
    return graph


def plain_senses(index: Index, positions: Numbers, hidden: Sequence[int] | Numbers) -> Numbers:
    """The cluster of each occurrence, as its collocates vote. One that has none joins the largest."""
    import networkx

    found = collocates(index, positions, hidden).head(_COLLOCATES)
    graph = cooccurrence_graph(index, found["word"].to_list())
    clusters = networkx.community.louvain_communities(graph, seed=0)
    clusters = sorted(sorted(cluster) for cluster in clusters if len(cluster) >= _SMALLEST_CLUSTER)
    if not clusters:
        return np.zeros(len(positions), np.int64)
    sentences = Windows.of(index, positions, hidden).sentence
    votes = np.stack([np.isin(sentences, cluster).sum(axis=1) for cluster in clusters], axis=1)
    chosen = votes.argmax(axis=1)
    has_votes = votes.any(axis=1)
    return np.where(has_votes, chosen, np.bincount(chosen[has_votes]).argmax())
