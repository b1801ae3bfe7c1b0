"""The files that an XML file takes in by XInclude, as a `teiCorpus` does with its texts."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lexicon.errors import InputError
from lexicon.text.decoding import open_bytes
from lexicon.text.readers.documents import Document, Reading
from lexicon.text.readers.flow import declared_text
from lexicon.text.readers.xml import find_includes, may_include


def included_files(path: Path, encoding: str | None, year: int | None) -> Iterator[tuple[Path, int | None]]:
    """Each file that the text of this one includes, with the year that it inherits.

    Only files in its own folder, or below, are taken: a text from elsewhere cannot pull in private files.
    """
    if not may_include(path):
        return
    with open_bytes(path) as stream:
        blocks = declared_text(Reading(path, stream, Document("", ""), encoding))
        if not any("/XInclude" in block or "<xi:include" in block for block in blocks):
            return

    with open_bytes(path) as stream:
        includes = find_includes(Reading(path, stream, Document("", "", year), encoding))
    folder = path.parent.resolve()
    for attributes, line, inherited in includes:
        href = attributes.get("href", "")
        target = path.parent / unquote(href)
        if "xpointer" in attributes or not href:
            reason = "an include of part of a file (xpointer) cannot be read. Include whole files"
        elif urlsplit(href.partition("/")[0]).scheme or not target.resolve().is_relative_to(folder):
            cure = "Copy that file in, or give it by itself"
            reason = f"it includes {href}, which is outside its folder. {cure}"
        elif not target.is_file():
            reason = f"it includes {href}, and there is no such file"
        else:
            yield target, inherited
            continue
        raise InputError(reason, path, line)
