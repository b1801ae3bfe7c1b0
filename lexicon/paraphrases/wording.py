"""Turns a pattern into a grammatical phrase, by the rules of the language's `paraphrases.toml`."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import polars as pl

from lexicon.bracketing.trees import sides
from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.agreement import gender
from lexicon.extraction.modifiers import ADJECTIVE, NAME
from lexicon.extraction.word_spelling import spellings
from lexicon.paraphrases.patterns import AGREEING, VERB, listed
from lexicon.resources.languages import Language
from lexicon.resources.ngrams import ngram_counts

RULES = "paraphrases.toml"
# A noun whose plural is rarer than this share of its singular is taken for a mass noun.
_COUNTABLE = 0.12
_MATERIAL = "material"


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
        self._head, self._modifier, noun = texts[head], texts[modifier], nominal[f"n{modifier}"]
        self._number, self._preposition = nominal[f"number{modifier}"], nominal["prep"]
        self._is_name = not nominal[f"part{modifier}"] and symbols[0 if modifier == 1 else -1] == NAME
        self._is_definite = nominal["determiner"] != "none"
        if _has_adjective(nominal):
            self._modifier = " ".join([*self._modifier.split()[: -len(nominal["adjective"].split())], noun])
            # Where nouns do not go by their supersense, a material is bare and the rest are definite.
            self._is_definite = not self._rules["definite"] and nominal["phrase_type"] != _MATERIAL
        if self._is_name:
            self._modifier = re.sub(self._rules["possessive"], "", self._modifier)
        else:
            self._fit(noun, nominal[f"supersense{modifier}"], nominal["relation"])

        def noun_of(text: str, side: int) -> str:
            words = text.split()
            return words[opens_with_adjective[side] and len(words) > 1]

        word = noun_of(self._modifier, modifier)
        self._gender = gender(word, noun, lang, f"{link} {word}")
        self._agreement = (
            gender(noun_of(self._head, head), nominal[f"n{head}"], lang),
            nominal[f"number{head}"],
        )

    def _fit(self, lemma: str, supersense: str | None, relation: str) -> None:
        """Give a common noun the number and the article that go with its supersense."""
        *others, last = words = self._modifier.split()
        # A code or a phrase that follows the noun leaves no ending to inflect: vitamin D.
        self._forms, self._has_plural = [self._modifier] * 2, False
        if lemma in map(str.lower, others) and last.lower() != lemma:
            return
        if self._rules["countable"]:
            self._inflect(words, lemma, supersense)
        self._is_definite |= (
            self._number != "Plur"
            and supersense in self._rules["definite"].split()
            and relation not in self._rules["materials"].split()
        )

    def _inflect(self, words: list[str], lemma: str, supersense: str | None) -> None:
        """A compound's modifier has no article or number, and a phrase needs them: made from olives."""
        last = re.sub(self._rules["possessive"], "", words[-1])
        singular, plural = (lemma, last) if self._number == "Plur" else (last, self._plural(last))
        self._forms = [" ".join([*words[:-1], word]) for word in (singular, plural or singular)]
        self._has_plural = bool(plural)
        # After a preposition the number is written already: angle of attack.
        if plural and supersense in self._rules["countable"].split() and not self._preposition:
            self._number = "Plur"
        self._modifier = self._forms[self._number == "Plur"]

    def _plural(self, word: str) -> str | None:
        """None for a mass noun, and for a letter."""
        plural = _rewritten(word, self._lang.rules("morphology.toml")["inflections"]["NOUN"][0])
        plural = self._rules["plurals"].get(word, plural)
        one, many = ngram_counts(pl.Series([word, plural]), self._lang)
        return plural if len(word) > 1 and many > _COUNTABLE * one else None

    def _predicate(self) -> str:
        """The modifier in the head's number: a child, or children."""
        if self._is_name:
            return self._modifier
        singular, plural = self._forms
        if self._agreement[1] == "Plur" or not self._has_plural:
            return plural
        article = next(word for start, word in self._rules["indefinite"] if re.match(start, singular))
        return f"{article} {singular}"

    def _is(self, rule: str, *texts: str) -> bool:
        return any(re.search(self._rules[rule], text) for text in texts)

    def __call__(self, kind: str, pattern: str) -> str:
        """The head, the pattern in agreement with it, and the modifier with its article."""
        template = _templates(self._lang).get(pattern, pattern)
        if kind == VERB:
            template = _rewritten(template, self._rules["clauses"])
        link = AGREEING.sub(self._agreeing, template.removesuffix(" DET"))
        if self._is("predicative", pattern):
            return f"{self._head} {link} {self._predicate()}"
        is_definite = self._is_definite and not self._is("bare", pattern, f"{pattern} {self._modifier}")
        # After its own preposition, a noun keeps its own determiner: che si trova in montagna.
        is_asked = template.endswith(" DET") and link.split()[-1] != self._preposition
        if is_definite or (is_asked and not self._is_name):
            forms = self._rules["articles"][f"{self._gender} {self._number or 'Sing'}"]
            article = next(word for start, word in forms if re.match(start, self._modifier.lower()))
            rest, _, last = link.rpartition(" ")
            link = f"{rest} {_contractions(self._lang).get(f'{last} {article}', f'{last} {article}')}".strip()
        return f"{self._head} {link}{' ' * (not link.endswith(chr(39)))}{self._modifier}"

    def _agreeing(self, found: re.Match[str]) -> str:
        """Two forms differ by number. Four are the masculine and the feminine, singular and then plural."""
        forms, (gender, number) = found[0][1:-1].split("|"), self._agreement
        is_plural = number == "Plur"
        return forms[is_plural] if len(forms) == 2 else forms[2 * is_plural + (gender == "Fem")]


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
    fusing, found = (
        lang.rules(RULES)["fusing"].split(),
        lang.rules("tokenizer.toml")["contractions"],
    )
    return {words: fused for fused, words in reversed(found.items()) if words.split()[0] in fusing}
