"""Reads a typed phrase as a run of members, where no pattern of two nouns has it."""

import numpy as np
import polars as pl

from lexicon.extraction.kinds import word_kinds
from lexicon.extraction.members import MEMBERS, read_members
from lexicon.extraction.modifiers import ADJECTIVE, MOST_MEMBERS, NOUN, declared_modifiers
from lexicon.extraction.shapes import declared_patterns, main_pattern
from lexicon.extraction.spans import Spans
from lexicon.extraction.whole_words import beside, with_phrasal_adjectives
from lexicon.extraction.word_classes import determiners, never_nouns, preposition_lemma
from lexicon.resources.languages import Language


def with_modified(matches: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The nominal of each `sentence`: as the language's modifiers make it, or else as a pattern matched it.

    A long one has its `members`.
    """
    matches = matches.with_columns(members=pl.lit(None, MEMBERS))
    # Two nouns with a link are settled, unless a capital marks the second as a name.
    has_name = pl.col("form").str.contains(r"^\p{Lu}") & beside(pl.col("form").str.contains(r"^\p{Ll}"), 1)
    settled = matches.filter(pl.col("prep").is_not_null(), pl.col("adjective").is_null())
    settled = settled.join(words.filter(has_name), on="sentence", how="anti")
    words = words.join(settled, on="sentence", how="anti", maintain_order="left")
    if words.is_empty():
        return matches
    words = words.with_columns(given=pl.col("acronym").str.to_lowercase())
    runs = matches.filter(pl.col("prep").is_null())
    in_run = pl.col("sentence").is_in(runs["sentence"].implode())

    whole = with_phrasal_adjectives(words, lang)
    whole = whole.hstack(word_kinds(whole, lang))
    taken_for_noun = pl.when(in_run | _is_beside_link(lang)).then(pl.lit(NOUN))
    found = _whole_phrases(whole.with_columns(pl.col("kind").fill_null(taken_for_noun)), lang)
    is_matched = pl.col("sentence").is_in(matches["sentence"].implode())
    found = found.filter(pl.col("fits"), ~(is_matched & pl.col("pattern").is_in(_plain_patterns(lang))))
    # Any words in a row are taken for nouns where a pattern allows that.
    long = runs.drop_nulls("nouns").join(found, on="sentence", how="anti")
    if len(long):
        nouns = words.join(long, on="sentence", how="semi", maintain_order="left")
        found = pl.concat([found, _whole_phrases(nouns.with_columns(kind=pl.lit(NOUN), leans=False), lang)])
    return pl.concat([matches.join(found, on="sentence", how="anti"), found], how="diagonal_relaxed")


def _is_beside_link(lang: Language) -> pl.Expr:
    """Any word of an open class may be an end of a link, as in a pattern: tweaking of settings."""
    word = pl.col("word")
    is_link = preposition_lemma(word, lang).is_not_null()
    is_open = word.str.contains(r"^\p{L}+$") & ~is_link
    is_open &= ~word.is_in([*never_nouns(lang), *determiners(lang)])
    return is_open & (beside(is_link, 1) | beside(is_link, -1))


def _plain_patterns(lang: Language) -> list[str]:
    """The patterns of two nouns and no adjective, whose own match stands."""
    pairs = (pattern for pattern in declared_patterns(lang) if pattern.classes.count(NOUN) == 2)
    return [pattern.name for pattern in pairs if ADJECTIVE not in pattern.classes]


def _whole_phrases(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The phrases that are one run of members from end to end, and whether each `fits` a shape."""
    members, sentence = read_members(words, lang), words["sentence"].to_numpy()
    first = np.flatnonzero(~members["joined"].to_numpy())
    spans = Spans(members, first, np.diff(first, append=len(members)), main_pattern(lang).head_first)
    opening, closing = members["first"].to_numpy()[spans.first], members["last"].to_numpy()[spans.last]
    bounds = np.diff(sentence, prepend=-1, append=-1) != 0
    whole = bounds[opening] & bounds[closing + 1] & (spans.size > 1) & (spans.size <= MOST_MEMBERS)
    spans = spans[whole]
    return spans.described().with_columns(
        sentence=sentence[opening[whole]],
        fits=spans.fit(declared_modifiers(lang).typed),
        members=pl.when(pl.Series(spans.size > 2)).then(spans.lists()),
    )
