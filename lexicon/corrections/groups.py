"""Follows each decision to its entry, through the lemmas, extents and trees that earlier ones changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lexicon.corrections.decision import LEMMAS, Decision
from lexicon.corrections.shapes import Shape
from lexicon.extraction.keys import IDENTITY, PARTS, entry_key
from lexicon.extraction.modifiers import ADJECTIVE
from lexicon.extraction.nominals import is_long

Identity = dict[str, Any]
DESCRIPTION = (*IDENTITY, "pattern", "number1", *PARTS)
NO_ENTRY = "no entry matches {phrase!r}"
_LONG_LEMMA = "the lemmas of {phrase!r} cannot be changed, for it is a long nominal: change its extent"
_NO_NOMINAL = "{phrase!r} cannot have that extent, which is not a nominal"
_NO_TARGET = "{phrase!r} can only be linked to another entry of the lexicon"
_NO_TREE = "{phrase!r} has too few words for that bracketing"


@dataclass
class Group:
    """An entry as the decisions make it, and the decisions that are about it.

    It has the occurrences of its `origins`, each with the columns that have been changed in them.
    The keys in `names` find it.
    """

    identity: Identity
    origins: dict[str, Identity]
    names: list[str]
    decisions: list[Decision] = field(default_factory=list)


class Groups:
    """The entries that some decisions are about.

    Attributes:
        typed: An occurrence for each entry that the build lacks, and that a decision has spelt out.
        faults: Why a decision does not apply, by its number.
        links: Pairs of keys of which neither can be worked out without the other.
    """

    def __init__(self, built: Mapping[str, Identity]) -> None:
        self.by_key: dict[str, Group] = {}
        self.typed: dict[str, Identity] = {}
        self.faults: dict[int, str] = {}
        self.links: set[tuple[str, str]] = set()
        self._built = built
        self._homes: dict[str, str] = {}

    def take(self, decision: Decision, own: Shape | None, new: Shape | None) -> None:
        """Note a decision, with its `own` shape if it may add its entry, and any `new` one that it gives."""
        name = self._entry_named(decision)
        identity = self.by_key[self._homes[name]].identity if name else own[0] if own else {}
        self.links.update((decision.key, target) for target in decision.targets.values())
        if fault := self._fault(decision, identity, new) if identity else NO_ENTRY:
            self.faults[decision.number] = fault.format(phrase=decision.phrase)
            return
        if own and not name:
            self._add(name := decision.origin, own[0])
            self._add_parts(name, own)
        if decision.action == "reject":
            self._take_back(name)
        elif new:
            changes = {column: new[0][column] for column in DESCRIPTION}
            if extent := decision.values.get("extent"):
                self.typed.setdefault(new[0]["key"], new[0])
                self._move(self._homes[name], new[0]["key"], changes | {"extent": extent})
            else:
                self._move(self._homes[name], self._homes[name], changes)
            self._add_parts(name, new)
        elif decision.reshapes:
            identity = _with_lemmas(self.by_key[self._homes[name]].identity, decision.values)
            key = pl.DataFrame([identity], dict.fromkeys(IDENTITY, pl.String)).select(entry_key()).item()
            self._move(self._homes[name], key, {column: identity[column] for column in (*LEMMAS, "nouns")})
        self.by_key[self._homes[name]].decisions.append(decision)

    def has(self, decision: Decision) -> bool:
        """Whether the decision's entry is among these."""
        return decision.key in self._homes or decision.origin in self._homes

    def open_built(self, key: str) -> None:
        """Have a group for a built entry that no decision has named."""
        if key not in self._homes and key in self._built:
            self._open(key, self._built[key], {key: {}})

    def _entry_named(self, decision: Decision) -> str:
        for name in decision.key, decision.origin:
            self.open_built(name)
            if name in self._homes:
                return name
        return ""

    def _fault(self, decision: Decision, identity: Identity, new: Shape | None) -> str | None:
        for target in decision.targets.values():
            if target == decision.key or not (target in self._built or target in self._homes):
                return _NO_TARGET
        if not decision.reshapes or new:
            return None
        if decision.values.keys().isdisjoint(LEMMAS):
            return _NO_NOMINAL if "extent" in decision.values else _NO_TREE
        # A long nominal's key, parts and tree could not follow.
        is_new = any(decision.values.get(slot, identity[slot]) != identity[slot] for slot in LEMMAS)
        shape = pl.DataFrame([identity], dict.fromkeys(["pattern", "nouns"], pl.String))
        return _LONG_LEMMA if is_new and shape.select(is_long()).item() else None

    def _open(self, key: str, identity: Identity, origins: dict[str, Identity]) -> None:
        if key in self._homes:  # its own occurrences are in another entry
            self.by_key[self._homes[key]].names.remove(key)
        self.by_key[key], self._homes[key] = Group(identity, origins, [key]), key

    def _add(self, key: str, occurrence: Identity) -> None:
        self.typed[key] = occurrence | {"key": key}
        self._open(key, occurrence, {key: {}})

    def _add_parts(self, whole: str, shape: Shape) -> None:
        for part in shape[1:]:
            self.links.add((whole, part["key"]))
            if part["key"] not in self._homes and part["key"] not in self._built:
                self._add(part["key"], part)

    def _take_back(self, name: str) -> None:
        """To reject what was merged into another entry is not to reject that entry."""
        origins = self.by_key[self._homes[name]].origins
        if name not in self.by_key and name in origins and name in self._built:
            del origins[name]
            self._open(name, self._built[name], {name: {}})

    def _move(self, old: str, key: str, changes: Identity) -> None:
        source = self.by_key[old]
        source.identity = source.identity | changes
        source.origins = {origin: changed | changes for origin, changed in source.origins.items()}
        if key == old:
            return
        self.links.add((old, key))
        self.open_built(key)
        if key not in self.by_key:
            self._open(key, source.identity, {})
        target = self.by_key[key]
        del self.by_key[old]
        target.origins |= source.origins
        target.names += source.names
        # What was decided of the entry that is joined holds over what was decided of the one that joins it.
        is_vouched = any(decision.vouches for decision in target.decisions)
        target.decisions[:0] = [each for each in source.decisions if not (is_vouched and each.vouches)]
        self._homes.update(dict.fromkeys(source.names, key))


def _with_lemmas(identity: Identity, values: Mapping[str, str]) -> Identity:
    """An entry of two members with new lemmas. Its `nouns` follow, but name an adjective and not its noun."""
    changed = identity | {slot: values[slot] for slot in LEMMAS if slot in values}
    if not (nouns := identity["nouns"]):
        return changed
    symbols, first, last = identity["pattern"].split("+"), identity["n1"], identity["n2"]
    if symbols[0] != ADJECTIVE and changed["n1"] != first:
        nouns = _as_member(changed["n1"]) + nouns[len(first) :]
    if symbols[-1] != ADJECTIVE and changed["n2"] != last:
        words = nouns.removesuffix(" pl")
        nouns = words[: -len(last)] + _as_member(changed["n2"]) + nouns[len(words) :]
    return changed | {"nouns": nouns}


def _as_member(lemma: str) -> str:
    return lemma.replace(" ", "_")
