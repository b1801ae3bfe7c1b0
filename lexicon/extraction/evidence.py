"""What the classifier of candidates reads: the words around each, their combinations, and corpus counts.

The counts follow Hindle & Rooth (1993): how often the noun, and the verb, are seen with the preposition.
"""

from collections.abc import Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.surroundings import ABSENT
from lexicon.extraction.word_classes import contractions
from lexicon.extraction.words import UPOS, Rows, Words
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vector_table
from lexicon.text.distinct import factorize

# A role alone stands for its word's lemma. Other aspects of the word are named after a full stop.
CROSSES = (
    *("n1 prep", "n1.word prep.word", "n1.ending prep", "n1.word n1.shape", "n2.word n2.shape", "n1 prep n2"),
    *("prep.fused determiner n2.word", "prep.fused n2.word next", "prep.fused n2.word right1.shape"),
    *("prep n2.ending", "verb prep", "verb n1", "verb governor prep", "verb.ending governor prep"),
    *("rival prep", "adjective prep"),
    *("governor.fused n1.word prep", "left1 n1.word", "governor prep.fused", "rival_governor governor prep"),
    *("left2.shape left1.shape n1.shape prep", "n2.shape right1.shape right2.shape", "prep next"),
)
# The table of counts that each is looked up in. `training/extraction_counts.py` says what the tables count.
COUNTS = (
    *(("lemma", role) for role in ("n1", "n2", "verb", "rival")),
    *((table, f"{role}.word") for table in ("word", "noun", "name") for role in ("n1", "n2")),
    *(("follows", f"{role} prep") for role in ("n1", "verb", "rival", "adjective")),
    *(("triple", f"{role} prep n2") for role in ("n1", "verb", "rival")),
    ("verbless", "n1 prep"),
    ("verbless lemma", "n1"),
    ("later", "verb prep"),
    ("later triple", "verb prep n2"),
    ("object", "verb n1"),
    ("after noun", "prep.fused n2.word"),
    ("after other", "prep.fused n2.word"),
    ("after noun", "governor.fused n1.word"),
    ("after other", "governor.fused n1.word"),
    ("frame", "governor.fused n1.word prep"),
    ("frame", "prep.fused n2.word right1"),
)
CROSS_BITS, COUNT_BITS = 17, 23
SHAPES = len(UPOS.split()) * 3 * 3 + 1

Hashes = NDArray[np.uint64]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Evidence(NamedTuple):
    """One row for each candidate. `vectors` and `shapes` have a column for each role."""

    vectors: NDArray[np.int32]
    shapes: NDArray[np.int32]
    crosses: NDArray[np.int32]
    counts: NDArray[np.int32]
    facts: NDArray[np.float32]


class Aspects:
    """Each word's aspects as numbers that depend on the word alone. The last place is the absent word's."""

    def __init__(self, words: Words, lang: Language) -> None:
        lemmas, places = factorize(words.table.select(pl.col("lemma").fill_null("")))
        small, known, form = lemmas["lemma"].str.to_lowercase(), vector_table(lang), pl.col("form")
        self.vector = np.append(known.rows(small)[places], known.unknown)
        self.case = np.append(words.each(form.str.count_matches(r"\p{Lu}").clip(0, 2).cast(pl.Int32)), 0)
        numbers = words.table["number"].cast(pl.Enum(["Sing", "Plur"]), strict=False)
        number = numbers.to_physical().fill_null(2).to_numpy()
        self.uncased = np.append((words.pos * 3 + number) * 3, SHAPES - 1)
        lemma = _hashed(small)[places]
        fused = words.each(pl.col("word").is_in(list(contractions(lang))))
        self.fused = np.append(fused, False)
        endings, ending = factorize(words.types.select(pl.col("word").str.tail(3)))
        aspects = {
            "": lemma,
            "word": _hashed(words.types["word"])[words.places],
            "ending": _hashed(endings["word"])[ending][words.places],
            "fused": lemma + fused,
        }
        self._hashes = {name: np.append(hashes, np.uint64(0)) for name, hashes in aspects.items()}
        self._hashes["shape"] = (self.uncased + self.case).astype(np.uint64)

    def slots(self, table: str, roles: str, around: Mapping[str, Rows], bits: int) -> NDArray[np.int32]:
        """Where each candidate's combination of `roles` falls in a table of 2 ** `bits` places."""
        mixed = np.full(1, crc32(table.encode()), dtype=np.uint64) * _MIXER
        for role, _, aspect in (name.partition(".") for name in roles.split()):
            mixed = (mixed ^ (mixed >> np.uint64(29)) ^ self._hashes[aspect][around[role]]) * _MIXER
        return (mixed >> np.uint64(64 - bits)).astype(np.int32)


def _hashed(texts: pl.Series) -> Hashes:
    # Polars' own hashes change from one version to the next.
    return np.fromiter(map(crc32, texts.cast(pl.Binary).to_list()), np.uint64, len(texts))


def gather_evidence(
    matches: pl.DataFrame, around: Mapping[str, Rows], fixed: pl.DataFrame, words: Words, lang: Language
) -> Evidence:
    """The evidence on each match, given its surroundings and the `fixed` phrases that it overlaps."""
    aspects, rows = Aspects(words, lang), np.column_stack(list(around.values()))
    # In a headline even the preposition has a capital, and capitals mark no name.
    prose = aspects.case[around["prep"], None] == 0
    facts = [flag.to_numpy() for flag in (*fixed, matches["listed1"], matches["listed2"])]
    for role in ("verb", "rival", "governor"):
        facts.append(np.where(around[role] == ABSENT, 0, 1 / (around["n1"] - around[role]).clip(1)))
    for tags in ("PUNCT", "ADP", "CCONJ SCONJ PRON", "AUX", "NOUN PROPN"):
        seen = words.tagged(tags).cumsum()
        between = seen[around["n1"] - 1] - seen[around["verb"]]
        facts.append(np.where(around["verb"] == ABSENT, 0, between.clip(0, 3) / 2))
    facts += [aspects.fused[around["prep"]], aspects.fused[around["governor"]]]
    return Evidence(
        vectors=aspects.vector[rows].astype(np.int32),
        shapes=(aspects.uncased[rows] + aspects.case[rows] * prose).astype(np.int32),
        crosses=np.column_stack([aspects.slots(roles, roles, around, CROSS_BITS) for roles in CROSSES]),
        counts=np.column_stack([aspects.slots(table, roles, around, COUNT_BITS) for table, roles in COUNTS]),
        facts=np.column_stack(facts).astype(np.float32),
    )
