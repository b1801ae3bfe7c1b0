"""Makes decisions on a lexicon: finds their entries, notes what they saw, logs them and applies them."""

import getpass
import math
import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

import polars as pl

from lexicon.building.builds import Build
from lexicon.corrections.applying import Applier
from lexicon.corrections.database import DamagedDatabaseError
from lexicon.corrections.decision import (
    NOTE,
    SEEN,
    UNDO,
    Decision,
    in_force,
    noun_key,
    readings_of,
    version_of,
)
from lexicon.corrections.editing import Sense
from lexicon.corrections.former_confirmations import with_former_confirmations
from lexicon.corrections.ledger import Ledger
from lexicon.corrections.log import Mark
from lexicon.corrections.naming import keys_named
from lexicon.corrections.sheet import Sheet
from lexicon.corrections.versions import Versions
from lexicon.errors import ConflictError, InputError
from lexicon.extraction.phrases import noun_lemma
from lexicon.resources.languages import language

# A batch's decisions on one entry are taken in turn, so that each sees what the one before has left.
_MOST_TURNS = 12
_MOST_WARNINGS = 20
# How many decisions are worked out at once. Their entries are all in memory.
_BATCH = 5_000


class Editor:
    """The decisions on one build of a lexicon."""

    def __init__(self, ledger: Ledger, build: Build) -> None:
        self._ledger, self._build, self._log, self._manifest = ledger, build, ledger.log, ledger.manifest

    def versions(self, mark: Mark) -> Versions:
        """The entries' versions, up to this state of the log at least."""
        applied = self._applied()
        if (mark.number or self._versions.file.exists()) and not (applied and applied.number >= mark.number):
            with self._ledger.locked():
                self._catch_up()
        return self._versions

    def decide(self, asked: Decision, version: str | None = None) -> int:
        """Log one decision, and give its number. It is refused if it cannot apply to this `version`."""
        self._ledger.refuse_read_only()
        with self._ledger.locked():
            applied = self._catch_up()
            (decision,), unknown = self._addressed([asked], applied)
            if unknown and asked.action != "add":
                lack = f"no entry for {asked.phrase!r}: the action `add` makes one"
                if asked.action == "noun":
                    lack = f"no noun {asked.phrase!r}"
                raise InputError(f"{self._ledger.folder.path} has {lack}")
            if version is not None:
                self._refuse_if_changed(decision, version, applied)
            return self._record([decision], applied, strict=True)

    def undo(self, number: int, by: str = "") -> int:
        """Take a decision back, and give the number of the undo."""
        self._ledger.refuse_read_only()
        with self._ledger.locked():
            applied = self._catch_up()
            if not 0 < number <= applied:
                raise InputError(f"there is no decision {number}: `lexicon decisions` lists them")
            (decision,) = self._log.numbered([number])
            history = self._log.about([decision.key], applied)
            for later in in_force(history):
                if later.undoes == number:
                    raise ConflictError(f"{later.by} has already undone decision {number}")
            return self._record([_undoing(decision, by)], applied)

    def take(self, decisions: Iterable[Decision]) -> int:
        """Log the decisions that the log does not have yet, whether or not they apply now. Gives how many."""
        self._ledger.refuse_read_only()
        with self._ledger.locked():
            known, before = self._log.ids(), self._log.mark().number
            self._take(new := [decision for decision in decisions if decision.id not in known])
        self.warn_of_faults(after=before)
        return len(new)

    def take_sheet(self) -> str | None:
        """Log what has changed in the sheet. If it has a mistake, nothing is logged, and that is returned."""
        with self._ledger.locked():
            if not (content := self._ledger.unread_sheet()):
                return None
            relations = [*self._manifest.relations, *self._manifest.former_relations]
            try:
                sheet = Sheet(self._ledger.folder.corrections, content)
                gone, new = sheet.changes(self._log.sheet_rows(), relations)
            except InputError as mistake:
                return str(mistake)
            before = self._log.mark().number
            if not before and (file := self._ledger.confirmations_file).exists():
                keys, _ = keys_named({row.phrase for row in new}, self._build, self._versions, 0)
                new = with_former_confirmations(new, file, keys)
            if gone:
                undos = [replace(_undoing(each, ""), row=each.row) for each in self._log.numbered(gone)]
                for start in range(0, len(undos), _BATCH):
                    self._record(undos[start : start + _BATCH], self._catch_up())
            self._take(new)
            self._ledger.keep_sheet(content)
        self.warn_of_faults(after=before)
        return None

    def history(self, key: str, until: int) -> list[Decision]:
        """The decisions on an entry, with those on the entries that were merged into it."""
        moved = self._versions.revision(until, keys=self._versions.linked([key])).moved
        home = moved.get(key, key)
        return self._log.about([key, home, *(old for old in moved if moved[old] == home)], until)

    def faults(self) -> list[tuple[int, Decision, str]]:
        """For each decision in force that does not apply: its line in the sheet or 0, itself, and why."""
        reasons = self.versions(self._log.mark()).faults()
        decisions = self._log.numbered(reasons)
        rows = [decision.row for decision in decisions]
        lines = self.sheet().lines(rows) if any(rows) else {}
        return [(lines.get(each.row or "", 0), each, reasons[each.number]) for each in decisions]

    def warn_of_faults(self, *, after: int = 0, until: float = math.inf) -> None:
        """Tell the user which of the decisions in this range do not apply."""
        faults = [fault for fault in self.faults() if after < fault[1].number <= until]
        sheet = self._ledger.folder.corrections
        for line, decision, reason in faults[:_MOST_WARNINGS]:
            place = f"{sheet}, line {line}" if line else f"decision {decision.number}"
            warnings.warn(f"{place}: {reason}. It is kept", stacklevel=2)
        if (more := len(faults) - _MOST_WARNINGS) > 0:
            message = f"{more:,} more decisions do not apply: `lexicon decisions` lists them"
            warnings.warn(message, stacklevel=2)

    def sheet(self) -> Sheet:
        """The sheet as it was last taken in."""
        return Sheet(self._ledger.folder.corrections, self._log.sheet())

    @cached_property
    def _versions(self) -> Versions:
        return Versions(self._ledger.versions_file, self._build.scan("entries").collect_schema())

    @cached_property
    def _applier(self) -> Applier:
        return Applier(self._build, self._manifest, self._log, self._versions)

    def _applied(self) -> Mark | None:
        """How far the versions go. None if they are missing, damaged, or of another log."""
        try:
            applied = self._versions.mark()
        except DamagedDatabaseError:
            return None
        return applied if applied and self._log.mark(applied.number) == applied else None

    def _catch_up(self) -> int:
        """Apply all that is logged, and give the last number. The state at the build gets versions too."""
        if not (applied := self._applied()):
            self._versions.start()
            applied = Mark()
        for end in self._log.mark(Mark.named(self._manifest.corrections).number), self._log.mark():
            while applied.number < end.number:
                mark = self._log.mark(min(applied.number + _BATCH, end.number))
                new = self._log.between(applied.number, mark.number)
                self._versions.write(self._applier.outcome(applied.number, new), applied := mark)
        return applied.number

    def _take(self, decisions: list[Decision]) -> None:
        for start in range(0, len(decisions), _BATCH):
            self._take_in_turns(decisions[start : start + _BATCH])

    def _take_in_turns(self, waiting: list[Decision]) -> None:
        for turn in range(1, _MOST_TURNS + 1):
            if not waiting:
                return
            applied = self._catch_up()
            addressed, unknown = self._addressed(waiting, applied)
            now, later, busy, renames = list[Decision](), [], set(), False
            for asked, decision in zip(waiting, addressed, strict=True):
                # It may name an entry as an earlier decision of this turn will leave it.
                may_be_renamed = renames and asked.phrase in unknown and asked.action != "add"
                must_wait = decision.key in busy or may_be_renamed
                if must_wait and turn < _MOST_TURNS:
                    later.append(asked)
                else:
                    now.append(replace(decision, seen=asked.seen) if must_wait else decision)
                busy |= {decision.key} if must_wait or asked.action != NOTE else set()
                renames |= asked.reshapes or asked.action == "add" or "canonical" in asked.values
            self._record(now, applied)
            waiting = later

    def _record(self, decisions: Sequence[Decision], applied: int, *, strict: bool = False) -> int:
        now, user = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), _user()
        signed = [
            replace(
                each, number=number, by=each.by or user, at=each.at or now, id=each.id or os.urandom(8).hex()
            )
            for number, each in enumerate(decisions, applied + 1)
        ]
        outcome, last = self._applier.outcome(applied, signed), signed[-1]
        if strict and (fault := outcome.faults.get(last.number)):
            raise InputError(fault)
        self._ledger.append(signed)
        self._versions.write(outcome, Mark(last.number, last.id))
        return last.number

    def _addressed(self, asked: Sequence[Decision], applied: int) -> tuple[list[Decision], set[str]]:
        """The decisions with their entries and what they see there, and the phrases that name nothing."""
        of_entries = [each for each in asked if each.action != "noun"]
        texts = {
            text for each in of_entries for text in (each.phrase, each.origin, *each.targets.values()) if text
        }
        keys, unknown = keys_named(texts, self._build, self._versions, applied)
        senses, origins, built = self._entries(set(keys.values()), applied)

        def addressed(decision: Decision) -> Decision:
            if decision.action == "noun":
                lemma, is_known = self._noun(decision.phrase)
                unknown.update([] if is_known else [decision.phrase])
                return replace(decision, phrase=lemma, key=noun_key(lemma), origin=noun_key(lemma))
            has_origin = decision.origin and decision.origin not in unknown
            key = keys[decision.origin if has_origin else decision.phrase]
            origin, own = origins.get(key, key), senses.get(key, [])
            return replace(
                decision,
                phrase=own[0]["phrase"] if own else decision.phrase,
                values=decision.values | {name: keys[text] for name, text in decision.targets.items()},
                seen=decision.seen or readings_of(own),
                key=key,
                origin=origin,
                lineage=self._manifest.lineage if origin in built else None,
            )

        found = list(map(addressed, asked))
        return found, unknown & {each.phrase for each in asked if not each.origin or each.origin in unknown}

    def _entries(
        self, keys: set[str], applied: int
    ) -> tuple[dict[str, list[Sense]], dict[str, str], set[str]]:
        """Each key's senses now or when it was rejected; an origin of each new key; the built keys."""
        linked = self._versions.linked(keys)
        revision = self._versions.revision(applied, keys=linked)
        columns = ("key", "phrase", *SEEN)
        built = (
            self._build.scan("entries").filter(pl.col("key").is_in(list(linked))).select(columns).collect()
        )
        unchanged = built.filter(~pl.col("key").is_in(revision.replaced.implode()))
        rows = pl.concat([unchanged, revision.rows.select(columns), revision.rejected.select(columns)])
        senses = defaultdict(list)
        for sense in rows.to_dicts():
            senses[sense["key"]].append(sense)
        built_keys = set(built["key"])
        moves = sorted(revision.moved.items(), key=lambda move: (move[0] in built_keys, move[0]))
        origins = {target: key for key, target in moves if target not in built_keys}
        homes = {key: senses[target] for key, target in moves if key not in senses}
        return senses | homes, origins, built_keys

    def _noun(self, typed: str) -> tuple[str, bool]:
        """The lemma that a typed noun means, and whether any entry has it."""
        for lemma in (lemmas := [typed.lower(), noun_lemma(typed, language(self._build.lang))]):
            having = self._build.scan("entries").filter(pl.any_horizontal(pl.col("n1", "n2") == lemma))
            if len(having.select("key").head(1).collect()) or self._versions.keys_with_nouns([lemma]):
                return lemma, True
        return lemmas[0], False

    def _refuse_if_changed(self, decision: Decision, version: str, applied: int) -> None:
        history = self.history(decision.key, applied)
        if version == version_of(decision.seen, history):
            return
        relations = " and ".join(str(reading["relation"]) for reading in decision.seen)
        is_gone = len(self._versions.revision(applied, keys=[decision.key]).rejected) > 0
        state = "rejected" if is_gone else relations
        news = [f"{decision.phrase!r} has changed since it was shown, and is now {state}"]
        news += [f"Last, {each.by} {each}" for each in history if each.action != NOTE][-1:]
        raise ConflictError(". ".join(news))


def _undoing(decision: Decision, by: str) -> Decision:
    return Decision(
        decision.phrase, UNDO, key=decision.key, origin=decision.origin, undoes=decision.number, by=by
    )


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
