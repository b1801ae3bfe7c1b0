"""Joins the tokens that a nominal has as one word."""

import polars as pl

from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.fixed_phrases import listed_phrases
from lexicon.extraction.word_classes import RULES, never_nouns
from lexicon.resources.languages import Language


def beside(fact: pl.Expr, step: int) -> pl.Expr:
    """Whether something holds of the word `step` words back, or ahead if negative, in one `sentence`."""
    return (fact.shift(step) & (pl.col("sentence").shift(step) == pl.col("sentence"))).fill_null(False)


def hyphenated(lang: Language, *, is_typed: bool) -> pl.Expr:
    """Which tokens only continue a word that the tokenizer has cut: costi-benefici, Crohn's."""
    form, touches = pl.col("form"), beside(pl.col("end") == pl.col("start").shift(-1), 1)
    joiner = form.is_in(lang.rules(RULES)["joiners"].split())
    if not is_typed:  # in a text, a sign joins only two words, and an ending only a name
        is_ending = form.str.contains(r"\p{L}") & beside(form.str.contains(r"^\p{Lu}"), 1)
        joiner &= is_ending | beside(touches & form.str.contains(r"^\w"), -1)
    return touches & (joiner | beside(joiner & ~form.str.contains(r"\p{L}"), 1))


def with_phrasal_adjectives(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The words, where an adjective of several is one: rifiuti non pericolosi, raccolta porta a porta."""
    word, read = pl.col("word"), adjectives(lang).read
    is_open = word.str.contains(r"^\p{L}{3}") & ~word.is_in(never_nouns(lang))
    follows_noun = beside(pl.col("pos").is_in(["NOUN", "ADJ"]) if "pos" in words.columns else is_open, 1)
    is_negated = beside(follows_noun & word.is_in(lang.rules(RULES)["modifiers"]["negations"].split()), 1)
    is_negated &= pl.col("pos").is_in(["ADJ", "VERB"]) if "pos" in words.columns else True
    negated = [found for found in words.filter(is_negated)["word"].unique() if read(found)]
    is_repeated = follows_noun & (word == word.shift(-2))
    repeats = word.is_in(listed_phrases(lang)["repeaters"]) & beside(is_repeated, 1)
    continues = words.select((is_negated & word.is_in(negated)) | repeats | beside(repeats, 1)).to_series()
    if "pos" in words.columns:
        words = words.with_columns(pos=pl.when(continues.shift(-1)).then(pl.lit("ADJ")).otherwise("pos"))
    return joined(words, continues, " ")


def joined(words: pl.DataFrame, continues: pl.Series, separator: str = "") -> pl.DataFrame:
    """The words, where each that `continues` joins the one before, which takes its `end` and `last`."""
    if not continues.any():
        return words
    numbered = words.with_columns(_whole=(~continues).cum_sum())
    groups = numbered.filter(continues | continues.shift(-1, fill_value=False)).group_by("_whole")
    wholes = groups.agg(pl.col("form", "word").str.join(separator), pl.col("^(end|last)$").last())
    return numbered.filter(~continues).update(wholes, on="_whole", maintain_order="left").drop("_whole")
