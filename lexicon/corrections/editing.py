"""The rules by which decisions act, one after another, on the senses of one entry."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexicon.corrections.decision import LEMMAS, READING, Decision, Reading
from lexicon.frames.inventory import NONE
from lexicon.frames.labelling import GIVEN

Sense = dict[str, Any]

# Flags that a sense has beside its columns. The first two say that a model must fill in its labels again.
UNINTERPRETED, UNFRAMED = "uninterpreted", "unframed"
REVIEWED, REJECTED = "reviewed", "rejected"
_CHOSEN, _FRAME_WAS_SEEN = "chosen", "frame_was_seen"
_NO_SENSE = "{decision.phrase!r} has no sense {decision.sense}"
_VOUCHED = {"source": "corrected", "confidence": 1.0, "relation2": None}


def edited(
    senses: list[Sense], decisions: Sequence[Decision], *, is_new: bool
) -> tuple[list[Sense], dict[int, str]]:
    """The senses after the decisions, the `REJECTED` ones too, and the faults of those that do not apply."""
    marks = dict.fromkeys([UNINTERPRETED, UNFRAMED, REVIEWED, REJECTED], False) | dict.fromkeys(
        GIVEN.values()
    )
    senses, faults = [sense | marks for sense in senses], {}
    for decision in decisions:
        if not decision.reshapes:
            senses = _as_seen(senses, decision)
        live, relation = _live(senses), decision.values.get("relation")
        if decision.sense:
            meant = [sense for sense in senses if sense["relation"] == decision.sense]
            if not meant and decision.action == "confirm" and relation == decision.sense:
                senses += (meant := [_unattested(senses[0]) | dict.fromkeys(READING)])
        elif decision.action == "add" and relation and live and not is_new:
            senses += (meant := [_unattested(live[0])])
        else:
            meant = live or senses  # a decision on a rejected entry brings it back
        is_new = False
        if not meant:
            if decision.sense not in (reading["relation"] for reading in decision.seen):
                faults[decision.number] = _NO_SENSE.format(decision=decision)
            continue
        if decision.action != "reject":
            senses, meant = _merged(senses, meant, relation) if relation else (senses, meant)
            _change(senses, meant, decision)
        for sense in meant:
            sense.update({REJECTED: decision.action == "reject", REVIEWED: True})
    return senses, faults


def with_noun_senses(senses: list[Sense], synsets: Mapping[str, str]) -> bool:
    """Give each noun the synset that it has in the whole lexicon, unless one was chosen for this entry.

    Returns whether that changed anything.
    """
    sides = [
        (sense, slot)
        for sense in senses
        for slot in (1, 2)
        # A classifier or a code has no supersense, even if it is spelt like a noun.
        if sense[f"n{slot}"] in synsets and sense[f"supersense{slot}"] and slot not in sense.get(_CHOSEN, ())
    ]
    for sense, slot in sides:
        _set_synset(sense, slot, synsets[sense[f"n{slot}"]])
    return bool(sides)


def _live(senses: list[Sense]) -> list[Sense]:
    return [sense for sense in senses if not sense[REJECTED]]


def _unattested(sense: Sense) -> Sense:
    return sense | {"attestations": [], REJECTED: False, UNFRAMED: True}


def _as_seen(senses: list[Sense], decision: Decision) -> list[Sense]:
    """The senses that a decision relies on are as they were when it was made, whatever a later build says."""
    by_relation = {sense["relation"]: sense for sense in senses}
    seen = [reading for reading in decision.seen if decision.sense in (None, reading["relation"])]
    if decision.action == "reject":
        # The entry had other senses, which a later build has outvoted.
        if decision.sense and [sense["relation"] for sense in _live(senses)] == [decision.sense]:
            rest = {"confidence": round(1 - by_relation[decision.sense]["confidence"], 3), "relation2": None}
            lost = [reading for reading in decision.seen if reading["relation"] not in by_relation]
            senses += [_unattested(senses[0]) | _labels(reading) | rest for reading in lost]
        return senses
    if decision.sense:
        for reading in seen:
            if decision.sense not in by_relation:
                senses.append(_unattested(senses[0]) | _labels(reading) | _VOUCHED)
                by_relation[decision.sense] = senses[-1]
            _restore(by_relation[decision.sense], reading, decision)
        return senses
    if not seen or not decision.vouches or decision.action == "add":
        return senses
    relations = {reading["relation"] for reading in seen}
    others = [sense for sense in senses if sense["relation"] not in relations]
    spare = iter(_live(others))
    restored = [by_relation.get(each["relation"]) or next(spare, _unattested(senses[0])) for each in seen]
    for sense, reading in zip(restored, seen, strict=True):
        _restore(sense, reading, decision)
        sense[REJECTED] = False
    return restored + [sense for sense in others if sense[REJECTED]]


def _labels(reading: Reading) -> Reading:
    return {name: reading[name] for name in READING}


def _restore(sense: Sense, reading: Reading, decision: Decision) -> None:
    """A decision on the relation vouches for the labels that go with it. A confirmation vouches for all."""
    if decision.vouches:
        sense[UNFRAMED] |= sense["relation"] != reading["relation"]
        sense.update(_labels(reading) | {UNINTERPRETED: False})
    if decision.action != "confirm":
        return
    for slot in (1, 2):
        synset = reading[f"synset{slot}"]
        if synset and synset != sense[f"synset{slot}"] and reading[f"n{slot}"] == sense[f"n{slot}"]:
            _set_synset(sense, slot, synset)
    frame, role = (reading[name] for name in GIVEN)
    has_its_nouns = all(reading[slot] == sense[slot] for slot in LEMMAS)
    if frame and has_its_nouns and (sense[UNFRAMED] or (frame, role) != (sense["frame"], sense["role"])):
        was_chosen = sense[GIVEN["frame"]] == frame and not sense.get(_FRAME_WAS_SEEN)
        sense.update({GIVEN["frame"]: frame, GIVEN["role"]: role or NONE})
        sense.update({UNFRAMED: True, _FRAME_WAS_SEEN: not was_chosen})


def _merged(senses: list[Sense], meant: list[Sense], relation: str) -> tuple[list[Sense], list[Sense]]:
    """An entry has one sense for each relation, so the senses that are to share one become one."""
    alike = [sense for sense in senses if sense["relation"] == relation] + meant
    if alike[0]["relation"] != relation:
        alike[0].update(dict.fromkeys(READING) | {UNINTERPRETED: True})
        _unframe(alike[0])
    gone = {id(sense) for sense in alike} - {id(alike[0])}
    return [sense for sense in senses if id(sense) not in gone], alike[:1]


def _change(senses: list[Sense], meant: list[Sense], decision: Decision) -> None:
    values = decision.values
    for sense in senses:
        sense["phrase"] = values.get("canonical", values.get("extent", sense["phrase"]))
        if "is_term" in values:
            sense["termhood"] = float(values["is_term"] == "yes")
        if "kind_of" in values:
            sense.update(is_hyponym=values["kind_of"] != NONE, kind_of=decision.targets.get("kind_of"))
        if "variant_of" in values:
            preferred = decision.targets.get("variant_of")
            sense.update(variant_of=preferred, variant_type=None, variant_confidence=preferred and 1.0)
    for sense in meant:
        sense.update({name: values[name] for name in READING if name in values})
        sense.update(_VOUCHED if decision.vouches else {})
        for slot in (1, 2):
            if synset := values.get(f"synset{slot}"):
                _set_synset(sense, slot, synset)
                sense[_CHOSEN] = {slot, *sense.get(_CHOSEN, ())}
        if "frame" in values and values["frame"] != sense[GIVEN["frame"]]:
            sense[GIVEN["role"]] = None
        if given := {column: values[name] for name, column in GIVEN.items() if name in values}:
            sense.update(given | {UNFRAMED: True, _FRAME_WAS_SEEN: False})


def _set_synset(sense: Sense, slot: int, synset: str) -> None:
    chosen = None if synset == NONE else synset
    if chosen != sense[f"synset{slot}"]:
        _unframe(sense)
    sense.update({f"synset{slot}": chosen, f"synset_confidence{slot}": chosen and 1.0})


def _unframe(sense: Sense) -> None:
    """The frame follows the synset and the relation, unless it was chosen."""
    if sense.pop(_FRAME_WAS_SEEN, False):
        sense.update(dict.fromkeys(GIVEN.values()))
    sense[UNFRAMED] = True
