"""The classifier of candidates: a small network, which `training/extraction.py` trains."""

import numpy as np
from numpy.typing import NDArray

from lexicon.extraction.evidence import COUNTS, Evidence
from lexicon.models.arithmetic import softmax
from lexicon.models.network import Network, Tensor
from lexicon.resources.languages import Language

MODEL = "extraction"
VERDICTS = (None, "fixed-phrase", "attachment", "proper-noun", "not-noun")
# A count is kept as this many times the natural logarithm of one more than itself.
COUNT_SCALE = 8
# On that scale, a count that is within this of another is about three quarters of it.
_MOSTLY = 2
_DROPOUT, _WORD_DROPOUT, _CROSS_DROPOUT = 0.2, 0.15, 0.5


def verdict_scores(net: Network, evidence: Evidence) -> Tensor:
    """Each candidate's score for each of `VERDICTS`. Here `evidence.counts` has counts, not their slots."""

    def scores(batch: slice) -> Tensor:
        vectors, shapes, crosses = evidence.vectors[batch], evidence.shapes[batch], evidence.crosses[batch]
        counts, facts = evidence.counts[batch], evidence.facts[batch]
        words = net.dropout(net.take(net.weights["vectors"], vectors.ravel()), _WORD_DROPOUT, vectors=True)
        words += net.take(net.weights["shapes"], shapes.ravel())
        width = vectors.shape[1] * words.shape[1]
        inputs = net.join([words.reshape(len(facts), width), counts / np.float32(4 * COUNT_SCALE), facts])
        hidden = net.relu(net.linear("hidden", net.dropout(net.relu(net.linear("input", inputs)), _DROPOUT)))
        kept = net.dropout(np.ones(crosses.shape, np.float32), _CROSS_DROPOUT)
        return net.bag(net.weights["crosses"], crosses, kept, bias=net.linear("output", hidden))

    return net.batched(scores, len(evidence.facts))


def verdict_probabilities(evidence: Evidence, lang: Language) -> NDArray[np.float64]:
    """By the language's shipped classifier, a row for each candidate and a column for each of `VERDICTS`."""
    weights = lang.weights(MODEL).arrays
    counted = evidence._replace(counts=weights["counts"][evidence.counts])
    return softmax(verdict_scores(Network(weights), counted)).astype(np.float64)


def opens_with_noun(evidence: Evidence, lang: Language) -> NDArray[np.bool_]:
    """Whether the training corpus has each first word mostly as a noun, if it has it at all."""
    counts = lang.weights(MODEL).arrays["counts"]
    seen, nouns = (evidence.counts[:, COUNTS.index((table, "n1.word"))] for table in ("word", "noun"))
    return counts[nouns] + _MOSTLY >= counts[seen]
