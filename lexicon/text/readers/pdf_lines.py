"""The lines of a PDF's page, mended by where their characters are drawn."""

import ctypes
import re
import unicodedata
from statistics import median_low
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from lexicon.text.readers.notes import raised, without_typed_marks
from lexicon.text.spelling import LIGATURES

# TeX draws an accent as a character of its own, over the letter.
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¨¸ˇ˘˚¯˝",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0308\u0327\u030c\u0306\u030a\u0304\u030b",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_REACH = 200  # characters between an accent and its letter: a raised one may be listed after its line
_MARK = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[*∗†‡]+|[\[(]\d{1,3}[\])]")
# PDFium joins a word that a hyphen splits at a line's end, and leaves U+FFFE there.
_LINE = re.compile(r"[^\s\0\ufffe][^\r\n\ufffe]*\ufffe?")
_LETTERS = str.maketrans({"\ufffe": "-", "\0": "", **LIGATURES})
_GONE = "\0"  # stands for a character that is left out, so that the others keep their places


class PageLine(NamedTuple):
    """A line, with the height of its baseline on the page and the size of its type, in points."""

    text: str
    baseline: float
    size: float


class _Glyph(NamedTuple):
    left: float
    right: float
    baseline: float
    size: float


def page_lines(layer: pdfium.PdfTextPage) -> list[PageLine]:
    """The lines in the order in which they are drawn, with accents on their letters and no note marks."""
    page = _Page(layer)
    for accent in _ACCENT.finditer(page.text):
        page.compose(accent.start())
    for mark in _MARK.finditer(page.text):
        page.drop_if_raised(*mark.span())
    text, lines = "".join(page.characters), []
    for line in _LINE.finditer(text):
        start, size = line.start(), len(line[0])
        places = {start + size * part // 4 for part in range(4)}
        glyphs = [page.glyph(place) for place in places if text[place].strip(" \t\0")]
        written = without_typed_marks(line[0].translate(_LETTERS)).rstrip()
        baseline = median_low(glyph.baseline for glyph in glyphs)
        lines.append(PageLine(written, baseline, median_low(glyph.size for glyph in glyphs)))
    return lines


class _Page:
    """A page's `text`, with a character for each of PDFium's, and the `characters` that it is mended to."""

    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._layer, self.text = layer, layer.get_text_range()
        if len(self.text) != layer.count_chars():  # it leaves out control characters
            self.text = "".join(map(self._character, range(layer.count_chars())))
        self.characters = list(self.text)

    def glyph(self, place: int) -> _Glyph:
        left, bottom, right, top = self._layer.get_charbox(place, loose=True)
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium_c.FS_MATRIX()
        pdfium_c.FPDFText_GetCharOrigin(self._layer, place, x, y)
        pdfium_c.FPDFText_GetMatrix(self._layer, place, matrix)
        size = abs(pdfium_c.FPDFText_GetFontSize(self._layer, place) * complex(matrix.c, matrix.d))
        # A bitmap font may state any size, so then the glyph's own height counts.
        return _Glyph(left, right, y.value, size if 0.3 * size < top - bottom < 3 * size else top - bottom)

    def compose(self, place: int) -> None:
        """Put an accent on the letter that it is drawn over, if there is one."""
        accent = self.glyph(place)
        left, _, right, _ = self._layer.get_charbox(place)
        near = (place + sign * step for step in range(1, _REACH) for sign in (1, -1))
        for other in (n for n in near if 0 <= n < len(self.text) and self.text[n].isalpha()):
            letter = self.text[other].replace("ı", "i") + _ACCENTS[self.text[place]]
            if len(composed := unicodedata.normalize("NFC", letter)) > 1 or self.text[other] in _ACCENTS:
                continue
            glyph = self.glyph(other)
            is_over = glyph.left < (left + right) / 2 < glyph.right
            if is_over and abs(accent.baseline - glyph.baseline) < 0.6 * glyph.size:
                self.characters[other] = composed
                self._drop(place, place + 1)
                self._respace(self._neighbour(other, -1), other)
                self._respace(other, self._neighbour(other, 1))
                return

    def drop_if_raised(self, start: int, end: int) -> None:
        """Drop a note's mark: digits or signs that are set higher than the text beside them."""
        for first in range(start, end):  # in 1990¹² only the end is raised
            if not self.text[first].isspace() and self._is_raised(first, end):
                before = self._neighbour(first, -1)
                context = "" if before is None else self.text[max(before - 9, 0) : before + 1]
                kept = raised(context, self.text[first:end].replace("∗", "*"))
                if kept and self._on_one_line(before, first):
                    self.characters[first:end] = kept
                else:
                    self._drop(first, end)
                return

    def _is_raised(self, start: int, end: int) -> bool:
        mark, before = self.glyph(start), self._neighbour(start, -1)
        beside = before if self._on_one_line(before, start) else self._neighbour(end - 1, 1)
        if beside is None:
            return False
        text = self.glyph(beside)
        # In a scan's text layer whole words stand a little off the line.
        is_marked = mark.size < 0.95 * text.size or beside == start - 1
        return is_marked and 0.15 * text.size < mark.baseline - text.baseline < 0.7 * text.size

    def _drop(self, start: int, end: int) -> None:
        self.characters[start:end] = _GONE * (end - start)
        before, after = self._neighbour(start, -1), self._neighbour(end - 1, 1)
        self._respace(before, after, word_ends=end - start > 1 or self.text[start] not in _ACCENTS)

    def _respace(self, before: int | None, after: int | None, *, word_ends: bool = False) -> None:
        """Put right the spaces and line ends that PDFium guesses around what stands off the line."""
        if before is None or after is None or after == before + 1 or not self._on_one_line(before, after):
            return
        one, other = self.glyph(before), self.glyph(after)
        apart = self.text[after].isalnum() if word_ends else other.left - one.right > 0.15 * one.size
        self.characters[before + 1 : after] = (" " if apart else _GONE).ljust(after - before - 1, _GONE)

    def _on_one_line(self, before: int | None, after: int) -> bool:
        if before is None:
            return False
        one, other = self.glyph(before), self.glyph(after)
        is_level = abs(one.baseline - other.baseline) < 0.7 * max(one.size, other.size)
        return is_level and one.left <= other.right

    def _neighbour(self, place: int, step: int) -> int | None:
        """The place of the next character that is seen, in this direction."""
        places = range(place + step, len(self.text) if step > 0 else -1, step)
        return next((n for n in places if self.characters[n].strip(" \t\r\n\0")), None)

    def _character(self, place: int) -> str:
        if pdfium_c.FPDFText_IsHyphen(self._layer, place) == 1:
            return "\ufffe"
        code = pdfium_c.FPDFText_GetUnicode(self._layer, place)
        is_text = code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF
        return chr(code) if is_text else _GONE
