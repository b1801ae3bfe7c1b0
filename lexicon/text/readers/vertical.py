"""Vertical files of TreeTagger, CWB and Sketch Engine: a token on each line, between lines of markup."""

import re
import warnings
from collections.abc import Callable, Iterator
from html import unescape
from itertools import chain, islice
from typing import NamedTuple

from lexicon.errors import InputError
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.documents import DOCUMENT_TAGS, Document, Reading, Tag, parse_tag
from lexicon.text.readers.layout import LONGEST_PASSAGE
from lexicon.text.readers.tagsets import CLOSERS, given_lemma, is_glued, universal

_SAMPLE = 2000
_ENOUGH_TO_INFLECT = 100  # distinct words
_REMEMBERED = 100_000
_DOCUMENTS = DOCUMENT_TAGS | {"speech"}
_BLOCKS = _DOCUMENTS | {"s", "sentence", "p", "head", "title", "div", "item", "u", "gap", "corpus"}
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_ENTITY = re.compile(r"&#?\w+;")
_STOPS = frozenset(".!?…")
_FEATURES = re.compile(r"[A-Z]\w+(?:\[\w+\])?=\S+(?: \S+=\S+)*")

# The form, the lemma, the UPOS, the features, and the file's own tag.
Token = tuple[str, str | None, str | None, str | None, str | None]


class _Columns(NamedTuple):
    """Where a row has its tag, its lemma and its features; 0 if nowhere."""

    tag: int
    lemma: int
    lempos: bool
    features: int


class Structures:
    """The elements that are open around a token, and the document that they make."""

    def __init__(self, file: Document) -> None:
        self.document = self._file = file
        self._open: list[tuple[str, Document]] = []  # each with the document around it

    def take(self, tag: Tag, line: int) -> None:
        """Take a line of markup. Any element may date its tokens."""
        if any(name == tag.name for name, _ in self._open):  # it ends here, or was never closed
            name = None
            while name != tag.name:
                name, self.document = self._open.pop()
        if tag.opens:
            self._open.append((tag.name, self.document))
            is_inner = self.document.name != self._file.name and "id" not in tag.attributes  # <doc id><text>
            if tag.name in _DOCUMENTS and not is_inner:
                self.document = self.document._replace(name=self._file.name).part(tag.attributes, line)
            elif tag.attributes:
                self.document = self.document.described(tag.attributes)


def read_vertical(reading: Reading) -> Iterator[Passage]:
    """One passage for each sentence: an `<s>`, or else the tokens up to a full stop."""
    lines = reading.lines()
    head = list(islice(lines, _SAMPLE))
    columns = _find_columns([line for _, line in head], reading.file)
    # With no glue tags the spacing is lost, and we restore the usual one.
    guess_glue = not any(line.strip() in ("<g/>", "<g />") for _, line in head)
    known: dict[str, Token] = {}
    structures = Structures(reading.document)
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
                structures.take(tag, number)
                continue
            if len(known) > _REMEMBERED:
                known.clear()
            token = known[line] = _token(line, columns, reading.file, number)
        form, lemma, pos, features, xpos = token
        if words and ((stopped and not in_sentence and form not in CLOSERS) or end > 5 * LONGEST_PASSAGE):
            yield from finished()
        if not words:
            first, end, stopped, document = number, 0, False, structures.document
        elif not (glued or (guess_glue and is_glued(words[-1].form, words[-1].pos, form))):
            parts.append(" ")
            end += 1
        start, end = end, end + len(form)
        parts.append(form)
        words.append(tuple.__new__(Word, (form, start, end, lemma, pos, features, None, xpos, None)))
        stopped = stopped or form in _STOPS
        glued = False
    yield from finished()


def _token(line: str, columns: _Columns, file: str, number: int) -> Token:
    cells = [cell.strip() for cell in _ENTITY.sub(lambda match: unescape(match[0]), line).split("\t")]
    needed = max(columns.tag, columns.lemma) + 1
    if len(cells) < needed:
        raise InputError(f"expected {needed} columns separated by tabs, found {len(cells)}", file, number)
    if not cells[0]:
        raise InputError("the first column, the word, is empty", file, number)
    lemma, tag = (cells[place] if place else "" for place in (columns.lemma, columns.tag))
    lemma = _LEMPOS.sub("", lemma) if columns.lempos else lemma
    if "|" in tag:  # a contraction goes by its first word: dei, di|il, ADP|DET
        lemma = lemma.partition("|")[0]
    pos, features = universal(tag)
    if 0 < columns.features < len(cells) and _FEATURES.fullmatch(cells[columns.features]) and "|" not in tag:
        features = cells[columns.features].replace(" ", "|")
    return cells[0], given_lemma(lemma), pos, features, tag if tag and tag.partition("|")[0] != pos else None


def _find_columns(lines: list[str], file: str) -> _Columns:
    """Corpora order their columns as they please: the tags are known ones, and a lemma is like its word."""
    rows = [line.strip().split("\t") for line in lines if "\t" in line.strip() and not parse_tag(line)]

    def share(place: int, test: Callable[[str, str], object]) -> float:
        return sum(bool(test(row[0], row[place])) for row in rows if place < len(row)) / len(rows)

    places = range(1, max(map(len, rows), default=0))
    tag = next((n for n in places if share(n, lambda _, cell: universal(cell)[0]) > 0.6), 0)
    features = next((n for n in places if share(n, lambda _, cell: _FEATURES.fullmatch(cell)) > 0.2), 0)
    alike = [n for n in places if n != tag and share(n, lambda a, b: a[:2].lower() == b[:2].lower()) > 0.3]
    # A column of normalized or lower-case words is like its word too, but seldom differs from it.
    changes = {n: share(n, _is_inflected) for n in alike}
    lemma = max(alike, key=changes.__getitem__, default=0)
    if lemma and not changes[lemma] and len({row[0] for row in rows}) > _ENOUGH_TO_INFLECT:
        lemma = 0
    if not tag and len(places) > len(alike):
        warnings.warn(
            f"{file}: its tagset is not one that we know, so the words are tagged again", stacklevel=2
        )
    lempos = bool(lemma) and share(lemma, lambda _, cell: _LEMPOS.search(cell)) > 0.6
    return _Columns(tag, lemma, lempos, features)


def _is_inflected(word: str, lemma: str) -> bool:
    return "|" not in lemma and _LEMPOS.sub("", lemma).lower() != word.lower()
