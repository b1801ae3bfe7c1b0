"""How often words and pairs of words are written: by wordfreq, and by the language's model `ngrams`."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.resources.word_frequencies import UNLISTED_ZIPF, zipf_frequencies

MODEL = "ngrams"
_TRILLION = 1e12


def ngram_counts(texts: pl.Series, lang: Language) -> NDArray[np.float64]:
    """How often each lower-case word or pair of words occurs in a trillion words. A rare one has 0.

    >>> from lexicon.resources.languages import language
    >>> ngram_counts(pl.Series(["olive oil", "oil olive"]), language("en")) > 0
    array([ True, False])
    """
    if not lang.has_model(MODEL):
        return np.zeros(len(texts))
    pairs, counts = _pairs(lang)
    places, zipf = places_in(pairs, texts), zipf_frequencies(texts, lang.code).astype(np.float64)
    of_words = np.where(zipf > UNLISTED_ZIPF, 10 ** (zipf + 3), 0)
    return np.where(places >= 0, counts[places], of_words)


@cache
def _pairs(lang: Language) -> tuple[pl.Series, NDArray[np.float64]]:
    model = lang.weights(MODEL)
    pairs = pl.Series([model.arrays["pairs"].tobytes().decode()]).str.split("\n").explode()
    return pairs, model.arrays["counts"] * (_TRILLION / model.settings["words"])
