"""The text layer of a PDF, without its running heads and feet and its page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, pairwise

import pypdfium2 as pdfium

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import NoText, Reading
from lexicon.text.readers.hyphenation import Dehyphenator
from lexicon.text.readers.layout import Line
from lexicon.text.readers.pdf_lines import PageLine, page_lines

Page = list[PageLine]

_PAGE_NUMBER = re.compile(r"\W*(?:pag\w*\W*)?\d{1,4}(?:\s*(?:/|\w\w)\s*\d{1,4})?\W*", re.IGNORECASE)
_PARAGRAPH_GAP = 1.3  # times the usual distance between lines
_MARGIN_GAP = 2.5
_SMALL_TYPE, _LARGE_TYPE = 0.93, 1.07  # times the size of the body's
_MOST_RUNNING_LINES = 3
_NEAR = 2  # pages on each side, since heads alternate


def read_pdf(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph, also across the end of a page. Footnotes come last."""
    pages = _pages(reading)
    if not any(pages):
        raise NoText("this PDF has no text layer. Run OCR on it first", reading.file)
    sizes = Counter[float]()
    for line in chain(*pages):
        sizes[round(line.size, 1)] += len(line.text)
    size = sizes.most_common(1)[0][0]
    step = _usual_step(pages, size)

    body: list[Line] = []
    notes: list[Line] = []
    for place, page in enumerate(pages):
        near = {n: pages[place + n] for n in range(-_NEAR, _NEAR + 1) if n and 0 <= place + n < len(pages)}
        page = _without_margins(page, near, step, size)
        first_note = _first_note(page, step, size)
        body += ((place + 1, text) for text in _with_gaps(page[:first_note], step))
        notes += ((place + 1, text) for text in ["", *_with_gaps(page[first_note:], step)])
    dehyphenator = Dehyphenator("\n".join(text for _, text in body + notes), reading.lang)
    for passage in reading.document.joined(body + notes, wrapped=True):
        yield passage._replace(text=dehyphenator.mend(passage.text))


def _pages(reading: Reading) -> list[Page]:
    pages = []
    try:
        with closing(pdfium.PdfDocument(reading.seekable("a PDF"))) as pdf:
            for place in range(len(pdf)):
                with closing(pdf[place]) as page, closing(page.get_textpage()) as layer:
                    pages.append(page_lines(layer))
    except pdfium.PdfiumError as error:
        raise InputError("this is not a PDF, or it is damaged or has a password", reading.file) from error
    return pages


def _usual_step(pages: Sequence[Page], size: float) -> float:
    """The distance between the lines of a paragraph."""
    drops = (above.baseline - below.baseline for page in pages for above, below in pairwise(page))
    steps = sorted(drop for drop in drops if drop > 0.9 * size)
    # Where every paragraph has one line, the usual distance is itself a gap; double spacing is not.
    return min(steps[len(steps) // 4] if steps else 1.2 * size, 2.5 * size)


def _with_gaps(lines: Page, step: float) -> Iterator[str]:
    """The lines' texts, with a blank one wherever a gap is wider than the usual step."""
    for above, line in pairwise(lines[:1] + lines):
        if above.baseline - line.baseline > _PARAGRAPH_GAP * step:
            yield ""
        yield line.text


def _without_margins(page: Page, near: Mapping[int, Page], step: float, size: float) -> Page:
    """The page without the lines at its top and foot that number it, or that other pages repeat.

    `near` has those pages by their distance from this one.
    """
    others = [(distance, line) for distance, other in near.items() for line in _edges(other)]

    def is_running(line: PageLine, gap: float) -> bool:
        level = [(n, other) for n, other in others if abs(other.baseline - line.baseline) < step / 2]
        # A head that names the section changes, but its page number keeps step.
        numbers = _outer_numbers(line)
        numbered = sum(any(number + n in _outer_numbers(other) for number in numbers) for n, other in level)
        if _PAGE_NUMBER.fullmatch(line.text) or (numbered > 1 and line.size < _LARGE_TYPE * size):
            return True
        shape = _shape(line.text)
        repeats = sum(_shape(other.text) == shape for _, other in others)
        if repeats != 1 or not line.text.endswith("."):
            return repeats > 0
        # Two pages may well end on the same short sentence, but not in the margin or in smaller type.
        return gap > _MARGIN_GAP * step or line.size < _SMALL_TYPE * size

    kept = sorted(page, key=lambda line: -line.baseline)
    for _ in range(2):  # the head, and with the page upside down the foot
        cut = 1 if kept and _PAGE_NUMBER.fullmatch(kept[0].text) else 0
        for count in range(1, min(_MOST_RUNNING_LINES + 1, len(kept))):
            gap = abs(kept[count - 1].baseline - kept[count].baseline)
            is_body = count > cut + 1 and _length(kept[:count]) > _length(kept[count:])
            is_apart = gap > _PARAGRAPH_GAP * step
            if is_apart and not is_body and all(is_running(line, gap) for line in kept[cut:count]):
                cut = count
        kept = kept[cut:][::-1]
    remaining = set(kept)
    return [line for line in page if line in remaining]


def _length(lines: Page) -> int:
    return sum(len(line.text) for line in lines)


def _edges(page: Page) -> Page:
    lines = sorted(page, key=lambda line: line.baseline)
    return list({*lines[:_MOST_RUNNING_LINES], *lines[-_MOST_RUNNING_LINES:]})


def _outer_numbers(line: PageLine) -> set[int]:
    words = line.text.split()
    return {int(word) for word in words[:1] + words[-1:] if word.isdecimal() and len(word) < 5}


def _shape(text: str) -> str:
    """A line without its numbers, which change from page to page, and may change sides."""
    return " ".join(re.sub(r"\d+", " ", text).split())


def _first_note(page: Page, step: float, size: float) -> int:
    """Where the small type at the foot of a page starts. It would cut the sentence that runs on overleaf."""
    first = len(page)
    while first and page[first - 1].size < _SMALL_TYPE * size:
        first -= 1
    is_apart = 0 < first < len(page) and page[first - 1].baseline - page[first].baseline > 1.1 * step
    return first if is_apart else len(page)
