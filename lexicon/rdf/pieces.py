"""Cuts a lexicon's Turtle into documents of bounded size, without parsing it."""

import re
from collections.abc import Iterator
from pathlib import Path

from lexicon.errors import InputError

_PREFIXES = re.compile(rb"((?:^@prefix .*\n)+)", re.MULTILINE)


def pieces(path: Path, size: int) -> Iterator[bytes]:
    """The file as Turtle documents: its prefixes, then `size` bytes and the rest of that paragraph.

    This holds for our Turtle, in which each lexicon's prefixes come first, empty lines stand only between
    statements, and there are no blank nodes.
    """
    with path.open("rb") as file:
        header = b""
        while (line := file.readline()).startswith(b"@prefix"):
            header += line
        if not header:
            raise InputError("not the Turtle of a lexicon", path)
        while body := line + file.read(size):
            rest = [file.readline()]
            while (line := file.readline()).strip():
                rest.append(line)
            text = b"".join([body, *rest])
            text, *later = _PREFIXES.split(text) if b"@prefix " in text else [text]
            yield header + text
            for header, text in zip(later[::2], later[1::2], strict=True):
                yield header + text
