"""The frames that a noun evokes in each of its senses, from the model-labelled `synset-frames.tsv`."""

from functools import cache

import polars as pl

from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets

TABLE = "synset-frames.tsv"
# A synset that the table lacks goes by its nearest hypernym there, within this many steps.
_REACH = 2


def synset_frames(ids: pl.Series, lang: Language) -> pl.DataFrame:
    """Each synset's `frames`, likeliest first, and whether those are its `own` or a hypernym's.

    The list is empty where no frame fits, and null where the table says nothing.
    """
    wanted = synsets().filter(pl.col("id").is_in(ids.implode())).select("id", "ancestors", "distances")
    above = wanted.explode("ancestors", "distances").filter(pl.col("distances") <= _REACH)
    found = above.join(_table(lang), left_on="ancestors", right_on="synset", maintain_order="left")
    nearest = found.unique("id", keep="first").select("id", "frames", own=pl.col("distances") == 0)
    return ids.to_frame("id").join(nearest, on="id", how="left", maintain_order="left").drop("id")


@cache
def _table(lang: Language) -> pl.DataFrame:
    frames = pl.col("frames").fill_null("").str.extract_all(r"\S+")
    table = lang.table(TABLE).select(id="synset", frames=frames)
    return table.join(synsets().select("id", "synset"), on="id").drop("id")
