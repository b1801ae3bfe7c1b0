"""Finds the candidates that overlap a listed complex preposition, adverbial or fixed verb phrase."""

import re
from collections.abc import Mapping
from functools import cache

import polars as pl

from lexicon.extraction.surroundings import ABSENT
from lexicon.extraction.word_classes import RULES, contractions, preposition_lemma, prepositions
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language

# How many words may stand between a verb and its noun.
_GAP = 2


def fixed_phrases(around: Mapping[str, Rows], words: Words, lang: Language) -> pl.DataFrame:
    """For each candidate, a boolean column for each way in which it can meet a listed phrase."""
    listed, spelling = listed_phrases(lang), standard_spellings(lang)

    def at(role: str, column: str = "word") -> pl.Expr:
        return role_column(around[role], words, column)

    def among(kind: str, *parts: pl.Expr) -> pl.Expr:
        return pl.concat_str(parts, separator=" ", ignore_nulls=True).is_in(listed[kind])

    prep, opener = preposition_lemma(at("prep"), lang), at("left1").replace(spelling)
    phrase = [at("prep").replace(spelling), at("determiner").replace(spelling), at("n2")]
    plain = pl.lit(pl.Series(around["adjective"] == ABSENT))
    close = pl.lit(pl.Series(around["n1"] - around["verb"] <= _GAP + 1))
    governs = pl.lit(pl.Series(around["governor"] == around["verb"]))
    after = preposition_lemma(at("right1"), lang).fill_null("")
    # An adjective makes the noun a free one: in parte is an adverbial, and in parte uguale is not.
    bare = at("right1", "pos").ne_missing("ADJ")
    opens = ~at("left1", "pos").is_in(["DET", "ADP"]).fill_null(False)
    return pl.select(
        ends_preposition=plain
        & (among("prepositions", opener, at("n1"), prep) | (opens & among("prepositions", at("n1"), prep))),
        ends_verb=plain & close & among("verbs", at("verb", "lemma"), at("n1"), prep),
        opens_preposition=among("prepositions", *phrase, after),
        opens_adverbial=among("adverbials", *phrase) & bare,
        repeats=plain & (at("n1") == at("n2")) & among("repeaters", *phrase[:2]),
        valency=among("valencies", at("verb", "lemma"), prep),
        valency_of_object=governs & among("valencies", at("verb", "lemma"), prep),
    ).fill_null(False)


def role_column(rows: Rows, words: Words, column: str = "word") -> pl.Expr:
    """A column of the words in these rows, and null where one is `ABSENT`."""
    places = pl.Series(rows)
    return pl.lit(words.table[column].gather(places.set(places == ABSENT, None)))


def overlaps(fixed: pl.DataFrame) -> Mask:
    """Which rows of `fixed_phrases` are certainly not nominals."""
    return fixed.select(pl.any_horizontal(pl.exclude("^valency.*$"))).to_series().to_numpy()


def adjective_complements(matches: pl.DataFrame, words: Words, lang: Language) -> Mask:
    """Which matches have an adjective that is listed as taking their preposition."""
    adjective = pl.lit(words.table["lemma"].gather(matches["at_adjective"]))
    prep = preposition_lemma(pl.lit(words.table["word"].gather(matches["at_prep"])), lang)
    taken = (adjective + " " + prep).is_in(listed_phrases(lang)["adjectives"])
    return pl.select(taken.fill_null(False)).to_series().to_numpy()


@cache
def standard_spellings(lang: Language) -> dict[str, str]:
    """One spelling for all the forms of an article, of a preposition, and of the two fused."""
    articles = lang.rules(RULES)["articles"].split()
    article = next(iter(articles), "")
    fused = {word: f"{parts[0]} {article}" for word, parts in contractions(lang).items()}
    return dict.fromkeys(articles, article) | prepositions(lang) | fused


@cache
def listed_phrases(lang: Language) -> dict[str, list[str]]:
    """The phrases of each kind, in their `standard_spellings`."""
    spelling, listed = standard_spellings(lang), {}
    for kind, text in lang.rules("fixed-phrases.toml").items():
        phrases = (phrase.replace("'", "' ").split() for phrase in re.split(r"[,\n]", text) if phrase.strip())
        listed[kind] = [
            " ".join(spelling.get(word, word) for word in [*opening, last])
            for *opening, ends in phrases
            for last in ends.split("|")
        ]
    return listed
