"""Turns the cells that a user typed into a decision, with each value spelt as the lexicon spells it."""

import json
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from unicodedata import category, normalize

from lexicon.corrections.decision import (
    ACTIONS,
    FIELDS,
    HEAD,
    LEMMAS,
    LINKS,
    NOTE,
    OF_THE_ENTRY,
    SEEN,
    Decision,
    Reading,
)
from lexicon.errors import InputError
from lexicon.frames.inventory import NONE, frame_name, role_name
from lexicon.rdf.vocabulary import concepts
from lexicon.resources.wordnet import synsets

VALUE_COLUMNS = (*FIELDS, "sense", "note")
COLUMNS = ("phrase", "action", *VALUE_COLUMNS)
# What an exported log says of each decision besides.
RECORD = ("entry_key", "reading_seen", "decided_by", "decided_at", "decision_id")
# A new column whose name is at least this similar to one of ours is taken for a misspelling.
_MISSPELT = 0.85
# A misspelt `version` would become a note, and the decision would skip the check for a conflict.
_OUR_NAMES = (*COLUMNS, "version")
_LONGEST_VALUE = 10_000
_TRUTHS = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}

Row = Mapping[str, str | None]


def decides(row: Row) -> bool:
    """Whether a row is a decision. Any other is a note, or a phrase to decide later."""
    return any(map(row.get, ("action", *FIELDS)))


def checked(row: Row, relations: Sequence[str]) -> Decision:
    """A row as a decision. The columns that are not ours are its notes."""
    values = _spelt({name: row.get(name) for name in (*FIELDS, "action", "sense")}, relations)
    notes = {
        name: text for name, text in row.items() if text and (name == NOTE or name not in COLUMNS + RECORD)
    }
    action, sense = values.pop("action", "change"), values.pop("sense", None)
    if not (phrase := row.get("phrase")):
        raise InputError("the phrase is missing")
    if action == "change" and not values and not notes:
        raise InputError(
            f"there is no decision for {phrase!r}: give an action ({', '.join(ACTIONS)}) or a new value"
        )
    if sense and (whole := values.keys() & set(OF_THE_ENTRY) - {"canonical"}):
        raise InputError(f"{min(whole)} belongs to all the senses of an entry: leave `sense` empty")
    if action == "noun" and (sense or values.keys() != {"synset1"}):
        raise InputError("the action `noun` takes the noun as `phrase`, its sense as `synset1`, and no more")
    if sum(not values.keys().isdisjoint(names) for names in (LEMMAS, ["bracketing"], ["extent"])) > 1:
        raise InputError("lemmas, bracketing and extent depend on each other: change one at a time")
    if values.get("variant_of") == HEAD:
        raise InputError("variant_of takes the preferred entry's phrase, or none")
    entry, seen, by, at, name = (row.get(column) or "" for column in RECORD)
    action = NOTE if action == "change" and not values else action
    return Decision(phrase, action, values, sense, notes, _seen(seen), origin=entry, by=by, at=at, id=name)


def typed_row(
    phrase: str, action: str, values: Row, own_columns: Sequence[str], by: str | None
) -> dict[str, str]:
    """The arguments of `correct` as a row of the sheet. `own_columns` are those that the user already has."""
    row = {"phrase": phrase, "action": action, "decided_by": by or ""}
    for typed, value in values.items():
        if (name := as_cell(typed).lower()) in (*row, *RECORD, ""):
            raise InputError(f"{typed!r} cannot name a column of your own")
        is_new = name not in (*COLUMNS, *own_columns)
        if is_new and (alike := get_close_matches(name, _OUR_NAMES, 1, _MISSPELT)):
            cure = f"write {alike[0]!r}, or add your own column to corrections.tsv first"
            raise InputError(f"a decision has no {typed!r}: {cure}")
        row[name] = value or ""
    return {name: cell for name, value in row.items() if (cell := as_cell(value))}


def as_cell(text: str) -> str:
    """Trimmed, composed and on one line."""
    cell = " ".join(normalize("NFC", text or "").split())
    if len(cell) > _LONGEST_VALUE or {"Cc", "Cs"} & set(map(category, cell)):
        raise InputError(f"a value is over {_LONGEST_VALUE:,} characters, or has one that is not text")
    return cell


def _spelt(cells: Row, relations: Sequence[str]) -> dict[str, str]:
    values = {name: value for name, value in cells.items() if value}
    for name, value in values.items():
        if spellings := _choices(tuple(relations)).get(name):
            if value.lower() not in spellings:
                choices = ", ".join(dict.fromkeys(spellings.values()))
                raise InputError(f"{value!r} is not a valid {name}: choose from {choices}")
            values[name] = spellings[value.lower()]
        elif name in ("synset1", "synset2"):
            values[name] = _synset(value)
        elif name == "frame":
            values[name] = _frame(value)
        elif name == "role":
            values[name] = _role(value, values.get("frame"))
        elif name in LEMMAS or (name in LINKS and value.lower() in (HEAD, NONE)):
            values[name] = value.lower()
    return values


@cache
def _choices(relations: tuple[str, ...]) -> dict[str, dict[str, str]]:
    """For each column that takes few values, the value that each text in lower case stands for."""
    choices = {
        "action": ACTIONS,
        "relation": relations,
        "sense": relations,
        "order": ("TL", "LT"),
        "head": ("HM", "MH"),
        "phrase_type": tuple(concepts("phrase")),
        "bracketing": ("left", "right", *"1234567"),
    }
    spellings = {name: {value.lower(): value for value in values} for name, values in choices.items()}
    return spellings | {"is_term": _TRUTHS}


_frame, _role = cache(frame_name), cache(role_name)


@cache
def _synset(typed: str) -> str:
    """A spreadsheet drops an offset's leading zeros."""
    if typed.lower() == NONE:
        return NONE
    key = f"{typed.lower().removesuffix('-n').zfill(8)}-n"
    if key not in synsets()["id"]:
        raise InputError(f"{typed!r} is not a noun synset of WordNet 3.0: write it as in 03383948-n")
    return key


def _seen(text: str) -> list[Reading]:
    """The readings of an exported decision. Their relations may be of any inventory."""
    try:
        readings = [{name: reading.get(name) for name in SEEN} for reading in json.loads(text or "[]")]
        for reading in readings:
            _spelt(reading, [reading["relation"]])
    except (ValueError, TypeError, AttributeError):
        raise InputError(
            "`reading_seen` is not as it was exported: empty the cell, or export it again"
        ) from None
    return readings
