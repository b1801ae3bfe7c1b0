"""The probability of each pattern before any corpus is read, by what was said of similar nominals."""

import numpy as np
import polars as pl

from lexicon.extraction.modifiers import declared_modifiers
from lexicon.extraction.nominals import in_main_order
from lexicon.models.arithmetic import Matrix
from lexicon.paraphrases.patterns import PREPOSITION, VERB, labelled, of_reading
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.model import shipped_model
from lexicon.resources.languages import Language

MODEL = "paraphrases"
KINDS = (PREPOSITION, VERB)
# The layer of the verbs that people gave. They are more general than our table's, and weigh this much.
PEOPLE, PEOPLE_WEIGHT = "people", 0.4
# What a nominal's own labelled paraphrases weigh against the network's.
_OWN_WEIGHT = 0.6
# The probability of the first listed pattern of each kind. Each later one is this much less likely.
_FIRST, _DECAY = {VERB: 0.45, PREPOSITION: 0.3}, 0.55
_LEAST = 0.002
# The share of the language's implied link, among the prepositions of a nominal that has none.
_IMPLIED = 0.5


def suggestions(found: pl.DataFrame, interpreter: Interpreter) -> pl.DataFrame:
    """Each `row` of the interpretations with a `kind`, a `pattern`, and its probability as `score`."""
    lang, parts = interpreter.lang, []
    rows = found.with_row_index("row")
    # The network would overrule the relation that the user has corrected.
    is_listed = (pl.col("source") == "corrected") | (not lang.has_model(MODEL))
    by_list, by_network = rows.filter(is_listed), rows.filter(~is_listed)
    if len(by_list):
        readings, probabilities = interpreter.readings(by_list)
        parts += [_long(by_list, kind, *_listed(readings, probabilities, lang, kind)) for kind in KINDS]
    if len(by_network):
        parts += [_long(by_network, kind, *learned(by_network, lang, kind)) for kind in KINDS]
    return _with_implied_link(pl.concat(parts).filter(pl.col("pattern") != ""), rows, lang)


def _with_implied_link(scored: pl.DataFrame, rows: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The lists leave out the plainest link, which a nominal with none needs: insufficienza del rene."""
    unlinked = rows.filter(pl.col("prep").is_null())["row"]
    if not (link := declared_modifiers(lang).implied_link) or unlinked.is_empty():
        return scored
    yields = (pl.col("kind") == PREPOSITION) & pl.col("row").is_in(unlinked.implode())
    scored = scored.with_columns(pl.col("score") * (1 - _IMPLIED * yields))
    implied = unlinked.to_frame().with_columns(kind=pl.lit(PREPOSITION), pattern=pl.lit(link), score=_IMPLIED)
    return pl.concat([scored, implied]).group_by("row", "kind", "pattern", maintain_order=True).sum()


def learned(nominals: pl.DataFrame, lang: Language, kind: str) -> tuple[list[str], Matrix]:
    """The patterns of one kind, and their probabilities for each nominal, by the network and the table."""
    model = shipped_model(lang, MODEL)
    layers, probabilities = model.layers, model.layer_probabilities(nominals)
    own = (
        in_main_order(nominals, lang)
        .select("n1", "n2")
        .with_row_index("row")
        .join(labelled(lang).filter(kind=kind), on=["n1", "n2"])
    )
    weights = {VERB: 1 - PEOPLE_WEIGHT, PEOPLE: PEOPLE_WEIGHT} if kind == VERB else {kind: 1.0}
    patterns = sorted({*own["pattern"], *(name for layer in weights for name in layers.classes[layer])})
    found = np.zeros((len(nominals), len(patterns)), np.float32)
    for layer, weight in weights.items():
        found[:, np.searchsorted(patterns, layers.classes[layer])] += (
            weight * probabilities[:, layers.spans[layer]]
        )
    if len(own):
        rows = own["row"].to_numpy()
        found[np.unique(rows)] *= 1 - _OWN_WEIGHT
        np.add.at(
            found,
            (rows, np.searchsorted(patterns, own["pattern"].to_list())),
            _OWN_WEIGHT * own["share"].to_numpy(),
        )
    return patterns, found


def _listed(
    readings: pl.DataFrame, probabilities: Matrix, lang: Language, kind: str
) -> tuple[list[str], Matrix]:
    lists = [of_reading(reading, lang, kind) for reading in readings.iter_rows(named=True)]
    patterns = sorted({pattern for found in lists for pattern in found})
    shares = np.zeros((len(lists), len(patterns)), np.float32)
    for row, found in zip(shares, lists, strict=True):
        row[[patterns.index(pattern) for pattern in found]] = _FIRST[kind] * _DECAY ** np.arange(len(found))
    return patterns, probabilities @ shares


def _long(rows: pl.DataFrame, kind: str, patterns: list[str], probabilities: Matrix) -> pl.DataFrame:
    places, columns = np.nonzero(probabilities >= _LEAST)
    return pl.DataFrame(
        {
            "row": rows["row"].gather(places),
            "kind": pl.Series([kind] * len(places), dtype=pl.String),
            "pattern": pl.Series(patterns, dtype=pl.String).gather(columns),
            "score": probabilities[places, columns].astype(np.float64),
        }
    )
