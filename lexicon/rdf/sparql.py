"""Runs SPARQL on a store or an endpoint. The path to a local answer imports neither Polars nor rdflib."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

from lexicon.errors import QueryError
from lexicon.rdf import vocabulary
from lexicon.rdf.bindings import bind, code_of
from lexicon.rdf.guards import check_query, refuse_service
from lexicon.rdf.stock import Parameter, StockQuery, query_text, stock_queries

if TYPE_CHECKING:
    import polars as pl

__all__ = [
    "Parameter",
    "Result",
    "StockQuery",
    "check_query",
    "is_url",
    "prefixes_of",
    "query_text",
    "refuse_service",
    "run_query",
    "stock_queries",
]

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
    """A query's answer. `rows` can be read once, in the thread that ran the query.

    ASK gives the column `answer`. CONSTRUCT and DESCRIBE give `subject`, `predicate` and `object`.
    """

    columns: tuple[str, ...]
    rows: Iterator[tuple[Value, ...]]

    def to_polars(self) -> pl.DataFrame:
        """The rows as a table. A column that mixes numbers and text is text."""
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

    Our prefixes need no declaration. `graph` names the graph that a published lexicon is in.
    A store can call `functions`.
    """
    text = query_text(query)
    check_query(text)
    if not isinstance(source, Store) and not is_url(source):
        from lexicon.rdf.store import open_store

        source = open_store(source)
    lexicons = cache(lambda: _lexicons(source, graph))
    # Only the prefixes of a lexicon's own things, such as entry:, cost a look at its base IRI.
    used = _used_prefixes(" ".join([code_of(text), *map(str, (bindings or {}).values())]))
    prefixes = vocabulary.prefixes(
        *(lexicons()[0] if used & vocabulary.FOLDERS.keys() and lexicons() else ())
    )
    text = bind(text, bindings or {}, prefixes, lambda: sorted({lang for _, lang in lexicons()}))
    return _run(source, text, prefixes, graph, functions)


def prefixes_of(store: Store) -> dict[str, str]:
    """The prefixes that a query on this store need not declare."""
    return vocabulary.prefixes(*next(iter(_lexicons(store, None)), ()))


def _lexicons(source: Store | str | Path, graph: str | None) -> list[tuple[str, str]]:
    return [(str(base), str(lang)) for base, lang in _run(source, _LEXICONS, vocabulary.PREFIXES, graph).rows]


def _used_prefixes(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])([\w-]*):", code))


def _run(
    source: Store | str | Path,
    query: str,
    prefixes: dict[str, str],
    graph: str | None,
    functions: Functions | None = None,
) -> Result:
    try:
        if isinstance(source, Store):
            return result_of(
                source.query(
                    query,
                    prefixes=prefixes,
                    default_graph=NamedNode(graph) if graph else None,
                    custom_functions=functions,
                )
            )

        from lexicon.rdf.endpoints import query_endpoint

        code = code_of(query)
        missing = _used_prefixes(code) - set(re.findall(r"PREFIX\s*([\w-]*):", code, re.IGNORECASE))
        declared = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes.items() if name in missing)
        triples = bool(re.search(r"(?<![\w?$:-])(CONSTRUCT|DESCRIBE)(?![\w-]*:)", code, re.IGNORECASE))
        return result_of(query_endpoint(str(source), declared + query, graph=graph, triples=triples))
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        raise _failed(error) from None


def result_of(answer: Any) -> Result:
    """What pyoxigraph answered, as plain rows."""
    if isinstance(answer, QueryBoolean):
        return Result(("answer",), iter([(bool(answer),)]))
    if isinstance(answer, QuerySolutions):
        return Result(tuple(variable.value for variable in answer.variables), _rows(answer))
    return Result(
        ("subject", "predicate", "object"), _rows((t.subject, t.predicate, t.object) for t in answer)
    )


def _rows(solutions: Iterable[Iterable[Any]]) -> Iterator[tuple[Value, ...]]:
    try:
        for solution in solutions:
            yield tuple(map(_plain, solution))
    except (SyntaxError, OSError, RuntimeError) as error:
        raise _failed(error) from None


def _failed(error: Exception) -> QueryError:
    return QueryError(f"the query failed: {' '.join(str(error).split())[:200]}")


def _plain(node: Any) -> Value:
    if isinstance(node, Literal):
        try:
            return _READERS.get(node.datatype.value, str)(node.value)
        except ValueError:
            return node.value
    if isinstance(node, NamedNode):
        return node.value
    return None if node is None else str(node)
