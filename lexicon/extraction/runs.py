"""Finds compounds: runs of nouns with nothing between them. A run is cut at each link that fails."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexicon.extraction import patterns
from lexicon.extraction.classifier import VERDICTS
from lexicon.extraction.exclusions import UNATTACHED
from lexicon.extraction.links import find_links, judge_links
from lexicon.extraction.words import Mask, Words
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage


def find_runs(words: Words, passages: Sequence[Passage], given: Mask, lang: Language) -> pl.DataFrame:
    """The matches, as `words.candidates` gives them, with `excluded`. `given` is about each passage's tags.

    Links with one verdict make one match: "Bahia cocoa zone" is the name "Bahia cocoa", and "cocoa zone".
    """
    links = find_links(words, passages)
    verdicts = judge_links(links, words, given[words.table["passage"].to_numpy()[links]], lang)
    opens = (np.diff(links, prepend=-2) > 1) | (np.diff(verdicts, prepend=-1) != 0)
    longest = patterns.longest(lang)
    first, verdicts = links[opens], verdicts[opens]
    size = np.bincount(opens.cumsum() - 1, minlength=len(first)) + 1
    # So many nouns in a row are a list. Its opening stands for it.
    verdicts[(size > longest) & (verdicts == 0)] = UNATTACHED
    size = size.clip(max=longest)
    names = pl.Series(["+".join("N" * count) for count in range(longest + 1)])
    return pl.DataFrame({"first": first, "last": first + size - 1}).with_columns(
        *(pl.lit(None, pl.Int64).alias(f"at_{role}") for role in ("adjective", "prep", "determiner")),
        pattern=names.gather(size),
        listed1=False,
        listed2=False,
        excluded=pl.Series(VERDICTS).gather(verdicts),
    )
