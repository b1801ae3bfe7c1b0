"""Makes the two logistic regressions by which induced clusters are merged and named.

Italian pseudo-words say which clusters are one word. Those that are kept apart for reporting are not used.
The features are cosines and counts, which mean the same in any language, so each language gets the same
coefficients.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.pseudo_words import Case, cases_of
from lexicon.models.arithmetic import unit
from lexicon.models.weights import Weights
from lexicon.resources.languages import language
from lexicon.resources.wordnet import Wordnet, wordnet
from lexicon.senses.induction import clustering, naming
from lexicon.senses.induction.collocates import collocates
from lexicon.senses.induction.contexts import ContextReader
from lexicon.senses.induction.index import Index, sample
from lexicon.senses.priors import sense_priors
from training.corpora import indexed
from training.job import Job

Floats = NDArray[np.float64]
# The examples are the stages of a clustering, which needs coefficients to choose its merges. The first round,
# on a part of the words, merges by the cosine of the centres alone.
COSINE_ALONE, FIRST_ROUND_STEP = [1.0, 0, 0, 0, 0, 0, 0], 4
SKEWED, FEWEST = 50, 60
# The least and the most occurrences of a word in a small corpus.
SMALL = 24, 90


def skewed(index: Index, singles: list[Case], count: int) -> Iterator[Case]:
    """Two or three nouns of unlike frequency, from any subcorpus, as real senses are."""
    random = np.random.default_rng(0)
    for place in range(count):
        chosen = [singles[at] for at in random.choice(len(singles), 2 + place % 2, replace=False)]
        sizes = 400, int(random.integers(40, 200)), int(random.integers(15, 60))
        parts = [
            case.positions[sample(len(case.positions), size, 0)]
            for case, size in zip(chosen, sizes, strict=False)
        ]
        positions = np.sort(np.concatenate(parts))
        truth = np.unique(index.words[positions], return_inverse=True)[1]
        yield Case("development", [case.lemmas[0] for case in chosen], positions, truth)


def at_most(case: Case, size: int) -> Case:
    """The case with a sample of its occurrences."""
    kept = sample(len(case.positions), size, 0)
    return case._replace(positions=case.positions[kept], truth=case.truth[kept])


def small(cases: list[Case]) -> list[Case]:
    """Each case with as few occurrences as a small corpus has. Their senses must come apart too."""
    random = np.random.default_rng(0)
    return [at_most(case, int(random.integers(*SMALL))) for case in cases]


def pairs(
    reader: ContextReader, case: Case, coefficients: list[float]
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """At each stage, each pair of clusters' features, probability of being one word, and weight."""
    for stage in clustering.stages(reader, coefficients):
        counts = np.zeros((len(stage.sameness), 3))
        np.add.at(counts, (stage.clusters, case.truth), 1)
        sizes, upper = counts.sum(axis=1), np.triu_indices(len(counts), 1)
        weights = np.sqrt(np.outer(sizes, sizes))[upper]
        if len(weights):
            same = (counts @ counts.T / np.outer(sizes, sizes))[upper]
            yield stage.features[upper], same, weights / weights.sum() / len(counts)


def named(index: Index, nouns: Wordnet, cases: list[Case]) -> tuple[Floats, Floats, Floats]:
    """The features of each noun's contexts with its own likeliest synset, and with other nouns' synsets."""
    parts = [
        (lemma, case.positions[case.truth == at]) for case in cases for at, lemma in enumerate(case.lemmas)
    ]
    senses = sense_priors(nouns, pl.Series([lemma for lemma, _ in parts])).unique("noun", keep="first")
    senses = senses.filter(pl.col("prior") > 0.75).sort("noun")
    found = []
    for place, noun in enumerate(senses["noun"]):
        lemma, positions = parts[noun]
        positions = positions[sample(len(positions), 100, 0)]
        centre = unit(ContextReader(index, positions, nouns.lang).sample.vectors.mean(axis=0))
        lemmas = index.vocabulary["lemma"].gather(collocates(index, positions)["word"]).to_list()
        rows = senses["synset"].gather((place + np.arange(8)) % len(senses))
        found.append(naming.naming_features(nouns, lemma, rows, [naming.Use(centre, lemmas)])[0])
    is_own = np.tile(np.arange(8) == 0, len(found)).astype(np.float64)
    return np.concatenate(found), is_own, np.where(is_own, 1, 1 / 7)


def fitted(features: Floats, probabilities: Floats, weights: Floats) -> list[float]:
    """Logistic regression on soft labels. The last feature is the constant 1."""
    labels = np.repeat([1, 0], len(features))
    model = LogisticRegression(C=30, max_iter=1000)
    model.fit(
        np.tile(features[:, :-1], (2, 1)),
        labels,
        np.concatenate([weights * probabilities, weights * (1 - probabilities)]),
    )
    return np.append(model.coef_[0], model.intercept_).round(2).tolist()


def merging(index: Index, nouns: Wordnet, cases: list[Case], coefficients: list[float]) -> list[float]:
    """The coefficients that are fitted to the stages which the given ones lead to."""
    found: list[tuple[Floats, Floats, Floats]] = []
    for case in cases:
        case = at_most(case, clustering.SAMPLE)
        found += pairs(ContextReader(index, case.positions, nouns.lang), case, coefficients)
    return fitted(*map(np.concatenate, zip(*found, strict=True)))


def make(job: Job) -> None:
    table, nouns = (
        job.table("it-pseudo-words").filter(pl.col("use").is_in(["tuning", "development"])),
        wordnet(job.lang),
    )
    with indexed(job) as index:
        # Some of the words were drawn from texts that may not be learned from.
        cases = cases_of(job.few(table, 12), index, strict=False)
        cases = [case for case in cases if len(case.positions) >= job.steps(FEWEST)]
        settings = {"naming": fitted(*named(index, nouns, cases))}
        cases += skewed(index, [case for case in cases if len(case.lemmas) == 1], job.steps(SKEWED))
        cases += small(cases)
        rough = merging(index, nouns, cases[::FIRST_ROUND_STEP], COSINE_ALONE)
        settings["merging"] = merging(index, nouns, cases, rough)
    print(settings)
    for model in job.recipe.models:
        job.save(Weights({}, settings), language(model.partition("/")[0]))
