"""What the user's corrections make of a build's entries. The build itself never changes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import NO_SPLITS, all_splits, nested
from lexicon.corrections import LEMMAS, READING, Correction
from lexicon.extraction.keys import PARTS, entry_key
from lexicon.extraction.patterns import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.merging import OCCURRENCE, Build
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets
from lexicon.terms import as_occurrences

Sense = dict[str, Any]
# The reading that each bare `confirm` confirmed, which a later build with another model must not change.
Confirmed = dict[str, dict[str, str | None]]


@dataclass(frozen=True)
class Revision:
    """The build's entries whose keys are in `replaced` give way to `rows`.

    `moved` maps the key of an entry whose lemma was changed to its new key. `unmatched` has the line and
    phrase of each correction that names no entry.
    """

    rows: pl.DataFrame
    replaced: list[str]
    moved: dict[str, str]
    unmatched: list[tuple[int, str]]
    confirmed: Confirmed

    def save(self, folder: Path) -> None:
        self.rows.write_parquet(folder / "rows.parquet")
        rest = {name: value for name, value in vars(self).items() if name != "rows"}
        (folder / "revision.json").write_text(json.dumps(rest), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Revision":
        rest = json.loads((folder / "revision.json").read_bytes())
        return cls(pl.read_parquet(folder / "rows.parquet", glob=False), **rest)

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
            entries = pl.read_parquet(part, glob=False)
            here = pl.lit(part == parts[-1]) | (pl.col("n1") <= entries["n1"][-1])
            entries = pl.concat([entries.filter(~pl.col("key").is_in(self.replaced)), rows.filter(here)])
            rows = rows.filter(~here)
            if len(entries := entries.filter(keep).sort("n1", "key", "sense")):
                yield _linked_within(entries, keys)


def _linked_within(entries: pl.DataFrame, hashes: pl.Series) -> pl.DataFrame:
    targets = entries["continues"].explode().drop_nulls().unique()
    places = hashes.search_sorted(targets.hash()).clip(upper_bound=len(hashes) - 1)
    gone = targets.filter(hashes.gather(places) != targets.hash()).to_list()
    return (
        entries.with_columns(pl.col("continues").list.filter(~pl.element().is_in(gone))) if gone else entries
    )


def revise(build: Build, corrections: Sequence[Correction], confirmed: Confirmed) -> Revision:
    """Apply the corrections in order, reading only the entries that they name."""
    built = build.scan("entries")
    if not corrections:
        return Revision(built.clear().collect(), [], {}, [], {})
    typed = pl.DataFrame({"phrase": [correction.phrase for correction in corrections]})
    nominals = parse_phrases(typed, language(build.lang)).with_columns(entry_key())
    keys = _keys(built, typed["phrase"], nominals)
    moved, remade = _regrouped(build, corrections, keys, nominals)
    keys = [moved.get(key, key) for key in keys]

    untouched = built.filter(pl.col("key").is_in(keys) & ~pl.col("key").is_in([*moved, *remade["key"]]))
    entries: dict[str, list[Sense]] = {}
    for sense in pl.concat([untouched.collect(), remade]).iter_rows(named=True):
        entries.setdefault(sense["key"], []).append(sense)

    rejected: dict[str, bool] = {}
    unmatched, readings = [], {}
    for correction, key in zip(corrections, keys, strict=True):
        meant = [s for s in entries.get(key, []) if correction.sense in (None, s["relation"])]
        if not meant:
            unmatched.append((correction.line or 0, correction.phrase))
        elif correction.action == "reject" and len(meant) < len(entries[key]):
            entries[key] = [sense for sense in entries[key] if sense not in meant]
        elif correction.action == "reject":
            rejected[key] = True
        else:
            rejected[key], values = False, correction.values
            if correction.action == "confirm" and "relation" not in values and len(entries[key]) == 1:
                readings[key] = confirmed.get(key) or {name: meant[0][name] for name in READING}
                values = {name: value for name, value in readings[key].items() if value} | values
            _change(entries[key], meant, correction.action, values)

    gone = [key for key in rejected if rejected[key]]
    senses = [sense for key in entries if key not in gone for sense in entries[key]]
    rows = _completed(pl.DataFrame(senses, schema=built.collect_schema()), build)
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
    return Revision(rows, sorted({*entries, *moved, *leading["key"]}), moved, unmatched, readings)


def _keys(built: pl.LazyFrame, typed: pl.Series, nominals: pl.DataFrame) -> list[str]:
    """The entry that each text names: by its key, by its canonical form, or as the phrase reads."""
    lower = typed.str.to_lowercase().to_list()
    canonical = pl.col("phrase").str.to_lowercase()
    found = built.filter(canonical.is_in(lower)).sort("frequency", "key").select(canonical, "key").collect()
    named = dict(found.iter_rows())
    read = zip(lower, nominals["error"], nominals["key"], strict=True)
    return [named.get(text) or (text if error else key) for text, error, key in read]


def _regrouped(
    build: Build, corrections: Sequence[Correction], keys: list[str], nominals: pl.DataFrame
) -> tuple[dict[str, str], pl.DataFrame]:
    """Add entries, and move occurrences under their corrected lemmas, where they may join another entry's."""
    asked = list(zip(corrections, keys, strict=True))
    adds = pl.Series([correction.action == "add" for correction in corrections]) & nominals["error"].is_null()
    relemmatized = [(c, key) for c, key in asked if c.values.keys() & set(LEMMAS)]
    nothing = build.scan("entries").clear().collect()
    if not adds.any() and not relemmatized:
        return {}, nothing

    def stored(wanted: list[str]) -> pl.DataFrame:
        return build.scan("occurrences").filter(pl.col("key").is_in(wanted)).collect()

    added = as_occurrences(nominals).with_columns(key=pl.Series(keys)).filter(adds)
    added = _with_parts(added, build).select(OCCURRENCE)
    known = build.scan("entries").filter(pl.col("key").is_in(added["key"].implode())).select("key").collect()
    added = added.join(known, on="key", how="anti", maintain_order="left")
    found = pl.concat([stored([*added["key"], *(key for _, key in relemmatized)]), added])
    found = found.with_columns(was="key")
    for correction, key in relemmatized:
        meant = (pl.col("was") == key) | (pl.col("key") == key)
        lemmas = {name: correction.values[name] for name in LEMMAS if name in correction.values}
        changes = (
            pl.when(meant).then(pl.lit(new)).otherwise(name).alias(name) for name, new in lemmas.items()
        )
        found = found.with_columns(changes).with_columns(entry_key())
    moved = dict(found.filter(pl.col("was") != pl.col("key")).select("was", "key").iter_rows())
    joined = stored(sorted(set(moved.values()) - set(found["was"])))
    found = pl.concat([found.drop("was"), joined])
    return moved, build.entries_of(found, build.marginals()) if len(found) else nothing


