"""What a person types, read as a noun's lemma or as a nominal."""

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import noun_lemma, parse_phrases
from lexicon.resources.languages import language


def lemma_of(word: str, lang: str) -> str:
    """The lemma of a noun as a person types it: Case, cani or citta'."""
    return noun_lemma(word, language(lang))


def nominal_of(phrase: str, lang: str) -> dict[str, str]:
    """The nominal that a typed phrase reads as, with its `key`."""
    parsed = parse_phrases(pl.DataFrame({"phrase": [phrase]}), language(lang))
    if error := parsed["error"][0]:
        raise InputError(f"{phrase!r} is not a nominal: {error}")
    return parsed.with_columns(entry_key()).row(0, named=True)
