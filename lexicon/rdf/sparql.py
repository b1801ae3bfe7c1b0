"""Runs SPARQL on a store or an endpoint. The path to a local answer imports neither Polars nor rdflib."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, Store

from lexicon.errors import QueryError
from lexicon.rdf import vocabulary
from lexicon.rdf.bindings import bind
from lexicon.rdf.datasets import Dataset, LocalQuery, on_default_graph
from lexicon.rdf.guards import check_query, refuse_update
from lexicon.rdf.outline import Outline
from lexicon.rdf.stock import query_text
from lexicon.text.results import gives_tables

if TYPE_CHECKING:
    import polars as pl

    from lexicon.rdf.endpoints import Endpoint

Value = str | int | float | bool | None
Functions = dict[NamedNode, Callable[..., Any]]

_INTEGERS = ("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger")
_XSD = vocabulary.PREFIXES["xsd"]
_READERS: dict[str, Callable[[str], Value]] = {
    **{_XSD + name: int for name in _INTEGERS},
    **{_XSD + name: float for name in ("decimal", "double", "float")},
    _XSD + "boolean": lambda text: text in ("true", "1"),
}
_LEXICONS = "SELECT ?base ?lang { ?lexicon void:uriSpace ?base ; lime:language ?lang } ORDER BY ?base ?lang"


@dataclass(frozen=True)
class Result:
    """A query's answer.

    Attributes:
        columns: The variables' names. ASK gives `answer`; CONSTRUCT and DESCRIBE give `subject`, `predicate`
            and `object`.
        rows: Tuples of plain values. They can be read once, in the thread that ran the query.
    """

    columns: tuple[str, ...]
    rows: Iterator[tuple[Value, ...]]

    @gives_tables
    def to_polars(self) -> pl.DataFrame:
        """Read the rows into a table.

        Returns:
            The table. A column that mixes numbers and text is text.
        """
        import polars as pl

        cells = list(zip(*self.rows, strict=True)) or [()] * len(self.columns)
        return pl.DataFrame(
            [pl.Series(*column, strict=False) for column in zip(self.columns, cells, strict=True)]
        )


def is_url(source: object) -> bool:
    """Whether `source` names an endpoint, and not a folder."""
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def run_query(
    source: Store | str | Path,
    query: str | Path,
    *,
    bindings: Mapping[str, str] | None = None,
    graph: str | None = None,
    functions: Functions | None = None,
) -> Result:
    """Run a stock query, a file or SPARQL text on a store, a store's folder or an endpoint's URL.

    Our prefixes need no declaration. `graph` names the graph that the lexicon is published in.
    A store can call `functions`.
    """
    text, lexicon = query_text(query), _source(source, graph)
    outline = check_query(text) if isinstance(lexicon, LocalSource) else refuse_update(text)
    # Only the prefixes of a lexicon's own things, such as entry:, cost a look at its base IRI.
    used = outline.undeclared_prefixes() | {str(v).partition(":")[0] for v in (bindings or {}).values()}
    prefixes = lexicon.prefixes if used & vocabulary.FOLDERS.keys() else vocabulary.prefixes()
    with _one_line_errors():
        text = bind(text, bindings or {}, prefixes, lexicon.labels)
        if not isinstance(lexicon, LocalSource):
            return lexicon.result(text, prefixes)
        local = lexicon.localized(Outline(text))
        for unknown in local.unknown:
            names = " and ".join(f"<{name}>" for name in lexicon.graphs)
            warnings.warn(f"the graph <{unknown}> is empty here: this lexicon's is {names}", stacklevel=2)
        try:
            return result_of(lexicon.answer(local, functions))
        except SyntaxError:  # it was well-formed before
            raise QueryError(
                "a value cannot stand in its variable's place: a predicate must be an IRI"
            ) from None


class _Source:
    """Where a lexicon is asked: `result` runs a query there as it is written."""

    def result(self, query: str, prefixes: dict[str, str]) -> Result:
        raise NotImplementedError

    @cached_property
    def lexicons(self) -> list[tuple[str, str]]:
        """The base IRI and the language of each lexicon there."""
        return [(str(base), str(lang)) for base, lang in self.result(_LEXICONS, vocabulary.PREFIXES).rows]

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """The prefixes that a query need not declare."""
        return vocabulary.prefixes(*next(iter(self.lexicons), ()))

    def labels(self, texts: Sequence[str]) -> list[Literal]:
        """The labels that have one of these texts, in a lexicon's language or in none."""
        tags = [*sorted({lang for _, lang in self.lexicons}), None]
        terms = [Literal(text, language=tag) for text in dict.fromkeys(texts) for tag in tags]
        tests = (f"{{ ?any rdfs:label {term} BIND ({n} AS ?n) }}" for n, term in enumerate(terms))
        query = f"SELECT DISTINCT ?n {{ {' UNION '.join(tests)} }}"
        found = set(self.result(query, vocabulary.PREFIXES).rows)
        return [term for n, term in enumerate(terms) if (n,) in found]


