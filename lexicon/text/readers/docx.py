"""Word documents: the body, and then the notes."""

import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from lexicon.errors import InputError
from lexicon.text.decoding import BLOCK
from lexicon.text.limits import check_archive
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading

_PARTS = ("word/document.xml", "word/document2.xml", "word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was moved away, the second copy of a text box, a paragraph's tab stops, and formulas.
_SKIPPED = {"moveFrom", "del", "Fallback", "pPr", "oMath"}


def read_docx(reading: Reading) -> Iterator[Passage]:
    """One passage for each paragraph, with tracked changes accepted."""
    try:
        with zipfile.ZipFile(reading.seekable("a DOCX file")) as archive:
            check_archive(archive, reading.file)
            parts = [part for part in _PARTS if part in archive.namelist()]
            if not parts:
                raise InputError(
                    "this archive is no Word document. Unpack it, and give its folder", reading.file
                )
            texts = (text for part in parts for text in _paragraphs(archive, part))
            for number, text in enumerate(texts, 1):
                yield from reading.document.record(number, text)
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError) as error:
        raise InputError("this is no DOCX file, or it is damaged or has a password", reading.file) from error


def _paragraphs(archive: zipfile.ZipFile, part: str) -> Iterator[str]:
    done: list[str] = []
    open_paragraphs: list[list[str]] = [[]]  # a text box has paragraphs inside a paragraph
    skipped = 0
    in_text = False

    def start(name: str, _: object) -> None:
        nonlocal skipped, in_text
        name = name.rpartition(":")[2]
        if skipped or name in _SKIPPED:
            skipped += 1
        elif name == "p":
            open_paragraphs.append([])
        elif name in _CHARACTERS:
            open_paragraphs[-1].append(_CHARACTERS[name])
        in_text = name == "t" and not skipped

    def end(name: str) -> None:
        nonlocal skipped, in_text
        in_text = False
        if skipped:
            skipped -= 1
        elif name.rpartition(":")[2] == "p":
            done.append("".join(open_paragraphs.pop()))

    def text(data: str) -> None:
        if in_text:
            open_paragraphs[-1].append(data)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
    with archive.open(part) as file:
        while block := file.read(BLOCK):
            parser.Parse(block)
            yield from done
            done.clear()
    parser.Parse(b"", True)
    yield from done
