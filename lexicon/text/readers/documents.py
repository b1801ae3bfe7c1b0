"""What each reader is given, and the documents that it finds in a file."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import unescape
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lexicon.errors import InputError
from lexicon.text.decoding import decode, in_memory, label, split_lines
from lexicon.text.limits import check_size
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.dates import year_of
from lexicon.text.readers.layout import Line, cut, paragraphs, pieces

# The elements that hold one document of a file that has many.
DOCUMENT_TAGS = frozenset({"doc", "document", "text", "article"})

_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)(\s[^\t]*?)?(/?)>")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")


class NoText(InputError):
    """A file is undamaged, but not a corpus: an error if it was named, and a warning if a folder holds it."""


class OnlyIncludes(NoText):
    """An XML file has no text but that of the files which it includes, and which are sources of their own."""


class Document(NamedTuple):
    """What the passages of one document share, and the language that it is read in."""

    name: str
    subcorpus: str
    year: int | None = None
    lang: str | None = None

    @property
    def origin(self) -> tuple[str, str, int | None]:
        """The first fields of each of its passages."""
        return self.name, self.subcorpus, self.year

    def part(self, metadata: Mapping[str, object], number: int) -> "Document":
        """A document inside this file, named by its id, or else by `number`."""
        names = (metadata.get(key) for key in ("id", "xml:id"))
        name = next((name for name in names if name not in (None, "")), number)
        return self._replace(name=f"{self.name}#{name}").described(metadata)

    def described(self, metadata: Mapping[str, object]) -> "Document":
        """This document with the subcorpus, and the year or date, that `metadata` gives."""
        subcorpus = str(metadata.get("subcorpus") or self.subcorpus)
        return self._replace(subcorpus=subcorpus, year=year_of(metadata) or self.year)

    def paragraph(self, line: int, text: str) -> Iterator[Passage]:
        """The passages of one paragraph that starts at `line`."""
        return (Passage(*self.origin, *piece) for piece in pieces(line, text))

    def record(self, line: int, text: str) -> Iterator[Passage]:
        """The passages of a text that is laid out like a plain file, all of which is at one `line`."""
        lines = ((line, part) for part in text.replace("\r\n", "\n").split("\n"))
        return self.joined(lines)

    def joined(self, lines: Iterable[Line], *, wrapped: bool = False) -> Iterator[Passage]:
        """A passage for each of the `paragraphs` that the lines make."""
        return (Passage(*self.origin, *found) for found in paragraphs(lines, self.lang, wrapped=wrapped))

    def sentence(
        self,
        line: int,
        text: str,
        words: Sequence[Word],
        segment: str | None = None,
        newdoc: str | None = None,
    ) -> Iterator[Passage]:
        """The passage of an annotated sentence. One that is too long is cut, and loses its tree and id."""
        if cut(text) == len(text):
            yield Passage(*self.origin, line, text, tuple(words), segment, newdoc)
            return
        first = 0
        while first < len(words):
            start = words[first].start
            limit = max(cut(text, start), words[first].end)
            last = next((n for n in range(first, len(words)) if words[n].end > limit), len(words))
            moved = (
                w._replace(start=w.start - start, end=w.end - start, head=None, deprel=None)
                for w in words[first:last]
            )
            yield Passage(*self.origin, line, text[start : words[last - 1].end], tuple(moved), None, newdoc)
            first = last


class Reading(NamedTuple):
    """An open file, and the user's options for it. `given` is whether the user named the file itself."""

    path: Path
    stream: io.BufferedReader
    document: Document
    encoding: str | None = None
    column: str | None = None
    lang: str = "it"
    given: bool = True

    @property
    def file(self) -> str:
        return label(self.path)

    def blocks(self) -> Iterator[str]:
        return decode(self.stream, self.file, self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(split_lines(self.blocks(), self.file), 1)

    def whole(self, kind: str) -> "Reading":
        """This reading with all its bytes in memory, within the limit for that `kind` of input."""
        return self._replace(stream=in_memory(self.stream, kind, self.file))

    def seekable(self, kind: str) -> BinaryIO:
        """The bytes, for a format that is read from its end."""
        if not self.stream.seekable():
            return self.whole(kind).stream
        check_size(self.stream.seek(0, io.SEEK_END), kind, self.file)
        self.stream.seek(0)
        return self.stream


class Tag(NamedTuple):
    """A line of markup in a file that need not be well-formed XML."""

    name: str
    opens: bool
    attributes: dict[str, str]


def parse_tag(line: str) -> Tag | None:
    """The tag, if the line is one and nothing else.

    >>> parse_tag('<doc id="a1">')
    Tag(name='doc', opens=True, attributes={'id': 'a1'})
    """
    line = line.strip()
    if len(line) > 5000 or not (match := _TAG.fullmatch(line)) or "</" in line[1:]:
        return None
    found = _ATTRIBUTE.findall(match[3]) if match[3] else ()
    attributes = {name.lower(): unescape("".join(values)) for name, *values in found}
    return Tag(match[2].lower(), not match[1] and not match[4], attributes)
