"""What the user's corrections make of a build's entries. The build itself never changes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import NO_SPLITS, all_splits, nested
from lexicon.building.entries import OCCURRENCE, Build, with_later_columns, written_forms
from lexicon.building.term_lists import as_occurrences
from lexicon.corrections.editing import (
    LONG_LEMMA,
    REVIEWED,
    Groups,
    Identity,
    Interpretation,
    Sense,
    as_confirmed,
    edited,
    is_bare_confirmation,
)
from lexicon.corrections.sheet import LEMMAS, READING, Correction
from lexicon.extraction.keys import IDENTITY, PARTS, entry_key, initial
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.labelling import GIVEN, with_frames
from lexicon.resources.languages import language
from lexicon.resources.sorted_keys import places_in
from lexicon.resources.wordnet import synsets

# The readings that each bare `confirm` confirmed, which a later build with another model must not change.
Confirmed = dict[str, list[Interpretation]]


@dataclass(frozen=True)
class Revision:
    """The build's entries whose keys are in `replaced` give way to `rows`.

    `moved` maps the key of an entry whose lemma was changed to its new key. `unmatched` has the line and
    phrase of each correction that does not apply. `outdated` has the line and relation of those among them
    that speak of a former inventory, and `refused` the line of those that change a long compound's lemma.
    `reviewed` has the key and number of each sense that a correction acted on.
    """

    rows: pl.DataFrame
    replaced: list[str]
    moved: dict[str, str]
    unmatched: list[tuple[int, str]]
    confirmed: Confirmed
    outdated: list[tuple[int, str]] = field(default_factory=list)
    refused: list[int] = field(default_factory=list)
    reviewed: list[tuple[str, int]] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        self.rows.write_parquet(folder / "rows.parquet")
        rest = {name: value for name, value in vars(self).items() if name != "rows"}
        (folder / "revision.json").write_text(json.dumps(rest), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Revision":
        rest = json.loads((folder / "revision.json").read_bytes())
        return cls(with_later_columns(pl.scan_parquet(folder / "rows.parquet", glob=False)).collect(), **rest)

    @property
    def decisions(self) -> dict[str, bool]:
        """Whether each entry that a correction acted on was kept."""
        rejected = set(self.replaced) - set(self.rows["key"]) - self.moved.keys()
        return dict.fromkeys(sorted(rejected), False) | {key: True for key, _ in self.reviewed}

    def reasons(self) -> Iterator[tuple[int, str]]:
        """The line of each correction that does not apply, and why it does not."""
        outdated = dict(self.outdated)
        for line, phrase in self.unmatched:
            if line in outdated:
                said = f"{outdated[line]}, said of {phrase!r},"
                yield line, f"{said} is of an inventory that the lexicon had earlier"
            elif line in self.refused:
                yield line, f"nothing is applied to {phrase!r}, because {LONG_LEMMA}"
            else:
                yield line, f"no entry matches {phrase!r}"

    def applied(self, entries: pl.LazyFrame) -> pl.LazyFrame:
        """The entries as corrected."""
        if not self.replaced:
            return entries
        return pl.concat([entries.filter(~pl.col("key").is_in(self.replaced)), self.rows.lazy()])

    def batches(self, build: Build, keep: pl.Expr | None = None) -> Iterator[pl.DataFrame]:
        """The corrected entries that pass `keep`, in order. Chains lead only to entries among them."""
        keep = pl.lit(True) if keep is None else keep
        kept = self.applied(build.scan("entries")).filter(keep).select(pl.col("key").hash())
        keys = kept.collect(engine="streaming")["key"].sort()
        rows, parts = self.rows, build.parts("entries")
        for part in parts:
            entries = with_later_columns(pl.scan_parquet(part, glob=False)).collect()
            here = pl.lit(part == parts[-1]) | (initial() <= entries.select(initial().last()).item())
            entries = pl.concat([entries.filter(~pl.col("key").is_in(self.replaced)), rows.filter(here)])
            rows = rows.filter(~here)
            if len(entries := entries.filter(keep).sort(initial(), "key", "sense")):
                yield _linked_within(entries, keys)


def _linked_within(entries: pl.DataFrame, hashes: pl.Series) -> pl.DataFrame:
    targets = entries["continues"].explode().drop_nulls().unique()
    gone = targets.filter(places_in(hashes, targets.hash()) < 0).to_list()
    return (
        entries.with_columns(pl.col("continues").list.filter(~pl.element().is_in(gone))) if gone else entries
    )


def revise(build: Build, corrections: Sequence[Correction], confirmed: Confirmed) -> Revision:
    """Apply the corrections in order, reading only the entries that they name."""
    built = build.scan("entries")
    unmatched = [row for row in corrections if row.outdated]
    outdated = [(row.line or 0, row.outdated) for row in corrections if row.outdated]
    if len(unmatched) == len(corrections):
        return Revision(built.clear().collect(), [], {}, _reported(unmatched), {}, outdated)
    groups, entries = gathered(build, [row for row in corrections if not row.outdated])
    if refused := groups.refused:  # start again, for they may have added entries
        rest = revise(build, [row for row in corrections if row not in refused], confirmed)
        lines = [*rest.refused, *(row.line or 0 for row in refused)]
        return replace(rest, unmatched=sorted(rest.unmatched + _reported(refused)), refused=lines)
    moved, unmatched, frozen = groups.moved, unmatched + groups.unmatched, {}
    for key, group in groups.by_key.items():
        asked = group.rows
        if key not in entries:  # all that was moved here has been rejected
            unmatched += [row for row in asked if not row.values.keys() & set(LEMMAS)]
            continue
        if any(map(is_bare_confirmation, asked)):
            frozen[key] = confirmed.get(key) or [{name: s[name] for name in READING} for s in entries[key]]
            if all(reading["relation"] in build.interpreter.labels for reading in frozen[key]):
                entries[key] = as_confirmed(entries[key], frozen[key])
            else:  # the user confirmed a label of another inventory
                bare = list(filter(is_bare_confirmation, asked))
                unmatched += bare
                outdated += [(row.line or 0, str(frozen[key][0]["relation"])) for row in bare]
                asked = [row for row in asked if not is_bare_confirmation(row)]
        entries[key], missed = edited(entries[key], asked, is_new=key in groups.added)
        unmatched += missed

    gone = [key for key in entries if not entries[key]]
    senses = [sense for found in entries.values() for sense in found]
    reviewed = [(sense["key"], sense["sense"]) for sense in senses if sense.pop(REVIEWED, False)]
    schema = built.collect_schema()
    rows = _completed(
        pl.DataFrame(senses, schema={**schema, **dict.fromkeys(GIVEN.values(), pl.String)}), build
    )
    rows = rows.select(schema.names())
    # An entry that led, in a chain, to one that has gone or moved changes too.
    leads = pl.col("continues").list.eval(pl.element().is_in([*gone, *moved])).list.any()
    leads |= pl.any_horizontal(pl.col(PARTS).is_in(list(moved)))
    leading = (
        built.filter(leads & ~pl.col("key").is_in([*entries, *moved])).collect()
        if gone or moved
        else rows.clear()
    )
    links = pl.col("continues").list.eval(pl.element().replace(moved)).list.filter(~pl.element().is_in(gone))
    rows = pl.concat([rows, leading]).with_columns(
        links.list.unique().list.sort(), pl.col(PARTS).replace(moved)
    )
    replaced = sorted({*entries, *moved, *leading["key"]})
    return Revision(rows, replaced, moved, _reported(unmatched), frozen, outdated, reviewed=reviewed)


def _reported(rows: Sequence[Correction]) -> list[tuple[int, str]]:
    return sorted((row.line or 0, row.phrase) for row in rows)


def _keys(built: pl.LazyFrame, typed: pl.Series, nominals: pl.DataFrame) -> list[str]:
    """The entry that each text names: by its key, its canonical form, as it reads, or by a written form."""
    lower = typed.str.to_lowercase().to_list()
    read = zip(lower, nominals["error"], nominals["key"], strict=True)
    keys = [text if error else key for text, error, key in read]
    known = set(built.select("key").filter(pl.col("key").is_in(keys)).collect()["key"])
    unknown = [text for text, key in zip(lower, keys, strict=True) if key not in known]
    named = _named(built, written_forms(), unknown) if unknown else {}
    named |= _named(built, pl.concat_list(pl.col("phrase").str.to_lowercase()), lower)
    return [named.get(text, key) for text, key in zip(lower, keys, strict=True)]


def _named(built: pl.LazyFrame, names: pl.Expr, texts: list[str]) -> dict[str, str]:
    """For each text that is among the `names` of some entries, the key of the commonest."""
    found = built.select("frequency", "key", name=names).explode("name", empty_as_null=False)
    found = found.filter(pl.col("name").is_in(texts)).sort("frequency", "key")
    return dict(found.select("name", "key").collect().iter_rows())


def gathered(build: Build, corrections: Sequence[Correction]) -> tuple[Groups, dict[str, list[Sense]]]:
    """The entries that the rows are about. Those with new lemmas are made again from their occurrences."""
    built, typed = build.scan("entries"), pl.DataFrame({"phrase": [row.phrase for row in corrections]})
    nominals = parse_phrases(typed, language(build.lang)).with_columns(entry_key())
    keys = _keys(built, typed["phrase"], nominals)
    adds = pl.Series([row.action == "add" for row in corrections]) & nominals["error"].is_null()
    added = as_occurrences(nominals).with_columns(key=pl.Series(keys)).filter(adds)
    added = _with_parts(added, build).select(OCCURRENCE)
    named = built.filter(pl.col("key").is_in([*keys, *added["key"]])).collect()
    added = added.join(named, on="key", how="anti", maintain_order="left")

    groups = Groups(_identities(named), _identities(added))
    for row, key in zip(corrections, keys, strict=True):
        groups.take(row, key)
    changed = {key: group for key, group in groups.by_key.items() if group.has_new_lemmas}
    moves = [
        (old, key, *map(group.identity.get, (*LEMMAS, "nouns")))
        for key, group in changed.items()
        for old in group.origins
    ]
    homes = pl.DataFrame(
        moves, schema=dict.fromkeys(["was", "key", *LEMMAS, "nouns"], pl.String), orient="row"
    )
    stored = (
        build.scan("occurrences").filter(pl.col("key").is_in(homes["was"].implode()))
        if moves
        else added.clear().lazy()
    )
    found = (
        pl.concat([stored.collect(), added], how="diagonal_relaxed")
        .with_columns(was="key")
        .update(homes, on="was")
        .drop("was")
    )

    tables = [named.filter(pl.col("key").is_in(list(groups.by_key.keys() - changed.keys())))]
    if len(found):  # an entry with new lemmas is as much a term as those that it was made from
        ranked = (
            homes.join(named.select("termhood", was="key"), on="was").group_by("key").agg(pl.max("termhood"))
        )
        tables.append(
            build.entries_of(found, build.marginals(), build.fields()).update(
                ranked, on="key", maintain_order="left"
            )
        )
    entries: dict[str, list[Sense]] = {}
    for sense in pl.concat(tables).iter_rows(named=True):
        entries.setdefault(sense["key"], []).append(sense)
    return groups, entries


def _identities(rows: pl.DataFrame) -> dict[str, Identity]:
    return dict(zip(rows["key"], rows.select(*IDENTITY, "pattern").iter_rows(named=True), strict=True))


def _with_parts(added: pl.DataFrame, build: Build) -> pl.DataFrame:
    lang, long = language(build.lang), added.drop_nulls("members")
    splits = all_splits(long, Bracketer(lang, build.pairs())) if len(long) else NO_SPLITS
    added = added.with_columns(next=pl.lit(None, pl.String), wholeness=pl.lit(None, pl.Float32))
    return nested(added, splits, lang)


def _completed(rows: pl.DataFrame, build: Build) -> pl.DataFrame:
    """Fill in what follows from the new values: a relation's order, a synset's supersense, the frame."""
    none = pl.lit(None, pl.String)
    nominals = rows.with_columns(form="phrase", left=none, right=none).select(
        *NOMINAL, given_relation="relation"
    )
    implied = build.interpreter.interpret(nominals)
    rows = rows.with_columns(pl.col(name).fill_null(implied[name]) for name in READING)
    classes = synsets()["id"], synsets()["supersense"]
    built = build.scan("entries").filter(pl.col("key").is_in(rows["key"].implode())).collect()
    for slot in (1, 2):
        synset, supersense = pl.col(f"synset{slot}"), pl.col(f"supersense{slot}")
        was_built = pl.concat_str("key", synset).is_in((built["key"] + built[f"synset{slot}"]).implode())
        new = pl.when(~was_built).then(synset.replace_strict(*classes, default=None))
        rows = rows.with_columns(pl.coalesce(new, supersense).alias(f"supersense{slot}"))
    return with_frames(rows, language(build.lang))
