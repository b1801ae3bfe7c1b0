"""The files of a corpus, and the names that they go by."""

import os
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lexicon.errors import InputError, some_of
from lexicon.text.decoding import STDIN, UTF16_CURE, open_bytes, opening_text, suffix
from lexicon.text.readers import unread
from lexicon.text.readers.formats import SUFFIXES, packed_format
from lexicon.text.readers.includes import included_files

Paths = str | Path | Iterable[str | Path]

_SYSTEM = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "$recycle.bin", "icon\r"}


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read. `path` is absolute, or `-` for standard input. `name` is what users and IRIs call it.

    `size` is in bytes on disk. `given` is whether the user named the file itself, and not its folder. `year`
    is that of the file which includes this one.
    """

    path: Path
    name: str
    subcorpus: str
    size: int
    given: bool = True
    year: int | None = None


def find_sources(paths: Paths, *, encoding: str | None = None) -> list[Source]:
    """The files given, those in the folders given and those that they include, each once, in order of name.

    `encoding` is needed only to tell UTF-16 with no mark from a binary file.
    """
    if hasattr(paths, "columns"):
        cure = "save the table with a `text` column, and give its path"
        raise InputError(f"a corpus is read from files: {cure}")
    found: list[Source] = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if str(path) == STDIN:
            found.append(Source(path, "stdin", "stdin", 0))
        elif os.path.isdir(path := path.expanduser()):  # noqa: PTH112 (Path.is_dir can raise)
            found += _folder(path, encoding)
        else:
            found.append(_file(path, encoding))
    # A file that is reached twice takes its name from the outermost folder, in whatever order they came.
    found.sort(key=lambda source: (source.name.count("/"), not source.given, source.name))
    distinct = {os.path.realpath(source.path): source for source in found}
    for source in list(distinct.values()):
        _add_included(source, distinct, encoding, set())
    return sorted(_told_apart(list(distinct.values())), key=lambda source: source.name)


def _add_included(source: Source, found: dict[str, Source], encoding: str | None, seen: set[str]) -> None:
    """Add the files that an XML source includes to those `found`, which are under their real paths."""
    for path, year in included_files(source.path, encoding, source.year):
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            relative = Path(source.name).parent / os.path.relpath(path, source.path.parent)
            name = _printable(relative.as_posix())
            new = Source(_absolute(path), name, source.subcorpus, path.stat().st_size, given=False)
            found[real] = replace(found.get(real, new), year=year)
            _add_included(found[real], found, encoding, seen)


def _file(path: Path, encoding: str | None) -> Source:
    size = 0  # of a pipe, which can be opened only once
    if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
        if reason := _fault(path, encoding):
            raise InputError(reason, path)
        size = path.stat().st_size
    name = _printable(path.name)
    return Source(_absolute(path), name, _stem(name), size)


def _stem(name: str) -> str:
    return Path(name[:-3] if name.lower().endswith(".gz") else name).stem


def _folder(folder: Path, encoding: str | None) -> list[Source]:
    root = _absolute(folder)
    sources = []
    skipped: dict[str, list[str]] = defaultdict(list)
    for path in _walk(root, set()):
        relative = path.relative_to(root)
        name, kind = _printable(relative.as_posix()), suffix(path)
        known = kind in SUFFIXES or kind == ".txt"
        size = path.stat().st_size if path.is_file() else 0
        if size and not known and (refused := unread.by_suffix(kind)):
            skipped[f". {refused.reason}"].append(name)
        elif not size or kind == ".bak" or (not known and _fault(path, encoding)):
            skipped[", as empty or not a corpus"].append(name)
        else:
            subcorpus = name.partition("/")[0] if "/" in name else _stem(name)
            sources.append(Source(path, name, subcorpus, size, given=False))
    for reason, names in skipped.items():
        warnings.warn(f"{folder}: skipped {some_of(names, 5)}{reason}", stacklevel=3)
    if not sources:
        raise InputError("this folder holds no text that can be read", folder)
    return sources


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in seen:  # a link can lead back
        return
    seen.add(real)
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from error
    if {"manifest.json", "lexicon.ttl"} <= {child.name for child in children}:
        warnings.warn(f"{folder}: skipped, because it is a lexicon", stacklevel=2)
        return
    for child in children:
        if child.name.startswith((".", "~$")) or child.name.endswith("~") or child.name.lower() in _SYSTEM:
            continue
        yield from _walk(child, seen) if child.is_dir() else [child]


def _fault(path: Path, encoding: str | None) -> str | None:
    """Why a file cannot be a corpus, or None if it can."""
    with open_bytes(path) as stream:
        opening = stream.peek()
    if not opening:
        return "the file is empty"
    if packed_format(opening) or SUFFIXES.get(suffix(path)) in ("pdf", "docx", "epub", "table"):
        return None
    before, zero, _ = opening_text(opening, encoding).partition("\0")
    if zero and (refused := unread.by_suffix(suffix(path)) or unread.by_content(opening)):
        return refused.reason
    if zero:
        line = before.count("\n") + 1
        return f"this is binary, not text: line {line} has a zero byte. {UTF16_CURE}"
    return None


def _told_apart(sources: list[Source]) -> list[Source]:
    """Put its folder's name before each name that is not unique, until all are."""
    while True:
        counts = Counter(source.name for source in sources)
        longer = [_longer(source) if counts[source.name] > 1 else source for source in sources]
        if longer == sources:
            return sources
        sources = longer


def _longer(source: Source) -> Source:
    parts = source.path.parts[1:][-source.name.count("/") - 2 :]
    return replace(source, name=_printable("/".join(parts))) if parts else source


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps the name that the user knows)


def _printable(name: str) -> str:
    """The name in NFC. macOS decomposes accents, and an old archive may hold names that are not UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
