"""Cuts a lexicon's Turtle into documents of bounded size, without parsing it."""

from collections.abc import Iterator
from pathlib import Path

from lexicon.errors import InputError


def pieces(path: Path, size: int) -> Iterator[bytes]:
    """The file as Turtle documents: its prefixes, then `size` bytes and the rest of that paragraph.

    This holds for our Turtle, whose prefixes come first, whose empty lines stand only between statements,
    and which has no blank nodes.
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
            yield b"".join([header, body, *rest])
