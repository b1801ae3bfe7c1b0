"""The form in which an entry is cited: the singular, as in a dictionary, unless the plural is the term."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.agreement import adjective_gender, gender, singular_adjective
from lexicon.extraction.keys import entry_key
from lexicon.extraction.modifiers import ADJECTIVE, KINDS, NAME, NOUN, declared_modifiers
from lexicon.extraction.nominals import head_is_first, of_head
from lexicon.extraction.nouns import noun_reader
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.word_classes import RULES
from lexicon.resources.languages import Language
from lexicon.resources.morphit import INFLECTS, full_forms
from lexicon.resources.wordnet import Wordnet

PLURALS = "plurals.toml"
# A nominal that this many different sentences have in the plural, and none in the singular, is a plural term.
_PLURAL_SENTENCES = 30

_WRITTEN = ("form", "number1", "pattern", "number2")


class _Word(NamedTuple):
    """A word of a form, in lower case, with its symbol in the pattern and its place in the text."""

    symbol: str
    text: str
    start: int
    end: int


def cited_forms(occurrences: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The `phrase` of each `key`, with the `number1`, `pattern` and `number2` of that phrase.

    It is the form in a user's term list, or else the plural of a plural term, or else the corpus's commonest
    singular, or else a singular that is made from its commonest plural. Where that fails, the plural stays.
    """
    lang = wordnet.lang
    forms = _ranked_forms(occurrences, lang)
    commonest = forms.unique("key", keep="first", maintain_order=True)
    plurals = forms.filter("is_plural", ~pl.col("is_typed").any().over("key"))
    plurals = _with_singulars(plurals.unique("key", keep="first", maintain_order=True), lang)

    form, singular = pl.col("form").str.to_lowercase(), pl.col("singular").str.to_lowercase()
    spelt = plurals.select(form.append(singular).alias("lemma"))
    listed = wordnet.senses.select("lemma").join(spelt, on="lemma", how="semi")["lemma"].implode()
    lists_singular = singular.is_in(listed).fill_null(False)
    is_usual = pl.col("plurals") > pl.col("singulars")
    is_only = (pl.col("singulars") == 0) & (pl.col("sentences") >= _PLURAL_SENTENCES)
    stays = (
        pl.col("is_term")
        | (is_usual & pl.col("has_plural_head"))
        | (~lists_singular & (is_only | (is_usual & form.is_in(listed))))
    )
    made = _inflected(plurals.filter(~stays, pl.col("singular").is_not_null(), singulars=0), lang)
    chosen = pl.concat(each.select("key", *_WRITTEN) for each in (plurals.filter(stays), made, commonest))
    return chosen.unique("key", keep="first").select("key", *_WRITTEN[1:], phrase="form")


