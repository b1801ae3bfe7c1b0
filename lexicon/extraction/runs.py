"""Finds compounds: runs of nouns with nothing between them. A run is cut at each link that fails."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from lexicon.extraction.classifier import VERDICTS
from lexicon.extraction.exclusions import KEPT, UNATTACHED
from lexicon.extraction.links import find_links, judge_links, noun_aspects, two_word_terms
from lexicon.extraction.shapes import Pattern
from lexicon.extraction.word_classes import RULES
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.text.passages import Passage
from lexicon.text.word_features import CAPITALS, word_types


def with_listed_modifiers(words: Words, given: Mask, lang: Language) -> Words:
    """The words, where a modifier that the wordnet shows to be a noun is one, whatever the tagger said.

    Taggers take olive in olive oil, and cash-flow, for adjectives, and swimming in swimming pool for a verb.
    """
    rules, table, word = lang.rules(RULES)["runs"], words.table, pl.col("word")
    if not rules["things"]:
        return words
    free = ~given[table["passage"].to_numpy()] & ~(words.tagged("VERB") & np.roll(words.tagged("AUX"), 1))
    rows = np.flatnonzero((free & words.tagged("ADJ VERB"))[:-1] & words.tagged("NOUN")[1:])
    terms, found = two_word_terms(lang), table.select("word", lemma="word")[rows]
    found = found.with_columns(
        row=rows,
        opens_term=(word + " " + table["lemma"].gather(rows + 1)).is_in(terms),
        is_term=word.str.replace("-", " ").is_in(terms),
    ).filter(pl.col("opens_term") | pl.col("is_term"))
    classes = pl.col("classes")
    thing = pl.col("supersense").is_in(rules["things"].split()) | word.str.contains(rules["gerund"])
    noun = (
        pl.when("is_term").then(~classes.str.contains("ADJ")).otherwise(classes.str.contains("NOUN") & thing)
    )
    return _as_nouns(words, found.hstack(noun_aspects(found, lang)).filter(noun)["row"].to_numpy())


def with_common_acronyms(words: Words, given: Mask, lang: Language) -> Words:
    """The words, where an acronym that names nothing is a noun and its own lemma: AIDS, but not UN."""
    if not lang.rules(RULES)["runs"]["named"]:
        return words
    listed = words.each(pl.col("form").is_in(_common_acronyms(lang))) & words.tagged("NOUN PROPN")
    rows = np.flatnonzero(listed & ~given[words.table["passage"].to_numpy()])
    if not len(rows):
        return words
    types, places = word_types(words.table, lang)
    return _as_nouns(words, rows[types["case"].to_numpy()[places[rows]] == CAPITALS])


@cache
def _common_acronyms(lang: Language) -> list[str]:
    """The wordnet's acronyms of common nouns. A name, such as JFK, has capitals in all its synonyms."""
    rules, written, senses = lang.rules(RULES), pl.col("written"), wordnet(lang).senses
    spelt_out = senses.filter(written.str.contains(r"^\p{Ll}"))["synset"].implode()
    found = senses.filter(written.str.contains(rules["acronym"]))
    named = synsets()["supersense"].gather(found["synset"]).is_in(rules["runs"]["named"].split())
    kinds = found.with_columns(named=named).group_by(written)
    kinds_of = kinds.agg(common=pl.col("synset").is_in(spelt_out).any() & ~pl.col("named").any())
    return [*kinds_of.filter("common")["written"], *rules["runs"]["common_acronyms"].upper().split()]


def _as_nouns(words: Words, rows: Rows) -> Words:
    table = words.table
    nouns = {"pos": "NOUN", "number": "Sing", "lemma": table["word"].gather(rows)}
    changed = (table[name].clone().scatter(rows, new) for name, new in nouns.items())
    return replace(words, table=table.with_columns(changed))


def find_runs(
    words: Words, passages: Sequence[Passage], given: Mask, runs: Sequence[Pattern], lang: Language
) -> pl.DataFrame:
    """The matches, as `words.candidates` gives them, with `excluded`. `given` is about each passage's tags.

    Links with one verdict make one match: "Bahia cocoa zone" is the name "Bahia cocoa", and "cocoa zone".
    """
    links = find_links(words, passages)
    is_given = given[words.table["passage"].to_numpy()[links]]
    verdicts = judge_links(links, words, is_given, runs[0].head_first, lang)
    opens = (np.diff(links, prepend=-2) > 1) | (np.diff(verdicts, prepend=-1) != 0)
    longest = max(len(pattern.symbols) for pattern in runs)
    first, verdicts = links[opens], verdicts[opens]
    size = np.bincount(opens.cumsum() - 1, minlength=len(first)) + 1
    # So many nouns in a row are a list. Its opening stands for it.
    verdicts[(size > longest) & (verdicts == KEPT)] = UNATTACHED
    size = size.clip(max=longest)
    names = pl.Series(["+".join("N" * count) for count in range(longest + 1)])
    return pl.DataFrame({"first": first, "last": first + size - 1}).with_columns(
        *(pl.lit(None, pl.Int64).alias(f"at_{role}") for role in ("adjective", "prep", "determiner")),
        pattern=names.gather(size),
        optional=False,
        excluded=pl.Series(VERDICTS).gather(verdicts),
    )


def modifier_rows(matches: pl.DataFrame, pattern: Pattern) -> Rows:
    """For each run that is a nominal, the row of the noun that is furthest from its head."""
    return matches.filter(pl.col("excluded").is_null())["last" if pattern.head_first else "first"].to_numpy()
