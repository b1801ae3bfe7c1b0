"""The neighbours' vote."""

import numpy as np
from numpy.typing import NDArray

from lexicon.models.arithmetic import Indices, Matrix

# A neighbour that is less similar by 0.08 has half the weight. Fitted to held-out rows of the Italian table.
_INVERSE_TEMPERATURE = 9


def vote_weights(similarity: Matrix) -> NDArray[np.float64]:
    """The weight of each of a query's neighbours, along the last axis. A missing one, at -1, has none."""
    weights = np.exp(_INVERSE_TEMPERATURE * similarity.astype(np.float64)) * (similarity >= 0)
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-9)


def vote(similarity: Matrix, labels: Indices, classes: int) -> NDArray[np.float64]:
    """Each class's share of the vote, for each query. `labels` has the class of each of its neighbours."""
    shares = np.zeros((len(labels), classes))
    np.add.at(shares, (np.arange(len(labels))[:, None], labels), vote_weights(similarity))
    return shares
