"""Gives a typed word the final accent that it lacks: liberta di stampa, tazza da te."""

from functools import lru_cache

import polars as pl

from lexicon.extraction.whole_words import beside
from lexicon.extraction.word_classes import is_link_word, never_nouns
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.word_frequencies import zipf_frequencies

# A noun gives way to an accented one that is commoner by this power of ten: liberta does, and papa does not.
_FAR_COMMONER = 1.3


def with_accents(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The words, where an unknown one, or one that stands where a noun must, has the accent of its noun."""
    word, vowels = pl.col("word"), list(lang.rules("tokenizer.toml")["accents"])
    bare = words.filter(word.str.tail(1).is_in(vowels))["word"].unique()
    nouns = {each: noun for each in bare if (noun := _accented_noun(each, lang))}
    if not nouns:
        return words
    is_link = is_link_word(word, lang)
    needs_noun = ~beside(~is_link, 1) & ~is_link
    # An adjective may stand before its noun: gratuita distribuzione, but unita operativa.
    readings = full_forms(lang).readings
    following = words.select(word.shift(-1).filter(word.is_in(list(nouns))))["word"].drop_nulls()
    adjectives = [each for each in nouns if "ADJ" in readings(each)]
    heads = [each for each in following if "NOUN" in readings(each) and "ADJ" not in readings(each)]
    needs_noun &= ~(word.is_in(adjectives) & beside(word.is_in(heads) & ~is_link, -1))
    unknown = [each for each in nouns if not full_forms(lang).knows(each)]
    # In prose, a capital after the first word marks a name.
    has_capital = pl.col("form").str.contains(r"^\p{Lu}")
    is_name = has_capital & beside(~has_capital, 1)
    needs_accent = (needs_noun | word.is_in(unknown)) & ~is_name
    accented = pl.when(needs_accent).then(word.replace_strict(nouns, default=None))
    ends_in_capital = pl.col("form").str.contains(r"\p{Lu}$")
    cased = pl.when(ends_in_capital).then(accented.str.to_uppercase()).otherwise(accented)
    form = pl.col("form").str.head(-1) + cased.str.tail(1)
    return words.with_columns(word=accented.fill_null(word), form=form.fill_null(pl.col("form")))


@lru_cache(1 << 16)
def _accented_noun(word: str, lang: Language) -> str | None:
    readings = full_forms(lang).readings
    for vowel in lang.rules("tokenizer.toml")["accents"][word[-1]]:
        if "NOUN" in readings(accented := word[:-1] + vowel):
            own, other = zipf_frequencies(pl.Series([word, accented]), lang.code)
            is_noun = "NOUN" in readings(word) and word not in never_nouns(lang)
            return None if is_noun and other - own < _FAR_COMMONER else accented
    return None
