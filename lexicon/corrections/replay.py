"""Works out some entries from the build and from all the decisions that bear on them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from lexicon.building.builds import Build
from lexicon.building.folder import Manifest
from lexicon.corrections.decision import LEMMAS, NOTE, READING, UNDO, Decision, in_force, noun_key
from lexicon.corrections.editing import (
    REJECTED,
    REVIEWED,
    UNFRAMED,
    UNINTERPRETED,
    Sense,
    edited,
    with_noun_senses,
)
from lexicon.corrections.groups import DESCRIPTION, NO_ENTRY, Groups
from lexicon.corrections.shapes import Shape, once_each, shapes_of, with_extent
from lexicon.extraction.nominals import NOMINAL
from lexicon.frames.labelling import FRAMING, GIVEN, with_frames
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets
from lexicon.terms.variants import VARIANT

_OUTDATED = "{relation}, said of {phrase!r}, is of an inventory that the lexicon had earlier"


@dataclass
class Outcome:
    """What the decisions make of some `keys`. One that is in neither `senses` nor `moved` is as it was built.

    Attributes:
        senses: Each entry's senses, marked as `REVIEWED` or `REJECTED`.
        moved: The key that now has an entry's occurrences, and the extent that they have there.
        terms: Whether the user takes an entry for a term.
        faults: For each decision that was replayed, why it does not apply; None if it does.
        links: Pairs of keys of which neither can be worked out without the other.
    """

    keys: set[str] = field(default_factory=set)
    senses: dict[str, list[Sense]] = field(default_factory=dict)
    moved: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    terms: dict[str, bool] = field(default_factory=dict)
    faults: dict[int, str | None] = field(default_factory=dict)
    links: set[tuple[str, str]] = field(default_factory=set)

    def update(self, other: "Outcome") -> None:
        """Add the outcome of more keys."""
        for name, own in vars(self).items():
            own.update(getattr(other, name))


@dataclass(frozen=True)
class Replay:
    """`about` gives the decisions on some keys, and `linked` the keys that earlier replays linked to them."""

    build: Build
    manifest: Manifest
    about: Callable[[Collection[str]], list[Decision]]
    linked: Callable[[Collection[str]], set[str]]

    def outcome(self, keys: Iterable[str], *, keep: Collection[str] = ()) -> Outcome:
        """The outcome of these keys and of those that they depend on. Those in `keep` get their `senses`."""
        found, groups, built = self._grouped(set(keys))
        as_built = built.filter(~pl.col("key").is_in(_remade(groups)))
        entries = _by_key(pl.concat([as_built, self._remake(groups, built)]))
        lemmas = {sense[slot] for senses in entries.values() for sense in senses for slot in LEMMAS}
        nouns = self._noun_senses(lemmas)
        found.faults |= groups.faults
        for key, group in groups.by_key.items():
            found.moved |= {
                name: (key, group.origins.get(name, {}).get("extent")) for name in group.names if name != key
            }
            if key not in entries:  # all that was moved here has been rejected
                continue
            senses, faults = edited(entries[key], group.decisions, is_new=key in groups.typed)
            found.faults |= faults
            if with_noun_senses(senses, nouns) or group.decisions or key in groups.typed or key in keep:
                found.senses[key] = senses
            if any(sense[REVIEWED] for sense in senses):
                verdicts = [each.values["is_term"] for each in group.decisions if "is_term" in each.values]
                found.terms[key] = verdicts[-1:] != ["no"] and not all(sense[REJECTED] for sense in senses)
        self._complete([sense for senses in found.senses.values() for sense in senses])
        return found

    def _grouped(self, keys: set[str]) -> tuple[Outcome, Groups, pl.DataFrame]:
        """Widens the keys until no decision on them involves another."""
        while True:
            keys |= self.linked(keys)
            logged = self.about(keys)
            if more := {name for each in logged for name in (each.key, each.origin)} - keys:
                keys |= more
                continue
            found = Outcome(keys, faults=dict.fromkeys(each.number for each in logged))
            built = self.build.scan("entries").filter(pl.col("key").is_in(list(keys))).collect()
            groups = self._groups(self._applicable(logged, found), built)
            if more := {key for link in groups.links for key in link} - keys:
                keys |= more
                continue
            for key in keys:
                groups.open_built(key)
            for note in in_force(logged):
                if note.action == NOTE and not groups.has(note):
                    found.faults[note.number] = NO_ENTRY.format(phrase=note.phrase)
            found.links = groups.links
            return found, groups, built

    def _applicable(self, logged: list[Decision], found: Outcome) -> list[Decision]:
        """The decisions in force that change an entry, less those that speak of a former inventory."""
        relations, standing = {None, *self.manifest.relations}, []
        for decision in in_force(logged):
            if decision.action in (NOTE, UNDO):
                continue
            seen = [reading["relation"] for reading in decision.seen]
            relied = seen if decision.vouches and "relation" not in decision.values else []
            if former := {decision.values.get("relation"), decision.sense, *relied} - relations:
                relation = min(map(str, former))
                found.faults[decision.number] = _OUTDATED.format(relation=relation, phrase=decision.phrase)
            else:
                standing.append(decision if relations.issuperset(seen) else replace(decision, seen=[]))
        return standing

    def _groups(self, decisions: list[Decision], built: pl.DataFrame) -> Groups:
        described = built.filter(sense=1).select("key", "phrase", *DESCRIPTION).to_dicts()
        known = {entry["key"]: entry for entry in described}

        def own_phrase(decision: Decision) -> str | None:
            """More text may make a build drop an entry. One that the user has worked on stays."""
            was_built = decision.lineage == self.manifest.lineage and decision.action != "reject"
            is_missing = decision.origin not in known
            return decision.phrase if is_missing and (decision.action == "add" or was_built) else None

        def new_phrase(decision: Decision) -> str | None:
            if "bracketing" in decision.values:
                return known[decision.key]["phrase"] if decision.key in known else decision.phrase
            return decision.values.get("extent")

        phrases = [(own_phrase(each), new_phrase(each), each.values.get("bracketing")) for each in decisions]
        asked: dict[str | None, list[str]] = defaultdict(list)
        for own, new, bracketing in phrases:
            asked[None] += [own] if own else []
            asked[bracketing] += [new] if new else []
        shapes: dict[str | None, Mapping[str | None, Shape]] = {
            bracketing: dict(shapes_of(texts, self.build, bracketing).items())
            for bracketing, texts in asked.items()
        }
        groups = Groups(known)
        for decision, (own, new, bracketing) in zip(decisions, phrases, strict=True):
            groups.take(decision, shapes[None].get(own), shapes[bracketing].get(new))
        return groups

    def _remake(self, groups: Groups, built: pl.DataFrame) -> pl.DataFrame:
        """The entries that have other nouns or other occurrences, made again from the occurrences."""
        if not (keys := _remade(groups)):
            return built.clear()
        homes = {origin: key for key in keys for origin in groups.by_key[key].origins}
        found = self._occurrences(groups, homes)
        if found.is_empty():
            return built.clear()
        # An entry with new lemmas is as much a term as those that it was made from.
        ranked = built.select(pl.col("key").replace(homes), "termhood").group_by("key").max()
        entries = self.build.entries_of(found, self.build.marginals(), self.build.fields())
        entries = _with_earlier_senses(entries, built.with_columns(pl.col("key").replace(homes)))
        for kept in ranked, built.filter(sense=1).select("key", *VARIANT):
            entries = entries.update(kept, on="key", maintain_order="left")
        return entries.select(built.columns).cast(built.schema)

    def _occurrences(self, groups: Groups, homes: Mapping[str, str]) -> pl.DataFrame:
        """Each origin's occurrences, under the key of its new home. An unattested entry gets a typed one."""
        stored = self.build.scan("occurrences").filter(pl.col("key").is_in(list(homes))).collect()
        by_origin, schema = stored.partition_by("key", as_dict=True), stored.schema
        tables, typed = [stored.clear().with_columns(extent=pl.lit(None, pl.String))], []
        for origin, key in homes.items():
            changes = groups.by_key[key].origins[origin] | {"key": key}
            if extent := changes.get("extent"):
                # The text may never have the phrase whole.
                phrase = {"phrase": extent, "form": extent.lower(), "document": None, "quotation": None}
                typed.append(next(iter(groups.typed.values())) | changes | phrase)
            if (origin,) not in by_origin:
                typed += [] if extent else [groups.typed[origin] | changes]
                continue
            found = with_extent(by_origin[origin,], extent) if extent else by_origin[origin,]
            changed = (pl.lit(value, pl.String).alias(name) for name, value in changes.items())
            tables.append(found.with_columns(changed))
        found = pl.concat(tables, how="diagonal_relaxed")
        found = once_each(found.sort(pl.col("extent").is_not_null(), maintain_order=True))
        unattested = pl.DataFrame(typed, schema).join(found, on="key", how="anti", maintain_order="left")
        return pl.concat([found.drop("extent"), unattested], how="vertical_relaxed")

    def _noun_senses(self, lemmas: set[str]) -> dict[str, str]:
        decided = in_force(self.about([noun_key(lemma) for lemma in lemmas]))
        return {each.phrase: each.values["synset1"] for each in decided if each.action == "noun"}

    def _complete(self, senses: list[Sense]) -> None:
        """Fill in what follows from the new values: a relation's order, a synset's supersense, the frame."""
        schema = dict(self.build.scan("entries").collect_schema())
        schema |= dict.fromkeys(GIVEN.values(), pl.String())
        del schema["attestations"], schema["continues"]
        if uninterpreted := [sense for sense in senses if sense[UNINTERPRETED]]:
            nothing = pl.lit(None, pl.String)
            nominals = pl.DataFrame(uninterpreted, schema).with_columns(
                form="phrase", left=nothing, right=nothing
            )
            implied = self.build.interpreter.interpret(nominals.select(*NOMINAL, given_relation="relation"))
            for sense, labels in zip(uninterpreted, implied.select(READING).to_dicts(), strict=True):
                sense.update({name: sense[name] or label for name, label in labels.items()})
        if unframed := [sense for sense in senses if sense[UNFRAMED]]:
            rows = _with_chosen_supersenses(pl.DataFrame(unframed, schema))
            framed = with_frames(rows, language(self.build.lang)).select(
                "supersense1", "supersense2", *FRAMING
            )
            for sense, labels in zip(unframed, framed.to_dicts(), strict=True):
                sense.update(labels)


