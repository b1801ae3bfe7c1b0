"""Fits the few weights by which clusters are merged and named: python -m training.sense_merging LEXICON

It prints them, for `clustering.py` and `naming.py` in `lexicon/senses/induction`. Pseudo-words say which
clusters are one word. The words that are kept apart for reporting are not used.
"""

import sys
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.pseudo_words import Case, drawn_cases
from lexicon import Lexicon
from lexicon.resources.wordnet import Wordnet
from lexicon.senses.induction import clustering, naming
from lexicon.senses.induction.collocates import collocates
from lexicon.senses.induction.contexts import ContextReader
from lexicon.senses.induction.index import Index, sample
from lexicon.senses.induction.substitutes import unit
from lexicon.senses.priors import sense_priors

Floats = NDArray[np.float64]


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


def pairs(reader: ContextReader, case: Case) -> Iterator[tuple[Floats, Floats, Floats]]:
    """At each stage, each two clusters' evidence, the chance that they are one word, and their weight."""
    for stage in clustering.stages(reader, clustering.JUDGE):
        counts = np.zeros((len(stage.sameness), 3))
        np.add.at(counts, (stage.clusters, case.truth), 1)
        sizes, upper = counts.sum(axis=1), np.triu_indices(len(counts), 1)
        weights = np.sqrt(np.outer(sizes, sizes))[upper]
        if len(weights):
            same = (counts @ counts.T / np.outer(sizes, sizes))[upper]
            yield stage.evidence[upper], same, weights / weights.sum() / len(counts)


def named(index: Index, nouns: Wordnet, cases: list[Case]) -> tuple[Floats, Floats, Floats]:
    """The signs between each noun's contexts and its own likeliest synset, and the other nouns' synsets."""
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
        company = index.vocabulary["lemma"].gather(collocates(index, positions)["word"]).to_list()
        rows = senses["synset"].gather((place + np.arange(8)) % len(senses))
        found.append(naming.signs(nouns, lemma, rows, [naming.Use(centre, company)])[0])
    is_own = np.tile(np.arange(8) == 0, len(found)).astype(np.float64)
    return np.concatenate(found), is_own, np.where(is_own, 1, 1 / 7)


def fitted(signs: Floats, chances: Floats, weights: Floats) -> tuple[float, ...]:
    """Logistic regression on soft labels. The last sign is the constant 1."""
    labels = np.repeat([1, 0], len(signs))
    model = LogisticRegression(C=30, max_iter=1000)
    model.fit(
        np.tile(signs[:, :-1], (2, 1)), labels, np.concatenate([weights * chances, weights * (1 - chances)])
    )
    return tuple(np.append(model.coef_[0], model.intercept_).round(2).tolist())


def main() -> None:
    snapshot = Lexicon(sys.argv[1]).snapshot()
    index, nouns = snapshot.index, snapshot.build.wordnet
    cases = [case for case in drawn_cases(snapshot) if case.use in ("tuning", "development")]
    print("naming.WEIGHTS", fitted(*named(index, nouns, cases)))
    cases += skewed(index, [case for case in cases if len(case.lemmas) == 1], 50)
    found: list[tuple[Floats, Floats, Floats]] = []
    for case in cases:
        kept = sample(len(case.positions), clustering.SAMPLE, 0)
        case = case._replace(positions=case.positions[kept], truth=case.truth[kept])
        found += pairs(ContextReader(index, case.positions, nouns.lang), case)
    print("clustering.JUDGE", fitted(*map(np.concatenate, zip(*found, strict=True))))


if __name__ == "__main__":
    main()
