"""Raised characters: the mark of a note is not part of the word that it follows."""

import re

_NUMBERS = r"\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*"
_MARK = re.compile(rf"[\s,]*(?:{_NUMBERS}\)?|[*†‡§]+|(?:\[[^\[\]]*\]\s*)+|\(\w{{1,4}}\))[\s,]*")
_LETTERED_MARK = re.compile(r"[a-z]|[ivx]{2,5}")
_WHOLE_WORD = re.compile(r"[^\W\d]{4}[,;:»”\")]?$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kdcmµμ]?m|ft)$")
_TYPED_MARK = re.compile(r"(?<=[^\W\d]{3})[⁰¹²³⁴-⁹]+")
_EXPONENT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(before: str, text: str) -> str:
    """What stands for raised `text` that follows the characters `before`. A note's mark is dropped.

    >>> raised("lavoro", "1"), raised("50 m", "2"), raised("10", "3"), raised("XIX", "mo")
    ('', '2', '³', 'mo')
    """
    if text.strip() in ("2", "3") and _UNIT.search(before):
        return text
    if text.strip().isdecimal() and before[-1:].isdecimal():  # a power, or a note on a number
        return text.translate(_EXPONENT)
    if _MARK.fullmatch(text) or (_LETTERED_MARK.fullmatch(text.strip()) and _WHOLE_WORD.search(before)):
        return " " if text != text.strip() else ""
    return text


def without_typed_marks(text: str) -> str:
    """The text without the marks that are typed as superscript digits: lavoro¹, but not m²."""
    return text if text.isascii() else _TYPED_MARK.sub("", text)
