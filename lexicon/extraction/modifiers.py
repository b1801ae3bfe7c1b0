"""The modifiers that a language declares in its `patterns.toml`. They nest, and so give many shapes."""

import re
from dataclasses import dataclass, replace
from functools import cache

from lexicon.errors import InputError
from lexicon.extraction.shapes import FILE, class_of, main_pattern, sought
from lexicon.resources.languages import Language

# The kinds of word that a nominal is made of, apart from its links.
NOUN, ADJECTIVE, NAME, CODE = KINDS = ("N", "A", "Name", "Code")
# Eight nouns have 429 trees, and each noun more has over three times as many.
MOST_MEMBERS = 8
_LINKS = ("P", "Pdet", "P D")


@dataclass(frozen=True)
class Modifiers:
    """What may modify a noun.

    Attributes:
        before: The kinds of word that may stand before it.
        after: What may stand after it, as the symbols of a link and then a kind of word.
        longest: How many words of the `KINDS` a nominal may have.
        head_first: Whether the head mostly comes before its modifier.
        implied_link: The preposition that a modifier with no link is read with, or an empty text.
        chained: The link and the noun of each pattern that opens with its head, written as in `after`.
    """

    before: tuple[str, ...]
    after: tuple[tuple[str, ...], ...]
    longest: int
    head_first: bool
    implied_link: str
    chained: tuple[tuple[str, ...], ...]

    @property
    def typed(self) -> "Modifiers":
        """Those of a typed phrase, which may also be a chain of the patterns: puerta de la casa de piedra."""
        return replace(self, after=tuple(dict.fromkeys(self.after + self.chained)))

    @property
    def links(self) -> list[tuple[str, ...]]:
        """The symbols of each link."""
        return list(dict.fromkeys(symbols[:-1] for symbols in self.typed.after if len(symbols) > 1))

    @property
    def shape(self) -> str:
        """A regular expression that matches the name of each pattern that the modifiers make."""
        noun = rf"(?:(?:{'|'.join(self.before)})\+)*N" if self.before else NOUN
        tails = (r"\+".join([*link, noun if link and kind == NOUN else kind]) for *link, kind in self.after)
        return rf"^{noun}(?:\+(?:{'|'.join(tails)}))*$"

    @property
    def mirrored(self) -> str:
        """A regular expression for those of the patterns that have their head on the unusual side."""
        turned = [rf"^{kind}\+N$" for kind in self.before if self.head_first]
        for *link, kind in () if self.head_first else self.typed.after:
            turned.append(rf"\+{re.escape('+'.join(link))}\+" if link else rf"^N\+{kind}$")
        return "|".join(turned) or r"\b\B"


@cache
def declared_modifiers(lang: Language) -> Modifiers:
    """The language's modifiers. With none, it has only its patterns.

    Raises:
        InputError: One is declared wrongly.
    """
    rules = lang.rules(FILE)["modifiers"]
    if not all(isinstance(rules[side], list) for side in ("before", "after")):
        raise InputError('under [modifiers], write lists: after = ["A", "P+N"]', lang.file(FILE))
    if rules["longest"] not in range(2, MOST_MEMBERS + 1):
        raise InputError(f"`longest` must be a number from 2 to {MOST_MEMBERS}", lang.file(FILE))
    after = tuple(tuple(shape.split("+")) for shape in rules["after"])
    for *link, kind in (*after, *((kind,) for kind in rules["before"])):
        shape = "+".join([*link, kind])
        classes = " ".join(class_of(symbol, shape, lang) for symbol in link)
        if kind not in KINDS or (link and classes not in _LINKS):
            possible = f"one of {', '.join(KINDS)}, which under `after` may follow a link, as in P+N or P+D+N"
            raise InputError(f"{shape} cannot be a modifier: write {possible}", lang.file(FILE))
    linked = (pattern for pattern in sought(lang, has_link=True, adjectives=False) if pattern.head_first)
    chained = tuple(pattern.symbols[1:] for pattern in linked if " ".join(pattern.classes[1:-1]) in _LINKS)
    before, head_first = tuple(rules["before"]), main_pattern(lang).head_first
    return Modifiers(before, after, rules["longest"], head_first, rules["implied_link"], chained)
