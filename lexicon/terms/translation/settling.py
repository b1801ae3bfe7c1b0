"""A noun and its translation have one sense, so each rules out senses of the other."""

import polars as pl

from lexicon.extraction.nominals import has_no_noun, head_is_first
from lexicon.resources.wordnet import Wordnet, synsets
from lexicon.senses.priors import usual_senses

# Only a pair with this confidence settles anything, and only on a synset that is then this likely.
SURE = 0.85
_LEAST_CONFIDENCE = 0.75
# The weight of the possibility that the two wordnets share no synset for the sense that is meant.
_UNSHARED = 0.02
SETTLED = pl.Schema({"key": pl.String, "side": pl.Int32, "synset": pl.String, "confidence": pl.Float64})


def settled_senses(
    ours: pl.DataFrame, theirs: pl.DataFrame, wordnets: tuple[Wordnet, Wordnet]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For each lexicon, the `synset` and its `confidence` of the noun on some `side` of some `key`s.

    The two tables have the first senses of the sure pairs, row for row. A synset that the user chose
    stays, and settles the other.
    """
    nouns = [_nouns(entries, wordnet) for entries, wordnet in zip((ours, theirs), wordnets, strict=True)]
    first, second = (_beliefs(found, wordnet) for found, wordnet in zip(nouns, wordnets, strict=True))
    both = first.join(second, on=["pair", "is_head", "synset"]).sort("pair", "is_head", "synset")
    weight = pl.col("belief") * pl.col("belief_right")
    both = both.with_columns(confidence=weight / (weight.sum().over("pair", "is_head") + _UNSHARED))
    sure = both.filter(pl.col("confidence") >= _LEAST_CONFIDENCE).with_columns(pl.col("confidence").round(2))

    def changes(found: pl.DataFrame) -> pl.DataFrame:
        found = found.join(sure, on=["pair", "is_head"]).filter(pl.col("own").ne_missing(pl.col("synset")))
        return (
            found.filter(pl.col("own_confidence") < 1)
            .select(SETTLED.names())
            .cast(SETTLED)
            .sort("key", "side")
        )

    return changes(nouns[0]), changes(nouns[1])


def _nouns(entries: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    return pl.concat(
        entries.with_row_index("pair")
        .filter(~has_no_noun(side))
        .select(
            "pair",
            "key",
            side=pl.lit(side),
            is_head=head_is_first(wordnet.lang) == (side == 1),
            lemma=f"n{side}",
            own=f"synset{side}",
            own_confidence=pl.col(f"synset_confidence{side}").fill_null(0),
        )
        for side in (1, 2)
    )


def _beliefs(nouns: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The chosen synset has its confidence, and the noun's usual senses share the rest."""
    usual = usual_senses(wordnet, nouns["lemma"])
    usual = nouns[usual["noun"]].with_columns(synset=synsets()["id"][usual["synset"]], prior=usual["prior"])
    found = [
        usual.select("pair", "is_head", "synset", belief=pl.col("prior") * (1 - pl.col("own_confidence"))),
        nouns.drop_nulls("own").select("pair", "is_head", synset="own", belief="own_confidence"),
    ]
    beliefs = pl.concat(found, how="vertical_relaxed")
    return beliefs.group_by("pair", "is_head", "synset").agg(pl.sum("belief"))
