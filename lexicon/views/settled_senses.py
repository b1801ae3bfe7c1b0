"""The senses that sure translations settle. They hold wherever the two lexicons are read together."""

import polars as pl

from lexicon.frames.labelling import with_frames
from lexicon.resources.wordnet import synsets
from lexicon.terms.translation.settling import SURE, settled_senses
from lexicon.views.snapshot import Snapshot


def settled_by(pairs: pl.DataFrame, ours: Snapshot, theirs: Snapshot) -> pl.DataFrame:
    """The `SETTLED` senses of our entries. `pairs` has their `translations`."""
    sure = pairs.filter(pl.col("confidence") >= SURE).drop_nulls("other").sort("key")

    def first_senses(snapshot: Snapshot, column: str) -> pl.DataFrame:
        senses = snapshot.entries().filter(sense=1).drop("attestations", "continues")
        return sure.lazy().select(key=column).join(senses, on="key", maintain_order="left").collect()

    wordnets = ours.build.wordnet, theirs.build.wordnet
    return settled_senses(first_senses(ours, "key"), first_senses(theirs, "other"), wordnets)[0]


def with_settled(entries: pl.DataFrame, settled: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """The entries with those synsets. A supersense follows its synset, and so does a predicted frame."""
    changed = entries.filter(sense=1).join(settled, on="key", how="semi")
    if changed.is_empty():
        return entries
    settled = settled.join(synsets().select("supersense", synset="id"), on="synset")
    settled = settled.rename({"confidence": "synset_confidence"})
    for side in (1, 2):
        meaning = pl.col("synset", "supersense", "synset_confidence").name.suffix(str(side))
        changed = changed.update(settled.filter(side=side).select("key", meaning), on="key")
    is_chosen = pl.col("frame_source").eq_missing("corrected")
    framed = with_frames(changed.filter(~is_chosen), snapshot.build.wordnet.lang)
    changed = pl.concat([changed.filter(is_chosen), framed.select(entries.columns)], how="vertical_relaxed")
    return entries.update(changed, on=["key", "sense"], include_nulls=True, maintain_order="left")
