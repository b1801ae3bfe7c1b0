"""Interpretations, mapped to another inventory of relations."""

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.paraphrases.suggestions import suggester
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.inventories import inventory
from lexicon.relations.layers import two_best
from lexicon.relations.mappings import check_route, mapped
from lexicon.resources.languages import Language

TRANSLATION = ("mapped_from", "note")
# Its relations are prepositions, of which the paraphrases know more than any mapping does.
_PREPOSITIONS = "lauer"
_COUNTERPARTS = "lauer.tsv"
_NONE = ""


def translated(found: pl.DataFrame, interpreter: Interpreter, target: str) -> pl.DataFrame:
    """The interpretations with the `relation`, `confidence` and `relation2` of `target`.

    `mapped_from` keeps the relation that they had. Where it is likeliest that no relation of `target` holds,
    `relation` is null, and `note` says so.
    """
    source = interpreter.inventory
    check_route(source, target)
    found = found.with_columns(mapped_from="relation", note=pl.lit(None, pl.String))
    if source == target or found.is_empty():
        return found
    probabilities = _probabilities(found, interpreter, str(source), target)
    with_none = np.column_stack([probabilities, 1 - probabilities.sum(axis=1)])
    best = two_best(with_none, [*inventory(target).codes, _NONE])
    found = found.with_columns(best).with_columns(pl.col("relation", "relation2").replace(_NONE, None))
    lacking = pl.col("relation").is_null()
    return found.with_columns(
        confidence=pl.when(~lacking).then(pl.col("confidence").round(3)),
        note=pl.when(lacking).then(pl.lit(f"no relation of {target} holds")),
    )


def _probabilities(found: pl.DataFrame, interpreter: Interpreter, source: str, target: str) -> Matrix:
    lang = interpreter.lang
    if target == _PREPOSITIONS:
        learned = suggester(lang).prepositions(found, list(inventory(target).codes))
        if learned is not None:
            return learned
    probabilities = mapped(*interpreter.readings(found), found, source, target, lang)
    return _by_own_preposition(probabilities, found, lang) if target == _PREPOSITIONS else probabilities


def _by_own_preposition(probabilities: Matrix, found: pl.DataFrame, lang: Language) -> Matrix:
    """A preposition's plain counterpart takes all the probability that its alternative does not have."""
    if not lang.file(_COUNTERPARTS).exists():
        return probabilities
    codes = inventory(_PREPOSITIONS).codes
    for prep, counterpart, alternative in lang.table(_COUNTERPARTS).rows():
        rows = found["prep"].cast(pl.String).eq_missing(prep).to_numpy()
        probabilities[rows] *= [code == alternative for code in codes]
        probabilities[rows, codes.index(counterpart)] = 1 - probabilities[rows].sum(axis=1)
    return probabilities
