"""The running text of a marked-up file, gathered from the bits between its tags."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from lexicon.text.passages import Passage, Word
from lexicon.text.readers.documents import Document, Reading
from lexicon.text.readers.layout import LONGEST_PASSAGE, cut
from lexicon.text.readers.notes import raised

# Stands for what is left out of a sentence, such as a formula, so that no nominal spans the place.
GAP = "[…]"

_BREAK = "\0"  # no decoded text holds one
_TOKEN = re.compile(r"\w+['’]?|\S")
_DECLARED = re.compile(
    rb"""[^<]{0,20}<.{0,1000}?(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.DOTALL | re.I
)
_TOLD_FROM_BYTES = ("ascii", "iso8859-1", "cp1252")
_SPACE_BEFORE_XML = re.compile(r"\A(\s+)(<\?xml\s[^>]*>)?")


class Flow:
    """The paragraph that is being gathered. Its passages go to `out`."""

    def __init__(self, document: Document, out: list[Passage]) -> None:
        self.document, self.out = document, out
        self.words: list[Word] = []
        self.size = 0
        self._parts: list[str] = []
        self._line = 1
        self._glued = False

    def add(self, text: str, line: int) -> None:
        """Add text that starts at `line`."""
        if self._glued or not self.size:
            trimmed = text.lstrip()
            if not trimmed:
                return
            if not self.size:
                self._line = line + text.count("\n", 0, len(text) - len(trimmed))
            text, self._glued = trimmed, False
        if text:
            self._parts.append(text)
            self.size += len(text)

    def add_raised(self, text: str, line: int) -> None:
        """Add text that is set above the line, unless it is a note's mark."""
        self.add(raised(self.since(max(self.size - 10, 0)), text), line)

    def take_back(self, start: int) -> str:
        """Remove the text from an offset on, with its words, and give it."""
        taken = self.since(start)
        while self.size > start:
            part = self._parts.pop()
            self.size -= len(part)
            if self.size < start:
                self._parts.append(part[: start - self.size])
                self.size = start
        while self.words and self.words[-1].end > start:
            self.words.pop()
        return taken

    def last(self) -> str:
        """The last character so far."""
        return self._parts[-1][-1] if self._parts else ""

    def since(self, start: int) -> str:
        """The text from an offset on."""
        text, parts = "", reversed(self._parts)
        while len(text) < self.size - start:
            text = next(parts) + text
        return text[len(text) - max(self.size - start, 0) :]

    def glue(self, *, before: bool = True) -> None:
        """Drop the white space after this place, and that `before` it."""
        while before and self.last().isspace():
            part = self._parts.pop()
            self.size -= len(part) - len(part.rstrip())
            self._parts += [part.rstrip()] if part.strip() else []
        self._glued = True

    def space(self, space: str = " ") -> None:
        """Separate two words, unless they are apart."""
        if not self.last().isspace():
            self.add(space, self._line)

    def line_break(self) -> None:
        """A break that the reader sees, which may end a title or fall inside a sentence."""
        if self.size:
            self.glue()
            self._parts.append(_BREAK)
            self.size += 1

    def flush_if_long(self, *, plain: bool = False) -> None:
        """Send the start of the paragraph to `out`, if it has grown too long to hold."""
        if self.size > 4 * LONGEST_PASSAGE and self.words:
            self.end()
        elif self.size > 4 * LONGEST_PASSAGE:
            text = "".join(self._parts)
            end = 0
            while len(text) - end > LONGEST_PASSAGE:
                end = cut(text, end)
            line = self._line + text.count("\n", 0, end)
            self._parts = [text[:end]]
            self.end(plain=plain)
            self.add(text[end:], line)

    def end(self, *, plain: bool = False) -> None:
        """End the paragraph. With `plain`, its line ends count as they do in a plain file."""
        if not self.size:
            return
        text = "".join(self._parts)
        if text == GAP:
            pass
        elif any(word.pos != "PUNCT" for word in self.words):  # some editions mark only the punctuation
            text = text.replace(_BREAK, "\n").rstrip()
            self.out += self.document.sentence(self._line, text, list(_all_words(text, self.words)))
        elif plain or _BREAK in text:
            lines = _lines(text, self._line, plain=plain)
            self.out += self.document.joined(lines)
        else:
            self.out += self.document.paragraph(self._line, text)
        self._parts, self.words, self.size = [], [], 0


def declared_text(reading: Reading, declaration: re.Pattern[bytes] = _DECLARED) -> Iterator[str]:
    """The text of a file that declares its encoding.

    Editors change the encoding and leave the declaration, so it counts only where the bytes cannot tell.
    """
    opening = reading.stream.peek()
    is_known = reading.encoding or opening.startswith(codecs.BOM_UTF8)
    if not is_known and (match := declaration.match(opening)):
        with suppress(LookupError):
            name = codecs.lookup(match[1].decode()).name
            if name not in _TOLD_FROM_BYTES and not name.startswith("utf"):
                reading = reading._replace(encoding=name)
    return reading.blocks()


def xml_text(reading: Reading) -> Iterator[str]:
    """The text of an XML file. Blank lines before its declaration, which XML forbids, are moved after it."""
    blocks = declared_text(reading)
    yield _SPACE_BEFORE_XML.sub(
        lambda found: (found[2] or "") + "\n" * found[1].count("\n"), next(blocks, "")
    )
    yield from blocks


def _lines(text: str, number: int, *, plain: bool) -> Iterator[tuple[int, str]]:
    for part in text.split(_BREAK):
        yield from enumerate(part.split("\n"), number) if plain else [(number, part)]
        number += part.count("\n")


def _all_words(text: str, marked: list[Word]) -> Iterator[Word]:
    """The marked words, and those that the markup left between them."""
    end = 0
    for word in [*marked, None]:
        start = word.start if word else len(text)
        if start > end and text[end:start] != " ":
            yield from (Word(match[0], *match.span()) for match in _TOKEN.finditer(text, end, start))
        if word:
            yield word
            end = word.end
