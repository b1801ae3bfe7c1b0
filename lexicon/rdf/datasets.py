"""Makes a lexicon's store answer FROM, FROM NAMED and GRAPH as a triple store with that lexicon would.

The store holds only a default graph. A query that names the lexicon's graph is rewritten to ask that one.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from pyoxigraph import NamedNode

from lexicon.errors import QueryError
from lexicon.rdf.outline import Edit, Outline, Scope, Token

# The IRIs of the default graphs, then those of the named graphs.
Dataset = tuple[Collection[str], Collection[str]]


class LocalQuery(NamedTuple):
    """A query for the store's default graph. It must see no triple if `is_empty`.

    `unknown` has the graphs that the query named and the store lacks.
    """

    text: str
    is_empty: bool
    unknown: list[str]


def on_default_graph(
    query: Outline, graphs: Collection[str], prefixes: Mapping[str, str], dataset: Dataset | None = None
) -> LocalQuery:
    """The same question, for a store whose default graph is the union of the named `graphs`.

    `dataset` overrides FROM. With neither, the lexicon is both the default graph and a named one.
    """

    def iri(token: Token) -> str:
        return query.iri(token, prefixes, prefixes[""])

    query = query.in_long_form()
    clauses = query.dataset_clauses()
    if dataset is None and clauses:
        dataset = ([iri(c[-1]) for c in clauses if len(c) == 2], [iri(c[-1]) for c in clauses if len(c) == 3])
    default, named = dataset or (graphs, graphs)
    _refuse_partial(default, graphs)
    mentioned, sees_default = {*default, *named}, dataset is None or not set(default).isdisjoint(graphs)
    edits = [Edit(token.start, token.end, "") for clause in clauses for token in clause]
    rewritten: set[Scope] = set()
    local = [scope for scope in query.scopes if all(outer.keyword != "SERVICE" for outer in scope.outwards())]
    for scope in local:
        if scope.keyword == "GRAPH":
            keyword, name = scope.clause[0], scope.clause[-1]
            asked = set(named) if name.kind == "variable" else {iri(name)}
            mentioned |= asked
            if found := asked.intersection(named, graphs):
                graph = min(found)
                _refuse_partial([graph], graphs)
                values = f"VALUES {name.text} {{ {NamedNode(graph)} }}" if name.kind == "variable" else ""
                edits += [Edit(keyword.start, name.end, f"{{ {values}"), Edit(scope.end, scope.end, "} ")]
                rewritten.add(scope)
    if rewritten and not sees_default:
        # The store's default graph must stay visible for them, so the patterns outside are made to fail.
        outside = [scope for scope in local if rewritten.isdisjoint(scope.outwards())]
        edits += [edit for scope in filter(_has_triples, outside) for edit in scope.prepend("FILTER (false)")]
    return LocalQuery(query.edited(edits), not (sees_default or rewritten), sorted(mentioned - {*graphs}))


def _refuse_partial(chosen: Collection[str], graphs: Collection[str]) -> None:
    """Raise QueryError if only some of the store's graphs are chosen: it cannot tell them apart."""
    if (found := set(chosen).intersection(graphs)) and len(found) < len(graphs):
        names = " ".join(f"FROM <{graph}>" for graph in graphs)
        raise QueryError(f"lexicons that are asked together make one graph: write {names}, and no GRAPH")


def _has_triples(scope: Scope) -> bool:
    terms = (token for token in scope.tokens if not token.in_clause)
    return scope.kind == "group" and any(t.kind in ("variable", "iri", "name") for t in terms)
