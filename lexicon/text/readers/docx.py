"""Word documents: the body, and then the notes."""

import zipfile
from collections.abc import Iterator, Mapping
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.archives import open_archive
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.notes import raised, without_typed_marks

_PARTS = ("word/document.xml", "word/document2.xml", "word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was deleted or moved away, the second copy of a text box, formulas, and a ruby's reading.
_SKIPPED = {"del", "moveFrom", "Fallback", "oMath", "rt"}
_UNSEEN = ("vanish", "strike", "dstrike")
_OFF = ("0", "false", "off")

# A run's properties by name, with their values: {"vertAlign": "superscript"}.
Formatting = dict[str, str]


def read_docx(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph, with tracked changes accepted, and without hidden text."""
    with open_archive(reading, "a DOCX file") as archive:
        parts = [part for part in _PARTS if part in archive.namelist()]
        if not parts:
            reason = "this archive is not a Word document. Unpack it, and give its folder"
            raise InputError(reason, reading.file)
        styles = _styles(archive)
        texts = (text for part in parts for text in _paragraphs(archive.open(part), styles))
        for number, text in enumerate(texts, 1):
            yield from reading.document.record(number, without_typed_marks(text))


def _paragraphs(part: IO[bytes], styles: Mapping[str, Formatting]) -> Iterator[str]:
    """The paragraphs' texts. That of a text box comes before the paragraph which holds it."""
    around: list[Element] = []
    held = ""  # the paragraphs whose marks are deleted, and which so run on into the next
    for event, element in iterparse(part, ("start", "end")):
        if event == "start":
            around.append(element)
            continue
        around.pop()
        if _name(element.tag) == "p" and around:
            if _SKIPPED.isdisjoint(_name(outer.tag) for outer in around):
                style = styles.get(_formatting(element.find("{*}pPr")).get("pStyle", ""), {})
                held = _text(element, style, styles, held)
                mark = _formatting(element.find("{*}pPr/{*}rPr"))
                if not any(mark.get(name, "0") not in _OFF for name in ("del", "moveFrom", "vanish")):
                    yield held
                    held = ""
            around[-1].remove(element)
        elif held and _name(element.tag) in ("tc", "txbxContent", "footnote", "endnote", "body"):
            yield held
            held = ""


def _text(paragraph: Element, style: Formatting, styles: Mapping[str, Formatting], text: str) -> str:
    """`text` with a paragraph's runs after it. One note's mark may take several runs."""
    mark = ""
    for run in _runs(paragraph):
        own = _formatting(run.find("{*}rPr"))
        formatting = style | styles.get(own.get("rStyle", ""), {}) | own
        if any(formatting.get(name, "0") not in _OFF for name in _UNSEEN):
            continue
        pieces = ((_name(piece.tag), piece.text or "") for piece in run)
        written = "".join(piece if name == "t" else _CHARACTERS.get(name, "") for name, piece in pieces)
        position = formatting.get("position", "")
        if formatting.get("vertAlign") == "superscript" or (position.isdecimal() and int(position) > 3):
            mark += written
        elif written:
            text, mark = text + (mark and raised(text[-10:], mark)) + written, ""
    return text + (mark and raised(text[-10:], mark))


def _runs(paragraph: Element) -> Iterator[Element]:
    ahead = [paragraph]
    while ahead:
        element = ahead.pop()
        if (name := _name(element.tag)) == "r":
            yield element
        if name not in _SKIPPED:
            ahead += reversed(element)


def _styles(archive: zipfile.ZipFile) -> dict[str, Formatting]:
    """Each style's formatting of runs, with what it takes from the styles that it is based on."""
    if "word/styles.xml" not in archive.namelist():
        return {}
    defined = fromstring(archive.read("word/styles.xml")).iterfind("{*}style")
    by_id = {_attribute(style, "styleId"): style for style in defined}
    styles: dict[str, Formatting] = {}
    for name in by_id:
        formatting: Formatting = {}
        parent, seen = name, set()
        while parent in by_id and parent not in seen:
            seen.add(parent)
            formatting = _formatting(by_id[parent].find("{*}rPr")) | formatting
            parent = _formatting(by_id[parent]).get("basedOn", "")
        styles[name] = formatting
    return styles


def _formatting(properties: Element | None) -> Formatting:
    return {} if properties is None else {_name(one.tag): _attribute(one, "val") for one in properties}


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if _name(key) == name), "")


def _name(tag: str) -> str:
    """Without its namespace, which differs between strict and transitional documents."""
    return tag.rpartition("}")[2]
