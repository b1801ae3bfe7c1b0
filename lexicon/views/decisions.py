"""The log for people to read, and as a table that another lexicon can take."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from lexicon.corrections.checking import COLUMNS, RECORD
from lexicon.corrections.decision import NOTE, READING, UNDO, Decision, in_force
from lexicon.views.snapshot import Snapshot

IN_FORCE, UNDONE = "in force", "undone"
_LISTED = pl.Schema(
    {"number": pl.Int64()}
    | dict.fromkeys(["time", "user", "phrase", "decision", "saw", "status", "action", "key"], pl.String())
)


class History(NamedTuple):
    """An entry's decisions, as rows of `decision_table`, and the `version` that a new one may name."""

    decisions: pl.DataFrame
    version: str


def decision_table(snapshot: Snapshot, decisions: Sequence[Decision]) -> pl.DataFrame:
    """A row for each decision. Its `status` is `in force`, `undone`, or why it does not apply."""
    log, last = snapshot.ledger.log, snapshot.mark.number
    standing = {each.number for each in in_force(log.about({each.key for each in decisions}, last))}
    faults = snapshot.editor.versions(snapshot.mark).faults()

    def row(each: Decision) -> tuple[object, ...]:
        readings = (" ".join(filter(None, (sense["relation"], sense["order"]))) for sense in each.seen)
        saw = "; ".join(readings) or None
        status = faults.get(each.number, IN_FORCE) if each.number in standing else UNDONE
        return each.number, each.at, each.by, each.phrase, str(each), saw, status, each.action, each.key

    return pl.DataFrame(list(map(row, decisions)), _LISTED, orient="row")


def latest_decisions(snapshot: Snapshot, limit: int | None = None, offset: int = 0) -> pl.DataFrame:
    """The log, or a page of it, with the latest decision first."""
    last = snapshot.mark.number - offset
    decisions = snapshot.ledger.log.between(0 if limit is None else last - limit, last)
    return decision_table(snapshot, decisions[::-1])


def exported_decisions(snapshot: Snapshot) -> pl.DataFrame:
    """The decisions in force, in order, with the sheet's columns. Each holds the reading that it saw."""

    def row(each: Decision) -> dict[str, str | None]:
        meant = [sense for sense in each.seen if each.sense in (None, sense["relation"])]
        is_bare = each.action == "confirm" and "relation" not in each.values and not each.reshapes
        confirmed = {name: meant[0][name] for name in READING} if is_bare and len(meant) == 1 else {}
        said = {
            "phrase": each.phrase,
            "action": None if each.action == NOTE else each.action,
            "sense": each.sense,
        }
        seen = json.dumps(each.seen, ensure_ascii=False) if each.seen else None
        record = dict(zip(RECORD, (each.key, seen, each.by, each.at, each.id), strict=True))
        return said | confirmed | each.values | each.notes | record

    standing = in_force(snapshot.ledger.log.between(0, snapshot.mark.number))
    rows = [row(each) for each in standing if each.action != UNDO]
    own = {name: None for each in standing for name in each.notes if name != NOTE}
    return pl.DataFrame(rows, dict.fromkeys([*COLUMNS, *own, *RECORD], pl.String))


def latest_notes(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """For each of the user's own columns and then `note`, the latest text that each entry was given."""
    log = snapshot.ledger.log
    latest: dict[str, dict[str, str]] = {name: {} for name in snapshot.editor.sheet().own_columns}
    moved = snapshot.revision.moved
    for decision in in_force(log.about(log.keys_with_notes(), snapshot.mark.number)):
        for name, text in decision.notes.items():
            latest.setdefault(name, {})[moved.get(decision.key, decision.key)] = text
    notes = latest.pop(NOTE, {})
    return latest | {NOTE: notes}
