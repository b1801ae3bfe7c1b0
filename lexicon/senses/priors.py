"""How likely each sense of a noun is, before any context is read.

Wordnets outside English give no order of senses. SemCor's counts reach them through the synsets, and a
language may add `nouns.tsv`, which ranks the senses that its common nouns really have. The models of
relations read those priors, as users' own models do. The choice of a sense also reads `sense-shares.tsv`.
"""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.models.vocabulary import indices
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SUPERSENSES, Wordnet, synsets

NOUNS, SHARES = "nouns.tsv", "sense-shares.tsv"
# A listed sense is this much less likely than the one before it; less still after a dominant first sense.
_DECAY, _AFTER_DOMINANT = 0.4, 0.25
# What all the wordnet's senses share, beside a listed first sense of weight 1.
_UNLISTED = 0.08
# A synset's count stands in for the count of the word in it. It includes synonyms, so it is damped.
_DAMPING = 0.75
# The weight of `sense-shares.tsv` in a blend with the priors from ranks and counts.
_SHARES_WEIGHT = 0.7


@cache
def described_nouns(lang: Language) -> pl.DataFrame:
    """The language's `nouns.tsv`, with lists for `kinds` and `synsets`. Empty if it has none."""
    return lang.table(NOUNS).select(
        "lemma",
        pl.col("kinds", "synsets").str.extract_all(r"[\w-]+"),
        dominant=pl.col("dominant").str.to_lowercase().is_in(["yes", "true", "1"]).fill_null(False),
    )


@cache
def supersense_codes() -> NDArray[np.intp]:
    """The place in `SUPERSENSES` of each synset's supersense."""
    return indices(synsets()["supersense"], SUPERSENSES)


def sense_priors(wordnet: Wordnet, lemmas: pl.Series, *, listed: bool = True) -> pl.DataFrame:
    """The senses of each lemma, likeliest first. Without `listed`, as if `nouns.tsv` lacked them all.

    Columns: `noun` (the lemma's place), `synset` (a row of `synsets()`), `supersense` (a place in
    `SUPERSENSES`) and `prior`. A noun's priors add up to 1, and a noun with no known sense has no row.
    """
    nouns = _numbered(lemmas)
    known = nouns.join(wordnet.senses.select("lemma", "synset", "count"), on="lemma").sort("noun", "synset")
    shared = pl.lit(synsets()["count"]).gather("synset")
    weight = pl.col("count") + (shared + 1).pow(_DAMPING) / (1 + pl.col("count").sum().over("noun")).sqrt()
    known = known.with_columns(weight=weight).select("noun", "synset", weight=_UNLISTED * _share("weight"))
    # A user's wordnet says which senses there are, and our list only ranks them.
    senses = known.join(
        _listed(nouns.filter(listed), wordnet.lang),
        on=["noun", "synset"],
        how="left" if wordnet.file else "full",
        coalesce=True,
    )
    senses = senses.with_columns(weight=pl.sum_horizontal("weight", "listed")).sort("noun", "synset")
    return _as_priors(senses).sort("noun", "prior", descending=[False, True], maintain_order=True)


def usual_senses(wordnet: Wordnet, lemmas: pl.Series, ranked: pl.DataFrame | None = None) -> pl.DataFrame:
    """The `sense_priors`, or those given as `ranked`, blended with the language's `sense-shares.tsv`."""
    ranked = sense_priors(wordnet, lemmas) if ranked is None else ranked
    shares = _numbered(lemmas).join(sense_shares(wordnet.lang).drop_nulls("synset"), on="lemma").drop("lemma")
    senses = ranked.join(shares, on=["noun", "synset"], how="left" if wordnet.file else "full", coalesce=True)
    senses = senses.sort("noun", "synset").with_columns(pl.col("prior", "share").fill_null(0))
    weight = (1 - _SHARES_WEIGHT) * _share("prior").fill_nan(0) + _SHARES_WEIGHT * _share("share").fill_nan(0)
    return _as_priors(senses.with_columns(weight=weight))


def _numbered(lemmas: pl.Series) -> pl.DataFrame:
    return lemmas.cast(pl.String).str.to_lowercase().to_frame("lemma").with_row_index("noun")


def _as_priors(senses: pl.DataFrame) -> pl.DataFrame:
    """The columns of `sense_priors`, from the `weight` of each `synset` of each `noun`."""
    return senses.select(
        "noun",
        "synset",
        supersense=supersense_codes()[senses["synset"].to_numpy()],
        prior=_share("weight").cast(pl.Float32),
    )


@cache
def sense_shares(lang: Language) -> pl.DataFrame:
    """The `share` of each `synset` in a `lemma`'s uses. A null synset stands for those that WordNet lacks."""
    table = lang.table(SHARES).with_columns(pl.col("share").cast(pl.Float32))
    table = table.join(synsets().select(synset="id", row="synset"), on="synset", how="left")
    for unknown in table.filter(pl.col("row").is_null()).drop_nulls("synset")["synset"].head(1):
        raise InputError(
            f"{unknown!r} is not a noun synset of WordNet 3.0: write one like 03383948-n", lang.file(SHARES)
        )
    return table.select("lemma", synset="row", share=pl.col("share") / pl.sum("share").over("lemma"))


def _share(column: str) -> pl.Expr:
    return pl.col(column) / pl.col(column).sum().over("noun")


def _listed(nouns: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each `noun`'s `synset`s in `nouns.tsv`, with a weight, `listed`, that falls with their rank."""
    listed = nouns.join(described_nouns(lang), on="lemma")
    listed = listed.with_columns(rank=pl.int_ranges(pl.col("synsets").list.len())).explode("synsets", "rank")
    listed = listed.join(synsets().select("synset", synsets="id"), on="synsets")
    later = pl.when(pl.col("dominant") & (pl.col("rank") > 0)).then(_AFTER_DOMINANT).otherwise(1)
    return listed.group_by("noun", "synset").agg(listed=(later * _DECAY ** pl.col("rank")).max())


def supersense_priors(senses: pl.DataFrame, nouns: int) -> NDArray[np.float32]:
    """The priors of `sense_priors`, added up for each noun and supersense."""
    priors = np.zeros((nouns, len(SUPERSENSES)), np.float32)
    cells = senses["noun"].to_numpy(), senses["supersense"].to_numpy()
    np.add.at(priors, cells, senses["prior"].to_numpy())
    return priors
