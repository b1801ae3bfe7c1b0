"""What a word's spelling, and the dictionaries, allow it to be in a nominal."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.word_classes import RULES, has_noun_reading, never_nouns
from lexicon.resources.languages import Language
from lexicon.resources.morphit import ATTESTED, full_forms
from lexicon.resources.wordnet import wordnet
from lexicon.text.distinct import expand

# A number, a letter, a Roman numeral, or letters with digits: 2, D, IV, B12, 3D.
_CODE = re.compile(r"\d{1,2}[a-zA-Z]?|[A-Za-zα-ω]|[IVX]{2,4}|[A-Za-z]{1,3}\d{1,3}[A-Za-z]?")
# A word, perhaps hyphenated or possessive, or an abbreviation with stops: x-ray, Crohn's, r.s.u.
_WORD = re.compile(r"[^\W\d_]{2}[\w&-]*(?:['’]s)?|\w{1,3}-[^\W\d_]{2}[\w-]*|(?:[^\W\d_]\.){2,5}")
_ACRONYM_LETTERS, _SHORT_ACRONYM = 7, 3


class Spelling(NamedTuple):
    """An `unknown` word is in no dictionary. extraction.toml lists the adjectives of the `other_side`."""

    code: bool = False
    noun: bool = False
    adjective: bool = False
    unknown: bool = False
    acronym: bool = False
    other_side: bool = False


def spellings(forms: pl.Series, lang: Language) -> pl.DataFrame:
    """A column for each field of the forms' `Spelling`."""
    return expand(forms.to_frame(), [forms.name], _speller(lang), dict.fromkeys(Spelling._fields, pl.Boolean))


def is_code(word: pl.Expr) -> pl.Expr:
    """Whether a lemma has the shape of a code."""
    return word.str.contains(f"(?i)^(?:{_CODE.pattern})$")


@cache
def _speller(lang: Language) -> Callable[[str], list[Spelling]]:
    lexicon, read, rules = full_forms(lang), adjectives(lang).read, lang.rules(RULES)
    closed = {*never_nouns(lang), *rules["runs"]["no_parts"].split(), *rules["runs"]["units"].split()}
    other_side = set(rules["modifiers"]["other_side"].split())
    written = wordnet(lang).senses["written"]
    common_acronyms = set(written.filter(written.str.contains(r"^\p{Lu}{3,}$")))

    @lru_cache(1 << 18)
    def spelling(form: str) -> list[Spelling]:
        word = form.lower()
        if " " in word:  # only an adjective has several words
            return [Spelling(adjective=True)]
        if _CODE.fullmatch(form):
            return [Spelling(code=True)]
        if word in closed or not _WORD.fullmatch(form):
            return [Spelling()]
        readings, adjective = lexicon.readings(word.rpartition("-")[2]), read(word)
        noun = has_noun_reading(readings) or form in common_acronyms
        in_capitals = form.removesuffix("s").isupper() and len(form) <= _ACRONYM_LETTERS
        is_common = form in common_acronyms or (bool(noun or adjective) and len(form) > _SHORT_ACRONYM)
        return [
            Spelling(
                noun=noun,
                adjective=bool(adjective),
                unknown=not noun and ("-" in word or readings.keys() <= {"PROPN", ATTESTED}),
                acronym=in_capitals and not is_common,
                other_side=bool(adjective and adjective.lemma in other_side),
            )
        ]

    return spelling
