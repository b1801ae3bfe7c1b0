"""Formats that we know and do not read. Taken for plain text, they would give entries made of markup."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Unread(NamedTuple):
    """A format of `unread.toml`."""

    name: str
    cure: str
    suffixes: str = ""
    opening: str = ""
    magic: str = ""
    roots: str = ""
    signs: str = ""

    @property
    def reason(self) -> str:
        return f"{self.name} cannot be read. {self.cure}"


@cache
def unread_formats() -> list[Unread]:
    """The formats, in the order in which they are tried."""
    listed = tomllib.loads((files("lexicon.text.readers") / "unread.toml").read_text("utf-8"))
    return [Unread(name, **fields) for name, fields in listed.items()]


@cache
def by_suffix(suffix: str) -> Unread | None:
    """The format that has this suffix."""
    return next((one for one in unread_formats() if suffix in one.suffixes.split()), None)


def by_content(opening: bytes, text: str = "", root: str | None = None) -> Unread | None:
    """The format that a file's first bytes, its first `text` or its `root` element proves it to have."""
    start = opening[:2000].decode("latin-1")
    for one, magic, first_text in _signatures():
        if (magic and magic.match(start)) or (first_text and first_text.match(text)):
            return one
    return next((one for one in unread_formats() if root in one.roots.split()), None) if root else None


@cache
def _signatures() -> list[tuple[Unread, re.Pattern[str] | None, re.Pattern[str] | None]]:
    def compiled(pattern: str, flags: int = 0) -> re.Pattern[str] | None:
        return re.compile(pattern, flags) if pattern else None

    return [(one, compiled(one.magic, re.DOTALL), compiled(one.opening)) for one in unread_formats()]
