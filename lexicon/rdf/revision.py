"""Replaces some entries in a store, at a cost that does not grow with the store."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import polars as pl
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse

from lexicon.rdf.about import About, header
from lexicon.rdf.nominals import nominals, prepared
from lexicon.rdf.shared import Shared
from lexicon.rdf.vocabulary import term

_ENTRY, _SENSE, _SENSES = term("lime:entry"), term("ontolex:sense"), term("nl:senses")
_WORD, _STANDS_FOR = term("decomp:correspondsTo"), term("nl:standsFor")
# These list a thing, and so are no reason to keep it.
_LISTINGS = {_ENTRY, _SENSE}


def revise(store: Store, removed: pl.DataFrame, added: pl.DataFrame, about: About) -> None:
    """Take the triples of `removed` out of a writable store, and put those of `added` in."""

    def quads(text: bytes) -> list[Quad]:
        return list(parse(header(about) + text, RdfFormat.TURTLE))

    shared = Shared(about)
    # The words of induced senses are written whether or not an entry has them.
    always = quads(b"".join(shared.turtle())) if about.induced is not None else []

    def own_and_tallies(entries: pl.DataFrame) -> tuple[list[Quad], list[Quad]]:
        """The entries' own triples, and the tallies of all the entries added to `shared` so far."""
        if entries.is_empty():
            return [], quads(shared.tallies())
        shared.add(rows := prepared(entries, about))
        return quads(nominals(rows, about)), quads(shared.tallies())

    (old, old_tallies), (new, all_tallies) = own_and_tallies(removed), own_and_tallies(added)
    # What only the old entries share is in the store already, and is dropped below.
    common = quads(b"".join(shared.turtle()))
    listed = {quad for quad in (*old, *new, *common) if quad.predicate == _ENTRY}
    before = sum(quad in store for quad in listed)

    for quad in set(old) - set(new):
        store.remove(quad)
    said = (*new, *common, *(quad for quad in all_tallies if quad.predicate != _SENSES))
    store.extend([quad for quad in said if quad not in store])
    old_counts = _counts(old_tallies)
    for tally, count in _counts(all_tallies).items():
        if (change := count - 2 * old_counts[tally]) and _add_to(store, tally, _SENSES, change) == 0:
            _drop(store, tally)

    lexicon = NamedNode(f"{about.base_iri}lexicon")
    _drop_orphans(store, {quad.subject for quad in common} - {quad.subject for quad in always} - {lexicon})
    _add_to(store, lexicon, term("lime:lexicalEntries"), sum(quad in store for quad in listed) - before)


def _number(quad: Any) -> int:
    return int(quad.object.value)


def _counts(tallies: list[Quad]) -> Counter[Any]:
    return Counter({quad.subject: _number(quad) for quad in tallies if quad.predicate == _SENSES})


def _add_to(store: Store, subject: NamedNode, predicate: NamedNode, change: int) -> int:
    total = change
    for quad in list(store.quads_for_pattern(subject, predicate, None)):
        total += _number(quad)
        store.remove(quad)
    store.add(Quad(subject, predicate, Literal(total)))
    return total


def _drop(store: Store, node: NamedNode) -> None:
    for quad in [*store.quads_for_pattern(node, None, None), *store.quads_for_pattern(None, None, node)]:
        store.remove(quad)


def _drop_orphans(store: Store, candidates: Iterable[Any]) -> None:
    """Drop each candidate that nothing mentions any more, then those that only it mentioned."""
    left = set(candidates)
    waiting = set(left)
    while waiting:
        node = waiting.pop()
        if _is_orphan(store, node):
            left.discard(node)
            said = {quad.predicate: quad.object for quad in store.quads_for_pattern(node, None, None)}
            waiting |= left.intersection(quad.object for quad in store.quads_for_pattern(node, None, None))
            waiting |= left.intersection(quad.subject for quad in store.quads_for_pattern(None, _SENSE, node))
            _drop(store, node)
            if _WORD in said and _STANDS_FOR in said:
                _unlink(store, said[_WORD], said[_STANDS_FOR])


def _is_orphan(store: Store, node: Any) -> bool:
    """A noun that only heads a part is mentioned through its senses alone."""
    is_mentioned = any(quad.predicate not in _LISTINGS for quad in store.quads_for_pattern(None, None, node))
    return not is_mentioned and next(store.quads_for_pattern(node, _SENSE, None), None) is None


def _unlink(store: Store, adjective: Any, noun: Any) -> None:
    """An adjective stands for a noun as long as one of its components does."""
    components = (quad.subject for quad in store.quads_for_pattern(None, _WORD, adjective))
    if not any(Quad(component, _STANDS_FOR, noun) in store for component in components):
        store.remove(Quad(adjective, _STANDS_FOR, noun))
