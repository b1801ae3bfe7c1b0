"""The listed phrases that tell where a nominal may end: the wordnet's, and those of `set-phrases.toml`."""

import re
from functools import cache

import polars as pl

from lexicon.extraction.modifiers import CODE, NOUN
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.spans import Spans
from lexicon.extraction.word_classes import RULES as EXTRACTION
from lexicon.extraction.words import Mask
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import wordnet

RULES = "set-phrases.toml"


def is_listed(spans: Spans, lang: Language) -> pl.Series:
    """Whether each span is a set phrase or a word of the wordnet's, as it is written or by its lemmas."""
    listed = known_phrases(lang)
    return spans.form.str.to_lowercase().is_in(listed) | spans.lemmas.is_in(listed)


@cache
def known_phrases(lang: Language) -> pl.Series:
    """The wordnet's nouns of several words and the lemmas of the bound phrases, as one list."""
    lemmas = wordnet(lang).senses["lemma"]
    return pl.concat([lemmas.filter(lemmas.str.contains(" ")), bound_phrases(lang)]).unique().implode()


@cache
def bound_phrases(lang: Language) -> pl.Series:
    """The two lemmas of each phrase whose noun does not mean the same alone: principio attivo, long term."""
    typed = pl.DataFrame({"phrase": _listed("bound", lang)}, {"phrase": pl.String})
    pairs = parse_phrases(typed, lang).filter(pl.col("error").is_null())
    lemmas = pl.coalesce("nouns", pl.col("n1") + " " + pl.col("n2"))
    return pairs.select(lemma=lemmas.cast(pl.String)).to_series()


def cuts(spans: Spans, lang: Language) -> dict[str, pl.Series]:
    """Whether each span `opens` or `closes` inside a bound phrase, or ends in an `incomplete` modifier."""
    lemma, touches = pl.col("lemma"), pl.col("joined") & pl.col("link").is_null()
    is_bound = touches & (lemma.shift() + " " + lemma).is_in(bound_phrases(lang).implode())
    is_incomplete = (pl.col("prep") + " " + pl.col("word")).is_in(_listed("incomplete", lang))
    is_incomplete &= pl.col("determiner") == "none"
    marks = spans.members.select(
        opens=is_bound,
        closes=is_bound.shift(-1),
        incomplete=is_incomplete,
        incomplete_before_modifier=is_incomplete & touches.shift(-1),
    ).fill_null(False)
    return {mark.name: mark.gather(spans.first if mark.name == "opens" else spans.last) for mark in marks}


def cuts_modifier(spans: Spans, lang: Language) -> Mask:
    """Which spans end in a modifier that the lists show to be cut short: cause di forza, diabete di tipo."""
    found, heads = {name: marks.to_numpy() for name, marks in cuts(spans, lang).items()}, spans.heads
    ends_in_noun = (spans.members["kind"] == NOUN).to_numpy()[spans.last]
    closes = (found["closes"] | found["incomplete_before_modifier"]) & ends_in_noun
    return (closes & (heads != spans.last)) | (found["opens"] & (heads != spans.first))


def has_code_of_kind(spans: Spans, lang: Language) -> Mask:
    """Which spans have a code that is listed with its noun (vitamin D) or numbers it (type 2)."""
    before, numbered = pl.col("lemma").shift(), lang.rules(EXTRACTION)["modifiers"]["numbered"].split()
    is_known = before.is_in(numbered) | (before + " " + pl.col("lemma")).is_in(known_phrases(lang))
    marked = spans.members.select((pl.col("joined") & (pl.col("kind") == CODE) & is_known).fill_null(False))
    return spans.earliest(marked.to_series().to_numpy()) < spans.size


def _listed(name: str, lang: Language) -> list[str]:
    return [phrase.strip() for phrase in re.split(r"[,\n]", lang.rules(RULES)[name]) if phrase.strip()]
