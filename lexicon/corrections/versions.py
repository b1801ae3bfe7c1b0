"""Each entry that decisions have changed, as it was after each of them. It is derived, and kept in the build.

So one more decision works out only its own entry, and a reader can ask what has changed since any moment.
"""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.corrections.database import AMONG, listed, rows_of, transaction
from lexicon.corrections.editing import REJECTED, REVIEWED
from lexicon.corrections.log import Mark
from lexicon.corrections.replay import Outcome
from lexicon.corrections.revision import BUILT, CHANGED, FATES, GONE, MOVED, Revision
from lexicon.files import replacing

_SCHEMA = """
CREATE TABLE versions (
    number INTEGER, key TEXT, fate TEXT, target TEXT, extent TEXT, term INTEGER,
    phrase TEXT, n1 TEXT, n2 TEXT, senses TEXT
);
CREATE UNIQUE INDEX by_key ON versions (key, number);
CREATE INDEX by_number ON versions (number);
CREATE INDEX by_phrase ON versions (phrase);
CREATE TABLE links (key TEXT, other TEXT, PRIMARY KEY (key, other)) WITHOUT ROWID;
CREATE TABLE faults (number INTEGER PRIMARY KEY, reason TEXT);
CREATE TABLE state (name TEXT, number INTEGER, id TEXT);
"""


@dataclass(frozen=True)
class Versions:
    """The versions in a file, of entries with this `schema`. Writers must hold the lexicon's lock."""

    file: Path
    schema: pl.Schema

    def start(self) -> None:
        """Begin again, with no decision applied."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.file) as draft, transaction(draft) as database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO state VALUES (?, 0, '')", [os.urandom(8).hex()])

    def mark(self) -> Mark | None:
        """The last decision that has been applied; None if the file is yet to be started."""
        return Mark(*self._rows("SELECT number, id FROM state")[0]) if self.file.exists() else None

    def name(self) -> str:
        """A name that changes at each `start`. Versions from different starts cannot be compared."""
        return next((name for (name,) in self._rows("SELECT name FROM state")), "")

    def write(self, outcome: Outcome, mark: Mark) -> None:
        """Record the outcome of all the decisions up to a mark."""
        senses = [sense for found in outcome.senses.values() for sense in found]
        rows = pl.DataFrame(senses, self._stored)
        place = (~pl.col(REJECTED)).cum_sum().over("key").cast(self.schema["sense"])
        as_json = pl.struct(pl.all()).struct.json_encode() + "\n"
        texts = rows.with_columns(sense=place).select("key", text=as_json)
        written = dict(texts.group_by("key").agg(pl.col("text").str.join()).rows())

        def record(key: str) -> tuple[object, ...]:
            target, extent = outcome.moved.get(key, (None, None))
            if not (own := outcome.senses.get(key)):
                return mark.number, key, MOVED if target else BUILT, target, extent, *[None] * 5
            fate = GONE if all(sense[REJECTED] for sense in own) else CHANGED
            names = own[0]["phrase"].lower(), own[0]["n1"], own[0]["n2"]
            return mark.number, key, fate, target, extent, outcome.terms.get(key), *names, written[key]

        links = [*outcome.links, *(link[::-1] for link in outcome.links)]
        with transaction(self.file) as database:
            database.executemany(
                f"INSERT INTO versions VALUES ({', '.join('?' * 10)})", map(record, outcome.keys)
            )
            database.executemany("INSERT OR IGNORE INTO links VALUES (?, ?)", links)
            database.execute(f"DELETE FROM faults WHERE number {AMONG}", [listed(outcome.faults)])
            database.executemany(
                "INSERT INTO faults VALUES (?, ?)", (each for each in outcome.faults.items() if each[1])
            )
            database.execute("UPDATE state SET number = ?, id = ?", mark)

    def revision(self, until: int, *, after: int = 0, keys: Iterable[str] | None = None) -> Revision:
        """The entries as they were at one decision: all that changed `after` another, or these `keys`."""
        # The plus sign keeps SQLite to the index of keys.
        condition = "number > ? AND number <= ?" if keys is None else f"key {AMONG} AND +number <= ?"
        query = f"SELECT {', '.join(FATES)}, senses, max(number) FROM versions WHERE {condition} GROUP BY key"
        records = self._rows(query, after if keys is None else listed(keys), until)
        text = "".join(record[-2] or "" for record in records).encode()
        senses = pl.read_ndjson(text, schema=self._stored) if text else self._stored.to_frame()
        return Revision(pl.DataFrame([record[:-2] for record in records], FATES, orient="row"), senses)

    def changed_keys(self, *, after: int, until: int) -> list[str]:
        """The entries that have a version from this range of decisions."""
        query = "SELECT DISTINCT key FROM versions WHERE number > ? AND number <= ?"
        return [key for (key,) in self._rows(query, after, until)]

    def linked(self, keys: Collection[str]) -> set[str]:
        """All the keys that links lead to from these."""
        reach = "SELECT value FROM json_each(?) UNION SELECT other FROM links JOIN reach USING (key)"
        found = self._rows(f"WITH RECURSIVE reach (key) AS ({reach}) SELECT key FROM reach", listed(keys))
        return {*keys, *(key for (key,) in found)}

    def keys_with_nouns(self, lemmas: Collection[str]) -> set[str]:
        """The entries that have had one of these nouns."""
        query, asked = f"SELECT key FROM versions WHERE n1 {AMONG} OR n2 {AMONG}", listed(lemmas)
        return {key for (key,) in self._rows(query, asked, asked)}

    def keys_cited_as(self, phrases: Collection[str]) -> dict[str, str]:
        """The entry that each of these texts, in lower case, was last the canonical form of."""
        query = f"SELECT phrase, key FROM versions WHERE phrase {AMONG} ORDER BY number"
        return dict(self._rows(query, listed(phrases)))

    def faults(self) -> dict[int, str]:
        """Why some decisions in force do not apply, by their numbers."""
        return dict(self._rows("SELECT number, reason FROM faults"))

    @property
    def _stored(self) -> pl.Schema:
        return pl.Schema({**self.schema, REVIEWED: pl.Boolean(), REJECTED: pl.Boolean()})

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        return rows_of(self.file, query, *parameters)
