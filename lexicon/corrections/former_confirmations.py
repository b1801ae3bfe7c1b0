"""Folders of formats 1 and 2 had no log. Their build kept the reading that each bare `confirm` had seen."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lexicon.corrections.decision import SEEN, Decision
from lexicon.errors import InputError


def with_former_confirmations(rows: list[Decision], file: Path, keys: Mapping[str, str]) -> list[Decision]:
    """The sheet's rows, where the first that relies on a confirmed entry's reading has seen that reading."""
    try:
        confirmed = json.loads(file.read_bytes())
    except ValueError:
        cure = "restore it, or delete it to let each `confirm` take the reading that its entry now has"
        raise InputError(f"the readings that you confirmed are damaged: {cure}", file) from None
    bare = {keys[row.phrase] for row in rows if row.action == "confirm" and "relation" not in row.values}
    waiting = {key: readings for key, readings in confirmed.items() if key in bare}

    def restored(row: Decision) -> Decision:
        readings = waiting.pop(keys[row.phrase], []) if row.vouches or row.sense else []
        return replace(row, seen=[dict.fromkeys(SEEN) | reading for reading in readings] or row.seen)

    return list(map(restored, rows))
