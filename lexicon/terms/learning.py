"""Learns from the user's decisions which of a lexicon's other entries are terms.

The shipped ranker knows no field's words. Here a logistic regression starts from its log-odds, and learns
what the confirmed and the rejected entries say of their own words, of words like them, and of their shapes.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.keys import PARTS
from lexicon.models.arithmetic import unit
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.text.distinct import factorize

# An entry that the ranker holds less likely than this is not worth learning about.
_LEAST_TERMHOOD = 0.01
# How far each kind of evidence may move the log-odds: the standard deviation of its weights' prior.
_SPREADS = {"all": 0.5, "pattern": 0.4, "word": 1.0, "head": 0.8, "part": 1.0, "vector": 1.2}


def learned_termhoods(entries: pl.DataFrame, decisions: dict[str, bool], lang: Language) -> pl.DataFrame:
    """The `key` and `termhood` of the entries, after the decisions. A decided entry has 1 or 0.

    `entries` has a row for each entry as it was built, with `key`, `head`, `pattern`, `part1`, `part2` and
    `termhood`.
    """
    from scipy.optimize import minimize  # most lexicons have no decisions, and need not wait for it
    from scipy.sparse import csr_array
    from scipy.special import expit, logit

    decided = pl.col("key").replace_strict(decisions, default=None, return_dtype=pl.Float64)
    rows = entries.with_columns(decided=decided).drop_nulls("termhood")
    rows = rows.filter((pl.col("termhood") >= _LEAST_TERMHOOD) | pl.col("decided").is_not_null())
    prior = logit(rows["termhood"].clip(0.001, 0.999).to_numpy())
    cues = _cues(rows, lang)
    lemmas = cues.filter(kind="word")
    names, columns = factorize(cues.select("kind", "name"))
    spread = cues["kind"].replace_strict(_SPREADS).to_numpy()
    has_cue = csr_array((spread, (cues["row"].to_numpy(), columns)), (len(rows), len(names)))
    words, places = factorize(lemmas.select("name"))
    share = lemmas.select(_SPREADS["vector"] / pl.len().over("row").sqrt()).to_series().to_numpy()
    has_word = csr_array((share, (lemmas["row"].to_numpy(), places)), (len(rows), len(words)))
    embedded = vectors(lang)(words["name"])
    embedded = unit(embedded - embedded.mean(axis=0)) if len(words) else embedded

    known = rows["decided"].is_not_null().arg_true().to_numpy()
    targets = rows["decided"].to_numpy()[known]
    their_cues, their_vectors = has_cue[known], has_word[known] @ embedded

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = prior[known] + their_cues @ weights[: len(names)] + their_vectors @ weights[len(names) :]
        errors = expit(odds) - targets
        value = (np.logaddexp(0, odds) - targets * odds).sum() + weights @ weights / 2
        return value, np.concatenate([errors @ their_cues, errors @ their_vectors]) + weights

    weights = minimize(loss, np.zeros(len(names) + embedded.shape[1]), jac=True, method="L-BFGS-B").x
    odds = prior + has_cue @ weights[: len(names)] + has_word @ (embedded @ weights[len(names) :])
    learned = rows.select("key", termhood=pl.Series(expit(odds)).round(4).clip(0.0001, 0.9999))
    decided_termhoods = [float(is_term) for is_term in decisions.values()]
    settled = pl.DataFrame({"key": list(decisions), "termhood": decided_termhoods}, learned.schema)
    return pl.concat([settled, learned]).unique("key", keep="first", maintain_order=True)


def _cues(rows: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `kind` and `name` of each thing that a `row` may share with others."""
    rows = rows.with_row_index("row")
    lemmas = rows.select("row", name=pl.col("key").str.split("-")).explode("name", empty_as_null=False)
    lemmas = lemmas.filter(~pl.col("name").is_in([*lang.prepositions, "def", "det", "pl"]))
    named = [("all", pl.lit("")), *((name, pl.col(name)) for name in ("pattern", "head"))]
    named += [("part", pl.col(name)) for name in ("key", *PARTS)]
    found = [rows.select("row", name=name, kind=pl.lit(kind)) for kind, name in named]
    return pl.concat([*found, lemmas.with_columns(kind=pl.lit("word"))]).drop_nulls()
