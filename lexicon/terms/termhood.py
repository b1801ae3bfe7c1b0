"""An entry's termhood: the probability that it is a term of its corpus's field."""

import numpy as np
import polars as pl

from lexicon.models.arithmetic import softmax
from lexicon.models.tabular import TabularModel
from lexicon.resources.languages import Language
from lexicon.terms.evidence import gather_evidence

MODEL = "termhood"
# An entry with this termhood is taken for a term. There the F1 against people's terms was highest, on held-out text.
LEAST_TERMHOOD = 0.3


def termhoods(usage: pl.DataFrame, counts: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `key` and `termhood` of each row of `entry_usage`. `counts` are the corpus's `word_counts`.

    With no model, the odds of a term grow with the keyness of its words and with its count.
    """
    if usage.is_empty():
        return usage.select("key", termhood=pl.lit(None, pl.Float64))
    evidence = gather_evidence(usage, counts, lang)
    if lang.has_model(MODEL):
        found = softmax(TabularModel(lang.weights(MODEL)).scores(evidence))[:, 1]
    else:
        found = 1 / (
            1
            + np.exp(
                4 - evidence.table.select(pl.col("mean.keyness") + pl.col("count")).to_series().to_numpy()
            )
        )
    return usage.select("key", termhood=pl.Series(found, dtype=pl.Float64).round(4))
