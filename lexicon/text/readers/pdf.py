"""The text layer of a PDF, without its running heads and page numbers."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, pairwise
from statistics import median_low

import pypdfium2 as pdfium

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import NoText, Reading
from lexicon.text.readers.layout import Line, paragraphs

# PDFium joins a word that a hyphen parts at a line's end, and leaves U+FFFE there.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_HYPHENATION = re.compile(r"(?<=[^\W\d])[-\xad]\n(?=[a-zß-ÿ])")
_PAGE_NUMBER = re.compile(r"\W*(?:pag\w*\W*)?\d{1,4}(?:\s*(?:/|\w\w)\s*\d{1,4})?\W*", re.IGNORECASE)
_LETTERS = {"\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\0": ""}
_ODD_LETTER = re.compile(f"[{''.join(_LETTERS)}]")
_PARAGRAPH_GAP = 1.3  # times the usual distance between lines


def read_pdf(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph, also across the end of a page."""
    found = False
    recent: deque[float] = deque(maxlen=300)
    try:
        with closing(pdfium.PdfDocument(reading.seekable("a PDF"))) as pdf:
            pages = (_lines(pdf, place, recent) for place in range(len(pdf)))
            for page, text in paragraphs(_body(pages), wrapped=True):
                found = True
                yield Passage(*reading.document, page, _HYPHENATION.sub("", text))
    except pdfium.PdfiumError as error:
        raise InputError("this is no PDF, or it is damaged or has a password", reading.file) from error
    if not found:
        raise NoText("this PDF has no text layer. Run OCR on it first", reading.file)


def _lines(pdf: pdfium.PdfDocument, place: int, recent: deque[float]) -> list[str]:
    """A page's lines, with a blank one wherever a gap is wider than the `recent` steps between lines."""
    with closing(pdf[place]) as page, closing(page.get_textpage()) as layer:
        matches = list(_LINE.finditer(layer.get_text_range()))
        last = layer.count_chars() - 1
        boxes = [layer.get_charbox(min(match.start(), last), loose=True) for match in matches]
    drops = [above[1] - below[1] for above, below in pairwise(boxes)]
    height = median_low([top - bottom for _, bottom, _, top in boxes] or [0])
    recent.extend(drop for drop in drops if drop > height / 2)
    steps = sorted(recent)
    # Where every paragraph has one line, the usual distance is itself a gap; double spacing is not.
    usual = min(steps[len(steps) // 4] if steps else height, 2.2 * height)
    lines = []
    for match, drop in zip(matches, [0, *drops], strict=False):
        if drop > _PARAGRAPH_GAP * usual:
            lines.append("")
        lines.append(_ODD_LETTER.sub(lambda odd: _LETTERS[odd[0]], match[0]).rstrip())
    return lines


def _body(pages: Iterable[list[str]]) -> Iterator[Line]:
    """Drop an edge line that stands apart, and is a number or comes again within two pages."""
    near: deque[list[str]] = deque([[], [], [], []], maxlen=5)
    for number, page in enumerate(chain(pages, [[], []]), -1):
        near.append(page)
        lines = near[2]
        repeated = {_shape(line) for n in (0, 1, 3, 4) for line in near[n][:1] + near[n][-1:]}
        for _ in range(2):  # the head, and with the page upside down the foot
            apart = len(lines) > 2 and not lines[1]
            if lines and (_PAGE_NUMBER.fullmatch(lines[0]) or (apart and _is_running(lines[0], repeated))):
                lines = lines[2 if apart else 1 :]
            lines = lines[::-1]
        yield from ((number, line) for line in lines)


def _is_running(line: str, repeated: set[str]) -> bool:
    return _shape(line) in repeated and not line.endswith(".")


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)
