"""The errors that a user can cause or cure. The command line prints each as one line."""

from collections.abc import Sequence
from os import PathLike


class LexiconError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(LexiconError):
    """A file, phrase or option cannot be used as given.

    >>> str(InputError("expected 10 columns, found 3", "a.conllu", 7))
    'a.conllu, line 7: expected 10 columns, found 3'
    """

    def __init__(self, reason: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        place = f"{file}, line {line}: " if file and line else f"{file}: " if file else ""
        super().__init__(place + reason)


class ConflictError(InputError):
    """A decision is refused, because its entry has changed since it was shown."""


class ResourceError(LexiconError):
    """A model, wordnet or corpus that we need is missing and cannot be fetched."""


class QueryError(LexiconError):
    """A SPARQL query is malformed, refused, or past a limit."""


def counted(number: int, one: str, several: str | None = None) -> str:
    """A number of things, for a message.

    >>> counted(1, "row"), counted(1200, "entry", "entries")
    ('1 row', '1,200 entries')
    """
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first few names, for a message.

    >>> some_of(["a", "b", "c", "d", "e"])
    'a, b, c and 2 more'
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
