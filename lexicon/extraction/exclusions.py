"""Decides which candidates are no nominals, and why."""

import numpy as np
import polars as pl

from lexicon.extraction.fixed_phrases import fixed_phrases
from lexicon.extraction.surroundings import surroundings
from lexicon.extraction.words import Mask, Words
from lexicon.resources.languages import Language


def exclusions(matches: pl.DataFrame, words: Words, given: Mask, lang: Language) -> pl.Series:
    """The reason to exclude each match, or null."""
    around = surroundings(matches, words)
    ends = np.array([around["n1"], around["n2"]])
    reasons = {
        "proper-noun": words.tagged("PROPN")[ends].any(axis=0),
        "not-noun": ~words.tagged("NOUN")[ends].all(axis=0),
        "fixed-phrase": fixed_phrases(around, words, lang).to_numpy().any(axis=1),
    }
    return pl.Series([*reasons, None]).gather(np.select(list(reasons.values()), range(3), 3))
