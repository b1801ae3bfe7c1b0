"""How large an input may be, where it must be held in memory or unpacked."""

import io
import zipfile

from lexicon.errors import InputError

MB = 1_000_000

# The most bytes of each kind of input that is read whole, after gzip is unpacked.
MOST_BYTES = {
    "a table": 250 * MB,
    "a workbook": 250 * MB,
    "a PDF": 1000 * MB,
    "a DOCX file": 1000 * MB,
    "an EPUB file": 1000 * MB,
    "an HTML page": 50 * MB,
    "a Markdown file": 20 * MB,
    "a LaTeX file": 10 * MB,
    "a subtitle file": 20 * MB,
    "a gettext catalogue": 100 * MB,
}
# The markup inside a workbook, a DOCX or an EPUB file.
MOST_UNPACKED = 1000 * MB
# Prose packs to a third of its size and markup to a thirtieth. What packs far better is filler.
MOST_EXPANSION, ALWAYS_UNPACKED = 200, 16 * MB

_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf", ".mp3", ".mp4", ".wav")


def check_size(size: int, kind: str, file: str) -> None:
    """Refuse more bytes than `MOST_BYTES` allows for this `kind` of input."""
    if size > MOST_BYTES[kind]:
        limit = f"{MOST_BYTES[kind] // MB:,} MB"
        reason = f"{kind} may have at most {limit}, and this has more"
        raise InputError(f"{reason}. Split it into smaller files", file)


def read_whole(stream: io.BufferedReader, kind: str, file: str) -> bytes:
    """All the bytes of an input. Reading stops at the limit for its `kind`."""
    whole = io.BytesIO()
    while block := stream.read(MB):
        check_size(whole.tell() + len(block), kind, file)
        whole.write(block)
    return whole.getvalue()


def check_expansion(packed: int, unpacked: int, file: str) -> None:
    """Refuse a small file that unpacks to a huge one."""
    if unpacked > max(ALWAYS_UNPACKED, MOST_EXPANSION * packed):
        reason = f"it unpacks to more than {MOST_EXPANSION} times its size, which no real text does"
        raise InputError(f"{reason}. If it is genuine, unpack it and give the text", file)


def check_archive(archive: zipfile.ZipFile, file: str) -> None:
    """Refuse a workbook, DOCX or EPUB file whose markup is too large, before any is unpacked."""
    parts = [part for part in archive.infolist() if not part.filename.lower().endswith(_MEDIA)]
    unpacked = sum(part.file_size for part in parts)
    if unpacked > MOST_UNPACKED:
        sizes = f"{unpacked // MB:,} MB, and the limit is {MOST_UNPACKED // MB:,} MB"
        raise InputError(f"it unpacks to {sizes}. Split it into smaller files", file)
    check_expansion(sum(part.compress_size for part in parts), unpacked, file)
