"""What a language knows of an adjective: whether it names a kind, and which noun it stands for."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from lexicon.extraction.word_classes import RULES, has_noun_reading
from lexicon.resources.languages import Language
from lexicon.resources.morphit import WORDNET, full_forms
from lexicon.resources.wordnet import wordnet
from lexicon.text.analysis import analyser
from lexicon.text.distinct import expand

TABLE = "adjectives.tsv"
# Some of the table's classes, and the class of an adjective that the table lacks.
RELATIONAL, CLASSIFYING, OF_A_NAME = "relational", "classifying", "name"
NO_ADJECTIVE, UNLISTED = "none", "unlisted"
_SHORTEST_STEM = 4


class Adjective(NamedTuple):
    """`use` is its class in `adjectives.tsv`. Only a relational adjective has a `noun`."""

    lemma: str
    use: str
    noun: str | None


class Adjectives:
    """Reads a word as an adjective, by its spelling alone, so that typed and tagged phrases agree.

    >>> from lexicon.resources.languages import language
    >>> adjectives(language("it")).read("renali")
    Adjective(lemma='renale', use='relational', noun='rene')
    """

    def __init__(self, lang: Language) -> None:
        rules = lang.rules(RULES)["modifiers"]
        self._lexicon, self._lemmatizer = full_forms(lang), analyser(lang).lemmatizer
        self._participle = re.compile(rules["participle"])
        self._ending = re.compile(rules["adjective_ending"])
        self._derivations = [(re.compile(old), new.split()) for old, new in rules["derivations"]]
        # An adjective that does not agree is its own lemma: higher education is not high education.
        self.agree = bool(lang.rules("morphology.toml")["agreement"])
        self._listed = {
            lemma: (RELATIONAL, noun) if noun.islower() else (OF_A_NAME, None)
            for lemma, noun in wordnet(lang).pertainyms.reverse().iter_rows()
        } | {lemma: (use, noun) for lemma, use, noun in lang.table(TABLE).iter_rows()}
        self._stems = {lemma[:-1] for lemma in self._listed}
        self.read = lru_cache(1 << 18)(self._read)

    def _read(self, word: str) -> Adjective | None:
        """None if the word, which is in lower case, is not an adjective."""
        match word.split():
            case [negation, rest]:  # see `whole_words`
                found = self.read(rest)
                return found and Adjective(f"{negation} {found.lemma}", CLASSIFYING, None)
            case [_, _, _]:
                return Adjective(word, CLASSIFYING, None)
        readings, is_known = self._lexicon.readings(word), self._lexicon.knows(word)
        is_noun = has_noun_reading(readings)
        is_participle = "VERB" in readings and not is_noun and self._participle.search(word)
        # The dictionary lacks some listed adjectives, or has them only as nouns or verbs: avversa. But
        # another noun may look like a form of an adjective that it is not: parte, parto.
        may_be_listed = readings.get("NOUN", word) in self._listed if is_noun else word[:-1] in self._stems
        if self.agree and is_known and not ("ADJ" in readings or is_participle or may_be_listed):
            return None
        lemma = self._lemmatizer.lemmas(word, "ADJ")[0] if self.agree else word
        if lemma in self._listed:
            use, noun = self._listed[lemma]
            return None if use == NO_ADJECTIVE else Adjective(lemma, use, noun)
        looks_like_one = not is_known and self._ending.search(word)
        if not is_noun and ("ADJ" in readings or is_participle or looks_like_one):
            return Adjective(lemma, UNLISTED, self._derived(lemma))
        return None

    def _derived(self, lemma: str) -> str | None:
        for old, endings in self._derivations:
            if len(stem := old.sub("", lemma)) >= _SHORTEST_STEM and stem != lemma:
                for noun in (stem + ending.strip("∅") for ending in endings):
                    if WORDNET in self._lexicon.readings(noun):
                        return noun
        return None


@cache
def adjectives(lang: Language) -> Adjectives:
    """The language's adjectives, read once in a process."""
    return Adjectives(lang)


def adjective_uses(words: pl.Series, lang: Language) -> pl.Series:
    """Each lower-case word's `use` as an adjective, or null if it is not one."""
    read = adjectives(lang).read

    def use(word: str | None) -> list[tuple[str | None]]:
        return [(found.use if word and (found := read(word)) else None,)]

    return expand(words.to_frame("word"), ["word"], use, {"use": pl.String}).to_series()
