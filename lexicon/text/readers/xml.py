"""TEI and other XML. Expat streams, knows its line, and has no means to fetch an entity or a DTD."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from lexicon.errors import InputError
from lexicon.text.decoding import suffix
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.alternatives import ALTERNATIVES, Node, Text, chosen, local_name, read_ahead
from lexicon.text.readers.dates import HeaderDates, is_date_field
from lexicon.text.readers.documents import DOCUMENT_TAGS, Document, OnlyIncludes, Reading
from lexicon.text.readers.flow import GAP, Flow, xml_text
from lexicon.text.readers.hyphenation import HYPHENS
from lexicon.text.readers.tagsets import given_lemma, universal

# An XInclude's attributes, its line, and the year of the text around it.
Include = tuple[dict[str, str], int, int | None]

_TEI = {"tei", "tei.2", "teicorpus"}
_NOTES = {"note", "authorialnote", "footnote", "fn"}
_PARAGRAPHS = {
    *("p", "para", "ab", "head", "s", "u", "lg", "item", "li", "cell", "td", "speaker", "stage"),
    *_NOTES,
}
_BLOCKS = _PARAGRAPHS | DOCUMENT_TAGS | _TEI | {"body", "div", "list", "table", "row", "sp", "figure", "gap"}
_INLINE = {"hi", "emph", "foreign", "name", "term", "ref", "choice", "b", "i", "em", "strong", "span", "a"}
_SKIPPED = {
    *("teiheader", "header", "metadata", "meta", "script", "style", "del"),
    *("journal-meta", "article-id", "contrib-group", "aff", "pub-date", "permissions", "ref-list"),  # JATS
    "indexterm",  # DocBook
}
_SKIPPED_IN_TEI = {
    *("front", "back", "facsimile", "sourcedoc", "standoff", "fw", "figdesc", "desc", "rdg", "index", "am"),
    *("surplus", "metamark", "interp", "interpgrp", "fs", "wit", "witdetail", "listwit", "listapp"),
    *("listperson", "listorg", "taxonomy"),  # a corpus keeps these parts of its header in files of their own
}
_WORDS = {"w", "pc", "word", "tok", "token"}
_RAISED = re.compile(r"\bsup(?:er(?:script)?)?\b|apice|note|^(?:fn|bibr)$", re.IGNORECASE)


def read_xml(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph; in TEI, of the body alone."""
    walker = _Walker(reading.document)
    has_text = False
    for passage in _walk(walker, reading):
        has_text = True
        yield passage
    if walker.includes and not may_include(reading.path):
        reason = "an include can be followed only from a file whose name ends in .xml or .tei"
        raise InputError(reason, reading.file, walker.includes[0][1])
    if walker.includes and not has_text:
        raise OnlyIncludes("its text is in the files that it includes", reading.file)


def may_include(path: Path) -> bool:
    """Whether a file's includes are followed. Those of a stream cannot be, as it has no folder."""
    return suffix(path) in (".xml", ".tei") and path.is_file()


def find_includes(reading: Reading) -> list[Include]:
    """The XIncludes that stand in the text, and not in a header."""
    walker = _Walker(reading.document)
    for _ in _walk(walker, reading):
        pass
    return walker.includes


def _walk(walker: "_Walker", reading: Reading) -> Iterator[Passage]:
    try:
        for block in xml_text(reading):
            walker.parser.Parse(block)
            yield from walker.out
            walker.out.clear()
        walker.parser.Parse("", True)
    except expat.ExpatError as error:
        reason = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(reason, reading.file, error.lineno) from error
    except RecursionError as error:
        raise InputError(
            "the elements in a <choice> or <app> are nested too deeply", reading.file, walker.line
        ) from error
    walker.flow.end(plain=True)
    yield from walker.out + walker.notes


class _Open(NamedTuple):
    """An element that has started. `role` is what its end must do; `document` is the one around it."""

    name: str
    role: str
    attributes: dict[str, str]
    start: int
    document: Document


