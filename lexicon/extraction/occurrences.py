"""Finds the nominals in a shard of tagged text, and says why each other candidate is excluded."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexicon.extraction.examples import LONGEST_SENTENCE
from lexicon.extraction.exclusions import exclusions
from lexicon.extraction.nested import NestedCandidates, with_long_runs
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.nouns import read_nouns
from lexicon.extraction.patterns import collapsed, describe, long_rows, with_nouns
from lexicon.extraction.runs import find_runs, modifier_rows, with_common_acronyms, with_listed_modifiers
from lexicon.extraction.shapes import sought
from lexicon.extraction.wholeness import UNSCORED, scored
from lexicon.extraction.words import Rows, Words, candidates, has_lemmas, has_tags, written_words
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage

CONTEXT = 10
OCCURRENCE = (
    *NOMINAL,
    "passage",
    "sentence",
    "start",
    "end",
    "token1",
    "token2",
    "quotation",
    "excluded",
    *UNSCORED,
)


def find_occurrences(
    tokens: pl.DataFrame,
    passages: Sequence[Passage],
    lang: Language,
    *,
    modifiers: bool = False,
    adjectives: bool = False,
) -> pl.DataFrame:
    """Every candidate in text order. `excluded` is null for a nominal, and else the reason.

    With `modifiers`, the language's modifiers make candidates too, and `wholeness.judged` has the last word
    once the corpus is counted. Without, `adjectives` adds the optional patterns.

    >>> from lexicon.resources.languages import language
    >>> from lexicon.text.tagging import tag_passages
    >>> passages, it = [Passage("", "", None, 1, "Ha messo la tazza da tè sul tavolo.")], language("it")
    >>> find_occurrences(tag_passages(passages, it), passages, it).select("phrase", "excluded").rows()
    [('tazza da tè', None), ('tè sul tavolo', 'attachment')]
    """
    words, found = pattern_matches(tokens, passages, lang, adjectives=adjectives)
    if not modifiers:
        rows = with_long_runs(found, words, passages, lang)
    else:
        rows = scored(NestedCandidates(found, words, passages, lang, adjectives=adjectives))
    rows = pl.concat([UNSCORED.to_frame(), rows], how="diagonal").sort("first", "last")
    return rows.hstack(_quoted(rows, words, passages)).select(OCCURRENCE)


def pattern_matches(
    tokens: pl.DataFrame, passages: Sequence[Passage], lang: Language, *, adjectives: bool
) -> tuple[Words, pl.DataFrame]:
    """The written words, and what the language's patterns match among them, with the reason to exclude it."""
    words = written_words(tokens, lang)
    given = has_tags(passages)
    words = with_listed_modifiers(with_common_acronyms(words, given, lang), given, lang)
    found, modifiers = [], np.zeros(0, np.intp)
    if runs := sought(lang, adjectives=adjectives, has_link=False):
        matches = find_runs(words, passages, given, runs, lang)
        found.append(_described(matches, words, lang))
        modifiers = modifier_rows(matches, runs[0])
    if sought(lang, adjectives=adjectives, has_link=True):
        matches = candidates(words, lang, adjectives=adjectives)
        given = given[words.table["passage"].gather(matches["first"]).to_numpy()]
        linked = _described(
            matches.with_columns(excluded=exclusions(matches, words, given, modifiers, lang)), words, lang
        )
        found.append(
            linked.with_columns(read_nouns(linked, words.table, _known(linked, words, passages), lang))
        )
    return words, pl.concat(found, how="diagonal")


def _described(matches: pl.DataFrame, words: Words, lang: Language) -> pl.DataFrame:
    """The matches with their place in the text, and with their words as the tagger read them."""
    first, last = (words.table[matches[end]] for end in ("first", "last"))
    found = describe(matches, words.table, lang).with_columns(
        *first.select("passage", "sentence", "start", token1="token", n1="lemma", number1="number"),
        *last.select("end", token2="token", n2="lemma", number2="number"),
        adjective=words.table["lemma"].gather(matches["at_adjective"]),
    )
    long = long_rows(matches)
    return with_nouns(found, long.hstack(words.table.select("lemma", "number")[long["row"]]))


def _known(found: pl.DataFrame, words: Words, passages: Sequence[Passage]) -> pl.DataFrame:
    """What the text tells `read_nouns`. A name keeps its lemma, as does a noun that the input gave one."""
    first, table = found["first"].to_numpy(), words.table
    given = has_lemmas(passages)[found["passage"].to_numpy()]
    previous, noun = (first - 1).clip(0), words.tagged("NOUN")
    inside = (first > 0) & (table["sentence"].to_numpy()[previous] == found["sentence"].to_numpy())
    # The tagger's number is a guess, unless it has a modifier to go by: ampie sale da ballo.
    modified = inside & words.tagged("ADJ NUM")[previous]
    kept1, kept2 = (
        np.where(noun[found[end].to_numpy()], given, ~found[listed].to_numpy())
        for end, listed in (("first", "listed1"), ("last", "listed2"))
    )
    return found.select(
        before=pl.when(pl.Series(inside)).then(table["word"].gather(previous)),
        tagged=pl.when(pl.Series(modified)).then("number1"),
        given1=pl.when(pl.Series(kept1)).then("n1"),
        given2=pl.when(pl.Series(kept2)).then("n2"),
    )


def _quoted(found: pl.DataFrame, words: Words, passages: Sequence[Passage]) -> pl.DataFrame:
    """Each candidate's `phrase`, its `left` and `right` context, and its sentence as the `quotation`."""
    start, end = (words.table[name].to_numpy() for name in ("start", "end"))
    first, last = (found[name].to_numpy() for name in ("first", "last"))
    counted = words.each(pl.col("word").str.contains(r"[\p{L}\p{N}]"))  # punctuation is not a word
    rank, rows = counted.cumsum() - 1, np.flatnonzero(counted)
    texts = [passages[number].text for number in found["passage"].to_list()]

    def around(reach: int, unit: str) -> tuple[Rows, Rows]:
        """The offsets `reach` words before and after each candidate, within its passage or sentence."""
        units, own = words.table[unit].to_numpy(), found[unit].to_numpy()
        padded = np.concatenate([np.zeros(reach, np.intp), rows, np.full(reach, len(units) - 1)])
        opening = np.maximum(padded[rank[first]], np.searchsorted(units, own))
        closing = np.minimum(padded[rank[last] + 2 * reach], np.searchsorted(units, own, "right") - 1)
        return start[opening], end[closing]

    def cut(opening: Rows, closing: Rows) -> pl.Series:
        cuts = zip(texts, opening.tolist(), closing.tolist(), strict=True)
        return pl.Series([text[a:b] for text, a, b in cuts], dtype=pl.String)

    opening, closing = around(CONTEXT, "passage")
    begin, finish = (pl.Series(found[offset].to_numpy() - opening) for offset in ("start", "end"))
    text = pl.col("context")
    quoted = pl.DataFrame(
        {"context": cut(opening, closing), "quotation": cut(*around(LONGEST_SENTENCE, "sentence"))}
    )
    return quoted.select(
        "quotation",
        left=collapsed(text.str.slice(0, begin)),
        phrase=collapsed(text.str.slice(begin, finish - begin)),
        right=collapsed(text.str.slice(finish)),
    )
