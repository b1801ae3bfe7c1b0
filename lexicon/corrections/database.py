"""SQLite files, each opened for one transaction. Any thread or process may then use them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lexicon.errors import InputError

# For a parameter that `listed` made.
AMONG = "IN (SELECT value FROM json_each(?))"
_SECONDS_TO_WAIT = 120


class DamagedDatabaseError(InputError):
    """The file is truncated, or is not a database."""


def listed(values: Iterable[object]) -> str:
    """Any number of values as one parameter."""
    return json.dumps(list(values))


@contextmanager
def transaction(file: Path) -> Iterator[sqlite3.Connection]:
    """A connection. What it writes is on disk when the block ends, or else not at all."""
    try:
        with closing(sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)) as connection, connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise DamagedDatabaseError(f"it is damaged ({error})", file) from None
        raise InputError(f"cannot be read or written: {error}", file) from None


def rows_of(file: Path, query: str, *parameters: object) -> list[Any]:
    """The rows of a query. A file that does not exist has none, and is not created."""
    if not file.exists():
        return []
    with transaction(file) as database:
        return database.execute(query, parameters).fetchall()