class _Walker:
    """Turns the parser's events into passages.

    An element that we do not know is inline if text stands beside it, and else a block.
    """

    def __init__(self, document: Document) -> None:
        self.file = document
        self.out: list[Passage] = []
        self.flow = Flow(document, self.out)
        self.around_notes: list[Flow] = []
        self.notes: list[Passage] = []
        self.open: list[_Open] = []
        self.skipped: list[str] = []
        self.parts: list[Word] = []
        self.includes: list[Include] = []
        self.dates = HeaderDates()
        self.year: int | None = None
        self.replayed_line = 0
        self.paragraphs = self.documents = 0
        self.is_tei = self.is_act = self.may_end = False
        self.hyphen_force: str | None = None
        self.parser = expat.ParserCreate()
        self.parser.UseForeignDTD(True)  # so that &agrave; is reported, not refused, with its DTD unread
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.SkippedEntityHandler = self._entity

    @property
    def line(self) -> int:
        return self.replayed_line or self.parser.CurrentLineNumber

    def start(self, name: str, attributes: dict[str, str]) -> None:
        is_include = name == "xi:include" or "XInclude" in attributes.get("xmlns", "")
        name = local_name(name)
        if not self.open:
            self.is_tei, self.is_act = "tei-c.org" in attributes.get("xmlns", ""), name == "akomantoso"
        if is_include and not self.skipped:
            self.includes.append((attributes, self.line, self.flow.document.year))
            self.skipped.append(name)
        elif self.skipped or name in _SKIPPED or (self.is_tei and name in _SKIPPED_IN_TEI):
            self.skipped.append(name)
            self.dates.element(self.skipped, attributes)
        elif name in ALTERNATIVES and (self.is_tei or self.paragraphs):
            read_ahead(self.parser, Node(name, attributes, self.parser.CurrentLineNumber, []), self._replay)
        else:
            self._start_element(name, attributes)

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        if name in _TEI:
            self.is_tei, self.dates, self.year = True, HeaderDates(), None
        if self.may_end and name not in _INLINE:
            self._end_paragraph()
        self.may_end = False
        document, role = self.flow.document, "inline"
        if name == "pc":
            self.hyphen_force = attributes.get("force", "weak")
        if name in _NOTES:
            role = "note"
            self.around_notes.append(self.flow)
            self.flow = Flow(document, self.notes)
        elif name in _WORDS and attributes.get("force") != "weak":  # a weak sign stands inside a word
            role = "word"
            self._start_word(name, attributes)
        elif name in ("lb", "pb", "cb", "eol", "eop"):
            if attributes.get("break") == "no" or "breakWith" in attributes:
                self._join_word()
            else:
                self.flow.space("\n")
        elif name in ("formula", "math", "inline-formula"):
            role = "formula"
        elif name == "sup" or (name in ("hi", "ref", "xref") and _is_raised(attributes)):
            role = "raised"
        elif name in ("l", "br"):
            self.flow.line_break()
        elif name in _BLOCKS:
            role = "block"
            self._end_paragraph()
            self._start_document(name, {key.lower(): value for key, value in attributes.items()})
        elif not (self.paragraphs or self.flow.size or name in _INLINE):
            role = "unknown"
        self.paragraphs += name in _PARAGRAPHS
        self.open.append(_Open(name, role, attributes, self.flow.size, document))

    def end(self, _: str) -> None:
        if self.skipped:
            self.skipped.pop()
            if not self.skipped and self.dates.year != self.year:
                self.year = self.dates.year
                self.flow.document = self.flow.document.described({"year": self.year})
            return
        element = self.open.pop()
        if element.role == "word":
            self._end_word(element)
        elif element.role == "note":
            self.flow.end()
            self.flow = self.around_notes.pop()
        elif element.role == "block":
            self._end_paragraph()
            self.flow.document = element.document
        elif element.role == "raised":
            self.flow.add_raised(self.flow.take_back(element.start), self.line)
        elif element.role == "formula":
            self.flow.take_back(element.start)
            self.flow.add(GAP, self.line)
        elif element.role == "unknown":
            self.may_end = True
            is_field = self.open and self.open[-1].name in DOCUMENT_TAGS
            if is_field and not self.is_tei and is_date_field(element.name):
                self.flow.document = self.flow.document.described({element.name: self.flow.since(0)})
        self.paragraphs -= element.name in _PARAGRAPHS

    def text(self, text: str) -> None:
        if self.skipped:
            self.dates.text(self.skipped, text)
        elif not text.isspace():
            self.may_end = False
            if self.hyphen_force and self.open[-1].name != "pc":
                self.hyphen_force = None
            self.flow.add(text, self.line)
            if self.open[-1].role != "word":
                self.flow.flush_if_long(plain=not self.paragraphs)
        elif self.flow.words:
            self.flow.space()
        elif self.flow.size and self.open[-1].name != "subst":
            self.flow.add(text, 0)

    def _entity(self, name: str, _: bool) -> None:
        if handler := self.parser.CharacterDataHandler:
            handler(unescape(f"&{name};"))

    def _replay(self, node: Node | Text) -> None:
        """Walk what was read ahead, with one reading for each set of alternatives."""
        self.replayed_line = node.line
        if isinstance(node, Text):
            self.text(node.text)
        elif node.name in ALTERNATIVES and not self.skipped:
            self._start_element("choice", {})
            for child in chosen(node):
                self._replay(child)
            self.end(node.name)
        else:
            self.start(node.name, node.attributes)
            for child in node.children:
                self._replay(child)
            self.end(node.name)
        self.replayed_line = 0

    def _join_word(self) -> None:
        """A word goes on after a break. An unmarked hyphen may be its own, and is judged later."""
        flow = self.flow
        flow.glue()
        if not flow.size or flow.last() not in HYPHENS or self.hyphen_force == "strong":
            return
        hyphen = flow.take_back(flow.size - 1)
        if self.parts and self.parts[-1].form == hyphen:
            self.parts.pop()
        if not (self.hyphen_force or flow.words or self.open[-1].role == "word"):
            flow.add(f"{hyphen}\n", self.line)
        flow.glue(before=False)

    def _start_document(self, name: str, attributes: dict[str, str]) -> None:
        document = self.flow.document
        if not self.open or self.is_act or (self.is_tei and name not in _TEI):
            self.flow.document = document.described(attributes)
        elif name in _TEI or name in DOCUMENT_TAGS:
            if name in _TEI or document.name == self.file.name or "id" in attributes:
                self.documents += 1
                document = document._replace(name=self.file.name).part(attributes, self.documents)
            self.flow.document = document.described(attributes)

    def _end_paragraph(self) -> None:
        self.flow.end(plain=not self.paragraphs)
        self.may_end = False
        if not self.around_notes:
            self.out += self.notes
            self.notes.clear()

    def _start_word(self, name: str, attributes: dict[str, str]) -> None:
        if self.open and self.open[-1].role == "word":
            return
        self.flow.flush_if_long()
        if attributes.get("join") in ("left", "both"):
            self.flow.glue()
        elif name != "pc" and self.flow.words and self.flow.last() not in "'’([«“-":
            self.flow.space()  # <w>ferro</w><w>da</w>

    def _end_word(self, element: _Open) -> None:
        flow, attributes = self.flow, element.attributes
        written = flow.since(element.start)
        form = written.strip()
        start = element.start + len(written) - len(written.lstrip())
        if self.open and self.open[-1].role == "word":
            self.parts.append(_word(form or attributes.get("norm", ""), 0, 0, element))
        elif self.parts:  # a contraction, whose words share its span
            flow.words += (word._replace(start=start, end=start + len(form)) for word in self.parts if form)
            self.parts.clear()
        elif form:
            flow.words.append(_word(form, start, start + len(form), element))
        if attributes.get("join") in ("right", "both"):
            flow.glue()


def _is_raised(attributes: dict[str, str]) -> bool:
    names = ("rend", "rendition", "style", "type", "ref-type")
    return any(_RAISED.search(attributes.get(name, "")) for name in names)


def _word(form: str, start: int, end: int, element: _Open) -> Word:
    attributes = element.attributes
    # ParlaMint writes msd="UPosTag=NOUN|Number=Sing".
    described = dict(pair.split("=", 1) for pair in attributes.get("msd", "").split("|") if "=" in pair)
    tag = described.pop("UPosTag", None) or attributes.get("pos") or attributes.get("type", "")
    pos, features = universal("PUNCT" if element.name == "pc" else tag)
    features = "|".join(map("=".join, described.items())) or features
    return Word(form, start, end, given_lemma(attributes.get("lemma")), pos, features)
