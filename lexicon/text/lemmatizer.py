"""The lemmatizer: the cascade of filters of Attardi, Dei Rossi & Simi (2011), the Tanl lemmatizer.

Each filter sees only the words that those before it could not place. The last step, which chooses among the
rival lemmas of an ambiguous form, needs the whole corpus and is in `ambiguity.py`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lexicon.resources.languages import Language
from lexicon.resources.morphit import ATTESTED, INFLECTS, full_forms

FILTERS = ("lexicon", "alterations", "prefixes", "guess")
_AS_WRITTEN = {"PROPN", "PUNCT", "SYM", "X"}
# A shorter stem, found inside a longer word, is mostly there by chance.
_SHORTEST_STEM = 4
_SHORT_ACRONYM = 3
# The shape of an acronym, as a regular expression.
CAPITALS = r"^\p{Lu}{2,6}$"

Lemmas = tuple[str, ...]


class Lemmatizer:
    """Gives the lemmas of a form, likeliest first. `filters` are names from `FILTERS`.

    >>> from lexicon.resources.languages import language
    >>> Lemmatizer(language("it")).lemmas("conti", "NOUN", "Plur")
    ('conto', 'conte')
    """

    def __init__(self, lang: Language, *, filters: Sequence[str] = FILTERS) -> None:
        rules = lang.rules("morphology.toml")
        self._lexicon = full_forms(lang)
        self._listed = {
            (form, pos): tuple(lemmas.replace("=", form).split("|"))
            for pos, lemmas, forms in lang.table("lemmas.tsv").iter_rows()
            for form in forms.split()
        }
        self._singulars = {
            form
            for _, lemmas, forms in lang.table("lemmas.tsv").iter_rows()
            if "=" in lemmas and "|" in lemmas
            for form in forms.split()
        }
        self._plurals = set(rules["plurals"].split())
        self._irregular_plural = re.compile(rules["irregular_plural"])
        self._unstressed = str.maketrans(*rules["stress_marks"])
        genders = {name: words.split() for name, words in rules["determiners"].items()}
        self.genders = {word: gender for gender, words in genders.items() for word in words}
        self._feminine, self._common = (set(rules[name].split()) for name in ("feminine", "common"))
        self._like: dict[str, str] = rules["inflects_like"]
        self._prefixes = set(rules["prefixes"].split())
        self._alterations = tuple(rules["alterations"].split())
        self._superlatives = tuple(rules["superlatives"].split())
        self._loan_endings = tuple(rules["loan_endings"].split())
        self._respellings = [(re.compile(old), new) for old, new in rules["respellings"]]
        self._truncations = {last: lost.split() for last, lost in rules["truncations"].items()}
        self._endings = {
            pos: {ending: [end.strip("∅") for end in lemmas.split()] for ending, lemmas in table.items()}
            for pos, table in rules["endings"].items()
        }
        self._endings["VERB"] = defaultdict(list, self._endings.get("VERB", {}))
        for infinitive, endings in rules["conjugations"].items():
            for ending in endings.split():
                self._endings["VERB"][ending].append(infinitive)
        steps = (self._in_lexicon, self._altered, self._prefixed, self._guessed)
        self._filters = [step for name, step in zip(FILTERS, steps, strict=True) if name in filters]

    def lemmas(self, form: str, pos: str, number: str | None = None) -> Lemmas:
        """The lemmas that a form may have under this UPOS and number. More than one is a real ambiguity."""
        if pos in _AS_WRITTEN:
            return (form,)
        word = form.lower()
        for step in self._filters:
            if found := step(word, pos, number):
                return found
        return (word,)

    def is_acronym(self, word: str, number: str | None) -> bool:
        """Whether a noun that is written in capitals, in lower-case text, is an acronym and so uninflected.

        It is, unless it is a longer word of the dictionary in capitals for emphasis: API, but not DATI. A
        plural with a singular's article is no such word: il CONI.
        """
        return len(word) <= _SHORT_ACRONYM or number == "Sing" or not self._looked_up(word, "NOUN", number)

    def noun_number(self, form: str, lemma: str, tagged: str | None) -> str:
        """A noun's number: what its spelling shows, and for an invariable noun what the tagger said."""
        word = form.lower()
        if word in self._plurals:
            return "Plur"
        if word == lemma:
            variable = INFLECTS in self._lexicon.readings(word) and (word, "NOUN") not in self._listed
            return "Sing" if variable or word in self._singulars else tagged or "Sing"
        irregular = word[-1:] != lemma[-1:] and self._irregular_plural.search(word)
        return "Plur" if irregular or lemma in self._citations(word, "NOUN") else tagged or "Sing"

    def agreeing(self, lemmas: Lemmas, gender: str | None) -> Lemmas:
        """Those of a noun's rival lemmas that have a determiner's gender, or all of them if none has."""
        if gender is None or len(lemmas) == 1:
            return lemmas
        feminine = gender == "feminine"
        found = (one for one in lemmas if one in self._common or (one in self._feminine) == feminine)
        return tuple(found) or lemmas

    def _in_lexicon(self, word: str, pos: str, number: str | None) -> Lemmas:
        """Filter 1: the word is in the lexicon, perhaps truncated or in an older spelling."""
        if found := self._looked_up(word, pos, number):
            return found
        if pos in self._endings or pos in self._like or pos == "ADV":
            for variant in self._variants(word):
                if found := self._looked_up(variant, pos, number):
                    return found
        return ()

    def _looked_up(self, word: str, pos: str, number: str | None) -> Lemmas:
        inflection = self._like.get(pos, pos)
        if found := self._listed.get((word, pos)) or self._listed.get((word, inflection)):
            if pos == "NOUN" and number and word in found and len(found) > 1:
                plurals = tuple(lemma for lemma in found if lemma != word or word not in self._singulars)
                return plurals if number == "Plur" else (word,)
            return found
        readings = self._lexicon.readings(word)
        lemma = readings.get(pos) or readings.get(inflection)
        if pos == "NOUN":
            return tuple(map(self._unmarked, self._noun(word, lemma, number)))
        return (lemma,) if lemma else ()

    def _unmarked(self, lemma: str) -> str:
        """Principio for princìpio. An accent that the word is never without stays."""
        plain = lemma if lemma.isascii() else lemma[:-1].translate(self._unstressed) + lemma[-1]
        return plain if plain != lemma and self._lexicon.is_lemma(plain, "NOUN") else lemma

    def _noun(self, word: str, lemma: str | None, number: str | None) -> Lemmas:
        """Morph-it! keeps one lemma for a form, so a noun without a plural may have lost it to another."""
        lexicon = self._lexicon
        if number != "Plur" and (lemma == word or INFLECTS in lexicon.readings(word)):
            return (word,)
        if lemma and lemma != word:
            return (lemma,)
        if number != "Plur" and lexicon.is_lemma(word, "NOUN"):
            return (word,)
        if number != "Sing":
            for singular in self._citations(word, "NOUN"):
                if lexicon.is_lemma(singular, "NOUN") and INFLECTS not in lexicon.readings(singular):
                    return (singular,)
        return (word,) if lexicon.is_lemma(word, "NOUN") else ()

    def _variants(self, word: str) -> Iterator[str]:
        modern = word
        for old, new in self._respellings:
            if (respelt := old.sub(new, word)) != word:
                yield respelt
                yield (modern := old.sub(new, modern))
        if len(word) > 2:
            yield from (word.removesuffix("'") + lost for lost in self._truncations.get(word[-1], ()))

    def _altered(self, word: str, pos: str, number: str | None) -> Lemmas:
        """Filter 2: a superlative, diminutive or augmentative of a known word."""
        if pos == "ADJ" and word.endswith(self._superlatives):
            stem = next(word.removesuffix(end) for end in self._superlatives if word.endswith(end))
            # The superlative is built on the stem of the plural: ricch-i, ricch-issimo.
            plural = stem + self._superlatives[0][0]
            return self._looked_up(plural, pos, "Plur") or self._guessed(plural, pos, "Plur")
        if pos == "ADJ" or (pos == "NOUN" and number == "Plur"):
            stem, ending = word[:-1], word[-1:]
            bases = (stem.removesuffix(suffix) for suffix in self._alterations if stem.endswith(suffix))
            if any(
                len(base) >= _SHORTEST_STEM and self._looked_up(base + ending, pos, number) for base in bases
            ):
                return self._guessed(word, pos, number, native=True)
        return ()

    def _prefixed(self, word: str, pos: str, number: str | None) -> Lemmas:
        """Filter 3: a known word after a prefix or a hyphen."""
        cuts = [cut for cut in range(1, len(word) - _SHORTEST_STEM + 1)[:8] if word[:cut] in self._prefixes]
        if "-" in word[1:-1]:
            cuts.append(word.rindex("-", 0, -1) + 1)
        for cut in reversed(cuts):
            if found := self._looked_up(word[cut:], pos, number):
                return (word[:cut] + found[0],)
        return ()

    def _guessed(self, word: str, pos: str, number: str | None, *, native: bool = False) -> Lemmas:
        """Filter 4: the ending decides. Of several lemmas, one that is known or attested wins."""
        lexicon, pos = self._lexicon, self._like.get(pos, pos)
        guesses = self._citations(word, pos)
        if not guesses or (pos == "NOUN" and number == "Sing") or not word[-3:].isalpha():
            return ()
        if pos == "ADJ" and number == "Sing" and word in guesses:
            return (word,)
        # An adjective or an infinitive that serves as a noun: minore is not a plural of minora.
        if pos == "NOUN" and number is None and any(lexicon.is_lemma(word, each) for each in ("ADJ", "VERB")):
            return ()
        for guess in guesses:
            if lexicon.is_lemma(guess, pos) or (pos == "NOUN" and lexicon.is_lemma(guess, "ADJ")):
                return (guess,)
        for guess in guesses:
            if guess != word and ATTESTED in lexicon.readings(guess):
                return (guess,)
        if pos == "ADJ" and lexicon.is_lemma(word, "NOUN"):  # progetto pilota
            return ()
        # People write the word and never its supposed lemma, so it is a loan: smartphone.
        loan = ATTESTED in lexicon.readings(word) and word.endswith(self._loan_endings)
        return () if loan and not native and pos != "VERB" else (guesses[0],)

    def _citations(self, word: str, pos: str) -> list[str]:
        """The lemmas that the word would have if it were regular."""
        endings = self._endings.get(pos, {})
        for cut in range(max(len(word) - 8, 1), len(word)):
            if word[cut:] in endings:
                return [word[:cut] + ending for ending in endings[word[cut:]]]
        return []
