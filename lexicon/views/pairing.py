"""The likely pairs of two builds. They are worked out once, and kept in the first lexicon's folder."""

import shutil
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.building.folder import FORMAT
from lexicon.building.links import first_senses
from lexicon.building.shards import Shard
from lexicon.files import read_arrow
from lexicon.relations.mappings import FIVE, broader
from lexicon.terms.translation.sides import Side
from lexicon.terms.variants import in_order_of_preference
from lexicon.views.snapshot import Snapshot

_PLACES = pl.Schema(
    dict.fromkeys(["key", "document", "segment"], pl.String())
    | dict.fromkeys(["offset", "length"], pl.Int64())
)
_PAIRINGS_KEPT = 8


def built_pairs(ours: Snapshot, theirs: Snapshot) -> pl.DataFrame:
    """The `likely_pairs` of the entries as they were built. Either direction gives the same pairs."""
    if ours.manifest.settings.lang > theirs.manifest.settings.lang:
        return built_pairs(theirs, ours).select(key="other", other="key", confidence="confidence")

    def pair(draft: Path) -> None:
        from lexicon.terms.translation.pairing import likely_pairs

        with progress.task("Pairing the lexicons"):
            likely_pairs(side_of(ours), side_of(theirs)).write_ipc(draft / "pairs.arrow")
        earlier = sorted(draft.parent.glob("[!.]*"), key=lambda folder: -folder.stat().st_mtime)
        for folder in earlier[_PAIRINGS_KEPT:]:
            shutil.rmtree(folder, ignore_errors=True)

    return read_arrow(ours.derived(f"pairs-{FORMAT}/{theirs.manifest.build}", pair) / "pairs.arrow")


def side_of(snapshot: Snapshot) -> Side:
    """A lexicon as it was built, for translation to read."""
    build, inventory = snapshot.build, snapshot.manifest.inventory
    entries = in_order_of_preference(first_senses(build.scan("entries"), build.wordnet))
    if inventory != FIVE:
        five = broader(inventory) if inventory else {}
        entries = entries.with_columns(
            pl.col("relation").replace_strict(five, default=None, return_dtype=pl.String)
        )
    return Side(build.wordnet, entries, _places(snapshot), snapshot.manifest.words)


def _places(snapshot: Snapshot) -> pl.DataFrame:
    shards = (Shard(snapshot.folder.whole_shard(name)) for name in snapshot.manifest.shards)
    if not (texts := [shard.scan("passages") for shard in shards if shard.has("passages")]):
        return _PLACES.to_frame()
    size = pl.col("text").str.len_chars().cast(pl.Int64)
    passages = pl.concat(texts).select("document", "place", "segment", size=size).sort("document", "place")
    passages = passages.with_columns(
        offset=(pl.col("size").cum_sum() - pl.col("size")).over("document"),
        length=pl.sum("size").over("document"),
    )
    found = snapshot.build.scan("occurrences").select("key", "document", "place", "start")
    found = found.join(passages, on=["document", "place"]).with_columns(pl.col("offset") + pl.col("start"))
    return found.select(_PLACES.names()).collect()
