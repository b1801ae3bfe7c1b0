"""Turns a tagged word into rows of the tokens table: its lemma, and the parts of della or darglielo."""

import re
from functools import cache, lru_cache

import polars as pl

from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.lemmatizer import Lemmatizer
from lexicon.text.spelling import in_case_of

COLUMNS = dict.fromkeys(["form", "lemma", "pos", "number", "rivals"], pl.String)
Row = tuple[str, str, str, str | None, str | None]


class Analyser:
    """Remembers its analyses, so that a process pays for each distinct word once."""

    def __init__(self, lang: Language) -> None:
        rules = lang.rules("tokenizer.toml")
        self.lemmatizer, self._lexicon = Lemmatizer(lang), full_forms(lang)
        self._contractions = {word: parts.split() for word, parts in rules["contractions"].items()}
        self._articles: dict[str, str] = rules["articles"]
        self._clitics = None
        if clitics := rules["clitics"]:
            host, (first, last) = clitics["host"], clitics["pronouns"]
            self._clitics = re.compile(f"({host})({first})?({last})", re.IGNORECASE)
        self.rows = lru_cache(1 << 18)(self._rows)

    def _rows(self, form: str, pos: str, number: str | None, whole: bool) -> tuple[Row, ...]:
        """The syntactic words in a written one. A word that the input gave as a token stays `whole`."""
        parts = self._parts(form, pos)
        if not parts:
            return (self._row(form, pos, number),)
        return ((form, parts[0][1], pos, None, None),) if whole else parts

    def _row(self, form: str, pos: str, number: str | None) -> Row:
        lemma, *rivals = self.lemmatizer.lemmas(form, pos, number)
        if pos == "NOUN":
            number = self.lemmatizer.noun_number(form, lemma, number)
        return form, lemma, pos, number, "|".join(rivals) or None

    def _parts(self, form: str, pos: str) -> tuple[Row, ...]:
        if pos in ("ADP", "DET") and (parts := self._contractions.get(form.lower())):
            preposition, article = parts
            return (
                self._row(in_case_of(form, preposition), "ADP", None),
                self._row(article.upper() if form.isupper() else article, "DET", self._articles.get(article)),
            )
        if pos in ("VERB", "AUX") and self._clitics and (match := self._clitics.fullmatch(form)):
            host, *pronouns = filter(None, match.groups())
            # parla is not par + la, nor corsi cor + si: the lexicon's lemma of the whole must fit the host.
            joined, alone = (self._lexicon.readings(word.lower()).get("VERB") for word in (form, host))
            if joined is None or joined == alone or host.lower() in (joined[:-1], joined[:-2]):
                return self._row(host, pos, None), *(self._row(word, "PRON", None) for word in pronouns)
        return ()


@cache
def analyser(lang: Language) -> Analyser:
    """The language's analyser, made once in a process."""
    return Analyser(lang)
