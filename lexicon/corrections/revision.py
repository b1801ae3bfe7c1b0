"""What the decisions make of a build's entries. The build itself never changes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lexicon.building.builds import Build, with_later_columns
from lexicon.corrections.decision import LINKS
from lexicon.corrections.editing import REJECTED, REVIEWED
from lexicon.corrections.shapes import once_each, with_extent
from lexicon.extraction.keys import initial
from lexicon.resources.sorted_keys import places_in

BUILT, CHANGED, GONE, MOVED = "built", "changed", "gone", "moved"
FATES = pl.Schema(dict.fromkeys(["key", "fate", "target", "extent"], pl.String()) | {"term": pl.Int8()})
_KEY = pl.col("key")


@dataclass(frozen=True)
class Revision:
    """The entries that decisions have acted on.

    Attributes:
        fates: For each key, whether it is as it was `built`, `changed`, `gone`, or `moved`. A `target` has
            its occurrences, with their new `extent`. `term` says whether the user takes it for a term.
        senses: The senses of those that are changed or gone, marked as `REVIEWED` or `REJECTED`.
    """

    fates: pl.DataFrame
    senses: pl.DataFrame

    def followed_by(self, later: "Revision") -> "Revision":
        """This revision, with what has changed since."""
        is_kept = ~_KEY.is_in(later.fates["key"].implode())
        return Revision(
            pl.concat([self.fates.filter(is_kept), later.fates]),
            pl.concat([self.senses.filter(is_kept), later.senses]),
        )

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The senses that take the place of those of the `replaced` entries."""
        return self.senses.filter(~pl.col(REJECTED)).drop(REJECTED, REVIEWED)

    @cached_property
    def replaced(self) -> pl.Series:
        """The keys whose built senses no longer hold."""
        return self.fates.filter(pl.col("fate") != BUILT)["key"]

    @cached_property
    def rejected(self) -> pl.DataFrame:
        """The senses of the entries that are gone."""
        gone = self.fates.filter(fate=GONE)["key"].implode()
        return self.senses.filter(_KEY.is_in(gone)).drop(REJECTED, REVIEWED)

    @cached_property
    def reviewed(self) -> pl.DataFrame:
        """The `key` and the number of each `sense` that a decision has acted on."""
        return self.senses.filter(REVIEWED, ~pl.col(REJECTED)).select("key", "sense")

    @cached_property
    def moved(self) -> dict[str, str]:
        """Where the occurrences of each key that has given them up now are."""
        return dict(self.fates.drop_nulls("target").select("key", "target").rows())

    @cached_property
    def terms(self) -> dict[str, bool]:
        """Whether each entry that a decision has acted on is a term."""
        return dict(self.fates.drop_nulls("term").sort("key").select("key", pl.col("term") == 1).rows())

    def applied(self, entries: pl.LazyFrame) -> pl.LazyFrame:
        """The entries as corrected."""
        if self.replaced.is_empty():
            return entries
        return pl.concat([entries.filter(~_KEY.is_in(self.replaced.implode())), self.rows.lazy()])

    def occurrences(self, build: Build, keys: Collection[str]) -> pl.LazyFrame:
        """The entries' occurrences in the text, with those that a new lemma or extent has moved to them."""
        moves = self.fates.filter(pl.col("target").is_in(list(keys)))
        found = build.scan("occurrences").filter(_KEY.is_in([*keys, *moves["key"]])).drop_nulls("document")
        extents = dict(moves.drop_nulls("extent").select("key", "extent").rows())
        if extents:
            rows = found.collect().with_columns(extent=_KEY.replace_strict(extents, default=None))
            parts = [with_extent(rows.filter(key=key), extent) for key, extent in extents.items()]
            rows = pl.concat([rows.filter(pl.col("extent").is_null()), *parts])
            found = once_each(rows.with_columns(_KEY.replace(self.moved))).drop("extent").lazy()
        else:
            found = found.with_columns(_KEY.replace(self.moved))
        return found.filter(_KEY.is_in(list(keys)))

    def batches(self, build: Build, keep: pl.Expr | None = None) -> Iterator[pl.DataFrame]:
        """The corrected entries that pass `keep`, in order. Links lead only to entries among them."""
        keep = pl.lit(True) if keep is None else keep
        kept = self.applied(build.scan("entries")).filter(keep).select(_KEY.hash())
        keys = kept.collect(engine="streaming")["key"].sort()
        rows, parts = self.rows, build.parts("entries")
        for part in parts:
            entries = with_later_columns(pl.scan_parquet(part, glob=False)).collect()
            here = pl.lit(part == parts[-1]) | (initial() <= entries.select(initial().last()).item())
            entries = pl.concat([entries.filter(~_KEY.is_in(self.replaced.implode())), rows.filter(here)])
            rows = rows.filter(~here)
            if len(entries := entries.filter(keep).sort(initial(), "key", "sense")):
                yield _linked_within(entries, keys)


def _linked_within(entries: pl.DataFrame, hashes: pl.Series) -> pl.DataFrame:
    targets = pl.concat([entries["continues"].explode(), *entries.select(LINKS)]).drop_nulls().unique()
    if not (gone := targets.filter(places_in(hashes, targets.hash()) < 0).to_list()):
        return entries
    return entries.with_columns(
        pl.col("continues").list.filter(~pl.element().is_in(gone)), pl.col(LINKS).replace(gone, None)
    )