class LocalSource(_Source):
    """A lexicon's own store. Its graph has the name `graph`, or by default the base IRI."""

    def __init__(self, store: Store, graph: str | None = None) -> None:
        self.store, self._graph = store, graph

    @property
    def graphs(self) -> list[str]:
        """The names that FROM and GRAPH know the store by."""
        return [self._graph] if self._graph else sorted({base for base, _ in self.lexicons})

    def result(self, query: str, prefixes: dict[str, str]) -> Result:
        return result_of(self.store.query(query, prefixes=prefixes))

    def localized(self, query: Outline, dataset: Dataset | None = None) -> LocalQuery:
        """A well-formed query, rewritten for the store's one graph. `dataset` overrides its FROM."""
        return on_default_graph(query, self.graphs, self.prefixes, dataset)

    def answer(self, query: LocalQuery, functions: Functions | None = None) -> Any:
        """What pyoxigraph answers. Relative IRIs start from the lexicon's base."""
        return self.store.query(
            query.text,
            prefixes=self.prefixes,
            base_iri=self.prefixes[""],
            default_graph=[] if query.is_empty else None,
            custom_functions=functions,
        )


@dataclass
class _RemoteSource(_Source):
    endpoint: Endpoint

    def result(self, query: str, prefixes: dict[str, str]) -> Result:
        return result_of(self.endpoint.answer(query, prefixes))


def _source(source: Store | str | Path, graph: str | None) -> _Source:
    if graph is not None:
        vocabulary.graph_name(graph)
    if is_url(source):
        from lexicon.rdf.connections import Connection
        from lexicon.rdf.endpoints import Endpoint

        return _RemoteSource(Endpoint(Connection(str(source)), graph))
    from lexicon.rdf.store import open_store

    return LocalSource(source if isinstance(source, Store) else open_store(source), graph)


def result_of(answer: Any) -> Result:
    """An answer as plain rows: a truth value, solutions that have `variables`, or else triples."""
    if isinstance(answer, QueryBoolean | bool):
        return Result(("answer",), iter([(bool(answer),)]))
    if hasattr(answer, "variables"):
        return Result(tuple(variable.value for variable in answer.variables), _rows(answer))
    triples = ((triple.subject, triple.predicate, triple.object) for triple in answer)
    return Result(("subject", "predicate", "object"), _rows(triples))


def _rows(solutions: Iterable[Iterable[Any]]) -> Iterator[tuple[Value, ...]]:
    with _one_line_errors():
        for solution in solutions:
            yield tuple(map(_plain, solution))


@contextmanager
def _one_line_errors() -> Iterator[None]:
    """Turn what pyoxigraph raises on a query into a QueryError."""
    try:
        yield
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        raise QueryError(f"the query failed: {' '.join(str(error).split())[:200]}") from None


def _plain(node: Any) -> Value:
    if isinstance(node, Literal):
        try:
            return _READERS.get(node.datatype.value, str)(node.value)
        except ValueError:
            return node.value
    if isinstance(node, NamedNode):
        return node.value
    return None if node is None else str(node)
