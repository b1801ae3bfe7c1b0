"""Opens the formats that are ZIP archives of XML."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from lexicon.errors import InputError
from lexicon.text.limits import check_archive
from lexicon.text.readers.documents import Reading

# zipfile raises RuntimeError for a password, and KeyError for a part that is missing.
_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, ParseError, EOFError, RuntimeError, KeyError)


@contextmanager
def open_archive(reading: Reading, kind: str) -> Iterator[zipfile.ZipFile]:
    """The archive, if it is within the limits for its `kind`. Damage in any part becomes an `InputError`."""
    try:
        with zipfile.ZipFile(reading.seekable(kind)) as archive:
            check_archive(archive, reading.file)
            yield archive
    except _DAMAGE as error:
        raise InputError(f"this is not {kind}, or it is damaged or has a password", reading.file) from error
