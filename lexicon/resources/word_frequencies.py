"""How common a word is in each of the 42 languages of wordfreq, as a table that is mapped from disk."""

from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon import progress
from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.sorted_keys import places_in

# The table has this many of the commonest words of the corpus's own language, and of each other language.
_OWN_WORDS, _OTHER_WORDS = 30_000, 4_000
# wordfreq's small lists end at one word in a million. A word that is not listed gets half of that.
_UNLISTED = 5e-7
_STEPS_PER_DECADE = 20
UNLISTED_ZIPF = 1


class WordFrequencies:
    """Compares `languages`, which are ISO 639 codes, with the language `code`."""

    def __init__(self, code: str) -> None:
        folder = cached(f"word-frequencies-{code}-v1", lambda draft: _write(code, draft))
        self.languages: list[str] = (folder / "languages.txt").read_text(encoding="utf-8").split()
        self._words = read_arrow(folder / "words.arrow")["word"].rechunk()
        self._ratios = np.load(folder / "ratios.npy", mmap_mode="r")

    def log_ratios(self, words: pl.Series) -> NDArray[np.float32]:
        """For each lower-case word and each language, log₁₀ of how much commoner it is there than in ours."""
        if self._words.is_empty():
            return np.zeros((len(words), len(self.languages)), np.float32)
        places = places_in(self._words, words)
        return self._ratios[places] * ((places >= 0)[:, None] / np.float32(_STEPS_PER_DECADE))


@cache
def word_frequencies(code: str) -> WordFrequencies:
    """The table for one language, loaded once in a process. It is empty if wordfreq lacks the language."""
    return WordFrequencies(code)


def _write(code: str, folder: Path) -> None:
    import wordfreq

    with progress.task("Reading word frequencies"):
        lists = {
            name: wordfreq.get_frequency_dict(name, "small") for name in wordfreq.available_languages("small")
        }
        own = lists.pop(code, {})
        common = (word for listed in lists.values() for word in islice(listed, _OTHER_WORDS))
        words = sorted(filter(str.isalpha, {*islice(own, _OWN_WORDS), *common})) if own else []
        languages = sorted(lists)
        ours, *theirs = (
            np.log10([listed.get(word, _UNLISTED) for word in words])
            for listed in (own, *map(lists.__getitem__, languages))
        )
        ratios = np.rint((np.column_stack(theirs) - ours[:, None]) * _STEPS_PER_DECADE)
    np.save(folder / "ratios.npy", ratios.astype(np.int8))
    pl.DataFrame({"word": words}, {"word": pl.String}).write_ipc(folder / "words.arrow")
    (folder / "languages.txt").write_text(" ".join(languages), encoding="utf-8")


def zipf_frequencies(words: pl.Series, code: str) -> NDArray[np.float32]:
    """log₁₀ of how often each lower-case word occurs in a billion words. An unlisted one has 1."""
    table = _zipf_table(code)
    places = places_in(table["word"], words)
    return np.where(places >= 0, table["zipf"].to_numpy()[places], UNLISTED_ZIPF).astype(np.float32)


@cache
def _zipf_table(code: str) -> pl.DataFrame:
    def write(folder: Path) -> None:
        import wordfreq

        listed = {"": 1e-8} | (
            wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}
        )
        table = pl.DataFrame(
            {"word": list(listed), "zipf": (9 + np.log10(list(listed.values()))).astype(np.float32)}
        )
        table.sort("word").write_ipc(folder / "table.arrow")

    return read_arrow(cached(f"zipf-frequencies-{code}-v1", write) / "table.arrow").rechunk()
