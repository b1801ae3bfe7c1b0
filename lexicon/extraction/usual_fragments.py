"""Finds what is mostly a fragment in a corpus, so that a few occurrences judged whole make no entry."""

import polars as pl

from lexicon.extraction.wholeness import FRAGMENT
from lexicon.text.totals import Totals

_FEWEST, _MOSTLY = 3, 0.6
_IS_FRAGMENT = pl.col("excluded").eq_missing(FRAGMENT)


class UsualFragments:
    """Counts the verdicts on each nominal of two members with a link."""

    def __init__(self) -> None:
        empty = pl.DataFrame(schema={"key": pl.String, "fragments": pl.UInt32, "all": pl.UInt32})
        self._counts = Totals.by(empty, "key")

    def counted(self, judged: pl.DataFrame) -> pl.DataFrame:
        """Count some occurrences, and give them back."""
        pairs = judged.filter(
            pl.col("prep").is_not_null(), pl.col("nouns").is_null(), pl.col("start").is_not_null()
        )
        by_key = pairs.filter(_IS_FRAGMENT | pl.col("excluded").is_null()).group_by("key")
        self._counts.add(by_key.agg(fragments=_IS_FRAGMENT.sum(), all=pl.len()))
        return judged

    def excluded(self, judged: pl.DataFrame) -> pl.DataFrame:
        """The occurrences, where a usual fragment is always one, as is a longer candidate cut there."""
        fragments = pl.col("fragments")
        keys = self._counts.table().filter(fragments >= _FEWEST, fragments >= _MOSTLY * pl.col("all"))["key"]
        is_usual = pl.col("key").is_in(keys.implode()) & pl.col("start").is_not_null()
        has_that_cut = (is_usual & pl.col("following").is_not_null()).any().over("passage", "end")
        is_new = pl.col("excluded").is_null() & (is_usual | has_that_cut)
        return judged.with_columns(excluded=pl.when(is_new).then(pl.lit(FRAGMENT)).otherwise("excluded"))
