"""Turns a pattern into a grammatical phrase, by the rules of the language's `paraphrases.toml`."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import polars as pl

from lexicon.bracketing.trees import sides
from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.agreement import gender
from lexicon.extraction.modifiers import ADJECTIVE, NAME
from lexicon.extraction.word_spelling import spellings
from lexicon.paraphrases.patterns import (
    AGREEING,
    BARE,
    DEFINITE,
    DEFINITE_PLURAL,
    INDEFINITE,
    PLURAL,
    VERB,
    listed,
)
from lexicon.resources.languages import Language
from lexicon.resources.word_frequencies import zipf_frequencies

RULES = "paraphrases.toml"
# A noun whose plural is rarer than its singular by more than this power of ten is taken for a mass noun.
_COUNTABLE = -1.5


def can_be_worded(nominal: Mapping[str, Any], lang: Language) -> bool:
    """Whether both sides have a noun to word them with.

    Where adjectives agree, one with modifiers of its own cannot give way to its noun: they would not agree.
    """
    has_modifiers = nominal[f"part{2 if nominal['head_first'] else 1}"]
    return nominal["has_nouns"] and not (_has_adjective(nominal) and has_modifiers and adjectives(lang).agree)


def _opens_with_adjective(side: str, lang: Language) -> bool:
    opening, _, rest = side.partition(" ")
    return bool(rest) and spellings(pl.Series([opening]), lang)["other_side"].item()


class Wording:
    """The paraphrases of one interpreted nominal, which has `head_first` and `can_be_worded`."""

    def __init__(self, nominal: Mapping[str, Any], lang: Language) -> None:
        self._lang, self._rules = lang, lang.rules(RULES)
        head, modifier = (1, 2) if nominal["head_first"] else (2, 1)
        first, link, second = sides(nominal, nominal["form"])
        texts, symbols = {1: first, 2: second}, nominal["pattern"].split("+")
        # An adjective may stand before the noun of a side: alta tensione.
        opens_with_adjective = {1: symbols[0] == ADJECTIVE, 2: _opens_with_adjective(second, lang)}
        self._head = _in_full(texts[head], nominal[f"n{head}"], nominal[f"number{head}"])
        self._modifier, noun = texts[modifier], nominal[f"n{modifier}"]
        self._is_plural, self._is_linked = nominal[f"number{modifier}"] == "Plur", bool(nominal["prep"])
        self._is_name = not nominal[f"part{modifier}"] and symbols[0 if modifier == 1 else -1] == NAME
        self._has_determiner = nominal["determiner"] != "none"
        if _has_adjective(nominal):
            self._modifier = " ".join([*self._modifier.split()[: -len(nominal["adjective"].split())], noun])
        self._modifier = re.sub(self._rules["possessive"], "", self._modifier)
        self._singular, self._plural = self._numbers(noun)

        def noun_of(text: str, side: int) -> str:
            words = text.split()
            return words[opens_with_adjective[side] and len(words) > 1]

        word = noun_of(self._modifier, modifier)
        self._gender = gender(word, noun, lang, f"{link} {word}")
        self._head_gender = gender(noun_of(self._head, head), nominal[f"n{head}"], lang)
        self._head_is_plural = nominal[f"number{head}"] == "Plur"

    def __call__(self, kind: str, pattern: str, form: str | None = None) -> str:
        """The head, the pattern in agreement with it, and the modifier in a `form` such as `DEFINITE`.

        With no `form`, the modifier has an article where the pattern's template asks for one.
        """
        template = _templates(self._lang).get(pattern, pattern)
        form = form or (DEFINITE if template.endswith(" DET") else BARE)
        is_plural = self._is_plural or (form in (PLURAL, DEFINITE_PLURAL) and not self._is_linked)
        if re.search(self._rules["predicative"], pattern):
            form, is_plural = INDEFINITE, self._head_is_plural
        elif self._has_determiner or self._is_name:
            form = DEFINITE if self._has_determiner else BARE
        modifier = self._modifier if is_plural == self._is_plural else None
        modifier = modifier or (self._plural if is_plural else None) or self._singular
        is_plural &= self._is_plural or bool(self._plural)

        if kind == VERB:
            template = _rewritten(template, self._rules["clauses"])
        link = AGREEING.sub(partial(self._agreeing, is_plural), template.removesuffix(" DET"))
        if form in (DEFINITE, DEFINITE_PLURAL):
            link = self._with_definite_article(link, modifier, is_plural)
        elif form == INDEFINITE and self._plural and not is_plural:
            link += " " + next(word for start, word in self._rules["indefinite"] if re.match(start, modifier))
        space = "" if link.endswith("'") else " "
        return f"{self._head} {link}{space}{modifier}"

    def _with_definite_article(self, link: str, modifier: str, is_plural: bool) -> str:
        """The link and the modifier's article, fused where the language fuses them: di + il = del."""
        forms = self._rules["articles"][f"{self._gender} {'Plur' if is_plural else 'Sing'}"]
        article = next(word for start, word in forms if re.match(start, modifier.lower()))
        rest, _, last = link.rpartition(" ")
        apart = f"{last} {article}"
        return f"{rest} {_contractions(self._lang).get(apart, apart)}".strip()

    def _numbers(self, lemma: str) -> tuple[str, str | None]:
        """The modifier in the singular and in the plural, in a language whose compounds leave that open.

        A mass noun and a name have no plural, and nor has a noun that a code follows: vitamin D.
        """
        *others, last = self._modifier.split()
        is_followed = lemma in map(str.lower, others) and last.lower() != lemma
        if self._is_name or is_followed or not self._rules["indefinite"]:
            return self._modifier, None
        if self._is_plural:
            return " ".join([*others, lemma]), self._modifier
        plural = _rewritten(last, self._lang.rules("morphology.toml")["inflections"]["NOUN"][0])
        plural = self._rules["plurals"].get(last, plural)
        one, many = zipf_frequencies(pl.Series([last, plural]).str.to_lowercase(), self._lang.code)
        is_countable = len(last) > 1 and many - one > _COUNTABLE and plural != last
        return self._modifier, " ".join([*others, plural]) if is_countable else None

    def _agreeing(self, modifier_is_plural: bool, found: re.Match[str]) -> str:
        """Two forms differ by number. Four are the masculine and the feminine, singular and then plural."""
        forms = found[0][1:-1].split("|")
        is_plural = modifier_is_plural if found[0].startswith("{") else self._head_is_plural
        return forms[is_plural] if len(forms) == 2 else forms[2 * is_plural + (self._head_gender == "Fem")]


def _in_full(head: str, lemma: str, number: str | None) -> str:
    """A noun may lose its ending before a link, and needs it back before a clause: mal di testa."""
    return lemma if number != "Plur" and lemma.startswith(head) and len(lemma) - len(head) <= 2 else head


def _has_adjective(nominal: Mapping[str, Any]) -> bool:
    """Whether the modifier is an adjective. Beside a preposition, an `adjective` is the head's own."""
    return bool(nominal["adjective"]) and not nominal["prep"]


def _rewritten(text: str, rules: Sequence[Sequence[str]]) -> str:
    """The text under the first rule that fits it."""
    return next((re.sub(old, new, text, count=1) for old, new in rules if re.search(old, text)), text)


@cache
def _templates(lang: Language) -> dict[str, str]:
    return dict(listed(lang).select("pattern", "template").iter_rows())


@cache
def _contractions(lang: Language) -> dict[str, str]:
    fusing = lang.rules(RULES)["fusing"].split()
    found = lang.rules("tokenizer.toml")["contractions"]
    return {words: fused for fused, words in reversed(found.items()) if words.split()[0] in fusing}
