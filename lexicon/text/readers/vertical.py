"""Vertical files of TreeTagger, CWB and Sketch Engine: a token on each line, between lines of markup."""

import re
import warnings
from collections.abc import Callable, Iterator
from html import unescape
from itertools import chain, islice
from typing import NamedTuple

from lexicon.errors import InputError
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.documents import DOCUMENT_TAGS, Reading, parse_tag
from lexicon.text.readers.layout import LONGEST_PASSAGE
from lexicon.text.readers.tagsets import given_lemma, universal

_SAMPLE = 2000
_REMEMBERED = 100_000
_BLOCKS = DOCUMENT_TAGS | {"s", "sentence", "p", "head", "title", "div", "item", "u", "gap", "corpus"}
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_ENTITY = re.compile(r"&#?\w+;")
_STOPS = frozenset(".!?…")
_CLOSERS = frozenset(".!?…,;:)]»”")

Token = tuple[str, str | None, str | None, str | None]


class _Columns(NamedTuple):
    """Where a row has its tag and its lemma; 0 if nowhere."""

    tag: int
    lemma: int
    lempos: bool


def read_vertical(reading: Reading) -> Iterator[Passage]:
    """One passage for each sentence: an `<s>`, or else the tokens up to a full stop."""
    lines = reading.lines()
    head = list(islice(lines, _SAMPLE))
    columns = _find_columns([line for _, line in head], reading.file)
    # With no glue tags the spacing is lost, and we restore the usual one.
    guess_glue = not any(line.strip() in ("<g/>", "<g />") for _, line in head)
    known: dict[str, Token] = {}
    document = reading.document
    parts: list[str] = []
    words: list[Word] = []
    first = end = 0
    glued = in_sentence = stopped = False

    def finished() -> Iterator[Passage]:
        if words:
            yield from document.sentence(first, "".join(parts), words)
        parts.clear()
        words.clear()

    for number, line in chain(head, lines):
        if (token := known.get(line)) is None:
            if line == "<g/>":
                glued = True
                continue
            if line.startswith(("<?", "<!")) or not line.strip():
                yield from () if in_sentence else finished()
                continue
            if "<" in line and (tag := parse_tag(line)):
                glued = glued or tag.name == "g"
                if tag.name in _BLOCKS:
                    yield from finished()
                    in_sentence = tag.opens and tag.name in ("s", "sentence")
                if tag.name in DOCUMENT_TAGS and tag.opens:
                    inner = document != reading.document and "id" not in tag.attributes  # <doc id><text>
                    document = (
                        document.described(tag.attributes)
                        if inner
                        else reading.document.part(tag.attributes, number)
                    )
                elif tag.name in DOCUMENT_TAGS:
                    document = reading.document
                continue
            if len(known) > _REMEMBERED:
                known.clear()
            token = known[line] = _token(line, columns, reading.file, number)
        form, lemma, pos, features = token
        if words and ((stopped and not in_sentence and form not in _CLOSERS) or end > 5 * LONGEST_PASSAGE):
            yield from finished()
        if not words:
            first, end, stopped = number, 0, False
        elif not (glued or (guess_glue and form in _CLOSERS)):
            parts.append(" ")
            end += 1
        start, end = end, end + len(form)
        parts.append(form)
        words.append(tuple.__new__(Word, (form, start, end, lemma, pos, features, None)))
        stopped = stopped or form in _STOPS
        glued = guess_glue and (form in "([«“" or (form[-1] in "'’" and pos in ("ADP", "DET", "PRON")))
    yield from finished()


def _token(line: str, columns: _Columns, file: str, number: int) -> Token:
    cells = [cell.strip() for cell in _ENTITY.sub(lambda match: unescape(match[0]), line).split("\t")]
    needed = max(columns.tag, columns.lemma) + 1
    if len(cells) < needed:
        raise InputError(f"expected {needed} columns parted by tabs, found {len(cells)}", file, number)
    if not cells[0]:
        raise InputError("the first column, the word, is empty", file, number)
    lemma = cells[columns.lemma] if columns.lemma else ""
    pos, features = universal(cells[columns.tag]) if columns.tag else (None, None)
    return cells[0], given_lemma(_LEMPOS.sub("", lemma) if columns.lempos else lemma), pos, features


def _find_columns(lines: list[str], file: str) -> _Columns:
    """Corpora order their columns as they please: the tags are known ones, and a lemma is like its word."""
    rows = [line.strip().split("\t") for line in lines if "\t" in line.strip() and not parse_tag(line)]

    def share(place: int, test: Callable[[str, str], object]) -> float:
        return sum(bool(test(row[0], row[place])) for row in rows if place < len(row)) / len(rows)

    places = range(1, max(map(len, rows), default=0))
    tag = next((n for n in places if share(n, lambda _, cell: universal(cell)[0]) > 0.6), 0)
    alike = (n for n in places if n != tag and share(n, lambda a, b: a[:2].lower() == b[:2].lower()) > 0.3)
    lemma = next(alike, 0)
    if not tag and len(places) > bool(lemma):
        warnings.warn(
            f"{file}: its tagset is not one that we know, so the words are tagged again", stacklevel=2
        )
    return _Columns(tag, lemma, bool(lemma) and share(lemma, lambda _, cell: _LEMPOS.search(cell)) > 0.6)
