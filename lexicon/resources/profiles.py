"""What other sources say of a language's common nouns, squeezed into one short vector for each."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language

PROFILES = "profiles.npz"
# The file holds whole numbers, and this many make one standard deviation.
STEPS = 4


def profiles(lemmas: pl.Series, lang: Language) -> NDArray[np.float32]:
    """Each lemma's profile: zeros if the language's file lacks it, and of length 0 if there is no file."""
    if not lang.file(PROFILES).exists():
        return np.zeros((len(lemmas), 0), np.float32)
    nouns, matrix = _table(lang)
    wanted = lemmas.fill_null("").str.to_lowercase()
    places = nouns.search_sorted(wanted).clip(upper_bound=len(nouns) - 1)
    is_known = (nouns.gather(places) == wanted).to_numpy()
    return matrix[places.to_numpy()] * is_known[:, None] / np.float32(STEPS)


@cache
def _table(lang: Language) -> tuple[pl.Series, NDArray[np.int8]]:
    with np.load(lang.file(PROFILES)) as arrays:
        return pl.Series(arrays["nouns"].tobytes().decode().split("\n")), arrays["matrix"]
