"""Cuts text into sentences and written words. A contraction (della) is one word until it has been tagged."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from lexicon.resources.languages import Language
from lexicon.text.distinct import expand
from lexicon.text.spelling import APOSTROPHES, HYPHENS, INVISIBLE, speller

_SPACE = rf"\s\x00-\x1f\x7f{INVISIBLE}"
_APOSTROPHE = f"[{APOSTROPHES}]"
_STOPS = [".", "!", "?", "…", "...", "..", "...."]
_CLOSERS = ["»", "”", '"', "'", ")", "]"]


def tokenize(texts: Sequence[str], lang: Language) -> pl.DataFrame:
    """The words of each text: `passage`, `sentence`, `start`, `end` and `form`.

    >>> from lexicon.resources.languages import language
    >>> tokenize(["L’unita' del paese."], language("it"))["form"].to_list()
    ["L'", 'unità', 'del', 'paese', '.']
    """
    words = cut_words(texts, lang)
    return words.select("passage", _sentences(words).alias("sentence"), "start", "end", "form")


def cut_words(texts: Sequence[str], lang: Language) -> pl.DataFrame:
    """The words of `tokenize` without their sentences. One that opens a paragraph is `fresh`."""
    spans = {"form": pl.String, "from": pl.Int32, "to": pl.Int32}
    words = expand(_pieces(texts, lang), ["piece", "quoted"], speller(lang).words, spans)
    return words.with_columns(
        start=pl.col("start") + pl.col("from"),
        end=pl.col("start") + pl.col("to"),
        fresh=pl.col("fresh") & (pl.col("from") == 0),
    )


@cache
def _pattern(lang: Language) -> str:
    """Matches a piece with the space before it, so that the lengths of the matches add up to offsets."""
    rules = lang.rules("tokenizer.toml")
    abbreviations = "|".join(map(re.escape, sorted(rules["abbreviations"].split(), key=len, reverse=True)))
    flags = "-u" if abbreviations.isascii() else ""  # folding the case of ASCII alone is quicker
    # U+02BC and U+02B9 are letters to Unicode, and apostrophes to those who type them.
    letter = rf"[\p{{L}}\p{{M}}0-9--{_APOSTROPHE}]"
    line_end = rf"[{HYPHENS}\u00ad][ \t]*\r?\n[ \t]*"
    word = rf"{letter}+(?:(?:[{HYPHENS}]|[{INVISIBLE}]+){letter}+|{line_end}\p{{L}}{letter}*)*"
    pieces = [
        r"(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]*[0-9A-Za-z/]",
        # Unbounded, the search for an @ would take quadratic time in a long run such as a_b_c_d.
        r"[0-9A-Za-z._-]{1,32}@[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)+",
        f"(?i{flags}:{abbreviations})" if abbreviations else "",
        r"(?:[A-Za-z]\.){2,}|[A-Z]\.",
        r"[0-9]+(?:[.,:/][0-9]+)+|[0-9]+[°ºª]",
        word + rules["word_ending"].replace("'", _APOSTROPHE),
        r"\.{2,}|-{2,}",
        f"[^{_SPACE}]",
    ]
    return f"[{_SPACE}]*(?:{'|'.join(filter(None, pieces))})"


def _pieces(texts: Sequence[str], lang: Language) -> pl.DataFrame:
    """Runs of characters that hold a word or a few. One that opens a paragraph is `fresh`."""
    match, piece, passage = pl.col("match"), pl.col("piece"), pl.col("passage")
    size = match.str.len_chars().cast(pl.Int32)
    spaces = "".join(map(chr, [*range(0x21), 0x7F, 0x85, 0xA0, 0x1680, *range(0x2000, 0x200B)]))
    spaces += "\u2028\u2029\u202f\u205f\u3000" + INVISIBLE
    pieces = (
        pl.DataFrame({"text": texts}, schema={"text": pl.String})
        .select(
            passage=pl.int_range(pl.len(), dtype=pl.Int32),
            match=pl.col("text").str.extract_all(_pattern(lang)),
        )
        .filter(match.list.len() > 0)
        .explode("match")
        .with_columns(piece=match.str.strip_chars_start(spaces), end=size.cum_sum().over(passage))
        .with_columns(
            start=pl.col("end") - piece.str.len_chars().cast(pl.Int32),
            fresh=passage.ne_missing(passage.shift()) | match.str.contains(r"\n\s*\n"),
        )
    )
    return pieces.select("passage", "start", "fresh", "piece", quoted=_quoted(pieces))


def _quoted(pieces: pl.DataFrame) -> pl.Series:
    """Which pieces end in the first apostrophe, elisions apart, after an opening single quote."""
    piece, quoted = pieces["piece"], np.zeros(len(pieces), np.bool_)
    rows = np.flatnonzero(piece.str.slice(-1).is_in(list(APOSTROPHES)))
    if len(rows) < 2:
        return pl.Series(quoted)
    passage, start, end = (pieces[name].to_numpy() for name in ("passage", "start", "end"))
    following = (rows + 1).clip(max=len(pieces) - 1)
    leans = (end[rows] == start[following]) & piece.gather(following).str.contains(r"^\p{L}").to_numpy()
    alone = end[rows] - start[rows] == 1
    rows, opens = rows[alone | ~leans], (alone & leans)[alone | ~leans]
    quoted[rows[1:][opens[:-1] & (np.diff(passage[rows]) == 0)]] = True
    return pl.Series(quoted)


def _sentences(words: pl.DataFrame) -> pl.Series:
    """A sentence ends at a stop, with any closing quotes, unless lower case or a comma follows."""
    form, fresh = pl.col("form"), pl.col("fresh")
    stop = form.is_in(_STOPS)
    closer = form.is_in(_CLOSERS) & (pl.col("start") == pl.col("end").shift()) & ~fresh
    ended = pl.when(~closer).then(stop).forward_fill().shift().fill_null(False)
    maybe = words.with_row_index().filter(ended & ~closer & ~stop)
    opening = maybe.filter(~form.str.contains(r"^[\p{Ll},;:)\]»”]"))["index"]
    return words["fresh"].clone().scatter(opening, True).cum_sum().cast(pl.Int32) - 1
