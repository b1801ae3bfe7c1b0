"""The inventories of relations. Each is written once, as SKOS in `ontology/inventories/`."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyoxigraph import parse

from lexicon.errors import InputError
from lexicon.resources.cache import shipped


@dataclass(frozen=True)
class Inventory:
    """A set of relations. Each mapping goes from a code to English text, or to the concept's IRI.

    `trajectors` and `landmarks` say what each pole is, for the relations that have poles.
    """

    name: str
    namespace: str
    codes: tuple[str, ...]
    iris: dict[str, str]
    labels: dict[str, str]
    definitions: dict[str, str]
    trajectors: dict[str, str]
    landmarks: dict[str, str]


def inventory_files() -> dict[str, Path]:
    """The Turtle file of each shipped inventory, by name."""
    return {path.stem: path for path in sorted((shipped("ontology") / "inventories").glob("*.ttl"))}


def local_name(iri: str) -> str:
    """The part of an IRI after its `#`."""
    return iri.rpartition("#")[2]


def english_values(path: Path) -> dict[str, dict[str, str]]:
    """A SKOS file as {predicate's local name: {subject: value}}, less the text in other languages."""
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for subject, predicate, value, _ in parse(path=path):
        if getattr(value, "language", None) in (None, "en"):
            values[local_name(predicate.value)][subject.value] = value.value
    return values


@cache
def inventory(name: str) -> Inventory:
    """The shipped inventory of this name, with its codes in the file's order.

    >>> inventory("celli-nissim").labels["CE"]
    'cause-effect'
    """
    files = inventory_files()
    if name not in files:
        raise InputError(f"unknown inventory {name!r}: choose {' or '.join(files)}")
    texts = english_values(files[name])
    iris = {code: iri for iri, code in texts["notation"].items()}

    def by_code(term: str) -> dict[str, str]:
        return {code: texts[term][iri] for code, iri in iris.items() if iri in texts[term]}

    return Inventory(
        name=name,
        namespace=next(iter(iris.values())).partition("#")[0] + "#",
        codes=tuple(iris),
        iris=iris,
        labels=by_code("prefLabel"),
        definitions=by_code("definition"),
        trajectors=by_code("trajectorRole"),
        landmarks=by_code("landmarkRole"),
    )
