"""Chooses among a noun's rival lemmas by the other noun: sale da pranzo are rooms, sale da cucina is salt.

The evidence is the nominals that the wordnet lists and the labelled table has.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import polars as pl

from lexicon.extraction.word_classes import preposition_lemma
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.text.analysis import analyser

TABLE = "nominals.tsv"
# As cosines: the margin by which a rival must beat the first lemma, and the penalty for another preposition.
_MARGIN, _OTHER_PREPOSITION = 0.2, 0.2
_OTHER = {"n1": "n2", "n2": "n1"}


def likeliest(lemmas: Sequence[str], slot: str, prep: str, other: str, lang: Language) -> int:
    """The place of the lemma whose partners in this `slot` are most like `other`. The first is favoured."""
    likeness = [_likeness(lemma, slot, prep, other, lang) for lemma in lemmas]
    likeness[0] += _MARGIN
    return likeness.index(max(likeness))


@cache
def listed_nominals(lang: Language) -> pl.DataFrame:
    """The `n1`, `prep` and `n2` of the wordnet's nominals as it writes them, and the `joint` between them."""
    shape = r"^(?<n1>[^ ']+) (?<joint>[^ ']+[ ']) ?(?<n2>[^ ']+)$"
    found = wordnet(lang).senses["lemma"].str.extract_groups(shape).struct.unnest().drop_nulls()
    joint = pl.col("joint").str.strip_chars()
    return found.with_columns(joint, prep=preposition_lemma(joint, lang)).drop_nulls()


@lru_cache(1 << 14)
def _likeness(lemma: str, slot: str, prep: str, other: str, lang: Language) -> float:
    """The cosine of `other` and the lemma's nearest partner, plus 1 if it is that partner."""
    preps, partners, embedded = _partners(lemma, slot, lang)
    cosines = embedded @ _vector(other, lang)
    same = preps == prep
    return float((cosines + (same & (partners == other)) - _OTHER_PREPOSITION * ~same).max(initial=0))


@lru_cache(1 << 10)
def _vector(word: str, lang: Language) -> np.ndarray:
    return vectors(lang)([word])[0]


@cache
def _partners(lemma: str, slot: str, lang: Language) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The preposition, the other noun and its vector, in each known nominal with this lemma."""
    word = pl.col("phrase").str.to_lowercase().str.extract(r"^(\p{L}+)" if slot == "n1" else r"(\p{L}+)$")
    table = lang.table(TABLE)
    missing = {"prep", "line"} - {*table.columns}
    table = table.with_columns(pl.lit(None, pl.String).alias(name) for name in missing)
    labelled = table.filter(pl.col(slot) == lemma, pl.col("relation") != "X")
    # Nobody checked the lemmas of a row without a line, so it counts only if its form has one reading.
    lemmas = analyser(lang).lemmatizer.lemmas
    plain = [len(lemmas(form or "", "NOUN")) == 1 for form in labelled.select(word).to_series()]
    checked = labelled.filter(pl.Series(plain, dtype=pl.Boolean) | pl.col("line").is_not_null())
    listed = listed_nominals(lang).filter(pl.col(slot) == lemma)
    preps, partners = pl.concat(rows.select("prep", _OTHER[slot]) for rows in (checked, listed))
    return preps.to_numpy(), partners.to_numpy(), vectors(lang)(partners)
