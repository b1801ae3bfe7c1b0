"""One decision, as the log keeps it. This module imports no table library: `lexicon query` reads the log."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lexicon.building.folder import digest

# `noun` sets a noun's sense in every entry.
ACTIONS = ("confirm", "change", "reject", "add", "noun")
NOTE, UNDO = "note", "undo"
LEMMAS = ("n1", "n2")
READING = ("relation", "order", "head", "phrase_type")
MEANING = ("synset1", "synset2", "frame", "role")
# Each of these names another entry, or is `none`. A nominal may also be a kind of its `head` alone.
LINKS, HEAD = ("kind_of", "variant_of"), "head"
# These belong to an entry, and not to one of its senses.
OF_THE_ENTRY = (*LEMMAS, "canonical", "bracketing", "extent", "is_term", *LINKS)
FIELDS = (*READING, *MEANING, *OF_THE_ENTRY)
SEEN = (*READING, *MEANING, *LEMMAS)

Reading = dict[str, str | None]


@dataclass(frozen=True)
class Decision:
    """What someone said of an entry.

    Attributes:
        phrase: The entry, as it was cited then.
        values: A new value for some of the `FIELDS`.
        sense: The relation of the one sense meant.
        notes: The `note`, and the user's own columns.
        seen: The `SEEN` labels of each sense that the entry had then.
        key: The entry's key then.
        origin: The key that finds the entry if the decision that gave it its `key` is undone.
        lineage: That of the build, if it had the entry.
        undoes: The number of the decision that this one takes back.
        row: The fingerprint of the sheet's row that it came from.
        id: A name that it keeps in any lexicon that it is applied to.
    """

    phrase: str
    action: str
    values: dict[str, str] = field(default_factory=dict)
    sense: str | None = None
    notes: dict[str, str] = field(default_factory=dict)
    seen: list[Reading] = field(default_factory=list)
    key: str = ""
    origin: str = ""
    lineage: str | None = None
    undoes: int | None = None
    row: str | None = None
    by: str = ""
    at: str = ""
    id: str = ""
    number: int = 0

    @property
    def vouches(self) -> bool:
        """Whether it says that the relation is right. A new spelling or synset says nothing of that."""
        return self.action == "confirm" or (
            self.action != "reject" and not self.values.keys().isdisjoint(READING)
        )

    @property
    def reshapes(self) -> bool:
        """Whether the entry must be interpreted again, with other nouns."""
        return self.action != "reject" and not self.values.keys().isdisjoint(
            [*LEMMAS, "bracketing", "extent"]
        )

    @property
    def targets(self) -> dict[str, str]:
        """The other entries that it names, by the column of `LINKS`."""
        links = {name: self.values[name] for name in LINKS if name in self.values}
        return {name: value for name, value in links.items() if value not in (HEAD, "none")}

    def __str__(self) -> str:
        """In words.

        >>> str(Decision("fumo degli incendi", "change", {"relation": "CE", "order": "LT"}))
        'set relation to CE and order to LT'
        """
        if self.action == UNDO:
            return f"undid decision {self.undoes}"
        if self.action == "noun":
            return f"set the sense of {self.phrase} to {self.values['synset1']} in every entry"
        verdict = {"confirm": "confirmed", "reject": "rejected", "add": "added"}.get(self.action)
        changes = " and ".join(f"{name} to {value}" for name, value in self.values.items())
        said = [
            verdict and f"{verdict} {f'sense {self.sense}' if self.sense else 'it'}",
            changes and f"set {changes}{f' in sense {self.sense}' if self.sense and not verdict else ''}",
            *(f"wrote {name} “{text}”" for name, text in self.notes.items()),
        ]
        return ", ".join(filter(None, said))


def noun_key(lemma: str) -> str:
    """The `key` of the decisions on a noun. No entry's key has a space."""
    return f"noun {lemma}"


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """The decisions that stand, in order. To undo an undo brings its decision back."""
    undone, standing = set(), []
    for decision in sorted(decisions, key=lambda decision: -decision.number):
        if decision.number not in undone:
            undone.add(decision.undoes)
            standing.append(decision)
    return standing[::-1]


def readings_of(senses: Iterable[Mapping[str, Any]]) -> list[Reading]:
    """What a decision keeps of the senses that it saw."""
    return [{name: sense[name] for name in SEEN} for sense in senses]


def version_of(senses: Iterable[Mapping[str, Any]], history: Iterable[Decision]) -> str:
    """A name for an entry's state. A decision changes it, and so does a build that reads it otherwise."""
    latest = max((decision.number for decision in history if decision.action != NOTE), default=0)
    return digest(json.dumps([readings_of(senses), latest]).encode())
