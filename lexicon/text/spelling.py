"""From characters as written to forms: apostrophes, accents, hyphens and what cannot be seen."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from string import digits

from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms

APOSTROPHES = "'’‘ʼʹ′`´‛＇\x92"
HYPHENS = "-‐‑"
# The soft hyphen, zero-width spaces and joiners, direction marks, and the byte-order mark.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
LIGATURES = {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}

_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | dict.fromkeys(INVISIBLE, "") | LIGATURES
)
_PARTS = re.compile(rf"[{HYPHENS}]|[^{HYPHENS}\s]+")
_BROKEN = re.compile(rf"[{HYPHENS}\u00ad]\s+")
_UNSEEN = re.compile(rf"([{INVISIBLE[1:]}]+)")

# A form, with its start and end in the piece of text that it comes from.
Span = tuple[str, int, int]


def plain(text: str) -> str:
    """The text in NFC, with straight apostrophes and hyphens, and without ligatures or invisible marks."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


def in_case_of(model: str, word: str) -> str:
    """`word` in capitals, or with one capital, if `model` is written so."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word.capitalize() if model[0].isupper() else word


class Speller:
    """Decides, with the lexicon's help, which words a run of characters holds."""

    def __init__(self, lang: Language) -> None:
        rules = lang.rules("tokenizer.toml")
        self._lexicon = full_forms(lang)
        self._accents: dict[str, str] = rules["accents"]
        self._apocopes = set(rules["apocopes"].split())
        self._accented_endings = tuple(rules["accented_endings"].split())
        self._enclitics = tuple(rules["enclitics"].split())
        self._after_numbers = set(rules["after_numbers"].split())
        self._hyphens_bind: bool = rules["hyphens_bind"]
        self._prefixes = set(lang.rules("morphology.toml")["prefixes"].split())
        self.words = lru_cache(1 << 18)(self._words)

    def form(self, word: str) -> str:
        """The form of a word that is already cut out."""
        form = plain(word) or word
        return self._accented(form) or form

    def _words(self, piece: str, quoted: bool) -> tuple[Span, ...]:
        """The words of a piece without spaces. `quoted` says that a single quote is open before it."""
        if piece[:1].isdigit() and (word := piece.lstrip(digits)).lower() in self._after_numbers:
            cut = len(piece) - len(word)
            return (piece[:cut], 0, cut), (word, cut, len(piece))
        if piece.isascii() and piece.isalnum():
            return ((piece, 0, len(piece)),)
        form = plain(_BROKEN.sub("", piece))
        if not form:
            return ()
        if self._ends_in_quote(form, quoted):
            return (*self.words(piece[:-1], False), ("'", len(piece) - 1, len(piece)))
        for size in (len(end) for end in self._enclitics if form[1:].lower().endswith(end)):
            cut = len(piece) - size
            return (*self.words(piece[:cut], False), (form[-size:], cut, len(piece)))
        if len(parts := _UNSEEN.split(piece)) > 1 and not self._is_one_word(form, parts[::2]):
            return self._apart(re.finditer(rf"[^{INVISIBLE[1:]}]+", piece))
        if len(parts := _BROKEN.split(piece)) > 1 and not self._is_one_word(form, parts):
            form = "".join(plain(piece).split())
        if "-" in form and not self._hyphens_bind and self._is_loose_compound(form):
            return self._apart(_PARTS.finditer(piece))
        return ((self._accented(form) or form, 0, len(piece.rstrip(INVISIBLE))),)

    def _apart(self, parts: Iterator[re.Match[str]]) -> tuple[Span, ...]:
        return tuple(
            (form, part.start() + start, part.start() + end)
            for part in parts
            for form, start, end in self.words(part[0], False)
        )

    def _is_one_word(self, whole: str, parts: list[str]) -> bool:
        """Whether a line's end or an invisible mark fell inside a word, and not between two."""
        known = self._lexicon.knows
        return bool(self._lexicon.readings(whole.lower())) or not all(known(plain(p).lower()) for p in parts)

    def _is_loose_compound(self, form: str) -> bool:
        """True of costi-benefici and Roma-Milano; false of week-end, post-operatorio and COVID-19."""
        parts = form.lower().split("-")
        if not all(parts) or self._lexicon.knows(form.lower()) or parts[0] in self._prefixes:
            return False
        return all(map(str.isdigit, parts)) or all(len(p) > 1 and self._lexicon.knows(p) for p in parts)

    def _ends_in_quote(self, form: str, quoted: bool) -> bool:
        word = form.lower()
        if len(word) < 2 or word[-1] != "'" or word in self._apocopes:
            return False
        stem = word[:-1]
        if self._accented(form):
            # meta' is metà, unless it closes 'la meta'. Morph-it! also lists citta, as a form of città.
            lemmas = "".join(self._lexicon.readings(stem).values())
            return quoted and len(stem) > 2 and lemmas != "" and lemmas.isascii()
        vowels = "".join(self._accents) + "".join(self._accents.values())
        return stem[-1] in vowels or not stem[-1].isalpha() or (quoted and not self._is_elided(stem))

    def _is_elided(self, stem: str) -> bool:
        return any(self._lexicon.knows(stem + ending) for ending in ("'", *self._accents))

    def _accented(self, form: str) -> str | None:
        """città for citta', and None if the apostrophe is no accent."""
        word = form.lower()
        if len(word) < 2 or word[-1] != "'" or word in self._apocopes:
            return None
        accented = [word[:-2] + vowel for vowel in self._accents.get(word[-2], "")]
        found = [each for each in accented if self._lexicon.knows(each)]
        if not self._lexicon.knows(word[:-1]) or len(found) > 1:
            found = [each for each in accented if each.endswith(self._accented_endings)] or found
        if not found:
            return None
        return form[:-2] + (found[0][-1].upper() if form[-2].isupper() else found[0][-1])


@cache
def speller(lang: Language) -> Speller:
    """The language's speller, which remembers the pieces that it has met."""
    return Speller(lang)
