"""`corrections.tsv`, a way into the log. A row that appears is a decision, and one that goes is undone.

A row is known by what it says and not by its place, so sorting the sheet changes nothing.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexicon.corrections.checking import COLUMNS, RECORD, checked, decides
from lexicon.corrections.decision import FIELDS, NOTE, Decision
from lexicon.errors import InputError
from lexicon.files import replacing
from lexicon.text.tables import LINE, read_table, write_table

_EMPTY = pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String) | {LINE: pl.Int64})
_DECIDING = ("action", *FIELDS, "sense")


def start_sheet(file: Path, kept: bytes) -> None:
    """Where the sheet is missing, put back the one that was `kept`, or else a header to write under."""
    if file.exists():
        return
    if not kept:
        write_table(_EMPTY, file)
        return
    with replacing(file) as draft:
        draft.write_bytes(kept)


def read_decisions(table: Path | pl.DataFrame, relations: Sequence[str]) -> list[Decision]:
    """The decisions of any table with the sheet's columns, such as an exported log."""
    rows, file = read_table(table, required=["phrase"]), table if isinstance(table, Path) else None
    return [_checked(row, relations, file) for row in rows.iter_rows(named=True) if _says_something(row)]


class Sheet:
    """The sheet with this content. A row's decision and its notes are logged separately.

    So a note that is added to an old row does not decide that row again.
    """

    def __init__(self, file: Path, content: bytes) -> None:
        self._file = file
        # The user's file may change again meanwhile, so a copy is read.
        with TemporaryDirectory() as scratch:
            (copy := Path(scratch, file.name)).write_bytes(content)
            try:
                rows = read_table(copy, required=["phrase"]) if content else _EMPTY
            except InputError as error:
                raise InputError(str(error).replace(str(copy), str(file))) from None
        self._rows = pl.concat([_EMPTY, rows], how="diagonal_relaxed")
        self.own_columns = [name for name in rows.columns if name not in (*COLUMNS, *RECORD, LINE)]

    def changes(
        self, logged: Mapping[int, str], relations: Sequence[str]
    ) -> tuple[list[int], list[Decision]]:
        """The numbers of the `logged` decisions whose rows have gone, and the new rows, checked."""
        gone, new = _difference(list(logged.values()), self._parts["fingerprint"].to_list())
        numbers, found = list(logged), []
        parts = self._parts[new]
        rows = self._rows[parts["row"]].to_dicts()
        for (fingerprint, is_note, _), row in zip(parts.rows(), rows, strict=True):
            decision = _checked(row, relations, self._file)
            note = Decision(decision.phrase, NOTE, notes=decision.notes, origin=decision.origin)
            part = note if is_note else replace(decision, notes={}, id="")
            found.append(replace(part, row=fingerprint))
        return [numbers[place] for place in gone], found

    def lines(self, fingerprints: Iterable[str | None]) -> dict[str, int]:
        """The last line that has each of these."""
        parts = self._parts.filter(pl.col("fingerprint").is_in(list(filter(None, fingerprints))))
        return dict(zip(parts["fingerprint"], self._rows[LINE].gather(parts["row"]), strict=True))

    @cached_property
    def _parts(self) -> pl.DataFrame:
        """The `fingerprint` of each decision and note, whether it `is_note`, and its `row`, in order."""
        rows = self._rows
        # A spreadsheet may change the letter case of a truth value, and drops an offset's leading zeros.
        said = rows.select(_DECIDING).with_columns(pl.exclude("canonical").str.to_lowercase())
        said = said.with_columns(
            pl.col("action").replace("change", None),
            pl.col("synset1", "synset2").str.strip_suffix("-n").str.strip_chars_start("0"),
            pl.col("is_term").replace({"true": "yes", "false": "no"}),
        )
        noted = pl.DataFrame([rows[name] for name in sorted([NOTE, *self.own_columns])])
        phrase = rows["phrase"].str.to_lowercase()

        def part(cells: pl.DataFrame, is_there: pl.Series, *, is_note: bool) -> pl.DataFrame:
            named = (f"{column.name}=" + column for column in cells)
            fingerprint = pl.concat_str(phrase.fill_null(""), *named, separator="\t", ignore_nulls=True)
            found = pl.select(fingerprint=fingerprint)
            return found.with_columns(is_note=is_note, row=pl.int_range(pl.len())).filter(is_there)

        is_filled = pl.any_horizontal(pl.all().is_not_null())
        deciding = rows.select("action", *FIELDS).select(is_filled).to_series()
        noting = noted.select(is_filled).to_series()
        parts = [
            part(said, deciding, is_note=False),
            part(noted, noting & phrase.is_not_null(), is_note=True),
        ]
        return pl.concat(parts).sort("row", "is_note")


def _says_something(row: Mapping[str, str | None]) -> bool:
    return decides(row) or bool(row["phrase"] and any(row[name] for name in row.keys() - {"phrase", LINE}))


def _checked(row: Mapping[str, str | None], relations: Sequence[str], file: Path | None) -> Decision:
    try:
        return checked({name: cell for name, cell in row.items() if name != LINE}, relations)
    except InputError as error:
        raise InputError(str(error), file, int(str(row[LINE]))) from None


def _difference(old: list[str], new: list[str]) -> tuple[list[int], list[int]]:
    """The places of the fingerprints that are only in the `old` list, and of those only in the `new`."""
    if new[: len(old)] == old:
        return [], list(range(len(old), len(new)))
    counts = Counter(old), Counter(new)
    changed = {row.partition("\t")[0] for row in (counts[0] - counts[1]) + (counts[1] - counts[0])}
    by_phrase: dict[str, tuple[list[int], list[int]]] = {phrase: ([], []) for phrase in changed}
    for side, rows in enumerate((old, new)):
        for place, row in enumerate(rows):
            if places := by_phrase.get(row.partition("\t")[0]):
                places[side].append(place)
    gone, added = [], []
    for before, after in by_phrase.values():
        # Of two rows that are alike, the one that keeps its place among the entry's others is the old one.
        matcher = SequenceMatcher(None, [old[at] for at in before], [new[at] for at in after], autojunk=False)
        for start, other, size in reversed(matcher.get_matching_blocks()):
            del before[start : start + size], after[other : other + size]
        for place in after:
            if (moved := next((at for at in before if old[at] == new[place]), None)) is None:
                added.append(place)
            else:
                before.remove(moved)
        gone += before
    return sorted(gone), sorted(added)
