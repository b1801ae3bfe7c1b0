"""Applies new decisions to a build. Only the entries that they affect are worked out again."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from lexicon.building.builds import Build
from lexicon.building.folder import Manifest
from lexicon.corrections.decision import LINKS, Decision, noun_key
from lexicon.corrections.editing import REJECTED
from lexicon.corrections.log import Log
from lexicon.corrections.replay import Outcome, Replay
from lexicon.corrections.revision import GONE, MOVED
from lexicon.corrections.versions import Versions
from lexicon.extraction.keys import PARTS
from lexicon.terms.variants import VARIANT

# Where a link to each key now leads, if not to itself, and the extent that it has there. None is nowhere.
Detours = dict[str, tuple[str | None, str | None]]
_LINK_COLUMNS = (*PARTS, *LINKS)


@dataclass(frozen=True)
class Applier:
    """Applies a log to one build."""

    build: Build
    manifest: Manifest
    log: Log
    versions: Versions

    def outcome(self, applied: int, new: Sequence[Decision]) -> Outcome:
        """What changes with the decisions that follow the last `applied` one. They need not be logged yet."""

        def about(keys: Collection[str]) -> list[Decision]:
            wanted = set(keys)
            return self.log.about(keys, applied) + [each for each in new if {each.key, each.origin} & wanted]

        replay = Replay(self.build, self.manifest, about, self.versions.linked)
        nouns = {each.phrase for each in new if each.key == noun_key(each.phrase)}
        keys = {each.key for each in new if each.key != noun_key(each.phrase)}
        if nouns:
            has_one = pl.any_horizontal(pl.col("n1", "n2").is_in(list(nouns)))
            keys |= self._built_keys(has_one) | self.versions.keys_with_nouns(nouns)
        return self._relinked(replay.outcome(keys), replay, applied)

    def _relinked(self, found: Outcome, replay: Replay, applied: int) -> Outcome:
        """An entry that leads, by a chain, a part or a link, to one that has gone or moved changes too."""
        detours = _detours_of(found)
        changed = {key for key, _ in detours.items() ^ self._detours(found.keys, applied).items()}
        # An entry that is as it was built again may lead to one that went long ago.
        as_built = found.keys - found.senses.keys() - found.moved.keys()
        leading = self._built_links(to=changed, of=as_built)
        detours |= self._detours(set().union(*leading.values()) - found.keys, applied)

        affected = {key for key, targets in leading.items() if targets & changed or targets & detours.keys()}
        if affected := affected - found.senses.keys() - found.moved.keys():
            diverted = {key for key in affected if leading[key] & detours.keys()}
            found.update(replay.outcome(affected, keep=diverted))

        senses = [sense for own in found.senses.values() for sense in own]
        targets = {
            key for sense in senses for key in (*sense["continues"], *map(sense.get, _LINK_COLUMNS)) if key
        }
        detours |= self._detours(targets - found.keys, applied)
        for sense in senses:
            ends = {detours.get(key, (key, None))[0] for key in sense["continues"]}
            sense["continues"] = sorted(key for key in ends if key)
            for name in PARTS:
                # A part keeps its words, so it follows only a new lemma.
                target, extent = detours.get(sense[name], (None, None))
                sense[name] = target if target and not extent else sense[name]
            for name in LINKS:
                target, extent = detours.get(sense[name], (sense[name], None))
                sense[name] = None if extent or target == sense["key"] else target
            sense.update({} if sense["variant_of"] else dict.fromkeys(VARIANT))
        return found

    def _built_links(self, *, to: set[str], of: set[str]) -> dict[str, set[str]]:
        """All the links of the built entries that link `to` some keys, and those `of` some others."""
        if not to and not of:
            return {}
        is_asked = pl.col("key").is_in(list(of))
        if to:
            is_asked |= pl.any_horizontal(pl.col(_LINK_COLUMNS).is_in(list(to))).fill_null(False)
            is_asked |= pl.col("continues").list.eval(pl.element().is_in(list(to))).list.any()
        links = pl.concat_list("continues", *_LINK_COLUMNS).list.drop_nulls()
        found = self.build.scan("entries").filter(is_asked).select("key", links=links).collect()
        return {key: set(targets) for key, targets in found.rows()}

    def _detours(self, keys: Iterable[str], applied: int) -> Detours:
        fates = self.versions.revision(applied, keys=keys).fates
        away = fates.filter(pl.col("fate").is_in([GONE, MOVED]))
        found = away.select("key", pl.when(fate=MOVED).then(pl.col("target", "extent")))
        return {key: (target, extent) for key, target, extent in found.rows()}

    def _built_keys(self, condition: pl.Expr) -> set[str]:
        return set(self.build.scan("entries").filter(condition).select("key").collect()["key"])


def _detours_of(found: Outcome) -> Detours:
    moved: Detours = {key: detour for key, detour in found.moved.items() if key not in found.senses}
    gone = [key for key, senses in found.senses.items() if all(sense[REJECTED] for sense in senses)]
    return moved | dict.fromkeys(gone, (None, None))
