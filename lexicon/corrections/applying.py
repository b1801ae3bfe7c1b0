"""Keeps a build's versions up with the log. The cost is that of the entries that new decisions bear on."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from lexicon.building.entries import Build
from lexicon.building.folder import Manifest
from lexicon.corrections.decision import Decision, noun_key
from lexicon.corrections.editing import REJECTED
from lexicon.corrections.log import Log
from lexicon.corrections.replay import Outcome, Replay
from lexicon.corrections.revision import GONE, MOVED
from lexicon.corrections.versions import Versions
from lexicon.extraction.keys import PARTS

# Where a link to each key now leads, if not to itself. None is nowhere.
Detours = dict[str, str | None]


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
        """An entry that leads, by a chain or a part, to one that has gone or moved changes too."""
        detours: Detours = {
            key: target for key, (target, _) in found.moved.items() if key not in found.senses
        }
        detours |= {
            key: None for key, senses in found.senses.items() if all(sense[REJECTED] for sense in senses)
        }
        changed = {key for key, _ in detours.items() ^ self._detours(found.keys, applied).items()}
        # An entry that is as it was built again may lead to one that went long ago.
        built = found.keys - found.senses.keys() - found.moved.keys()
        leads = _links().list.eval(pl.element().is_in(list(changed))).list.any() if changed else pl.lit(False)
        links = (
            self.build.scan("entries").filter(leads | pl.col("key").is_in(list(built)))
            if changed or built
            else None
        )
        leading = {} if links is None else dict(links.select("key", links=_links()).collect().rows())
        targets = {key for keys in leading.values() for key in keys}
        detours |= self._detours(targets - found.keys, applied)
        rest = {key for key, keys in leading.items() if not (changed | detours.keys()).isdisjoint(keys)}
        if rest := rest - found.senses.keys() - found.moved.keys():
            keep = {key for key in rest if not detours.keys().isdisjoint(leading[key])}
            more = replay.outcome(rest, keep=keep)
            found = replace(found, **{name: value | vars(more)[name] for name, value in vars(found).items()})

        senses = [sense for own in found.senses.values() for sense in own]
        targets = {key for sense in senses for key in (*sense["continues"], *map(sense.get, PARTS)) if key}
        detours |= self._detours(targets - found.keys, applied)
        for sense in senses:
            ends = {detours.get(key, key) for key in sense["continues"]}
            sense["continues"] = sorted(key for key in ends if key)
            sense.update({name: detours.get(sense[name]) or sense[name] for name in PARTS})
        return found

    def _detours(self, keys: Iterable[str], applied: int) -> Detours:
        fates = self.versions.revision(applied, keys=keys).fates
        away = fates.filter(pl.col("fate").is_in([GONE, MOVED]))
        return dict(away.select("key", pl.when(fate=MOVED).then("target")).rows())

    def _built_keys(self, condition: pl.Expr) -> set[str]:
        return set(self.build.scan("entries").filter(condition).select("key").collect()["key"])


def _links() -> pl.Expr:
    return pl.concat_list("continues", *PARTS).list.drop_nulls()
