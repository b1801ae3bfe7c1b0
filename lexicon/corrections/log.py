"""`decisions.sqlite`: every decision, in order. Records are only ever added, and an undo is one more."""

import json
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from lexicon.corrections.database import AMONG, listed, rows_of, transaction
from lexicon.corrections.decision import Decision
from lexicon.errors import InputError
from lexicon.files import replacing

FORMAT = 1
_SCHEMA = f"""
CREATE TABLE decisions (
    phrase TEXT, action TEXT, "values" TEXT, sense TEXT, notes TEXT, seen TEXT, key TEXT, origin TEXT,
    lineage TEXT, undoes INTEGER, row TEXT, "by" TEXT, at TEXT, id TEXT, number INTEGER PRIMARY KEY
);
CREATE INDEX by_key ON decisions (key);
CREATE INDEX by_origin ON decisions (origin);
CREATE INDEX from_the_sheet ON decisions (number, row, undoes) WHERE row IS NOT NULL;
CREATE TRIGGER never_changed BEFORE UPDATE ON decisions BEGIN SELECT RAISE(ABORT, 'undo it instead'); END;
CREATE TRIGGER never_deleted BEFORE DELETE ON decisions BEGIN SELECT RAISE(ABORT, 'undo it instead'); END;
CREATE TABLE sheet (digest TEXT, content BLOB);
INSERT INTO sheet VALUES ('', x'');
PRAGMA user_version = {FORMAT};
"""
_NAMES = [field.name for field in fields(Decision)]
_IN_JSON = ("values", "notes", "seen")


class Mark(NamedTuple):
    """A state of the log: the number and the id of its last decision."""

    number: int = 0
    id: str = ""

    def __str__(self) -> str:
        return f"{self.number}-{self.id}"

    @classmethod
    def named(cls, name: str) -> "Mark":
        """The mark that `str` gave. Any other name is that of an empty log."""
        number, is_ours, last = name.partition("-")
        return cls(int(number), last) if is_ours else cls()


@dataclass(frozen=True)
class Log:
    """The log in a file, which is made at the first decision. Writers must hold the lexicon's lock."""

    file: Path

    def mark(self, number: int | None = None) -> Mark:
        """The state now, or just after a decision."""
        last = "SELECT number, id FROM decisions WHERE number <= ? ORDER BY number DESC LIMIT 1"
        return Mark(*next(iter(self._rows(last, 2**62 if number is None else number)), ()))

    def check_format(self) -> None:
        """Refuse a log that a later release wrote."""
        for (found,) in self._rows("PRAGMA user_version"):
            if found > FORMAT:
                raise InputError(f"a newer release wrote it, in format {found}: upgrade", self.file)

    def between(self, after: int, until: int) -> list[Decision]:
        """The decisions that follow one, up to another."""
        return self._decisions("number > ? AND number <= ?", after, until)

    def about(self, keys: Iterable[str], until: int) -> list[Decision]:
        """The decisions on these entries or nouns."""
        asked = listed(keys)
        return self._decisions(f"(key {AMONG} OR origin {AMONG}) AND +number <= ?", asked, asked, until)

    def numbered(self, numbers: Iterable[int]) -> list[Decision]:
        """The decisions with these numbers."""
        return self._decisions(f"number {AMONG}", listed(numbers))

    def keys_with_notes(self) -> set[str]:
        """The entries that a decision has a note on."""
        return {key for (key,) in self._rows("SELECT key FROM decisions WHERE notes != '{}'")}

    def ids(self) -> set[str]:
        """The `id` of each decision."""
        return {name for (name,) in self._rows("SELECT id FROM decisions")}

    def sheet_rows(self) -> dict[int, str]:
        """The fingerprint of each decision whose row is still in the sheet, by its number."""
        query = "SELECT number, row, undoes FROM decisions WHERE row IS NOT NULL ORDER BY number"
        records = self._rows(query)
        deleted = {undoes for _, _, undoes in records}
        return {number: row for number, row, undoes in records if not undoes and number not in deleted}

    def sheet_digest(self) -> str:
        """The digest of the sheet that was last taken in."""
        return next((found for (found,) in self._rows("SELECT digest FROM sheet")), "")

    def sheet(self) -> bytes:
        """The sheet that was last taken in."""
        return next((found for (found,) in self._rows("SELECT content FROM sheet")), b"")

    def keep_sheet(self, digest: str, content: bytes) -> None:
        """Record that all of this sheet has been taken in."""
        self._write("UPDATE sheet SET digest = ?, content = ?", [(digest, content)])

    def append(self, decisions: Sequence[Decision]) -> None:
        """Add decisions that are numbered from the mark on. They are on disk when this returns."""
        self._write(f"INSERT INTO decisions VALUES ({', '.join('?' * len(_NAMES))})", map(_record, decisions))

    def copy_to(self, file: Path) -> None:
        """Copy the log, if there is one."""
        if self.file.exists():
            with replacing(file) as draft:
                shutil.copyfile(self.file, draft)

    def _decisions(self, condition: str, *parameters: object) -> list[Decision]:
        records = self._rows(f"SELECT * FROM decisions WHERE {condition} ORDER BY number", *parameters)
        return [
            Decision(phrase, action, json.loads(values), sense, json.loads(notes), json.loads(seen), *rest)
            for phrase, action, values, sense, notes, seen, *rest in records
        ]

    def _rows(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        return rows_of(self.file, query, *parameters)

    def _write(self, statement: str, records: Iterable[Sequence[object]]) -> None:
        if not self.file.exists():
            with replacing(self.file) as draft, transaction(draft) as database:
                database.executescript(_SCHEMA)
        with transaction(self.file) as database:
            database.executemany(statement, records)


def _record(decision: Decision) -> list[object]:
    return [
        json.dumps(value, ensure_ascii=False) if name in _IN_JSON else value
        for name, value in vars(decision).items()
    ]