def _ranked_forms(occurrences: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each entry's forms, typed ones first and then singulars, with how often the entry has each number."""
    forms = occurrences.group_by("key", *_WRITTEN).agg(
        pl.col("n1", "n2", "adjective", "prep").first(),
        count=pl.len(),
        sentences=pl.col("quotation").n_unique(),
        is_typed=pl.col("document").is_null().any(),
    )
    is_invariable, has_plural_adjective = _first_words(forms, lang)
    # A tagger may miss the plural of attività produttive, and utenza domestiche is a slip, not a singular.
    is_plural = of_head("number{}", lang).eq_missing("Plur") | (is_invariable & has_plural_adjective)
    forms = forms.with_columns(is_plural=is_plural, is_singular=~is_plural & ~has_plural_adjective)
    count = pl.col("count")
    forms = forms.with_columns(
        plurals=count.filter(pl.col("is_plural")).sum().over("key"),
        singulars=count.filter(pl.col("is_singular")).sum().over("key"),
        sentences=pl.col("sentences").sum().over("key"),
    )
    first = ("is_typed", "is_singular", "is_plural", "count")
    return forms.sort(*first, *_WRITTEN, descending=[True] * len(first) + [False] * len(_WRITTEN))


def _first_words(forms: pl.DataFrame, lang: Language) -> tuple[pl.Series, pl.Series]:
    """Whether a form's opening noun is invariable, and whether the adjective after it is plural."""
    follows = pl.col("pattern").cast(pl.String).str.contains(r"^N\+A\b")
    pairs = pl.when(follows).then(pl.col("form").str.to_lowercase()).str.extract_groups(r"^(\S+) (\S+)")
    nouns, following = forms.select(pairs).to_series().struct.unnest().fill_null("")
    inflection = _inflection(lang)
    return (
        nouns.is_in(list(filter(inflection.is_invariable, nouns.unique()))),
        following.is_in(list(filter(inflection.is_plural, following.unique()))),
    )


def _with_singulars(plurals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The plural forms, with what the language's lists say of each, and its `singular` if one can be made."""
    closes = pl.col("adjective").is_not_null() & pl.col("prep").is_null() & head_is_first(lang)
    asked = plurals.select("form", "pattern", of_head("n{}", lang).alias("lemma"), closes.alias("closes"))
    schema = {"is_term": pl.Boolean, "has_plural_head": pl.Boolean, "singular": pl.String}
    found = [_inflection(lang).read(*row) for row in asked.iter_rows()]
    return plurals.hstack(pl.DataFrame(found, schema=schema, orient="row"))


def _inflected(plurals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The rows in their `singular`, except those where only the plural reads as the same entry."""
    lost = plurals.filter(~_reads_back(plurals, "singular", lang))
    found = plurals.join(lost.filter(_reads_back(lost, "form", lang)), on="key", how="anti")
    # A noun with no link may have agreed with the head: paesi membri.
    old, new = (pl.col(name).str.extract(r"(\S+)$") for name in ("form", "singular"))
    agreed = pl.col("prep").is_null() & (old != new)
    return found.with_columns(
        form="singular",
        number1=pl.when(head_is_first(lang)).then(pl.lit("Sing")).otherwise("number1"),
        number2=pl.when(~head_is_first(lang) | agreed).then(pl.lit("Sing")).otherwise("number2"),
    )


def _reads_back(forms: pl.DataFrame, column: str, lang: Language) -> pl.Series:
    if forms.is_empty():
        return pl.Series(dtype=pl.Boolean)
    parsed = parse_phrases(forms.select(phrase=column), lang)
    return parsed.select(entry_key()).to_series().eq_missing(forms["key"])


class _Inflection:
    """Puts a nominal's head, and the words that agree with it, in the singular."""

    def __init__(self, lang: Language) -> None:
        rules, morphology = lang.rules(PLURALS), lang.rules("morphology.toml")
        self._lang, self._lexicon, self._adjectives = lang, full_forms(lang), adjectives(lang)
        self._head_first = declared_modifiers(lang).head_first
        self._heads = {*rules["heads"].split(), *morphology["plurals"].split()}
        self._terms = {" ".join(term.lower().split()) for term in rules["terms"].split(",")}
        self._invariable = re.compile(rules["invariable"])
        self._appositions = set(rules["appositions"].split())
        self._complements = set(rules["complements"].split())
        self._shortened = set(morphology["agreement"].get("shortened", "").split())
        self._regular = re.compile(lang.rules(RULES)["plural_ending"])
        self._adjective = lru_cache(1 << 16)(self._inflected_adjective)

    def read(self, form: str, pattern: str, lemma: str, closes: bool) -> tuple[bool, bool, str | None]:
        """Whether a plural is built on a listed term, whether its head is listed, and its singular or None.

        `lemma` is the head's. `closes` says that the last word is an adjective of the head in the tree.
        """
        words = _words(form, pattern, self._lang)
        nouns = [place for place, word in enumerate(words[: _unlinked(words)]) if word.symbol == NOUN]
        if not nouns:
            return False, False, None
        head = nouns[0 if self._head_first else -1]
        around = (form[one.start : other.end].lower() for one in words[: head + 1] for other in words[head:])
        changes = {words[head]: self._noun(words[head].text, lemma)}
        if self._adjectives.agree:
            changes.update(self._agreeing(words, head, lemma, closes))
        return not self._terms.isdisjoint(around), words[head].text in self._heads, _rewritten(form, changes)

    def is_plural(self, adjective: str) -> bool:
        """Whether an adjective's form shows that it is plural."""
        return self._adjective(adjective) is not None

    def is_invariable(self, word: str) -> bool:
        """Whether a word may be the same in both numbers."""
        return bool(self._invariable.search(word)) and INFLECTS not in self._lexicon.readings(word)

    def _agreeing(
        self, words: list[_Word], head: int, lemma: str, closes: bool
    ) -> Iterator[tuple[_Word, str | None]]:
        """Each word that has the head's number, with its singular, or None if that is in doubt."""
        plural, reader, unlinked = words[head].text, noun_reader(self._lang), _unlinked(words)
        own = gender(plural, lemma, self._lang)
        rivals: set[str] = set()  # the genders of the other plural nouns so far
        for place, word in enumerate(words):
            text = word.text
            if word.symbol == ADJECTIVE and (found := self._adjective(text)):
                singular, shown = found
                may_modify_rival = shown in rivals if shown else bool(rivals)
                in_doubt = text in (self._shortened if place < head else self._complements)
                agrees = shown in (None, own) and not in_doubt
                if not may_modify_rival or (agrees and closes and word is words[-1]):
                    yield word, singular if agrees else None
            elif word.symbol == ADJECTIVE and place < min(head + 2, unlinked) and plural != lemma:
                # Beside a plural, one that shows no plural is invariable or misread.
                yield word, text if " " in text or self._invariable.search(text) else None
            elif word.symbol == NOUN and place > head:
                other, number = reader.readings(text, reader.cues.get(words[place - 1].text))[0]
                if number != "Plur":
                    if place == head + 1 and not (self._lexicon.knows(text) or self.is_invariable(text)):
                        yield word, None
                    continue
                its, is_next = gender(text, other, self._lang), place == head + 1 and text != other
                if is_next and text in self._appositions:
                    yield word, self._noun(text, other)
                elif is_next and its == own and text not in self._complements and text not in self._heads:
                    yield word, None
                elif is_next and self._adjectives.read(plural):
                    # The head may be an adjective of this noun: piccoli sfalci.
                    yield word, None
                else:
                    rivals.add(its)

    def _noun(self, word: str, lemma: str) -> str | None:
        """The lemma, if it is a word that people write or the ending leaves no doubt of it."""
        if word == lemma:
            return word if self._invariable.search(word) else None
        is_known = self._lexicon.readings(lemma.split("-")[-1])
        return lemma if lemma[0] == word[0] and (is_known or self._regular.search(word)) else None

    def _inflected_adjective(self, adjective: str) -> tuple[str | None, str | None] | None:
        """A plural adjective's singular, unless the lexicon denies it, and its gender. Else None."""
        if not (found := self._adjectives.read(adjective)):
            return None
        (*negation, word), lemma = adjective.split(), found.lemma.split()[-1]
        if not (singular := singular_adjective(word, lemma, self._lang)):
            return None
        is_word = singular[0] == word[0] and (
            self._lexicon.readings(singular) or not self._lexicon.knows(word)
        )
        return " ".join([*negation, singular]) if is_word else None, adjective_gender(word, lemma, self._lang)


@cache
def _inflection(lang: Language) -> _Inflection:
    return _Inflection(lang)


def _unlinked(words: list[_Word]) -> int:
    """How many words come before the first link."""
    return next((place for place, word in enumerate(words) if word.symbol not in KINDS), len(words))


def _words(form: str, pattern: str, lang: Language) -> list[_Word]:
    """The words of a form, one for each symbol of its pattern, or none if they do not fit it."""
    if not (found := _shape(pattern, lang).fullmatch(form)):
        return []
    symbols = enumerate(pattern.split("+"), 1)
    return [_Word(symbol, found[place].lower(), *found.span(place)) for place, symbol in symbols]


@cache
def _shape(pattern: str, lang: Language) -> re.Pattern[str]:
    """A name may have several words, and so may an adjective: non pericolosi, porta a porta."""
    negations = "".join(f"{word} |" for word in lang.rules(RULES)["modifiers"]["negations"].split())
    several = {NAME: r"(\S+(?: \S+)*?)", ADJECTIVE: rf"((?:{negations})\S+(?: \S+ \S+)??)"}
    words = (several.get(symbol, r"(\S+?)") for symbol in pattern.split("+"))
    return re.compile(r"(?: |(?<=['’]))".join(words))


def _rewritten(form: str, changes: dict[_Word, str | None]) -> str | None:
    """The form with these words replaced, or None if one has no replacement."""
    for word in sorted(changes, key=lambda word: word.start, reverse=True):
        if (text := changes[word]) is None:
            return None
        form = form[: word.start] + _cased(text, form[word.start : word.end]) + form[word.end :]
    return form


def _cased(singular: str, plural: str) -> str:
    """The singular with the capitals of the plural: CDs, CD."""
    if plural.isupper():
        return singular.upper()
    return "".join(
        old if old.lower() == new else new
        for new, old in zip(singular, plural.ljust(len(singular)), strict=False)
    )
