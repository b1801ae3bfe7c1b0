"""How good a dictionary example a sentence is, after GDEX (Kilgarriff and others, 2008)."""

import polars as pl

# An occurrence's quotation is its sentence, cut at this many words on each side. So a shorter one is whole.
LONGEST_SENTENCE = 40
_SHORTEST_SENTENCE = 5
_BEST_LENGTHS = 10, 25
_SENTENCE = r"""(?s)^[«“"'‘—–-]?\s*\p{Lu}.*[.!?…][»”"'’)]?$"""
_ODD_SIGN = r"""[^\p{L}\p{M}\s,.'’]"""


def length_in_words(text: pl.Expr) -> pl.Expr:
    """How many runs of letters or digits the text has."""
    return text.str.count_matches(r"\w+")


def is_whole_sentence(text: pl.Expr) -> pl.Expr:
    """Whether the text opens and closes like a sentence, and is of a length to quote."""
    is_quotable = length_in_words(text).is_between(_SHORTEST_SENTENCE, LONGEST_SENTENCE)
    return text.str.contains(_SENTENCE) & is_quotable


def example_penalty(text: pl.Expr) -> pl.Expr:
    """0 for a whole sentence of plain words and middling length, and more for a worse example."""
    length = length_in_words(text).cast(pl.Int32)
    outside = (length - length.clip(*_BEST_LENGTHS)).abs()
    names = text.str.count_matches(r"\s\p{Lu}")
    return 100 * ~is_whole_sentence(text) + outside + 2 * text.str.count_matches(_ODD_SIGN) + names
