"""The rules by which rows of corrections act, one after another, on entries and on their senses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lexicon.corrections.sheet import LEMMAS, READING, Correction
from lexicon.extraction.keys import IDENTITY, entry_key
from lexicon.extraction.modifiers import ADJECTIVE
from lexicon.extraction.nominals import is_long
from lexicon.frames.labelling import GIVEN

Sense = dict[str, Any]
Identity = dict[str, str | None]
Interpretation = dict[str, str | None]

_REJECTED = "rejected"
# The mark of a sense that a row has acted on.
REVIEWED = "reviewed"
LONG_LEMMA = "a long compound's lemmas cannot be changed: reject it, and add the right compound"


@dataclass
class Group:
    """An entry as the rows make it, and the rows that are about it.

    It has the occurrences of its `origins`, which are keys of the build. The keys in `names` find it.
    """

    identity: Identity
    origins: list[str]
    names: list[str]
    rows: list[Correction] = field(default_factory=list)
    has_new_lemmas: bool = False


class Groups:
    """Follows each row to its entry, through the lemmas and forms that the rows before it have changed."""

    def __init__(self, built: Mapping[str, Identity], added: Mapping[str, Identity]) -> None:
        self.by_key: dict[str, Group] = {}
        self.unmatched: list[Correction] = []
        self.refused: list[Correction] = []
        self._built, self.added = built, added
        self._homes: dict[str, str] = {}
        self._forms: dict[str, str] = {}

    @property
    def moved(self) -> dict[str, str]:
        """Where the occurrences of each key that has been given up now are."""
        return {old: key for key, group in self.by_key.items() for old in group.origins if old != key}

    def take(self, row: Correction, key: str) -> None:
        """Note a row, whose phrase names `key` in the build."""
        name = self._forms.get(row.phrase.lower(), key)
        if name not in self._homes:
            known = self.added if row.action == "add" and name not in self._built else self._built
            if name not in known:
                self.unmatched.append(row)
                return
            self._open(name, known[name])
        lemmas = {slot: row.values[slot] for slot in LEMMAS if slot in row.values}
        if changes_long_lemma(row, self.by_key[self._homes[name]].identity):
            self.refused.append(row)
            return
        if row.action == "reject" and name in self._built and name not in self.by_key:
            self._take_back(name)
        elif lemmas and row.action != "reject":
            self._move(self._homes[name], lemmas)
        self.by_key[self._homes[name]].rows.append(row)
        if "canonical" in row.values:
            self._forms[row.values["canonical"].lower()] = name

    def _open(self, key: str, identity: Identity) -> None:
        has_left = key in self._homes  # its own occurrences are in another entry
        if has_left:
            self.by_key[self._homes[key]].names.remove(key)
        self.by_key[key] = Group(identity, origins=[] if has_left else [key], names=[key])
        self._homes[key] = key

    def _take_back(self, name: str) -> None:
        """To reject what was merged into another entry is not to reject that entry."""
        if name in (origins := self.by_key[self._homes[name]].origins):
            origins.remove(name)
            self._open(name, self._built[name])
            self.by_key[name].origins.append(name)

    def _move(self, old: str, lemmas: Mapping[str, str]) -> None:
        source = self.by_key[old]
        identity = _with_lemmas(source.identity, lemmas)
        key = pl.DataFrame([identity], schema=dict.fromkeys(IDENTITY, pl.String)).select(entry_key()).item()
        if key not in self.by_key:
            self._open(key, identity)
        target = self.by_key[key]
        target.identity, target.has_new_lemmas = identity, True
        if key != old:
            del self.by_key[old]
            target.origins += source.origins
            target.names += source.names
            target.rows = sorted([*target.rows, *source.rows], key=lambda row: row.line or 0)
            self._homes.update(dict.fromkeys(source.names, key))


def changes_long_lemma(row: Correction, entry: Mapping[str, str | None]) -> bool:
    """Whether a row gives a long nominal a new lemma. Its key, parts and tree could not follow."""
    is_new = any(row.values.get(slot, entry[slot]) != entry[slot] for slot in LEMMAS)
    if not is_new or row.action == "reject":
        return False
    shape = pl.DataFrame([entry], schema=dict.fromkeys(["pattern", "nouns"], pl.String))
    return shape.select(is_long()).item()


def _with_lemmas(identity: Identity, lemmas: Mapping[str, str]) -> Identity:
    """An entry of two members with new lemmas. Its `nouns` follow, but name an adjective and not its noun."""
    changed = {**identity, **lemmas}
    if not (nouns := identity["nouns"]):
        return changed
    symbols, first, last = str(identity["pattern"]).split("+"), str(identity["n1"]), str(identity["n2"])
    if symbols[0] != ADJECTIVE and changed["n1"] != first:
        nouns = _as_member(str(changed["n1"])) + nouns[len(first) :]
    if symbols[-1] != ADJECTIVE and changed["n2"] != last:
        words = nouns.removesuffix(" pl")
        nouns = words[: -len(last)] + _as_member(str(changed["n2"])) + nouns[len(words) :]
    return changed | {"nouns": nouns}


def _as_member(lemma: str) -> str:
    return lemma.replace(" ", "_")


def is_bare_confirmation(row: Correction) -> bool:
    """Whether a row confirms a reading without saying which."""
    return row.action == "confirm" and "relation" not in row.values


def as_confirmed(senses: list[Sense], readings: Sequence[Interpretation]) -> list[Sense]:
    """The senses as they read when the user confirmed them, whatever a later build says."""
    by_relation = {sense["relation"]: sense for sense in senses}
    confirmed = {reading["relation"] for reading in readings}
    spare = (sense for sense in senses if sense["relation"] not in confirmed)
    return [(by_relation.get(r["relation"]) or next(spare, _unattested(senses[0]))) | r for r in readings]


def edited(
    senses: list[Sense], rows: Sequence[Correction], *, is_new: bool
) -> tuple[list[Sense], list[Correction]]:
    """The senses that the rows leave, and the rows that name a sense that is not there."""
    senses, unmatched = [sense | {_REJECTED: False} for sense in senses], []
    for row in rows:
        live = [sense for sense in senses if not sense[_REJECTED]]
        relation = row.values.get("relation")
        if row.sense:
            meant = [sense for sense in senses if sense["relation"] == row.sense]
            if not meant and row.action == "confirm" and relation == row.sense:
                meant = [_unattested(senses[0])]  # a later model has lost it
                senses += meant
        elif row.action == "add" and relation and live and not is_new:
            senses.append(_unattested(live[0]))
            meant = senses[-1:]
        else:
            meant = live or senses  # a row about a rejected entry brings it back
        is_new = False
        if not meant:
            unmatched.append(row)
            continue
        if row.action != "reject":
            senses, meant = _merged(senses, meant, relation) if relation else (senses, meant)
            _change(meant, row)
        for sense in meant:
            sense.update({_REJECTED: row.action == "reject", REVIEWED: True})
        for sense in senses:
            sense["phrase"] = row.values.get("canonical", sense["phrase"])
    kept = [sense for sense in senses if not sense.pop(_REJECTED)]
    return [sense | {"sense": number} for number, sense in enumerate(kept, 1)], unmatched


def _unattested(sense: Sense) -> Sense:
    return sense | {"attestations": []}


def _merged(senses: list[Sense], meant: list[Sense], relation: str) -> tuple[list[Sense], list[Sense]]:
    """An entry has one sense for each relation, so the senses that are to share one become one."""
    alike = [sense for sense in senses if sense["relation"] == relation] + meant
    if alike[0]["relation"] != relation:
        alike[0].update(dict.fromkeys(READING))
    gone = {id(sense) for sense in alike} - {id(alike[0])}
    return [sense for sense in senses if id(sense) not in gone], alike[:1]


def _change(meant: list[Sense], row: Correction) -> None:
    values = row.values
    labels = {GIVEN.get(name, name): values[name] for name in values.keys() - {*LEMMAS, "canonical"}}
    for sense in meant:
        if "frame" in values and values["frame"] != sense.get(GIVEN["frame"]):
            sense[GIVEN["role"]] = None
        sense.update(labels)
        sense.update({f"synset_confidence{slot}": 1.0 for slot in (1, 2) if labels.get(f"synset{slot}")})
        # A new spelling or synset says nothing of whether the relation is right.
        if row.action == "confirm" or labels.keys() & set(READING):
            sense.update(source="corrected", confidence=1.0, relation2=None)
