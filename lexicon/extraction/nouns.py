"""The lemma and number of a nominal's nouns, by one set of rules for typed and tagged phrases.

A term and its occurrences must be one entry, so the rules read only what a typed phrase has too: the
spelling, the determiner and the other noun.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import polars as pl

from lexicon.extraction.partners import likeliest
from lexicon.extraction.word_classes import RULES, contractions, determiners
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.analysis import analyser
from lexicon.text.lemmatizer import CAPITALS

NOUNS = dict.fromkeys(["n1", "number1", "n2", "number2"], pl.String)
# A lemma and a number.
Reading = tuple[str, str]
# The number and the gender that a determiner gives its noun.
Cue = tuple[str | None, str | None]


class NounReader:
    """Remembers its readings, so that a process pays for each distinct word once."""

    def __init__(self, lang: Language) -> None:
        rules = lang.rules(RULES)
        self._lang, self._lemmatizer, self._lexicon = lang, analyser(lang).lemmatizer, full_forms(lang)
        numbers = dict.fromkeys(rules["numerals"].split(), "Plur") | determiners(lang)
        cues = {word: (number, self._lemmatizer.genders.get(word)) for word, number in numbers.items()}
        fused = {word: cues.get(article, (None, None)) for word, (_, article) in contractions(lang).items()}
        self.cues: dict[str | None, Cue] = dict([*cues.items(), *fused.items()])
        self._counters = set(rules["counters"].split())
        self._plural = re.compile(rules["plural_ending"])
        self._enclitics = lang.rules("tokenizer.toml")["enclitics"].split()
        self.readings = lru_cache(1 << 17)(self._readings)

    def _readings(
        self,
        word: str,
        cue: Cue | None,
        tagged: str | None = None,
        given: str | None = None,
        capitals: bool = False,
    ) -> tuple[Reading, ...]:
        """The readings that agree with the word before, likeliest first. A `given` lemma is obeyed.

        `capitals` says that the word is written like an acronym.
        """
        number, gender = cue or (None, None)
        number = number or tagged
        word = next((word.removesuffix(end) for end in self._enclitics if word[1:].endswith(end)), word)
        if capitals and not given and self._lemmatizer.is_acronym(word, number):
            given = word
        lemmas = (given,) if given else self._lemmatizer.agreeing(self._lemmas(word, number), gender)
        return tuple((lemma, self._lemmatizer.noun_number(word, lemma, number)) for lemma in lemmas)

    def _lemmas(self, word: str, number: str | None) -> tuple[str, ...]:
        lemmas = self._lemmatizer.lemmas(word, "NOUN", number)
        # With no sign of its number, a word is a plural only if its singular exists: tatuatore is not.
        if number or word in lemmas or self._lexicon.readings(lemmas[0]) or self._plural.search(word):
            return lemmas
        return self._lemmatizer.lemmas(word, "NOUN", "Sing")

    def settled(
        self, first: tuple[Reading, ...], prep: str | None, last: tuple[Reading, ...], bare: bool
    ) -> tuple[str, ...]:
        """One reading of each noun, as the columns of `NOUNS`. `bare` says that N2 has no determiner."""
        one, two = first[0], last[0]
        if prep and len(last) > 1:
            if bare and f"{one[0]}+{prep}" in self._counters:
                last = tuple(reading for reading in last if reading[1] == "Plur") or last
            two = last[likeliest([lemma for lemma, _ in last], "n2", prep, one[0], self._lang)]
        if prep and len(first) > 1:
            one = first[likeliest([lemma for lemma, _ in first], "n1", prep, two[0], self._lang)]
        return one + two


@cache
def noun_reader(lang: Language) -> NounReader:
    """The language's reader, made once in a process."""
    return NounReader(lang)


def read_nouns(
    matches: pl.DataFrame, table: pl.DataFrame, known: pl.DataFrame, lang: Language
) -> list[pl.Series]:
    """The columns of `NOUNS` for matches that `patterns.describe` has described.

    `table` has each `word` and its `form`. `known` has the word `before` each match. It may have the `tagged`
    number of N1, and the lemmas that are `given1` and `given2`.
    """
    reader, unknown, words = noun_reader(lang), [None] * len(matches), table["word"]
    capitals1, capitals2 = _in_capitals(matches, table["form"])
    before, tagged, given1, given2 = (
        known[name].to_list() if name in known.columns else unknown
        for name in ("before", "tagged", "given1", "given2")
    )
    first, last = (words.gather(matches[end]).to_list() for end in ("first", "last"))
    readings1 = map(reader.readings, first, map(reader.cues.get, before), tagged, given1, capitals1)
    cues = map(reader.cues.get, _determiners(matches, words, lang))
    readings2 = map(reader.readings, last, cues, unknown, given2, capitals2)
    bare = (matches["determiner"] == "none").to_list()
    rows = list(map(reader.settled, readings1, matches["prep"].to_list(), readings2, bare))
    return [pl.Series(name, [row[place] for row in rows], pl.String) for place, name in enumerate(NOUNS)]


def _in_capitals(matches: pl.DataFrame, forms: pl.Series) -> Iterator[list[bool]]:
    """For each end of the matches, whether it is in capitals though the preposition is not."""
    small = forms.gather(matches["at_prep"]).str.contains(r"\p{Ll}").fill_null(False)
    return (
        (forms.gather(matches[end]).str.contains(CAPITALS) & small).to_list() for end in ("first", "last")
    )


def _determiners(matches: pl.DataFrame, words: pl.Series, lang: Language) -> Iterator[str]:
    """The word that tells N2's number. In "dei loro gas" it is not the nearest."""
    numbers = determiners(lang)
    places = matches["last"].to_numpy()
    near, far = (words.gather((places - step).clip(0)).to_list() for step in (1, 2))
    return (other if numbers.get(word, "") is None else word for word, other in zip(near, far, strict=True))
