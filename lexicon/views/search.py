"""Matches what a person types to entries: by key, by form, or by the beginnings of words."""

from collections.abc import Mapping
from functools import lru_cache

import polars as pl

from lexicon.building.builds import written_forms
from lexicon.errors import InputError
from lexicon.extraction.patterns import unaccented
from lexicon.views.typed_text import lemma_of, nominal_of

WITHOUT_SEARCH_COLUMNS = pl.exclude("^_.*$")
_KEY = pl.col("key")


def folded(text: pl.Expr) -> pl.Expr:
    """The text's words in lower case, without accents or signs."""
    bare = unaccented(text).str.to_lowercase()
    return bare.str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars()


def fold(text: str) -> str:
    """One text, `folded`.

    >>> fold("Città d’Arte")
    'citta d arte'
    """
    return pl.select(folded(pl.lit(text))).item()


def with_search_columns(entries: pl.LazyFrame) -> pl.LazyFrame:
    """The entries with the columns that this module reads. A scan computes only those that it is asked for.

    In `_words`, a space precedes each word and lemma.
    """
    phrase = pl.col("phrase")
    words = " " + folded(pl.concat_str("phrase", "n1", "n2", separator=" "))
    return entries.with_columns(_phrase=phrase.str.to_lowercase(), _folded=folded(phrase), _words=words)


def has_words_beginning(folded_text: str) -> pl.Expr:
    """Whether each word of the text begins some word or lemma of an entry."""
    starts = (pl.col("_words").str.contains(f" {word}", literal=True) for word in set(folded_text.split()))
    return pl.all_horizontal(True, *starts)


def by_match(folded_text: str, is_named: pl.Expr) -> tuple[pl.Expr, ...]:
    """What to sort a search's results by, descending: the closest match first, and then the commonest."""
    phrase = pl.col("_folded")
    has_whole_words = (" " + phrase + " ").str.contains(f" {folded_text} ", literal=True)
    begins = phrase.str.starts_with(folded_text)
    return phrase == folded_text, is_named, has_whole_words, begins, pl.col("frequency")


def keys_named(phrase: str, entries: pl.LazyFrame, moved: Mapping[str, str], lang: str) -> list[str]:
    """The keys of the entries with this key or canonical form, or of the one that the phrase reads as."""
    typed = " ".join(phrase.lower().split())
    if keys := _keys(entries.filter(_KEY.is_in([phrase, typed]) | (pl.col("_phrase") == typed))):
        return keys
    key = nominal["key"] if (nominal := typed_nominal(phrase, lang)) else typed
    if keys := _keys(entries.filter(_KEY.eq(moved.get(key, key)))):
        return keys
    # Out of context a form may read as another lemma: conti as conto, where the corpus has conte.
    written = entries.filter(written_forms().list.contains(typed))
    return _keys(written.sort("frequency", "key").tail(1))


def _keys(entries: pl.LazyFrame) -> list[str]:
    return entries.select("key").collect()["key"].to_list()


# One page asks several questions about the same text, and parsing it takes longer than answering them.
typed_lemma = lru_cache(maxsize=256)(lemma_of)


@lru_cache(maxsize=256)
def typed_nominal(phrase: str, lang: str) -> dict[str, str] | None:
    """As `nominal_of`, but None for a text that is not a nominal."""
    try:
        return None if phrase.strip().isalpha() else nominal_of(phrase, lang)
    except InputError:
        return None
