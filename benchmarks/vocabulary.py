"""Checks that each outside term of a lexicon, and of our closed list, exists in the ontology that owns it.

python benchmarks/vocabulary.py SHARED LEXICON_DIR
"""

import sys
from pathlib import Path

import rdflib.namespace
from pyoxigraph import Literal, NamedNode, parse

from lexicon.rdf.vocabulary import OURS, OUTSIDE, PREFIXES, term

OWNERS = {
    "decomp": "decomp",
    "frac": "frac",
    "lexinfo": "lexinfo",
    "lime": "lime",
    "ontolex": "ontolex",
    "pmofn": "premon-fn",
    "wn": "wn-lemon-1.4",
}
IN_RDFLIB = {
    str(vocabulary): vocabulary
    for vocabulary in vars(rdflib.namespace).values()
    if isinstance(vocabulary, rdflib.namespace.DefinedNamespaceMeta) and "_NS" in vars(vocabulary)
}


def defined(shared: Path) -> set[str]:
    """The terms that each ontology describes in its own namespace."""
    return {
        quad.subject.value
        for prefix, name in OWNERS.items()
        for quad in parse(path=shared / "ontologies" / f"{name}.ttl", base_iri=PREFIXES[prefix], lenient=True)
        if isinstance(quad.subject, NamedNode) and quad.subject.value.startswith(PREFIXES[prefix])
    }


def used(turtle: Path) -> set[str]:
    """The predicates, classes and datatypes of a file, and its values from an outside vocabulary."""
    kind, namespaces = term("rdf:type"), tuple(namespace for namespace, _ in OUTSIDE.values())
    found = set()
    for _, predicate, value, _ in parse(path=turtle):
        found.add(predicate.value)
        if isinstance(value, Literal):
            found.add(value.datatype.value)
        elif predicate == kind or value.value.startswith(namespaces):
            found.add(value.value)
    return {iri for iri in found if not iri.startswith(OURS)} - set(namespaces)


def main(shared: Path, lexicon: Path) -> int:
    listed = {namespace + name for namespace, names in OUTSIDE.values() for name in names.split()}
    terms = listed | used(lexicon / "lexicon.ttl")
    unknown = [
        iri
        for iri in sorted(terms - defined(shared))
        if not any(iri.startswith(start) and iri in vocabulary for start, vocabulary in IN_RDFLIB.items())
    ]
    print(f"{len(terms) - len(unknown)} of {len(terms)} outside terms exist", *unknown, sep="\n")
    return 1 if unknown else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*map(Path, sys.argv[1:])))
