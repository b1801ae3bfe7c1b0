"""Judges the pairs of two lexicons, and chooses each entry's translation."""

import polars as pl

from lexicon.models.arithmetic import softmax
from lexicon.models.tabular import TabularModel
from lexicon.terms.translation.evidence import gather_evidence
from lexicon.terms.translation.sides import Side

MODEL = "translation"
PAIRS = pl.Schema({"key": pl.String, "other": pl.String, "confidence": pl.Float64})
# Of several translations whose confidences are this near the best, the commonest is given.
_AS_SURE = 0.85


def likely_pairs(ours: Side, theirs: Side) -> pl.DataFrame:
    """Each of our `key`s with each `other` that probably translates it, and that probability."""
    langs = ours.wordnet.lang, theirs.wordnet.lang
    pairs, evidence = gather_evidence(ours, theirs)
    if pairs.is_empty():
        return PAIRS.to_frame()
    if judges := [lang.weights(MODEL) for lang in langs if lang.has_model(MODEL)]:
        confidences = pl.Series(softmax(TabularModel(judges[0]).scores(evidence))[:, 1])
    else:
        confidences = evidence.table["rough"]
    found = pl.DataFrame(
        {
            "key": ours.entries["key"][pairs["one"]],
            "other": theirs.entries["key"][pairs["two"]],
            "confidence": confidences.cast(pl.Float64).round(3).clip(0, 0.999),
        }
    )
    return found.filter(pl.col("confidence") >= max(lang.least_confidence(MODEL) for lang in langs))


def chosen(pairs: pl.DataFrame) -> pl.DataFrame:
    """One row for each `key`, of `likely_pairs` that also have the `frequency` of the `other` entry."""
    sure = pairs.filter(pl.col("confidence") >= _AS_SURE * pl.max("confidence").over("key"))
    ranked = sure.sort("frequency", "confidence", "other", descending=[True, True, False])
    return ranked.unique("key", keep="first", maintain_order=True)
