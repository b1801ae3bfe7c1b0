"""Asks a SPARQL endpoint, and gives its whole answer or an error.

Virtuoso cuts an answer at a cap, and still says 200. It names the cap in a header when it cuts a SELECT,
which we then read page by page. It says nothing when it cuts a CONSTRUCT, so we ask for the cap.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

from pyoxigraph import QueryResultsFormat, RdfFormat, Variable, parse, parse_query_results

from lexicon.errors import QueryError
from lexicon.rdf.connections import Connection, StoreError
from lexicon.rdf.outline import Edit, Outline

_SOLUTIONS = "application/sparql-results+json, application/sparql-results+xml;q=0.9"
_TRIPLES = "application/n-triples, text/turtle;q=0.9, application/rdf+xml;q=0.8"
_MOST_REDIRECTS = 5
# With these, a query gives other rows each time, so its pages would not fit together.
_UNREPEATABLE = ("RAND", "UUID", "STRUUID", "BNODE")


@dataclass
class Solutions:
    """The rows of a SELECT."""

    variables: list[Variable]
    rows: Iterator[Any]

    def __iter__(self) -> Iterator[Any]:
        return self.rows


class Endpoint:
    """A SPARQL endpoint. `graph` is the default graph of its queries."""

    def __init__(self, connection: Connection, graph: str | None = None) -> None:
        self._connection, self._graph = connection, graph

    def answer(self, text: str, prefixes: Mapping[str, str]) -> Any:
        """A truth value, solutions or triples. `prefixes` are declared if the query uses them.

        Raises QueryError if the endpoint fails, or gives only a part of the answer.
        """
        query = Outline(_standalone(Outline(text), prefixes))
        if query.form in ("CONSTRUCT", "DESCRIBE"):
            return self._triples(query.text)
        answer, cap = self._solutions(query.text)
        if not hasattr(answer, "variables"):
            return answer
        if query.form == "ASK":  # Virtuoso gives a row for true, and none for false
            return any(row[0].value in ("1", "true") for row in answer)
        if cap is None:
            return answer
        variables, rows = answer.variables, list(answer)
        is_whole = len(rows) < cap or len(rows) == _modifier(query, "LIMIT")
        return Solutions(variables, iter(rows) if is_whole else self._pages(query, variables, cap))

    def count(self, pattern: str, prologue: str = "", dataset: str = "") -> int:
        """How many solutions a pattern has."""
        answer, _ = self._solutions(
            f"{prologue} SELECT (COUNT(*) AS ?all_rows) {dataset} WHERE {{ {pattern} }}"
        )
        try:
            ((number,),) = answer
            return int(number.value)
        except (ValueError, TypeError, AttributeError, SyntaxError):
            raise self._no_results() from None

    def _triples(self, query: str) -> Any:
        kind, body, cap = self._post(query, _TRIPLES)
        syntax = RdfFormat.RDF_XML if "xml" in kind else RdfFormat.TURTLE
        try:
            size = sum(1 for _ in parse(body, syntax))
        except SyntaxError:
            raise self._no_results() from None
        if (cap := cap or self._cap_within(size)) and size >= cap:
            raise self._cut(cap, "ask for less, or use SELECT, which is read in pages")
        body.seek(0)
        return parse(body, syntax)

    def _cap_within(self, size: int) -> int | None:
        """The endpoint's cap, if a SELECT of this many rows reaches it."""
        digits = " ".join(f"VALUES ?d{place} {{ 0 1 2 3 4 5 6 7 8 9 }}" for place in range(len(str(size))))
        fields = {"query": f"SELECT ?d0 {{ {digits} }} LIMIT {size}"}
        try:
            with self._connection.request("POST", data=fields, headers={"Accept": _SOLUTIONS}) as response:
                return _cap(response.headers)
        except StoreError:  # Virtuoso takes this query, so this is another store
            return None

    def _pages(self, query: Outline, variables: list[Variable], cap: int) -> Iterator[Any]:
        """All the rows of a SELECT. Ties in its order are broken, so that each row is on one page."""
        top, clauses = query.top, query.dataset_clauses()
        cut = self._cut(cap, "add a LIMIT, or raise the store's cap (ResultSetMaxRows in Virtuoso)")
        if any(token.keyword in _UNREPEATABLE for token in query.tokens):
            raise cut
        names, end = " ".join(map(str, variables)), top.end_before("LIMIT", "OFFSET", "VALUES")
        dataset = [token for clause in clauses for token in clause]
        window = [
            token for word in ("LIMIT", "OFFSET") for token in (top.first(word), *top.after(word)) if token
        ]
        edits = [Edit(token.start, token.end, "") for token in (*dataset, *window)]
        edits.append(Edit(0, len(query.prologue), ""))
        keyword = "" if top.first("ORDER") else "ORDER BY"
        ordered = query.edited([*edits, Edit(end, end, f" {keyword} {names} ")])
        froms, start = " ".join(token.text for token in dataset), _modifier(query, "OFFSET") or 0
        try:
            stop = self.count(f"{query.edited(edits)}\n", query.prologue, froms)
        except QueryError:
            raise cut from None
        stop = min(stop, start + (_modifier(query, "LIMIT") or stop))

        def rows() -> Iterator[Any]:
            for offset in range(start, stop, cap):
                # Virtuoso sorts only so many rows under a LIMIT, but any number in a subquery.
                size = min(cap, stop - offset)
                page = f"SELECT {names} {froms} WHERE {{ {ordered}\n}} LIMIT {size} OFFSET {offset}"
                if len(found := list(self._solutions(query.prologue + page)[0])) != size:
                    raise cut
                yield from found

        if stop - start < cap:  # the count contradicts the rows that came
            raise cut
        return rows()

    def _solutions(self, query: str) -> tuple[Any, int | None]:
        kind, body, cap = self._post(query, _SOLUTIONS)
        syntax = QueryResultsFormat.XML if "xml" in kind else QueryResultsFormat.JSON
        try:
            return parse_query_results(body, syntax), cap
        except SyntaxError:
            raise self._no_results() from None

    def _post(self, query: str, accept: str) -> tuple[str, IO[bytes], int | None]:
        """The answer's media type, its body, and the cap that it reached."""
        fields = {"query": query} | ({"default-graph-uri": self._graph} if self._graph else {})
        for redirects in range(_MOST_REDIRECTS + 1):
            try:
                headers, body = self._connection.download("POST", data=fields, headers={"Accept": accept})
                break
            except StoreError as error:
                if not error.location or redirects == _MOST_REDIRECTS:
                    advice = ". Put user:password@ in this URL: a login follows no redirect"
                    raise QueryError(f"{error}{advice if error.status == 401 else ''}") from None
                # A browser would turn it into a GET, which has no query, and so gets the service description.
                self._connection = Connection(error.location)
        if headers.get("x-sql-state") == "S1TAT":
            raise QueryError(f"{self._connection} ran out of time, and gave only a part of the answer")
        if "html" in (kind := headers.get("content-type", "")):
            raise self._no_results()
        return kind, body, _cap(headers)

    def _no_results(self) -> QueryError:
        return QueryError(f"{self._connection} gave no SPARQL results: is it the query endpoint?")

    def _cut(self, cap: int, advice: str) -> QueryError:
        return QueryError(
            f"{self._connection} cuts an answer at {cap:,} rows, and this one is longer: {advice}"
        )


def _standalone(query: Outline, prefixes: Mapping[str, str]) -> str:
    """The query with its prefixes declared. The lines keep their numbers, for the store's messages."""
    missing = {name: prefixes[name] for name in sorted(query.undeclared_prefixes() & prefixes.keys())}
    edits = [Edit(0, 0, f"PREFIX {name}: <{iri}> ") for name, iri in missing.items()]
    # Virtuoso would keep the backslash of premon:fn17-clothing\@material.
    escaped = [token for token in query.tokens if token.kind == "name" and "\\" in token.text]
    return query.edited([*edits, *(Edit(t.start, t.end, f"<{query.iri(t, missing)}>") for t in escaped)])


def _modifier(query: Outline, keyword: str) -> int | None:
    return next((int(number.text) for number in query.top.after(keyword)), None)


def _cap(headers: Mapping[str, str]) -> int | None:
    stated = headers.get("x-sparql-maxrows", "")
    return int(stated) or None if stated.isdecimal() else None
