"""An entry's termhood: the probability that it is a term of its corpus's field."""

import numpy as np
import polars as pl

from lexicon.models.arithmetic import softmax
from lexicon.models.tabular import TabularModel
from lexicon.resources.languages import Language
from lexicon.terms.evidence import gather_evidence

MODEL = "termhood"
# The share of a text's terms that are among its entries, in the texts that the ranker learned from.
_COVERAGE = 0.85
# Even a corpus with no likely terms does not list an entry below this.
_LOWEST_CUT = 0.1


def termhoods(usage: pl.DataFrame, counts: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `key` and `termhood` of each row of `entry_usage`. `counts` are the corpus's `word_counts`.

    With no model, the odds of a term grow with the keyness of its words and with its count.
    """
    if usage.is_empty():
        return usage.select("key", termhood=pl.lit(None, pl.Float64))
    evidence = gather_evidence(usage, counts, lang)
    if lang.has_model(MODEL):
        found = softmax(TabularModel(lang.weights(MODEL)).scores(evidence))[:, 0]
    else:
        log_odds = (evidence.table["mean.keyness"] + evidence.table["count"]).to_numpy() - 4
        found = 1 / (1 + np.exp(-log_odds))
    return usage.select("key", termhood=pl.Series(found, dtype=pl.Float64).round(4).clip(0.0001, 0.9999))


def least_termhood(termhood: pl.Expr) -> pl.Expr:
    """The cut at which the expected F1 of the entries above it is highest, if termhoods are probabilities.

    The user's decisions, which are 0 or 1, are not counted.

    >>> entries = pl.DataFrame({"termhood": [0.9, 0.7, 0.5, 0.2, 0.1, 1.0]})
    >>> entries.select(least_termhood(pl.col("termhood"))).item()
    0.5
    """
    ranked = termhood.filter(termhood.is_between(0, 1, closed="none")).sort(descending=True)
    expected = ranked.cum_sum() / (ranked.cum_count() + ranked.sum() / _COVERAGE)
    return pl.max_horizontal(ranked.get(expected.arg_max(), null_on_oob=True), _LOWEST_CUT)
