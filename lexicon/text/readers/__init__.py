"""Corpora in any format, as one stream of passages."""

import warnings
from collections.abc import Iterator
from pkgutil import resolve_name

from lexicon.errors import InputError
from lexicon.text.decoding import open_bytes
from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Document, NoText, OnlyIncludes, Reading
from lexicon.text.readers.formats import READERS, find_format
from lexicon.text.readers.hyphenation import mended
from lexicon.text.readers.sources import Paths, Source, find_sources

__all__ = ["FORMATS", "Source", "find_sources", "read_passages", "read_source"]

FORMATS = tuple(READERS)


def read_passages(
    paths: Paths,
    *,
    lang: str = "it",
    encoding: str | None = None,
    format: str | None = None,
    column: str | None = None,
) -> Iterator[Passage]:
    """Read a corpus in any format, as one stream of paragraphs.

    Args:
        paths: Files and folders of text. `-` is standard input.
        lang: The language whose side of a bilingual file is read.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.
        format: The files' format, if neither their names nor their openings show it.
        column: The column of a table, or the field of a JSON record, that holds the text.

    Yields:
        Each passage with its `text`, `document`, `line`, `subcorpus` and `year`, in order.

    Raises:
        InputError: A file is missing, damaged, too large, or in a format that cannot be read.
    """
    for source in find_sources(paths, encoding=encoding):
        yield from read_source(source, lang=lang, encoding=encoding, format=format, column=column)


def read_source(
    source: Source,
    *,
    lang: str = "it",
    encoding: str | None = None,
    format: str | None = None,
    column: str | None = None,
) -> Iterator[Passage]:
    """The passages of one file, in order.

    `encoding` and `format` (one of `FORMATS`) are told from the file unless they are given. `column` names
    the text's column in a table, or its field in JSON Lines. Of a bilingual file, the side in `lang` is read.
    """
    if format and format.lower() not in READERS:
        raise InputError(f"unknown format {format!r}. Choose from {', '.join(FORMATS)}")
    try:
        with open_bytes(source.path) as stream:
            name = format or find_format(source.path, stream.peek(), encoding=encoding, column=column)
            document = Document(source.name, source.subcorpus, source.year, lang)
            reading = Reading(source.path, stream, document, encoding, column, lang, source.given)
            passages = mended(resolve_name(f"{__name__}.{READERS[name.lower()]}")(reading), lang)
            if (first := next(passages, None)) is None:
                raise NoText("there is no text in it", reading.file)
            yield first
            yield from passages
    except OnlyIncludes:
        return
    except NoText as error:
        if source.given:
            raise
        warnings.warn(f"skipped {error}", stacklevel=2)
