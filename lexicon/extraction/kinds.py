"""Tells which words can be members of a nominal, and of which kind: noun, adjective, name or code.

Spelling decides wherever it can, so that a typed phrase and its occurrences are one entry. In a text, the
tags only say which words to consider.
"""

from functools import cache

import polars as pl

from lexicon.extraction.adjectives import adjectives
from lexicon.extraction.modifiers import ADJECTIVE, CODE, NAME, NOUN, declared_modifiers
from lexicon.extraction.partners import TABLE
from lexicon.extraction.whole_words import beside
from lexicon.extraction.word_classes import RULES, contractions, determiners, never_nouns
from lexicon.extraction.word_spelling import spellings
from lexicon.resources.languages import Language

_NOUN, _ADJECTIVE, _UNKNOWN = pl.col("noun"), pl.col("adjective"), pl.col("unknown")
_SEVERAL = 3
_TAGGED_NOUN = pl.col("pos").is_in(["NOUN", "PROPN", "X"])


def word_kinds(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each word's `kind`, or null, and whether it `leans`: its noun is on the unusual side of it.

    `words` has each `sentence`, `form` and `word`. Those of a text have `pos` too, and `is_noun` where
    that is settled.
    """
    is_typed = "pos" not in words.columns
    # A lazy table works out once each test that the expressions below repeat.
    spelt = words.with_columns(spellings(words["form"], lang)).lazy()
    if is_typed:
        spelt = spelt.with_columns(pos=pl.lit(""), is_noun=False)
    spelt = spelt.with_columns(code=_is_code(lang, is_typed=is_typed), name=_is_name(lang, is_typed=is_typed))
    spelt = spelt.with_columns(is_open=_is_open(lang, is_typed=is_typed) & ~pl.col("code"))
    if declared_modifiers(lang).head_first:
        spelt = _with_heads_first(spelt, lang)
    else:
        spelt = _with_heads_last(spelt, lang)
    modifies = pl.col("modifies")
    if not adjectives(lang).agree:  # so its lemma is the same as an adjective and as a noun
        in_compound = pl.col("word").is_in(_compounded_nouns(lang)) | beside(_NOUN & ~_ADJECTIVE, 1)
        modifies &= ~(_NOUN & (in_compound if is_typed else _TAGGED_NOUN))
    may_be_noun = (_NOUN | _UNKNOWN | _TAGGED_NOUN) & ~pl.col("word").str.contains(r"['’]s$")
    kind = pl.coalesce(
        pl.when("is_noun").then(pl.lit(NOUN)),
        pl.when("code").then(pl.lit(CODE)),
        pl.when("is_open", "name").then(pl.lit(NAME)),
        pl.when("is_open", _ADJECTIVE, modifies).then(pl.lit(ADJECTIVE)),
        pl.when("is_open", may_be_noun).then(pl.lit(NOUN)),
    )
    return spelt.select(kind=kind, leans=pl.col("leans") & (kind != NOUN).fill_null(False)).collect()


def _with_heads_first(spelt: pl.LazyFrame, lang: Language) -> pl.LazyFrame:
    """Adds whether each word `modifies` a noun, and `leans`. Few adjectives are members before their noun."""
    is_open, before_noun = pl.col("is_open"), beside(pl.col("pos") == "NOUN", -1)
    follows = beside(is_open | pl.col("code"), 1)
    opens_typed = (pl.col("pos") == "") & ~beside(pl.col("word") != "", 1)
    is_ordinal = _ADJECTIVE & pl.col("word").is_in(lang.rules(RULES)["modifiers"]["ordinals"].split())
    is_ordinal &= beside(pl.col("word").is_in(lang.prepositions), 1) | opens_typed
    spelt = spelt.with_columns(other_side=pl.col("other_side") | is_ordinal)
    is_not_noun = ~_NOUN | ((pl.col("pos") == "ADJ") & before_noun)
    only_describes = _ADJECTIVE & is_not_noun & ~follows & ~pl.col("other_side")
    # After a noun, a determiner is an adjective: idea diversa.
    is_determiner = pl.col("word").is_in(list(determiners(lang)))
    ends = is_determiner & follows & ~beside(is_open, -1) & (pl.col("pos") == "ADJ")
    spelt = spelt.with_columns(is_open=(is_open & ~only_describes) | ends, adjective=_ADJECTIVE | ends)
    leans = pl.col("other_side") & ~beside(is_open, 1) & beside(is_open & _NOUN, -1)
    spelt = spelt.with_columns(leans=leans & (ADJECTIVE in declared_modifiers(lang).before))
    return spelt.with_columns(modifies=(follows | pl.col("leans")) & ~beside(pl.col("leans"), 1))


def _with_heads_last(spelt: pl.LazyFrame, lang: Language) -> pl.LazyFrame:
    """Adds the same where modifiers precede. A code goes with the noun before it: vitamin A deficiency."""
    may_follow = (CODE,) in declared_modifiers(lang).after
    leans = pl.col("code") & beside(pl.col("is_open") & _NOUN, 1) & may_follow
    return spelt.with_columns(leans=leans, modifies=beside(pl.col("is_open"), -1))


def _is_open(lang: Language, *, is_typed: bool) -> pl.Expr:
    """Which words may be a noun, an adjective or a name here. A tagger takes many participles for verbs."""
    is_spelt_so = _NOUN | _ADJECTIVE | _UNKNOWN | pl.col("name")
    if is_typed:
        # Between two words, one that may be a link is one: recupero dei rifiuti, but colla di pesce.
        may_link = pl.col("word").is_in([*contractions(lang), *determiners(lang)])
        is_between = beside(is_spelt_so & ~may_link, 1) & beside(pl.col("word") != "", -1)
        return is_spelt_so & ~(may_link & is_between)
    is_participle = pl.col("word").str.contains(lang.rules(RULES)["modifiers"]["participle"])
    is_verbal = (pl.col("pos") == "VERB") & (_ADJECTIVE | (_NOUN & is_participle))
    return (_TAGGED_NOUN | (pl.col("pos") == "ADJ") | is_verbal) & is_spelt_so


def _is_name(lang: Language, *, is_typed: bool) -> pl.Expr:
    """A name has a capital that its place does not explain, and is not a common word."""
    head_first, acronym = declared_modifiers(lang).head_first, pl.col("acronym")
    capital = pl.col("form").str.contains(r"^\p{Lu}") & _in_prose()
    name = capital & (acronym | (_UNKNOWN & ~_ADJECTIVE))
    if not is_typed:
        is_tagged = pl.col("pos") == "PROPN"
        name |= capital & is_tagged & ~_NOUN & ~_ADJECTIVE & pl.col("form").str.contains(r"^\p{L}{3,}$")
        name &= beside(pl.col("word").str.contains(r"[\p{L},]"), 1) | is_tagged | acronym
    # The head's end has a noun, whatever its capitals: Glomerulonefrite acuta.
    name &= beside(pl.col("word").str.contains(r"\p{L}"), 1 if head_first else -1) | ~(_UNKNOWN | _NOUN)
    # A common word may open a name: Monte Carlo, malattia di Von Willebrand.
    opens = capital & ~_ADJECTIVE & beside(name & ~acronym, -1)
    if head_first:
        opens &= beside(pl.col("word").is_in(never_nouns(lang)), 1)
    is_particle = pl.col("form").is_in(lang.rules(RULES)["modifiers"]["particles"].split())
    return name | opens | (is_particle & beside(name & ~acronym, -1))


def _in_prose() -> pl.Expr:
    """Among capitals, a capital marks no name."""
    small = pl.col("form").str.contains(r"\p{Ll}")
    return small | beside(small, 1) | beside(small, -1)


def _is_code(lang: Language, *, is_typed: bool) -> pl.Expr:
    """Most numbers in a text are not codes, and a function word is one only as a capital: vitamina A."""
    form, capital = pl.col("form"), pl.col("form").str.contains(r"^\p{Lu}")
    stands_out = capital & beside(form.str.contains(r"\p{Ll}"), 1) & ~beside(capital, -1)
    if is_typed:
        conjunctions = lang.rules(RULES)["modifiers"]["conjunctions"].split()
        conjoins = pl.col("word").is_in(conjunctions) & beside(pl.col("word") != "", -1)
        follows_preposition = beside(pl.col("word").is_in(lang.prepositions), 1)
        is_article = pl.col("word").is_in(list(determiners(lang))) & follows_preposition
        is_function_word = pl.col("word").is_in(never_nouns(lang)) | conjoins | is_article
        return pl.col("code") & (~is_function_word | stands_out)
    numbered = pl.col("lemma").str.to_lowercase().is_in(lang.rules(RULES)["modifiers"]["numbered"].split())
    is_open = pl.col("pos").is_in(["NOUN", "PROPN", "X", "ADJ", "SYM", "NUM"])
    stands_out &= pl.col("pos") != "PRON"
    return pl.col("code") & (is_open | stands_out) & (form.str.contains(r"\p{L}") | beside(numbered, 1))


@cache
def _compounded_nouns(lang: Language) -> list[str]:
    """The words that our table has as the first noun of several compounds: plastic, unlike solid."""
    table = lang.table(TABLE)
    if "n1" not in table.columns:
        return []
    nominals = table.filter(pl.col("relation") != "X")
    return nominals.filter(pl.len().over("n1") >= _SEVERAL)["n1"].unique().to_list()
