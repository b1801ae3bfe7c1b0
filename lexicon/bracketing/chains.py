"""Long nominals as chains of words to bracket, any two of which can be read as a nominal.

A table of chains has the columns of a member, and `piece`: its word with the link before it (del lavoro).
A member that leans is left out, for it goes with its noun whatever the tree: alta tensione, vitamin D.
"""

import numpy as np
import polars as pl

from lexicon.extraction.spans import Spans
from lexicon.extraction.words import Rows


def chains_of(spans: Spans) -> tuple[Spans, Rows]:
    """The spans as chains; and for each row of those, the row of the first member that it stands for."""
    after_leaning = pl.col("leans").shift(fill_value=False) & spans.head_first
    links = pl.col("link", "prep", "determiner")
    members = spans.members.with_columns(
        pl.when(after_leaning).then(links.shift()).otherwise(links),
        row=pl.int_range(pl.len()) - after_leaning,
    )
    piece = pl.concat_str("link", "word", separator=" ", ignore_nulls=True)
    chains = members.filter(~pl.col("leans")).with_columns(piece=piece.str.replace("' ", "'", literal=True))
    before = np.append(0, (~members["leans"].to_numpy()).cumsum())
    first = before[spans.first]
    return Spans(chains, first, before[spans.last + 1] - first, spans.head_first), chains["row"].to_numpy()


def pair_phrases(chains: pl.DataFrame, first: pl.Series, second: pl.Series) -> pl.Series:
    """Each two rows as a phrase of their own: riforma del lavoro, from riforma del mercato del lavoro."""
    return (chains["word"].gather(first) + " " + chains["piece"].gather(second)).alias("phrase")
