"""Plain text, also with `<doc>` lines between its documents, as WikiExtractor and PAISÀ write it."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from lexicon.text.passages import Passage
from lexicon.text.readers.documents import DOCUMENT_TAGS, Document, Reading, parse_tag
from lexicon.text.readers.layout import LONGEST_PASSAGE, Line, cut, paragraphs
from lexicon.text.readers.leftovers import without_html


def read_text(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph."""
    document = reading.document
    for is_tag, lines in groupby(_bounded_lines(reading.blocks()), _is_document_tag):
        if is_tag:
            for number, line in lines:
                document = reading.document
                if (tag := parse_tag(line)) and tag.opens:
                    document = document.part(tag.attributes, number)
        else:
            name, subcorpus, year = document.origin
            for number, text in paragraphs(lines, document.lang):
                if ("&" in text or "<" in text) and (cleaned := without_html(text, document.lang)) != text:
                    yield from _blocks(document, number, cleaned)
                else:
                    yield Passage(name, subcorpus, year, number, text)


def _blocks(document: Document, number: int, text: str) -> Iterator[Passage]:
    for block in text.split("\n\n"):
        yield from document.paragraph(number, block)


def _is_document_tag(line: Line) -> bool:
    return line[1].startswith("<") and (tag := parse_tag(line[1])) is not None and tag.name in DOCUMENT_TAGS


def _bounded_lines(blocks: Iterable[str]) -> Iterator[Line]:
    """Numbered lines. A very long one comes in pieces, with a blank after each, and is never held whole."""
    number, rest = 1, ""
    for block in chain(blocks, ["\n"]):
        lines = (rest + block).split("\n")
        for left, line in zip(range(len(lines) - 1, -1, -1), lines, strict=True):
            start = 0
            while len(line) - start > LONGEST_PASSAGE:
                end = cut(line, start)
                yield number, line[start:end]
                yield number, ""
                start = end
            rest = line[start:]
            if left:
                yield number, rest
                number += 1
