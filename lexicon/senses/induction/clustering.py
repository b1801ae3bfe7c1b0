"""Finds how many senses there are: too many clusters at first, merged while two are one sense."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon.models.arithmetic import Matrix, softmax, unit
from lexicon.senses.induction.contexts import NEIGHBOURS, ContextReader
from lexicon.senses.induction.index import Numbers

# The coefficients of two logistic regressions, `merging` and `naming`, which are fitted on pseudo-words.
MODEL = "clustering"
# The senses are found in this many occurrences at most. The others are then assigned to them.
SAMPLE = 1000
# There are at first at most this many clusters, and fewer if their mean size would fall below this.
_MOST_CLUSTERS, _FIRST_SIZE = 14, 25
_SMALLEST = 5
_STARTS, _ROUNDS = 4, 12
# How sharply a cosine turns into a confidence.
_INVERSE_TEMPERATURE = 25
# Two clusters merge at these log odds of being one sense. The last two need more: a lost sense is worse
# than a spare one.
_THRESHOLD, _LAST_THRESHOLD = 0.2, 0.8


class Stage(NamedTuple):
    """Each occurrence's cluster, and for each two clusters their `features` and log odds of `sameness`."""

    clusters: Numbers
    features: NDArray[np.float64]
    sameness: NDArray[np.float64]


def cluster(reader: ContextReader, detail: float = 0) -> Stage:
    """The first stage in which no two clusters are one sense. `detail` raises the thresholds for a merge."""
    for stage in stages(reader, reader.lang.weights(MODEL).settings["merging"]):
        threshold = detail + (_LAST_THRESHOLD if len(stage.sameness) == 2 else _THRESHOLD)
        if stage.sameness.max() < threshold and np.bincount(stage.clusters).min() >= _SMALLEST:
            break
    return stage


def stages(reader: ContextReader, coefficients: Sequence[float]) -> Iterator[Stage]:
    """The clusters after each merge, down to one. After a merge the occurrences are assigned again.

    Args:
        reader: Has the occurrences' vectors.
        coefficients: Those of the logistic regression over `merging_features`.
    """
    vectors = reader.sample.smoothed
    clusters = _first_clusters(vectors)
    while True:
        found = merging_features(reader, clusters)
        sameness = found @ coefficients
        np.fill_diagonal(sameness, -np.inf)
        yield Stage(clusters, found, sameness)
        if not clusters.any():
            return
        is_small = np.bincount(clusters) < _SMALLEST
        choices = np.where(is_small[:, None], sameness, -np.inf) if is_small.any() else sameness
        one, other = np.unravel_index(choices.argmax(), choices.shape)
        clusters = _k_means(vectors, np.where(clusters == one, other, clusters), 2)[0]


def merging_features(reader: ContextReader, clusters: Numbers) -> NDArray[np.float64]:
    """For each two clusters, the features that tell whether they are one sense, and last a constant 1."""
    members, contexts = one_hot(clusters), reader.sample
    sizes = members.sum(axis=0)
    centres = unit(members.T @ contexts.vectors)
    probabilities = reader.probabilities(centres)
    links = members.T @ members[contexts.neighbours].sum(axis=1) / NEIGHBOURS
    links += links.T
    # The links that two clusters would have if each were as close to the other as to itself.
    expected = np.sqrt(np.outer(links.diagonal(), links.diagonal()))
    smaller = np.minimum.outer(sizes, sizes)
    cosines = [rows @ rows.T for rows in (centres, unit(probabilities), np.sqrt(probabilities))]
    # A small cluster has a noisy centre, and so looks less like any other than it is.
    features = [
        *cosines,
        np.log((links + 0.5) / (expected + 0.5)),
        smaller**-0.5,
        np.log(smaller / len(clusters)),
    ]
    return np.stack([*features, np.ones_like(smaller)], axis=-1).astype(np.float64)


def assigned(reader: ContextReader, clusters: Numbers, vectors: Matrix) -> Matrix:
    """How well each smoothed vector suits each of the sample's clusters. A row adds up to 1."""
    return softmax(_INVERSE_TEMPERATURE * vectors @ unit(one_hot(clusters).T @ reader.sample.smoothed).T)


def one_hot(clusters: Numbers) -> Matrix:
    """A row for each occurrence, with 1 in the column of its cluster."""
    return np.eye(clusters.max() + 1, dtype=np.float32)[clusters]


def _first_clusters(vectors: Matrix) -> Numbers:
    """Spherical k-means, the best of a few starts. Centres start far apart, so that a rare sense gets one.

    Importing scikit-learn's k-means would double the time that `lexicon senses` takes.
    """
    random = np.random.default_rng(0)

    def start() -> Numbers:
        cosines = [vectors @ vectors[random.integers(len(vectors))]]
        for _ in range(min(max(len(vectors) // _FIRST_SIZE, 3), _MOST_CLUSTERS) - 1):
            distances = (1 - np.max(cosines, axis=0).astype(np.float64)).clip(1e-6) ** 2
            cosines.append(vectors @ vectors[random.choice(len(vectors), p=distances / distances.sum())])
        return np.argmax(cosines, axis=0)

    return max((_k_means(vectors, start(), _ROUNDS) for _ in range(_STARTS)), key=lambda found: found[1])[0]


def _k_means(vectors: Matrix, clusters: Numbers, rounds: int) -> tuple[Numbers, float]:
    """Move each occurrence to its nearest centre, a few times over. Also gives how well they then fit."""
    for _ in range(rounds):
        cosines = vectors @ unit(one_hot(np.unique(clusters, return_inverse=True)[1]).T @ vectors).T
        clusters = cosines.argmax(axis=1)
    return np.unique(clusters, return_inverse=True)[1], float(cosines.max(axis=1).sum())
