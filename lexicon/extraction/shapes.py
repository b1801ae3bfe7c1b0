"""The patterns that a language declares in its `patterns.toml`: the shape of each, and its head's side."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from lexicon.errors import InputError
from lexicon.extraction.word_classes import contractions, determiners, prepositions
from lexicon.resources.languages import Language

FILE = "patterns.toml"
CLASSES = {
    "N": "noun",
    "A": "adjective",
    "P": "preposition",
    "Pdet": "preposition with article",
    "D": "determiner",
}
# The shapes that a nominal's columns can hold: two nouns with a link, or a run of up to eight.
_POSSIBLE = re.compile(r"N( A)? (P|Pdet)( D)* N|N( N){1,7}")


@dataclass(frozen=True)
class Pattern:
    """A run of words that makes a nominal.

    Attributes:
        name: What the `pattern` column calls its nominals.
        symbols: Its words, each one of `CLASSES` or a word as it is written.
        classes: The class of each of those.
        head_first: Whether the head comes before the modifier.
        optional: Whether it is sought in a text only with `--patterns paper --adjectives`.
    """

    name: str
    symbols: tuple[str, ...]
    classes: tuple[str, ...]
    head_first: bool
    optional: bool

    @property
    def in_words(self) -> str:
        """The pattern for a message: noun + preposition + noun."""
        return " + ".join(CLASSES.get(symbol, symbol) for symbol in self.symbols)

    @property
    def has_link(self) -> bool:
        """Whether a preposition joins its head and its modifier. If not, it is a run of nouns."""
        return "P" in self.classes or "Pdet" in self.classes


@cache
def declared_patterns(lang: Language) -> tuple[Pattern, ...]:
    """The language's patterns, in the order of its file.

    Raises:
        InputError: One is declared wrongly.
    """
    found = {shape: _pattern(shape, fields, lang) for shape, fields in lang.rules(FILE)["patterns"].items()}
    for shape, pattern in found.items():
        # A long compound's parts are nominals too, and a stored nominal has only its pattern's name.
        needed = shape.removesuffix("+N") if shape.startswith("N+N+") else pattern.name
        if needed not in found or found[needed].head_first != pattern.head_first:
            raise _fault(f"{shape} needs the pattern {needed}, with its head on the same side", lang)
    if (main := lang.rules(FILE)["main"]) not in found or found[main].optional:
        raise _fault(f"`main` is {main!r}, and must name one of the [patterns] that is not optional", lang)
    return tuple(found.values())


@cache
def main_pattern(lang: Language) -> Pattern:
    """The pattern with the order of head and modifier that the language's models and tables have."""
    main = lang.rules(FILE)["main"]
    return next(each for each in declared_patterns(lang) if "+".join(each.symbols) == main)


def sought(lang: Language, *, has_link: bool, adjectives: bool = True) -> list[Pattern]:
    """The patterns with a link, or else the runs of nouns, which all have their head on the same side."""
    found = (pattern for pattern in declared_patterns(lang) if adjectives or not pattern.optional)
    return [pattern for pattern in found if pattern.has_link == has_link]


def _pattern(shape: str, fields: Any, lang: Language) -> Pattern:
    match fields:
        case {"head": "first" | "last", **rest} if rest.keys() <= {"optional", "counts_as"}:
            symbols = tuple(shape.split("+"))
        case _:
            form = f'"{shape}" = {{ head = "first" }}'
            raise _fault(f'write {form}, or "last". It may also have `optional` and `counts_as`', lang)
    classes = tuple(class_of(symbol, shape, lang) for symbol in symbols)
    if not _POSSIBLE.fullmatch(" ".join(classes)):
        possible = "two nouns around a preposition, as in N+P+N or N+A+P+D+N, or two to eight nouns in a row"
        raise _fault(f"{shape} cannot be a pattern: a pattern is {possible}", lang)
    name = str(rest.get("counts_as", shape))
    return Pattern(name, symbols, classes, fields["head"] == "first", bool(rest.get("optional")))


def class_of(symbol: str, shape: str, lang: Language) -> str:
    """Which of the `CLASSES` a symbol of this shape is, or belongs to."""
    if symbol in CLASSES:
        return symbol
    listed = {"P": [*prepositions(lang)], "Pdet": [*contractions(lang)], "D": [*determiners(lang)]}
    for name, words in listed.items():
        if symbol in words:
            return name
    raise _fault(
        f"{symbol!r} in {shape} is unknown: write {', '.join(CLASSES)}, or a word that is among the "
        "`prepositions` of language.toml or the [determiners] of extraction.toml",
        lang,
    )


def _fault(reason: str, lang: Language) -> InputError:
    return InputError(reason, lang.file(FILE))
