"""One of the two lexicons that are paired: its entries and their words, by row."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lexicon.resources.wordnet import Wordnet
from lexicon.terms.word_likeness import ComparedWords


@dataclass(frozen=True)
class Side:
    """A lexicon, as translation reads it.

    Attributes:
        entries: The `content_words` of its entries' first senses, the commonest first. The `relation` is
            one of the five where that is known.
        places: Each occurrence's `key`, `document` and `segment`, its `offset` in the document's characters,
            and the document's `length`.
        size: The number of words in the corpus.
    """

    wordnet: Wordnet
    entries: pl.DataFrame
    places: pl.DataFrame
    size: int

    @cached_property
    def words(self) -> ComparedWords:
        return ComparedWords(
            self.wordnet, pl.concat(self.entries[name].explode() for name in ("lemmas", "nouns"))
        )

    @cached_property
    def members(self) -> pl.DataFrame:
        """The `word` at each `position` of each `entry`, 0 for the head. An adjective has its noun too."""
        numbered = self.entries.with_row_index("entry").with_columns(
            position=pl.int_ranges(pl.col("lemmas").list.len(), dtype=pl.Int8)
        )
        found = pl.concat(
            numbered.select("entry", "position", word=name).explode("position", "word")
            for name in ("lemmas", "nouns")
        ).unique(maintain_order=True)
        return found.with_columns(word=self.words.rows(found["word"]))

    @cached_property
    def rates(self) -> pl.Series:
        """The logarithm of each entry's frequency in a million words."""
        return ((self.entries["frequency"] + 0.5) * 1e6 / max(self.size, 1)).log()
