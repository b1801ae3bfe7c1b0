"""Which of two nouns an adjective or a name depends on: [centro di raccolta] comunale, [[long term] debt].

The words are named as in `evidence.py`: a is the adjective or the name, b the nearer noun, and c the head.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.bracketing.counts import COUNTS, PAIR
from lexicon.extraction.agreement import agreement
from lexicon.extraction.modifiers import ADJECTIVE, CODE, NOUN
from lexicon.extraction.set_phrases import bound_phrases, known_phrases
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.wholeness_evidence import described_members
from lexicon.models.tabular import FeatureTable, TabularModel
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.text.distinct import factorize

MODEL = "attachment"
_CERTAIN = 20


def attachment_odds(
    chains: pl.DataFrame, triples: Mapping[str, pl.Series], lang: Language, counts: pl.DataFrame | None
) -> NDArray[np.float64]:
    """The log-odds that a depends on b, in triples that are not three nouns.

    With no model, the nearer noun wins. A few rules overrule the model, and a later rule an earlier one.
    """
    head_first = main_pattern(lang).head_first
    a, b, c = (chains[triples[name]] for name in "abc")
    odds = np.ones(len(a))
    rows = np.flatnonzero(((b["kind"] == NOUN) & (c["kind"] == NOUN)).to_numpy())
    if lang.has_model(MODEL) and len(rows):
        evidence = gather_evidence({"a": a[rows], "b": b[rows], "c": c[rows]}, lang, counts)
        scores = _model(lang).scores(evidence)
        odds[rows] = scores[:, 1] - scores[:, 0]
    # A singular adjective does not go with the plural beside it: [raccolta dei rifiuti] differenziata.
    disagrees = (a["kind"] == ADJECTIVE) & (b["number"] == "Plur") & (agreement(a, b, lang) == "number")
    disagrees &= (triples["a"] == triples["b"] + 1) & (agreement(a, c, lang) == "agrees")
    odds[disagrees.fill_null(False).to_numpy()] = -_CERTAIN
    odds[(a["kind"] == CODE).to_numpy() & head_first] = _CERTAIN
    first, second = (b, a) if head_first else (a, b)
    is_bound = (first["lemma"] + " " + second["lemma"]).is_in(bound_phrases(lang).implode())
    odds[(is_bound & second["link"].is_null()).to_numpy()] = _CERTAIN
    odds[(b["kind"] != NOUN).to_numpy()] = -_CERTAIN
    # Only a noun has modifiers, or an adjective that stands for the head of a listed term: left ventricular.
    stands_for_term = (b["kind"] == ADJECTIVE) & (a["kind"] == ADJECTIVE) & (b["noun"] != b["lemma"])
    stands_for_term &= (a["lemma"] + " " + b["noun"]).is_in(known_phrases(lang))
    odds[stands_for_term.to_numpy() & (not head_first)] = _CERTAIN
    return odds


@cache
def _model(lang: Language) -> TabularModel:
    return TabularModel(lang.weights(MODEL))


def gather_evidence(
    words: Mapping[str, pl.DataFrame], lang: Language, counts: pl.DataFrame | None
) -> FeatureTable:
    """The features of triples, whose members a, b and c are the rows of three tables."""
    described = {name: described_members(members, lang) for name, members in words.items()}
    lemmas, places = factorize(pl.concat(members.select("lemma") for members in words.values()))
    embedded, rows = vectors(lang)(lemmas["lemma"]), dict(zip(words, np.split(places, 3), strict=True))
    tables = {name: found.select("lemma", "use", "number", "zipf") for name, found in described.items()}
    for pair in ("ab", "ac", "bc"):
        first, second = (words[name] for name in pair[:: -1 if main_pattern(lang).head_first else 1])
        tables[pair] = _of_pairs(first, second, lang, counts).with_columns(
            agreement=agreement(words[pair[0]], words[pair[1]], lang),
            likeness=np.einsum("ij,ij->i", *(embedded[rows[name]] for name in pair)).round(3),
        )
    table = pl.DataFrame({f"{name}.{column.name}": column for name in tables for column in tables[name]})
    table = table.with_columns(
        agreements=pl.concat_str("a.use", "ab.agreement", "ac.agreement", separator=" "),
        links=pl.concat_str("a.use", "ab.link", "bc.link", separator=" "),
    )
    return FeatureTable(table, np.column_stack(list(rows.values())), embedded)


def _of_pairs(
    first: pl.DataFrame, second: pl.DataFrame, lang: Language, counts: pl.DataFrame | None
) -> pl.DataFrame:
    """What the wordnet and the corpus say of each two members, which are in text order."""
    pairs = pl.DataFrame({"n1": first["noun"], "prep": second["prep"], "n2": second["noun"]})
    known = COUNTS.to_frame() if counts is None else counts
    counted = pairs.join(known, on=PAIR, how="left", nulls_equal=True, maintain_order="left")
    terms = known_phrases(lang)
    written, cited = (first[name] + " " + second[name] for name in ("word", "lemma"))
    return counted.select(
        pl.col("alone", "inside").fill_null(0).log1p(),
        has_corpus=pl.lit(counts is not None),
        listed=written.str.to_lowercase().is_in(terms) | cited.is_in(terms),
        link=second.select(pl.concat_str("prep", "determiner", separator=" ").fill_null("")).to_series(),
    )
