"""The inventories of relations. Each is written once, as SKOS in `ontology/inventories/`."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyoxigraph import Literal, parse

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


@cache
def inventory(name: str) -> Inventory:
    """The shipped inventory of this name, with its codes in the file's order.

    >>> inventory("celli-nissim").labels["CE"]
    'cause-effect'
    """
    files = inventory_files()
    if name not in files:
        raise InputError(f"unknown inventory {name!r}: choose {' or '.join(files)}")
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for concept, predicate, value, _ in parse(path=files[name]):
        if isinstance(value, Literal) and value.language in (None, "en"):
            texts[predicate.value.rpartition("#")[2]][concept.value] = value.value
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