def _remade(groups: Groups) -> list[str]:
    return [key for key, group in groups.by_key.items() if group.origins != {key: {}} or key in groups.typed]


def _with_chosen_supersenses(rows: pl.DataFrame) -> pl.DataFrame:
    """A synset that the user chose, and so has a confidence of 1, gives its noun its supersense."""
    known = synsets().filter(pl.col("id").is_in(pl.concat([rows["synset1"], rows["synset2"]]).implode()))
    for slot in (1, 2):
        column = f"supersense{slot}"
        chosen = pl.when(pl.col(f"synset_confidence{slot}") == 1).then(f"synset{slot}")
        supersense = chosen.replace_strict(known["id"], known["supersense"], default=pl.col(column))
        rows = rows.with_columns(supersense.alias(column))
    return rows


def _with_earlier_senses(entries: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """A noun that has not changed does not lose its synset when its entry is interpreted again."""
    for slot in (1, 2):
        noun, meaning = ["key", f"n{slot}"], (f"{name}{slot}" for name in ("synset", "supersense"))
        lacking = entries.filter(pl.col(f"synset{slot}").is_null())
        had = earlier.drop_nulls(f"synset{slot}").join(lacking, on=noun, how="semi", maintain_order="left")
        had = had.unique(noun, keep="first").select(*noun, *meaning, f"synset_confidence{slot}")
        entries = entries.update(had, on=noun, maintain_order="left")
    return entries


def _by_key(rows: pl.DataFrame) -> dict[str, list[Sense]]:
    entries = defaultdict(list)
    for sense in rows.iter_rows(named=True):
        entries[sense["key"]].append(sense)
    return entries
