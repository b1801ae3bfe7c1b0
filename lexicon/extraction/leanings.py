"""Attachment preferences from the wordnet and the `leanings` rules, which the classifier does not see."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.fixed_phrases import role_column, standard_spellings
from lexicon.extraction.partners import listed_nominals
from lexicon.extraction.word_classes import RULES
from lexicon.extraction.words import Rows, Words
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets, wordnet

# What each sign does to the odds that the phrase belongs to another word than N1.
_TERM, _KIND = 0.1, 0.15


def odds_against(
    around: Mapping[str, Rows], fixed: pl.DataFrame, words: Words, lang: Language
) -> NDArray[np.float64]:
    """For each candidate, what to multiply its probability of being unattached by."""

    def at(role: str, column: str = "word") -> pl.Expr:
        return role_column(around[role], words, column)

    def is_kind(role: str, supersenses: str) -> pl.Expr:
        # The wordnet has some nouns in the plural only: spaghetti.
        nouns = _nouns(lang, supersenses)
        return at(role, "lemma").is_in(nouns) | at(role).is_in(nouns)

    joint = at("prep").replace(standard_spellings(lang))
    plain = pl.lit(pl.Series(around["n2"] - around["n1"] == 2))
    term = pl.concat_str(at("n1", "lemma"), joint, at("n2"), separator=" ").is_in(_terms(lang))
    bare_singular = pl.all_horizontal(
        at("n2", "pos") == "NOUN",
        at("n2", "number") == "Sing",
        at("right1", "pos").ne_missing("ADJ") & at("right1", "pos").ne_missing("NUM"),
    )
    signs = (
        pl.all_horizontal(
            joint == rule["link"],
            is_kind("n1", rule["heads"]),
            is_kind("n2", rule["modifiers"]) if "modifiers" in rule else bare_singular,
            ~at("n2").is_in(rule.get("except_modifiers", "").split()),
            ~at("verb", "lemma").is_in(rule.get("except_verbs", "").split()).fill_null(False),
        )
        for rule in lang.rules(RULES)["leanings"].values()
    )
    kind = pl.any_horizontal(False, *signs) & ~pl.col("valency")
    factor = pl.when(plain & term).then(_TERM).when(plain & kind).then(_KIND).otherwise(1.0)
    return fixed.select(factor).to_series().to_numpy()


@cache
def _terms(lang: Language) -> pl.Series:
    joint = pl.col("joint").replace(standard_spellings(lang))
    return listed_nominals(lang).select(pl.concat_str("n1", joint, "n2", separator=" ")).to_series().implode()


@cache
def _nouns(lang: Language, supersenses: str) -> pl.Series:
    """The nouns that have a sense of one of these kinds."""
    senses = wordnet(lang).senses
    fits = synsets()["supersense"].is_in(supersenses.split()).gather(senses["synset"])
    return senses["lemma"].filter(fits).unique().implode()
