"""Where a long nominal splits in two: the adjacency and dependency models (Lauer, 1995), and a hybrid."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.bracketing.attachment import attachment_odds
from lexicon.bracketing.chains import chains_of
from lexicon.bracketing.evidence import gather_evidence
from lexicon.bracketing.trees import shapes
from lexicon.errors import InputError
from lexicon.extraction.modifiers import NOUN
from lexicon.extraction.spans import Spans
from lexicon.extraction.words import Mask, Rows
from lexicon.models.linear import log_odds
from lexicon.resources.languages import Language
from lexicon.threads import in_threads

MODEL = "bracketing"
METHODS = ("hybrid", "adjacency", "dependency")
# The pair that a and b must outscore, in each of the classic models.
_RIVALS = {"adjacency": "bc", "dependency": "ac"}
# In two compounds out of three a depends on b, so a tie goes that way.
_TIE = 0.01
_TRIPLES_AT_ONCE = 50_000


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

    def splits(self, spans: Spans) -> tuple[Rows, NDArray[np.float64]]:
        """The size of each span's first part, and the probability of all the trees that split there."""
        chains, rows = chains_of(spans)
        # Where heads come last, a link splits the whole: [critical angle] of attack.
        at_link = spans.earliest(spans.members["link"].is_not_null().to_numpy() & (not spans.head_first))
        is_open = at_link == spans.size
        units, confidence = np.ones(len(spans), dtype=np.intp), np.ones(len(spans))
        for size in np.unique(chains.size[is_open & (chains.size > 2)]).tolist():
            alike = np.flatnonzero(is_open & (chains.size == size))
            batches = np.array_split(alike, 1 + len(alike) * size**3 // (6 * _TRIPLES_AT_ONCE))
            found = in_threads(partial(self._probabilities, size=size), (chains[batch] for batch in batches))
            for batch, probabilities in zip(batches, found, strict=True):
                units[batch], confidence[batch] = probabilities.argmax(axis=1) + 1, probabilities.max(axis=1)
        has_two = chains.size > 1
        split = np.where(has_two, rows[np.where(has_two, chains.first + units, 0)] - spans.first, 1)
        return np.where(is_open, split, at_link), confidence.round(3)

    def _probabilities(self, chains: Spans, size: int) -> NDArray[np.float64]:
        """For each chain, the probability that its first part has one word, two, and so on."""
        order = slice(None, None, -1 if chains.head_first else 1)
        triples = list(combinations(range(size), 3))
        rows = (chains.first[:, None, None] + np.arange(size)[order][np.array(triples)]).reshape(-1, 3)
        odds = self._triple_odds(chains.members, rows).reshape(len(chains), -1)
        logs = {way: -np.logaddexp(0, -odds if way else odds) for way in (True, False)}
        probabilities = np.zeros((len(chains), size - 1))
        for split, choices in shapes(size):
            probabilities[:, split - 1] += np.exp(sum(logs[way][:, triples.index(at)] for at, way in choices))
        return (probabilities / probabilities.sum(axis=1, keepdims=True))[:, order]

    def _triple_odds(self, chains: pl.DataFrame, rows: Rows) -> NDArray[np.float64]:
        """The log-odds that a depends on b, for each line of the chains' rows for a, b and c."""

        def named(chosen: Mask) -> dict[str, pl.Series]:
            return {name: pl.Series(column) for name, column in zip("abc", rows[chosen].T, strict=True)}

        odds = np.zeros(len(rows))
        nouns = np.asarray((chains["kind"] == NOUN).to_numpy()[rows].all(axis=1))
        if nouns.any():
            is_hybrid = not self._rival
            evidence = gather_evidence(chains, named(nouns), self.lang, self.counts, interpret=is_hybrid)
            odds[nouns] = self.odds(evidence)
        if not nouns.all():
            odds[~nouns] = attachment_odds(chains, named(~nouns), self.lang, self.counts)
        return odds
