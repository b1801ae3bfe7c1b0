"""What each stretch of a corpus is about, for the choice of its nouns' senses in pass 2."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexicon.building.shards import Shard
from lexicon.resources.languages import Language
from lexicon.senses.disambiguation import disambiguator
from lexicon.senses.topics import STRETCH, fields
from lexicon.senses.uses import FIELD
from lexicon.text.distinct import factorize

_PLACE = ["document", "stretch"]
_STRETCH = (pl.col("place") // STRETCH).alias("stretch")


def stretch_fields(shards: Iterable[Shard], lang: Language) -> pl.DataFrame | None:
    """Each `document`'s stretches, with the vector of each one's field. None with no text, or no model."""
    texts = [shard for shard in shards if shard.has_text]
    if not texts or (model := disambiguator(lang)) is None:
        return None
    places, bags = [], []
    for shard in texts:
        own, stretch = factorize(shard.scan("passages").select("document", _STRETCH).collect())
        tokens = shard.scan("tokens").select("passage", "form").collect()
        owners = stretch[tokens["passage"].to_numpy()]
        bags.append(model.topics.bags(tokens["form"], owners, len(own)).astype(np.int32))
        places.append(own)
    # A stretch may lie in two shards.
    stretches, rows = factorize(pl.concat(places))
    totals = np.zeros((len(stretches), bags[0].shape[1]), np.int64)
    np.add.at(totals, rows, np.concatenate(bags))
    return stretches.with_columns(pl.Series(FIELD, fields(totals)))


def fields_within(stretches: pl.DataFrame | None, occurrences: pl.DataFrame) -> pl.DataFrame | None:
    """Those of the `stretch_fields` where something occurs."""
    if stretches is None:
        return None
    return stretches.join(occurrences.select("document", _STRETCH), on=_PLACE, how="semi")


def with_fields(occurrences: pl.DataFrame, stretches: pl.DataFrame | None) -> pl.DataFrame:
    """The occurrences with their stretch's field. A listed term has none, which is a vector of zeros."""
    if stretches is None:
        return occurrences
    places = occurrences.select("document", _STRETCH)
    rows = places.join(
        stretches.select(_PLACE).with_row_index(), on=_PLACE, how="left", maintain_order="left"
    )
    vectors = np.pad(stretches[FIELD].to_numpy(), ((0, 1), (0, 0)))
    return occurrences.with_columns(pl.Series(FIELD, vectors[rows["index"].fill_null(len(stretches))]))
