"""Mends the words that a hyphen split at the end of a line, also where the line's end became a space."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lexicon.text.passages import Passage

# The soft hyphen, and the sign that OCR writes for one, never belong to the word.
SOFT_HYPHENS = "\xad¬"
HYPHENS = "-‐" + SOFT_HYPHENS

_BREAK = re.compile(rf"[{HYPHENS}](?<=[^\W\d_].)([^\S\n]*\n[^\S\n]*| )(?=(\w+))")
_HYPHEN_AND_SPACE = re.compile(r"-(?<=\w-)\s")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LONGEST_WORD = 40


def mended(passages: Iterable[Passage], lang: str) -> Iterator[Passage]:
    """The passages with their broken words whole. Input that is already tokenized stays as it is."""
    for passage in passages:
        text = passage.text
        # These tests are far quicker than the pattern, and nearly every passage fails them.
        has_hyphen = "-" in text and _HYPHEN_AND_SPACE.search(text)
        if passage.words is None and (has_hyphen or "\xad" in text or "¬" in text or "‐" in text):
            passage = passage._replace(text=Dehyphenator(text, lang).mend(text))
        yield passage


class Dehyphenator:
    """Tells a hyphen that only breaks a line (mer-cato) from one that the word has (decision-making).

    How the `document` spells the word elsewhere counts first, and then the language's dictionary.
    """

    def __init__(self, document: str, lang: str) -> None:
        self._document, self._lang = document, lang

    def mend(self, text: str) -> str:
        """A part of the document, with its broken words whole."""
        return _BREAK.sub(self._joint, text)

    @cached_property
    def _spellings(self) -> set[str]:
        return set(_WORD.findall(self._document.lower()))

    def _joint(self, match: re.Match[str]) -> str:
        """What replaces a hyphen and the space after it: nothing, a hyphen, or the same."""
        from lexicon.resources.languages import language
        from lexicon.resources.morphit import full_forms

        before = _LAST_WORD.search(match.string, max(match.start() - _LONGEST_WORD, 0), match.start())
        head, tail, at_line_end = before[0] if before else "", match[2], "\n" in match[1]
        if match[0][0] in SOFT_HYPHENS:
            return "" if at_line_end or tail[0].islower() else match[0]
        if not (tail.isalpha() and (tail.islower() or (head + tail).isupper())):  # Emilia-Romagna, COVID-19
            return "-" if at_line_end else match[0]

        lang, head, tail = language(self._lang), head.lower(), tail.lower()
        dictionary, whole = full_forms(lang), head + tail
        if tail in lang.rules("tokenizer.toml")["coordinators"].split():  # pre- e post-operatorio
            return "" if at_line_end and len(tail) > 1 and dictionary.knows(whole) else match[0]
        if whole in self._spellings:
            return ""
        if f"{head}-{tail}" in self._spellings:
            return "-"
        if dictionary.knows(whole):
            return ""
        are_words = dictionary.knows(head) and dictionary.knows(tail)
        if at_line_end:
            return "-" if are_words or len(head) == 1 or dictionary.knows(f"{head}-{tail}") else ""
        # Before a space the hyphen may be a dash, so only a word that people write is mended.
        return "" if dictionary.readings(whole) and not are_words else match[0]
