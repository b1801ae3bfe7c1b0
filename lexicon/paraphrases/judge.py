"""Ranks the suggestions by a model that has seen judged paraphrases, and drops those that it is unsure of."""

import numpy as np
import polars as pl

from lexicon.extraction.modifiers import NAME
from lexicon.extraction.nominals import has_no_noun, head_is_first, in_main_order, of_head, of_modifier
from lexicon.models.linear import log_odds
from lexicon.paraphrases.idioms import are_idioms
from lexicon.paraphrases.patterns import VERB
from lexicon.paraphrases.suggestions import SUGGESTIONS, suggester
from lexicon.resources.languages import Language

# A pattern with a lower score is not judged.
LEAST_SCORE = 0.03
# Of two paraphrases that are both true, the likelier pattern says more: made of, beside related to.
_SCORE_POWER = 0.1


def gather_evidence(found: pl.DataFrame, suggested: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The features of each suggestion for some interpretations."""
    modifier_is_first, symbols = ~head_is_first(lang), pl.col("pattern").cast(pl.String).str.split("+")
    symbol = pl.when(modifier_is_first).then(symbols.list.first()).otherwise(symbols.list.last())
    shapes = found.select(
        modifier=pl.concat_str(
            symbol, of_modifier("part{}", lang).is_not_null(), "determiner", separator=" "
        ),
        is_name=symbol == NAME,
        has_long_head=of_head("part{}", lang).is_not_null(),
        is_plural=of_modifier("number{}", lang).eq_missing("Plur"),
        modifier_class=of_modifier("supersense{}", lang).cast(pl.String),
        head_class=of_head("supersense{}", lang).cast(pl.String),
        has_no_synset=of_modifier("synset{}", lang).is_null(),
        link=pl.col("prep").cast(pl.String).fill_null("none"),
        sure=pl.col("confidence").fill_null(0.5),
    )
    readings = in_main_order(found, lang).select(
        reading=pl.concat_str("relation", "order", separator=" ", ignore_nulls=True)
    )
    rows = shapes.hstack(readings)[suggested["row"]].hstack(suggested.select(*SUGGESTIONS).drop("row"))
    pairs = [
        ("pattern", "reading"),
        ("pattern", "form"),
        ("pattern", "link"),
        ("form", "modifier"),
        ("form", "modifier_class"),
    ]
    return rows.with_columns(
        *(pl.concat_str(pair, separator=", ").alias(" and ".join(pair)) for pair in pairs),
        (pl.col("score", "support") + 0.01).log(),
        (pl.col("literal", "form_score").neg() + 1.02).log(),
        verb_score=(pl.col("kind") == VERB) * (pl.col("score") * pl.col("support") + 0.003).log(),
    )


def judged(found: pl.DataFrame, suggested: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The suggestions that are fit to show, by `row` and best first, each with its `confidence`.

    That is the probability that the paraphrase is grammatical and true. With no model it is null. An
    optional column `occurrences` raises it, by how often the corpus has that very paraphrase.
    """
    has_none = found.select(has_no_noun(1) | has_no_noun(2)).to_series() | are_idioms(found, lang)
    seen = pl.col("occurrences") if "occurrences" in suggested.columns else pl.lit(0)
    suggested = suggested.filter(
        (pl.col("score") >= LEAST_SCORE) | (seen > 0), ~has_none.gather(suggested["row"])
    )
    confidence = pl.lit(None, pl.Float64)
    if weights := suggester(lang).weights:
        odds = np.exp(
            weights.settings["intercept"] + log_odds(gather_evidence(found, suggested, lang), weights)
        )
        odds *= 1 + suggested.select(seen).to_series().to_numpy()
        confidence = pl.lit(pl.Series(odds / (1 + odds))).round(2)
    kept = suggested.with_columns(confidence=confidence).filter(
        pl.col("confidence").fill_null(1) >= lang.least_confidence("paraphrase")
    )
    merit = pl.col("confidence").fill_null(1) * pl.col("score") ** _SCORE_POWER
    return kept.sort("row", -merit, "pattern")
