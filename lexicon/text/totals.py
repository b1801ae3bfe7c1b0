"""Counts over a corpus that comes in shards, in time that grows no faster than the corpus."""

from collections.abc import Callable

import polars as pl


class Totals:
    """Gathers tables, starting from an `empty` one. `merged` makes one row of those that count one thing."""

    def __init__(self, empty: pl.DataFrame, merged: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self._tables, self._merged = [empty], merged

    @classmethod
    def by(cls, empty: pl.DataFrame, *keys: str) -> "Totals":
        """Totals that sum the other columns for each value of the `keys`."""
        return cls(empty, lambda rows: rows.group_by(keys).sum())

    def add(self, table: pl.DataFrame) -> None:
        """The new tables wait until they outgrow the totals, so that those are not read for each shard."""
        self._tables.append(table)
        if sum(map(len, self._tables[1:])) > len(self._tables[0]):
            self.table()

    def table(self) -> pl.DataFrame:
        """The totals so far."""
        if len(self._tables) > 1:
            self._tables = [self._merged(pl.concat(self._tables))]
        return self._tables[0]
