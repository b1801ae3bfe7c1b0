"""EPUB books: their HTML pages, in reading order."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import unquote
from xml.etree import ElementTree

from lexicon.errors import InputError
from lexicon.text.passages import Passage
from lexicon.text.readers.archives import open_archive
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.html import read_html


def read_epub(reading: Reading) -> Iterator[Passage]:
    """One passage for each block of each chapter. Its `line` is the chapter's number."""
    with open_archive(reading, "an EPUB file") as archive:
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        path = next((root.get("full-path", "") for root in container.iterfind(".//{*}rootfile")), "")
        package = ElementTree.fromstring(archive.read(path))
        book = reading.document.described({"date": package.findtext("{*}metadata//{*}date")})
        locked = _encrypted(archive)
        for number, name in enumerate(_chapters(package, posixpath.dirname(path)), 1):
            if name in locked:
                raise InputError("this EPUB file is locked by DRM, and cannot be read", reading.file)
            with archive.open(name) as page:
                stream = io.BufferedReader(cast(Any, page))
                passages = read_html(reading._replace(stream=stream, document=book))
            yield from (passage._replace(line=number, year=book.year) for passage in passages)


def _chapters(package: ElementTree.Element, folder: str) -> Iterator[str]:
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    for reference in package.iterfind("{*}spine/{*}itemref"):
        item = items[reference.get("idref")]
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            yield posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))


def _encrypted(archive: zipfile.ZipFile) -> set[str]:
    """The parts that are encrypted. In a book without DRM these are only fonts."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listed = ElementTree.fromstring(archive.read("META-INF/encryption.xml"))
    return {unquote(part.get("URI", "")) for part in listed.iterfind(".//{*}CipherReference")}
