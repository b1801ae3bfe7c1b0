"""Word classes: the closed ones, of which links are made, and whether a word is listed as a noun."""

from functools import cache

import polars as pl

from lexicon.resources.languages import Language
from lexicon.resources.morphit import WORDNET, Readings

RULES = "extraction.toml"


@cache
def prepositions(lang: Language) -> dict[str, str]:
    """The lemma of each spelling of a simple preposition."""
    return {word: word for word in lang.prepositions} | lang.rules(RULES)["variants"]


@cache
def contractions(lang: Language) -> dict[str, tuple[str, ...]]:
    """The preposition and the article in each contraction."""
    return {
        word: tuple(parts.split()) for word, parts in lang.rules("tokenizer.toml")["contractions"].items()
    }


@cache
def determiners(lang: Language) -> dict[str, str | None]:
    """Each determiner, with the number that it gives its noun."""
    listed = lang.rules(RULES)["determiners"].items()
    return {
        word: None if number == "either" else number for number, words in listed for word in words.split()
    }


@cache
def never_nouns(lang: Language) -> list[str]:
    """The words of the closed classes that cannot be an end of a nominal, whatever a tagger says."""
    rules = lang.rules(RULES)
    closed = (
        *prepositions(lang),
        *contractions(lang),
        *determiners(lang),
        *rules["function_words"].split(),
    )
    nouns = rules["also_nouns"].split()
    return [word for word in closed if word not in nouns]


def preposition_lemma(word: pl.Expr, lang: Language) -> pl.Expr:
    """The lemma of a simple or contracted preposition, and null for any other word."""
    lemmas = prepositions(lang) | {written: parts[0] for written, parts in contractions(lang).items()}
    return word.replace_strict(lemmas, default=None, return_dtype=pl.String)


def is_link_word(word: pl.Expr, lang: Language) -> pl.Expr:
    """Whether a word is a preposition, simple or contracted, or a determiner."""
    return preposition_lemma(word, lang).is_not_null() | word.is_in(list(determiners(lang)))


def has_noun_reading(readings: Readings) -> bool:
    """Whether the dictionary or the wordnet lists a form as a common noun."""
    return "NOUN" in readings or WORDNET in readings
