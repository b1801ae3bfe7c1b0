"""Groups the entries that name one concept, under a preferred one."""

import numpy as np
import polars as pl

from lexicon.models.arithmetic import softmax
from lexicon.models.tabular import TabularModel
from lexicon.resources.wordnet import Wordnet
from lexicon.terms.variant_pairs import SYNONYM, candidate_pairs, pair_evidence

MODEL = "variants"
VARIANT = pl.Schema({"variant_of": pl.String, "variant_type": pl.String, "variant_confidence": pl.Float64})
# With no model, a pair that has one relation, and is not of the type `SYNONYM`, gets this confidence.
_BY_RULE = 0.8
# A user's links may make a chain, or a circle.
_LONGEST_CHAIN = 8


def in_order_of_preference(words: pl.DataFrame) -> pl.DataFrame:
    """The commonest entry first. Of two as common, the likelier term, and then the shorter."""
    order = (pl.col("frequency"), pl.col("termhood"), -pl.col("phrase").str.len_chars().cast(pl.Int64))
    return words.sort(*order, "key", descending=[True, True, True, False], nulls_last=True)


def variants(words: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The `key` of each entry that is a variant of a preferred one, with the columns of `VARIANT`.

    `words` are the `content_words` of the entries' first senses.
    """
    words, lang = in_order_of_preference(words), wordnet.lang
    pairs = candidate_pairs(words, wordnet)
    found: dict[int, tuple[int, str, float]] = {}
    if len(pairs):
        pairs = pairs.with_columns(confidence=_confidences(pairs, words, wordnet).round(3))
        sure = pairs.filter(pl.col("confidence") >= lang.least_confidence("variant"))
        sure = sure.select("first", "second", "type", "confidence")
        # An entry joins a preferred one directly, so that no chain of near misses makes a group.
        for first, second, way, confidence in sure.iter_rows():
            if first not in found and second not in found:
                found[second] = first, way, confidence
    keys = words["key"].to_list()
    rows = [(keys[row], keys[preferred], *rest) for row, (preferred, *rest) in found.items()]
    return pl.DataFrame(rows, {"key": pl.String(), **VARIANT}, orient="row")


def _confidences(pairs: pl.DataFrame, words: pl.DataFrame, wordnet: Wordnet) -> np.ndarray:
    evidence = pair_evidence(pairs, words, wordnet)
    if wordnet.lang.has_model(MODEL):
        return softmax(TabularModel(wordnet.lang.weights(MODEL)).scores(evidence))[:, 1].astype(float)
    return (evidence.table["same.relation"] & (pairs["type"] != SYNONYM)).to_numpy() * _BY_RULE


def preferred_keys(links: pl.DataFrame) -> pl.DataFrame:
    """Each variant's `key`, and the `preferred` entry that its links end at.

    An entry that the user has made another's preferred term is no longer a variant by our judgement.
    """
    is_chosen = pl.col("variant_confidence") == 1
    links = links.filter(is_chosen | ~pl.col("key").is_in(pl.col("variant_of").filter(is_chosen).implode()))
    found = links.select("key", preferred="variant_of")
    for _ in range(_LONGEST_CHAIN):
        if not found["preferred"].is_in(found["key"].implode()).any():
            break
        found = found.with_columns(pl.col("preferred").replace(links["key"], links["variant_of"]))
    return found.filter(~pl.col("preferred").is_in(pl.col("key").implode()))
