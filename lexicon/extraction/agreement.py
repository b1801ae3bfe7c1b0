"""A noun's gender, whether an adjective agrees with a noun, and an adjective's singular."""

import re
from collections import Counter
from functools import cache, lru_cache

import polars as pl

from lexicon.extraction.partners import TABLE
from lexicon.resources.languages import Language
from lexicon.text.distinct import expand

RULES = "genders.toml"
_LAST_WORDS = r"(?:^| )([^ ']+'?) ?([^ ']+)$"


def agreement(adjectives: pl.DataFrame, nouns: pl.DataFrame, lang: Language) -> pl.Series:
    """For each row of two tables of members: `agrees`, or else `number` or `gender`, where the two differ.

    It is null where the adjective shows neither.
    """
    shown = pl.concat_str("lemma", pl.col("word").str.to_lowercase(), separator=" ")
    rules = lang.rules("morphology.toml")["agreement"].get("forms", [])
    if not rules:
        return pl.Series([None] * len(nouns), dtype=pl.String)

    def mark(place: int) -> pl.Expr:
        return pl.coalesce(pl.when(shown.str.contains(rule[0])).then(pl.lit(rule[place])) for rule in rules)

    marks = adjectives.select(gender=mark(1), number=mark(2))
    genders = expand(nouns, ["word", "lemma"], lambda *noun: [(gender(*noun, lang),)], {"gender": pl.String})
    return marks.select(
        pl.when(pl.col("number") != nouns["number"])
        .then(pl.lit("number"))
        .when(pl.col("gender") != "", pl.col("gender") != genders["gender"])
        .then(pl.lit("gender"))
        .when(pl.col("number").is_not_null())
        .then(pl.lit("agrees"))
    ).to_series()


def adjective_gender(word: str, lemma: str, lang: Language) -> str | None:
    """The gender that an adjective shows, if it shows one."""
    rules = lang.rules("morphology.toml")["agreement"].get("forms", [])
    return next((shown or None for rule, shown, _ in rules if re.search(rule, f"{lemma} {word}")), None)


def singular_adjective(word: str, lemma: str, lang: Language) -> str | None:
    """The singular of a plural adjective, in the same gender, or None if no rule makes it.

    >>> from lexicon.resources.languages import language
    >>> singular_adjective("ecologiche", "ecologico", language("it"))
    'ecologica'
    """
    rules = lang.rules("morphology.toml")["agreement"].get("singulars", [])
    return next(
        (found.expand(new) for old, new in rules if (found := re.search(old, f"{lemma} {word}"))), None
    )


@lru_cache(1 << 16)
def gender(word: str, lemma: str, lang: Language, phrase: str = "") -> str:
    """By the phrase's article, the exceptions, the articles in the labelled table, and last the ending."""
    rules = lang.rules(RULES)
    last = re.search(_LAST_WORDS, phrase)
    exceptions = _listed(lang, "exceptions")
    clues = [last and _listed(lang, "genders").get(last[1]), exceptions.get(word), _attested(lang).get(word)]
    clues += [exceptions.get(lemma), _attested(lang).get(lemma)]
    by_ending = (gender for ending, gender in rules["endings"] if re.search(ending, lemma))
    return next(filter(None, [*clues, *by_ending]), "Any")


@cache
def _listed(lang: Language, table: str) -> dict[str, str]:
    return {word: gender for gender, words in lang.rules(RULES)[table].items() for word in words.split()}


@cache
def _attested(lang: Language) -> dict[str, str]:
    """The commoner gender of each noun that follows a gender-marked article in the labelled table."""
    pairs = lang.table(TABLE)["phrase"].str.to_lowercase().str.extract_groups(_LAST_WORDS).struct.unnest()
    marks = _listed(lang, "genders")
    counts = Counter((noun, marks[article]) for article, noun in pairs.iter_rows() if article in marks)
    return {noun: gender for (noun, gender), _ in reversed(counts.most_common())}
