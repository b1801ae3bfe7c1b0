"""From one inventory to another, by the SKOS mappings of `ontology/`.

Barker & Szpakowicz's twenty are the hub: each relation of another inventory says which of them it covers.
The five relations are too coarse for that, so `readings.ttl` cuts them finer, by order and phrase type.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np
import polars as pl
from pyoxigraph import parse

from lexicon.errors import InputError
from lexicon.extraction.nominals import of_head, of_modifier
from lexicon.extraction.shapes import main_pattern
from lexicon.models.arithmetic import Matrix
from lexicon.relations.inventories import inventory, inventory_files, local_name
from lexicon.resources.cache import shipped
from lexicon.resources.languages import Language

FIVE, HUB = "celli-nissim", "barker-szpakowicz"
_COVERS = ("closeMatch", "narrowMatch")

Reading = Mapping[str, str | None]


@cache
def _statements() -> dict[str, dict[str, list[str]]]:
    """The inventories and the readings, as {subject: {predicate's local name: values}}."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in [*inventory_files().values(), shipped("ontology") / "readings.ttl"]:
        for subject, predicate, value, _ in parse(path=path):
            found[subject.value][local_name(predicate.value)].append(value.value)
    return found


def _names(subject: str, predicate: str) -> list[str]:
    """The local names of a subject's values for a predicate."""
    return [local_name(value) for value in _statements()[subject].get(predicate, [])]


def broader(name: str) -> dict[str, str]:
    """The one of the five relations that each code of an inventory falls under, where one does.

    >>> broader("barker-szpakowicz")["MATERIAL"]
    'OP'
    """
    return {code: match for code, iri in inventory(name).iris.items() for match in _names(iri, "broadMatch")}


def orders(name: str, lang: Language) -> dict[str, str]:
    """`TL` or `LT`, in the main pattern, for each code that says which pole its modifier is."""
    iris = inventory(name).iris.items()
    return {code: _order(pole, lang) for code, iri in iris for pole in _names(iri, "modifierPole")}


def _order(pole: str, lang: Language) -> str:
    return "TL" if (pole == "trajector") != main_pattern(lang).head_first else "LT"


def check_route(source: str | None, target: str) -> None:
    """Refuse two inventories that no mapping joins."""
    inventory(target)
    if source is None:
        raise InputError(f"the model's relations are your own, and nothing maps them to {target}")
    if source not in (FIVE, HUB, target) and target != FIVE:
        raise InputError(f"nothing maps {source} to {target}: choose {FIVE}, or leave the inventory out")


def mapped(
    readings: pl.DataFrame,
    probabilities: Matrix,
    nominals: pl.DataFrame,
    source: str,
    target: str,
    lang: Language,
) -> Matrix:
    """Each nominal's probability of each code of `target`, from those of its `readings` in `source`.

    A row adds up to less than 1 by the probability that no mapping holds. `nominals` give the supersenses.
    """
    codes, relations = inventory(target).codes, readings["relation"].to_list()
    if target in (source, FIVE):
        names = relations if target == source else [broader(source).get(code) for code in relations]
        return probabilities @ _matrix([[name] for name in names], codes)
    hub = inventory(HUB).codes
    if source == FIVE:
        relations = [_of_reading(reading, lang) for reading in readings.iter_rows(named=True)]
    probabilities = probabilities @ _matrix([[name] for name in relations], hub)
    if target == HUB:
        return probabilities
    iris = inventory(target).iris.values()
    found = np.zeros((len(probabilities), len(codes)), np.float32)
    for place, iri in enumerate(iris):
        # A partial match takes its share first, from the nominals that have what it needs.
        if partial := [hub.index(name) for name in _names(iri, "relatedMatch")]:
            taken = np.ix_(_meets(nominals, iri, lang), np.array(partial))
            found[taken[0].ravel(), place] = probabilities[taken].sum(axis=1)
            probabilities[taken] = 0
    covered = [[name for link in _COVERS for name in _names(iri, link)] for iri in iris]
    return found + probabilities @ _matrix(covered, hub).T


def _matrix(members: list[list[str | None]] | list[list[str]], codes: tuple[str, ...]) -> Matrix:
    """A row for each list of members, with 1 for each of the codes that it has."""
    return np.array([[code in names for code in codes] for names in members], np.float32)


def _of_reading(reading: Reading, lang: Language) -> str | None:
    """The hub's match for a relation, an order and a phrase type."""
    fitting = [
        subject
        for subject in list(_statements())
        if _names(subject, "type") == ["Reading"]
        and _names(subject, "broadMatch") == [reading["relation"]]
        and _order(_names(subject, "modifierPole")[0], lang) == reading.get("order")
    ]
    typed = [subject for subject in fitting if reading.get("phrase_type") in _names(subject, "phraseType")]
    general = [subject for subject in fitting if not _names(subject, "phraseType")]
    return next((name for subject in (typed or general) for name in _names(subject, "closeMatch")), None)


def _meets(nominals: pl.DataFrame, concept: str, lang: Language) -> np.ndarray:
    """Whether each nominal has a noun of a supersense that the concept needs."""
    modifier, head = of_modifier("supersense{}", lang), of_head("supersense{}", lang)
    needs = {"needsModifier": [modifier], "needsHead": [head], "needsNoun": [modifier, head]}
    met = (noun.is_in(_names(concept, need)) for need, nouns in needs.items() for noun in nouns)
    return nominals.select(pl.any_horizontal(met).fill_null(False)).to_series().to_numpy()