def _with_parts(added: pl.DataFrame, build: Build) -> pl.DataFrame:
    long = added.drop_nulls("nouns").select("key", "nouns", "form")
    if long.is_empty():
        return nested(added, NO_SPLITS)
    return nested(added, all_splits(long, Bracketer(language(build.lang), build.pairs())))


def _change(senses: list[Sense], meant: list[Sense], action: str, values: dict[str, str]) -> None:
    if "relation" in values:
        # An entry has one sense for each relation, so the senses that now share one become one.
        same = [sense for sense in senses if sense["relation"] == values["relation"]]
        meant, *merged = [[sense] for sense in same + [s for s in meant if s not in same]]
        senses[:] = [sense for sense in senses if [sense] not in merged]
        if meant[0]["relation"] != values["relation"]:
            meant[0].update(dict.fromkeys([*READING, "role"]))
    labels = {name: value for name, value in values.items() if name not in (*LEMMAS, "canonical")}
    for sense in meant:
        if labels.get("frame", sense["frame"]) != sense["frame"]:
            sense["role"] = None
        sense.update(labels)
        # A new spelling or synset says nothing of whether the relation is right.
        if action == "confirm" or labels.keys() & set(READING):
            sense.update(source="corrected", confidence=1.0)
    for number, sense in enumerate(senses, 1):
        sense.update(sense=number, phrase=values.get("canonical", sense["phrase"]))


def _completed(rows: pl.DataFrame, build: Build) -> pl.DataFrame:
    """Fill in what follows from the new values: the order that suits a relation, a synset's supersense."""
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
    return rows
