"""From a path to its bytes, and from bytes to text. Everything streams."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from lexicon.errors import InputError
from lexicon.text.limits import check_expansion, read_whole

STDIN = "-"
BLOCK = 1 << 18
LONGEST_LINE = 1 << 28
UTF16_CURE = "If it is UTF-16 with no byte-order mark, pass --encoding utf-16-le"

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\n]{0,1000}")


def label(path: str | Path) -> str:
    """What a message calls the file."""
    return "standard input" if str(path) == STDIN else str(path)


def suffix(path: str | Path) -> str:
    """The suffix that tells a file's format.

    >>> suffix("Romanzi.TXT.gz")
    '.txt'
    """
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    """A file, or standard input for `-`, unpacked if it is gzip. `peek` shows its opening."""
    try:
        with ExitStack() as stack:
            raw = sys.stdin.buffer if str(path) == STDIN else stack.enter_context(Path(path).open("rb"))
            stream: io.BufferedReader = io.BufferedReader(cast(Any, raw), BLOCK)
            stack.callback(stream.detach)  # or it would close standard input
            if stream.peek().startswith(b"\x1f\x8b"):
                unpacked = cast(Any, _BoundedGzip(stream, label(path)))
                stream = stack.enter_context(io.BufferedReader(unpacked, BLOCK))
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut short ({error})", label(path)) from error
    except FileNotFoundError as error:
        raise InputError("no such file", label(path)) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", label(path)) from error


def in_memory(stream: io.BufferedReader, kind: str, file: str) -> io.BufferedReader:
    """The same stream, read at once, so that one past the limit for its `kind` is refused before any work."""
    return io.BufferedReader(cast(Any, io.BytesIO(read_whole(stream, kind, file))), BLOCK)


def opening_text(opening: bytes, encoding: str | None = None) -> str:
    """Enough of a file's start, roughly decoded, to tell its format. In a binary file it holds a zero."""
    decoder = _decoder(encoding or ("utf-16" if opening.startswith(_UTF16_MARKS) else "utf-8"))
    decoder.errors = "replace"
    try:
        return decoder.decode(opening[: 1 << 14]).removeprefix("\ufeff")
    except UnicodeError:  # `decode` will name the cause
        return ""


def decode(stream: io.BufferedReader, file: str, encoding: str | None = None) -> Iterator[str]:
    """The text in blocks, with no byte-order mark and with `\\n` for each kind of line end."""
    decoder = _decoder(encoding) if encoding else None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, opening, final = 1, True, False
    while not final:
        block = stream.read(BLOCK)
        final = not block
        if decoder is None and not block.isascii():  # an ASCII opening says nothing of the rest
            block += stream.readline(BLOCK)
            encoding = _detect(block, file, line)
            decoder = _decoder(encoding)
        try:
            text = newlines.decode(decoder.decode(block, final) if decoder else block.decode(), final)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            reason = f"this is not {encoding} text. Save it as UTF-8, or name its encoding with --encoding"
            raise InputError(reason, file, line) from error
        if "\0" in text:
            raise _binary(file, line + text.count("\n", 0, text.index("\0")))
        line += text.count("\n")
        if text:
            yield text.removeprefix("\ufeff") if opening else text
            opening = False


def split_lines(blocks: Iterable[str], file: str) -> Iterator[str]:
    """The lines of a format that has a record on each, without their ends."""
    rest, count = "", 0
    for block in blocks:
        if len(rest) > LONGEST_LINE:
            raise InputError(f"a record may have at most {LONGEST_LINE:,} characters", file, count + 1)
        if "\n" not in block:
            rest += block
            continue
        *lines, rest = (rest + block).split("\n")
        count += len(lines)
        yield from lines
    if rest:
        yield rest


class _Counted:
    """Counts the bytes that are read from a stream, since a pipe cannot tell its position."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self.count = stream, 0

    def read(self, size: int = -1) -> bytes:
        block = self._stream.read(size)
        self.count += len(block)
        return block


class _BoundedGzip(gzip.GzipFile):
    """Stops unpacking at the limit on expansion."""

    def __init__(self, stream: io.BufferedReader, file: str) -> None:
        self._packed, self._unpacked, self._file = _Counted(stream), 0, file
        super().__init__(fileobj=cast(Any, self._packed), mode="rb")

    def seekable(self) -> bool:
        return False

    def read(self, size: int | None = -1) -> bytes:
        block = super().read(size)
        self._unpacked += len(block)
        check_expansion(self._packed.count, self._unpacked, self._file)
        return block


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # refuses the codecs that are not for text, too
    except (LookupError, UnicodeError) as error:
        raise InputError(f"unknown encoding {encoding!r}. Try utf-8, utf-16 or windows-1252") from error
    return codecs.getincrementaldecoder(encoding)()


def _detect(lines: bytes, file: str, line: int) -> str:
    if lines.startswith(_UTF16_MARKS):
        return "utf-16"
    if b"\0" in lines:
        raise _binary(file, line + lines.count(b"\n", 0, lines.index(b"\0")))
    # The first accented line decides for UTF-8, so that a damaged byte further on is reported. Judged as a
    # whole, that file would read as Windows-1252, with every accent wrong.
    first = _BEYOND_ASCII.search(lines)
    assert first
    with suppress(UnicodeError):
        if codecs.getincrementaldecoder("utf-8")().decode(first[0], final=len(first[0]) < 1000):
            return "utf-8"

    from charset_normalizer import from_bytes

    match = from_bytes(lines, cp_isolation=["cp1252"], preemptive_behaviour=False).best()
    if match is None:
        reason = "this is not UTF-8, UTF-16 or Windows-1252. If it is text, name its encoding with --encoding"
        raise InputError(reason, file, line + lines.count(b"\n", 0, first.start()))
    return match.encoding


def _binary(file: str, line: int) -> InputError:
    return InputError(f"this is binary data, not text. {UTF16_CURE}", file, line)
