"""Chooses among a noun's senses by how well each one's gloss suits the context, and says how sure that is."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Indices, Matrix, unit
from lexicon.models.linear import log_odds
from lexicon.models.network import Network, Tensor
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SIZE, synsets
from lexicon.senses.priors import described_nouns, sense_shares
from lexicon.senses.topics import STEPS, Topics

MODEL = "disambiguation"
# What a use's context is made of, each a mean vector of `topics`.
PARTS = ("partner", "sentence", "field")
_LEAST = 1e-4


@dataclass(frozen=True)
class Uses:
    """Some uses of nouns.

    Attributes:
        lemmas: The noun of each.
        contexts: The vectors of its `PARTS`, side by side.
        wholes: The synset of its nominal, where the wordnet lists that whole, or -1.
        supersenses: What other evidence adds to the score of a sense in each supersense.
    """

    lemmas: pl.Series
    contexts: Matrix
    wholes: Indices
    supersenses: Matrix

    def __getitem__(self, rows: slice | Indices) -> "Uses":
        return Uses(self.lemmas[rows], self.contexts[rows], self.wholes[rows], self.supersenses[rows])


@dataclass(frozen=True)
class Options:
    """Each candidate sense of each use: the use (`owner`), its `synset` or -1, `supersense` and `prior`."""

    owner: Indices
    synset: Indices
    supersense: Indices
    prior: Matrix

    @classmethod
    def of(cls, senses: pl.DataFrame, nouns: Indices) -> "Options":
        """From `candidate_senses`, and each use's noun among them."""
        counts = np.bincount(senses["noun"].to_numpy())
        sizes = counts[nouns]
        owners = np.repeat(np.arange(len(nouns)), sizes)
        rows = senses[np.arange(len(owners)) + (counts.cumsum()[nouns] - sizes.cumsum())[owners]]
        columns = rows["synset"].fill_null(-1), rows["supersense"], rows["prior"].cast(pl.Float32)
        return cls(owners, *(column.to_numpy() for column in columns))

    @cached_property
    def starts(self) -> Indices:
        """The first option of each use."""
        return np.flatnonzero(np.diff(self.owner, prepend=-1))

    def totals(self, values: Matrix) -> Matrix:
        """The sum of each use's values."""
        return np.add.reduceat(values, self.starts)

    def best(self, scores: Matrix) -> Indices:
        """Each use's option with the highest score."""
        top = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.owner])
        return top[np.diff(self.owner[top], prepend=-1) > 0]


def sense_scores(net: Network, contexts: Tensor, owners: Indices, meanings: Tensor, facts: Matrix) -> Tensor:
    """Each option's score, from its `meaning`, its `facts` and its owner's context."""
    queries = net.linear("query", net.dropout(contexts, 0.15))
    return (net.take(queries, owners) * meanings).sum(1) + net.linear("facts", facts)[:, 0]


def option_facts(uses: Uses, options: Options, meanings: Matrix, of_wholes: Matrix) -> Matrix:
    """A row for each option: its prior, whether its nominal is a kind of it, and how alike the two are."""
    wholes = uses.wholes[options.owner]
    listed, is_above = np.flatnonzero(wholes >= 0), np.zeros(len(wholes), np.float32)
    above = synsets().select("ancestors")[wholes[listed]].with_columns(own=options.synset[listed])
    is_above[listed] = above.select(pl.col("ancestors").list.contains(pl.col("own"))).to_series().to_numpy()
    likeness = np.einsum("ij,ij->i", meanings, of_wholes[options.owner])
    return np.column_stack([np.log(options.prior + _LEAST), is_above, likeness]).astype(np.float32)


class Disambiguator:
    """A language's weights, which `training/disambiguation.py` makes."""

    def __init__(self, weights: Weights, lang: Language) -> None:
        self._weights, self._lang, arrays = weights, lang, weights.arrays
        self.topics = Topics(weights.settings["forms"], arrays["rows"], arrays["words"])
        self._net, self._places = Network(arrays), np.full(SIZE + 1, -1)
        self._places[arrays["synsets"]] = np.arange(len(arrays["synsets"]))

    def meanings(self, rows: Indices) -> Matrix:
        """The vector of each synset. It is zero for -1, and for one that the language has no use for."""
        places = self._places[rows]
        return self._weights.arrays["meanings"][places] * ((places >= 0)[:, None] / np.float32(STEPS))

    def choose(self, uses: Uses, options: Options) -> tuple[Indices, Matrix]:
        """Each use's best option, and the probability that a lexicographer would accept it."""
        best, evidence = self.evidence(uses, options)
        odds = self._weights.settings["intercept"] + log_odds(evidence, self._weights)
        return best, 1 / (1 + np.exp(-odds))

    def evidence(self, uses: Uses, options: Options) -> tuple[Indices, pl.DataFrame]:
        """Each use's best option, and what shows whether it is right. A close rival is often right too."""
        meanings = self.meanings(options.synset)
        facts = option_facts(uses, options, meanings, self.meanings(uses.wholes))
        scores = sense_scores(self._net, uses.contexts, options.owner, meanings, facts)
        best, probabilities = weighed(scores, uses, options)
        meanings, chosen = unit(meanings), best[options.owner]
        likeness = np.einsum("ij,ij->i", meanings, meanings[chosen]).clip(0)
        shares = {
            "probability": probabilities[best],
            "alike": options.totals(probabilities * likeness),
            "supersense": options.totals(probabilities * (options.supersense == options.supersense[chosen])),
            "prior": options.prior[best],
        }
        parts = uses.contexts.reshape(len(best), len(PARTS), -1)
        fits = np.einsum("ijk,ik->ij", parts, meanings[best])
        lacking = uses.lemmas.replace_strict(*_lacking(self._lang), default=None, return_dtype=pl.Float32)
        return best, pl.DataFrame({name: _logit(share) for name, share in shares.items()}).with_columns(
            *pl.DataFrame(10 * fits, PARTS, orient="row"),
            lacking=lacking.fill_null(0).sqrt(),
            has_shares=lacking.is_not_null(),
            is_ranked=uses.lemmas.is_in(described_nouns(self._lang)["lemma"].implode()),
            senses=np.log(np.bincount(options.owner)),
        )


def weighed(scores: Matrix, uses: Uses, options: Options) -> tuple[Indices, Matrix]:
    """Each use's best option, and each option's probability, with the evidence of the supersenses."""
    scores = scores + uses.supersenses[options.owner, options.supersense]
    best = options.best(scores)
    raised = np.exp(scores - scores[best][options.owner])
    return best, raised / options.totals(raised)[options.owner]


def _logit(shares: Matrix) -> Matrix:
    return np.log((shares + 0.02) / (1.02 - shares.clip(max=1)))


@cache
def _lacking(lang: Language) -> tuple[pl.Series, pl.Series]:
    """The nouns with shares, and each one's share of senses that WordNet lacks."""
    lacking = pl.col("share").filter(pl.col("synset").is_null()).sum()
    found = sense_shares(lang).group_by("lemma").agg(lacking)
    return found["lemma"], found["share"]


@cache
def disambiguator(lang: Language) -> Disambiguator | None:
    """The language's own, loaded once in a process. None if it has no such model."""
    return Disambiguator(lang.weights(MODEL), lang) if lang.has_model(MODEL) else None
