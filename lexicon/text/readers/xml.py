"""TEI and other XML. Expat streams, knows its line, and has no means to fetch an entity or a DTD."""

from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple
from xml.parsers import expat

from lexicon.errors import InputError
from lexicon.text.passages import Passage, Word
from lexicon.text.readers.documents import DOCUMENT_TAGS, Document, Reading, year_in
from lexicon.text.readers.flow import Flow, declared_text
from lexicon.text.readers.tagsets import given_lemma, universal

_TEI = {"tei", "tei.2", "teicorpus"}
_PARAGRAPHS = {
    "p",
    "para",
    "ab",
    "head",
    "s",
    "u",
    "lg",
    "item",
    "li",
    "cell",
    "td",
    "speaker",
    "stage",
    "note",
}
_BLOCKS = _PARAGRAPHS | DOCUMENT_TAGS | _TEI | {"body", "div", "list", "table", "row", "sp", "figure", "gap"}
_INLINE = {"hi", "emph", "foreign", "name", "term", "ref", "choice", "b", "i", "em", "strong", "span", "a"}
_SKIPPED = {"teiheader", "header", "metadata", "script", "style"}
_SKIPPED_IN_TEI = {
    "front",
    "back",
    "facsimile",
    "sourcedoc",
    "standoff",
    "del",
    "fw",
    "figdesc",
    "desc",
    "rdg",
}
_UNEDITED = {"sic", "orig", "abbr"}
_WORDS = {"w", "pc", "word", "tok", "token"}
# The parts of a TEI header that date the text, best first. The last dates the electronic edition.
_DATED = ("creation", "sourcedesc", "settingdesc", "publicationstmt")


def read_xml(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph; in TEI, of the body alone."""
    walker = _Walker(reading.document)
    try:
        for block in walker.trimmed(declared_text(reading)):
            walker.parser.Parse(block)
            yield from walker.out
            walker.out.clear()
        walker.parser.Parse("", True)
    except expat.ExpatError as error:
        reason = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(reason, reading.file, error.lineno + walker.blank_lines) from error
    walker.flow.end(plain=True)
    yield from walker.out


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
        self.years: dict[str, int] = {}
        self.paragraphs = self.documents = self.blank_lines = 0
        self.is_tei = self.may_end = False
        self.parser = expat.ParserCreate()
        self.parser.UseForeignDTD(True)  # so that &agrave; is reported, not refused, with its DTD unread
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text
        self.parser.SkippedEntityHandler = lambda name, _: self.text(unescape(f"&{name};"))

    def trimmed(self, blocks: Iterable[str]) -> Iterator[str]:
        """Without the blank lines that XML forbids before its declaration."""
        for place, block in enumerate(blocks):
            if not place:
                self.blank_lines = block.count("\n", 0, len(block) - len(block.lstrip()))
            yield block if place else block.lstrip()

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber + self.blank_lines

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2].lower()
        if self.skipped or self._is_skipped(name):
            self.skipped.append(name)
            if name == "date":
                self._date(attributes.get("when") or attributes.get("from") or attributes.get("notBefore"))
            return
        self.is_tei = self.is_tei or name in _TEI
        if self.may_end and name not in _INLINE:
            self._end_paragraph()
        self.may_end = False
        document, role = self.flow.document, "inline"
        if name == "note":
            role = "note"
            self.around_notes.append(self.flow)
            self.flow = Flow(document, self.notes)
        elif name in _WORDS:
            role = "word"
            self._start_word(name, attributes)
        elif name in ("lb", "pb", "cb"):
            if attributes.get("break") == "no":
                self.flow.glue()
            else:
                self.flow.space("\n")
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
            if self.skipped.pop() == "teiheader":
                year = next((self.years[part] for part in _DATED if part in self.years), None)
                self.flow.document = self.flow.document.described({"year": year})
                self.years.clear()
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
        elif element.role == "unknown":
            self.may_end = True
        self.paragraphs -= element.name in _PARAGRAPHS

    def text(self, text: str) -> None:
        if self.skipped:
            if self.skipped[-1] == "date":
                self._date(text)
        elif not text.isspace():
            self.may_end = False
            self.flow.add(text, self.line)
            if self.open[-1].role != "word":
                self.flow.bound(plain=not self.paragraphs)
        elif self.flow.words:
            self.flow.space()
        elif self.flow.size and self.open[-1].name not in ("choice", "app", "subst"):
            self.flow.add(text, 0)

    def _is_skipped(self, name: str) -> bool:
        if name in _UNEDITED:
            return bool(self.open) and self.open[-1].name == "choice"
        return name in _SKIPPED or (self.is_tei and name in _SKIPPED_IN_TEI)

    def _date(self, date: str | None) -> None:
        part = next((part for part in _DATED if part in self.skipped), None)
        if part and (year := year_in(date)):
            self.years[part] = min(year, self.years.get(part, year))  # the first edition

    def _start_document(self, name: str, attributes: dict[str, str]) -> None:
        document = self.flow.document
        if not self.open or (self.is_tei and name not in _TEI):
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
        self.flow.bound()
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


def _word(form: str, start: int, end: int, element: _Open) -> Word:
    attributes = element.attributes
    # ParlaMint writes msd="UPosTag=NOUN|Number=Sing".
    described = dict(pair.split("=", 1) for pair in attributes.get("msd", "").split("|") if "=" in pair)
    tag = described.pop("UPosTag", None) or attributes.get("pos") or attributes.get("type", "")
    pos, features = universal("PUNCT" if element.name == "pc" else tag)
    features = "|".join(map("=".join, described.items())) or features
    return Word(form, start, end, given_lemma(attributes.get("lemma")), pos, features)
