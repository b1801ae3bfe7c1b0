"""Counts which words are seen with which prepositions, in a tagged corpus that nobody has parsed."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.classifier import COUNT_SCALE
from lexicon.extraction.evidence import COUNT_BITS, Aspects
from lexicon.extraction.surroundings import ABSENT, previous, surroundings
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language

Event = tuple[str, str, Mapping[str, Rows], Mask]


def counted_slots(words: Words, lang: Language) -> NDArray[np.int32]:
    """The place in the table of counts of each event in these words."""
    aspects, events = Aspects(words, lang), (*_of_words(words), *_of_prepositions(words))
    return np.concatenate([aspects.slots(*event, COUNT_BITS)[holds] for *event, holds in events])


def tally(slots: NDArray[np.int32]) -> NDArray[np.int64]:
    """The table of counts."""
    return np.bincount(slots, minlength=1 << COUNT_BITS)


def scaled(counts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Counts as they are shipped. What was seen only once would fill the table, and is left out."""
    return np.rint(COUNT_SCALE * np.log1p(np.where(counts > 1, counts, 0))).astype(np.uint8)


def _around(words: Words, first: Rows, prep: Rows, last: Rows) -> dict[str, Rows]:
    places = pl.DataFrame({"first": first, "at_prep": prep, "last": last})
    return surroundings(places.with_columns(at_adjective=ABSENT, at_determiner=ABSENT), words)


def _of_words(words: Words) -> Iterator[Event]:
    rows, noun = np.arange(len(words.table)), words.tagged("NOUN")
    around = _around(words, rows, rows, rows)
    yield "lemma", "n1", around, rows >= 0
    yield "word", "n1.word", around, rows >= 0
    yield "noun", "n1.word", around, noun
    yield "name", "n1.word", around, words.tagged("PROPN")
    yield "verbless lemma", "n1", around, noun & (around["verb"] == ABSENT)
    yield "object", "verb n1", around, noun & (around["verb"] == around["governor"])


def _of_prepositions(words: Words) -> Iterator[Event]:
    """Here N1 is whatever word comes before the preposition, and N2 the next but for determiners."""
    prep = np.flatnonzero(words.tagged("ADP")[1:-1]) + 1
    content = np.flatnonzero(~words.tagged("DET"))
    last = content[np.searchsorted(content, prep, "right").clip(max=len(content) - 1)]
    around = _around(words, previous(~words.tagged("ADJ ADV"))[prep].clip(0), prep, last)
    noun, verbless = words.tagged("NOUN PROPN")[around["n1"]], around["verb"] == ABSENT
    yield "follows", "n1 prep", around, prep > 0
    yield "follows", "n1 prep", around | {"n1": prep - 1}, around["n1"] != prep - 1
    yield "triple", "n1 prep n2", around, prep > 0
    # With no verb before it, a phrase can only belong to a noun.
    yield "verbless", "n1 prep", around, noun & verbless
    yield "later", "verb prep", around, noun & ~verbless
    yield "later triple", "verb prep n2", around, noun & ~verbless
    yield "after noun", "prep.fused n2.word", around, noun
    yield "after other", "prep.fused n2.word", around, ~noun
    yield "frame", "prep.fused n2.word right1", around, prep > 0
