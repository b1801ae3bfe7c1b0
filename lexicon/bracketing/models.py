"""Where a long nominal parts in two: the adjacency and dependency models (Lauer, 1995), and a hybrid."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.bracketing.evidence import gather_evidence
from lexicon.bracketing.trees import shapes
from lexicon.errors import InputError
from lexicon.extraction.word_classes import RULES
from lexicon.models.linear import log_odds
from lexicon.resources.languages import Language

MODEL = "bracketing"
METHODS = ("hybrid", "adjacency", "dependency")
# The pair that a and b must outdo, in each of the classic models.
_RIVALS = {"adjacency": "bc", "dependency": "ac"}
# Two compounds in three have a depend on b, so a tie goes that way.
_TIE = 0.01
_TRIPLES_AT_ONCE = 50_000
# The penalty on a split between a noun and its letter designator: [vitamin [A deficiency]].
_DESIGNATOR_PENALTY = 1e-12


@dataclass(frozen=True)
class Bracketer:
    """`counts` are a corpus's, from `count_pairs`. With no weights, the hybrid is the dependency model."""

    lang: Language
    counts: pl.DataFrame | None = None
    method: str = "hybrid"

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"unknown method {self.method!r}: choose {', '.join(METHODS)}")

    @property
    def _rival(self) -> str | None:
        return _RIVALS.get(self.method, None if self.lang.has_model(MODEL) else _RIVALS["dependency"])

    def odds(self, evidence: pl.DataFrame) -> NDArray[np.float64]:
        """The log-odds that a depends on b."""
        if rival := self._rival:
            return (evidence["ab.strength"] - evidence[f"{rival}.strength"]).to_numpy() + _TIE
        model = self.lang.weights(MODEL)
        return model.settings["intercept"] + log_odds(evidence, model)

    def splits(self, chains: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
        """Part each span of the chains, which has `size` nouns from the row `first` on.

        Adds `split`, the size of the first part, and its `confidence`: the share of the probability
        of all trees that falls to those which part there.
        """
        split, confidence = np.ones(len(spans), dtype=np.int64), np.ones(len(spans))
        firsts, sizes = (spans[name].cast(pl.Int64).to_numpy() for name in ("first", "size"))
        sides = chains["head_first"].gather(firsts).to_numpy()
        for size, side in np.unique(np.column_stack([sizes, sides])[sizes > 2], axis=0).tolist():
            alike = np.flatnonzero((sizes == size) & (sides == side))
            for batch in np.array_split(alike, 1 + len(alike) * size**3 // (6 * _TRIPLES_AT_ONCE)):
                probabilities = self._probabilities(chains, firsts[batch], size)
                split[batch], confidence[batch] = probabilities.argmax(axis=1) + 1, probabilities.max(axis=1)
        return spans.with_columns(split=split, confidence=confidence.round(3))

    def _probabilities(
        self, chains: pl.DataFrame, firsts: NDArray[np.int64], size: int
    ) -> NDArray[np.float64]:
        """For each span, the probability that its first part has one noun, two, and so on."""
        order = slice(None, None, -1 if chains["head_first"].gather(firsts).any() else 1)
        triples = list(combinations(range(size), 3))
        rows = (firsts[:, None, None] + np.arange(size)[order][np.array(triples)]).reshape(-1, 3)
        nouns = {name: pl.Series(column) for name, column in zip("abc", rows.T, strict=True)}
        evidence = gather_evidence(chains, nouns, self.lang, self.counts, interpret=not self._rival)
        odds = self.odds(evidence).reshape(len(firsts), -1)
        logs = {way: -np.logaddexp(0, -odds if way else odds) for way in (True, False)}
        probabilities = np.zeros((len(firsts), size - 1))
        for split, choices in shapes(size):
            probabilities[:, split - 1] += np.exp(sum(logs[way][:, triples.index(at)] for at, way in choices))
        probabilities = probabilities[:, order]
        seconds = chains["noun"].gather((firsts[:, None] + np.arange(1, size)).ravel())
        labels = seconds.is_in(self.lang.rules(RULES)["labels"].split())
        probabilities[labels.to_numpy().reshape(probabilities.shape)] *= _DESIGNATOR_PENALTY
        return probabilities / probabilities.sum(axis=1, keepdims=True)
