"""Checks a query before it runs.

The checks that protect a process or a network, of size and of SERVICE, do not trust our outline of a query,
which is not Oxigraph's own parse. They read the raw text, or ask the parser.
"""

import re
from itertools import count

from pyoxigraph import Literal, Store, Variable

from lexicon.errors import QueryError
from lexicon.rdf.outline import Outline
from lexicon.rdf.vocabulary import DEFAULT_BASE_IRI, prefixes

# Oxigraph recurses on nested brackets and on chains of operators, and a full stack kills the process.
# 1,000 nested calls do it, and so does a sum of 20,000 terms.
MAX_BRACKETS = 250
MAX_MARKS = 5000

_BRACKET = re.compile(r"[(\[{]|<<")
_PLACE = re.compile(r"error at (\d+):(\d+)")
# Wider than the longest keyword.
_GAP = 24
_MARK = re.compile(r"\w{1,16}|\S")


def refuse_update(query: str) -> Outline:
    """The query's outline. Raises QueryError for an update, which some stores run wherever it is sent."""
    try:
        query.encode()
    except UnicodeError:
        raise QueryError("the query is not valid Unicode") from None
    if (outline := Outline(query)).is_update:
        raise QueryError("a lexicon is read-only: only SELECT, ASK, CONSTRUCT and DESCRIBE are allowed")
    return outline


def check_query(query: str) -> Outline:
    """The outline of a query for our own store. Nothing is evaluated.

    Raises QueryError unless it is well-formed, is not an update, and has a size that is safe to parse.
    """
    if len(query) > 20 * MAX_MARKS or len(_MARK.findall(query)) > MAX_MARKS:
        raise QueryError(f"the query is too long: the limit is {MAX_MARKS:,} words and signs")
    if len(_BRACKET.findall(query)) > MAX_BRACKETS:
        raise QueryError(f"the query has too many brackets: the limit is {MAX_BRACKETS} opening ones")
    outline = refuse_update(query)
    try:
        _parse(query)
    except SyntaxError as error:
        raise QueryError(_explained(error, outline)) from None
    return outline


def refuse_service(query: str) -> None:
    """Raise QueryError if a query that has passed `check_query` would call another endpoint.

    `1SERVICE<u>{}` is a call, and `?service` is not. So each "service" gets a new mark in its middle.
    That renames a variable, a prefix or a string consistently, and leaves the query well-formed.
    It breaks only a keyword.
    """
    mark = _unused(query)
    renamed, found = re.subn("(serv)(ice)", rf"\1{mark}\2", query, flags=re.IGNORECASE)
    try:
        if found:
            _parse(renamed)
    except SyntaxError:
        raise QueryError("SERVICE is not allowed here: a query may not call another endpoint") from None


def _unused(query: str) -> str:
    lower = query.lower()
    return next(mark for number in count() if (mark := f"z{number}z") not in lower)


def _parse(query: str) -> None:
    # pyoxigraph has no call that only parses. But it rejects a value for a variable that the query lacks,
    # after parsing and before evaluating.
    try:
        unused: dict = {Variable(_unused(query)): Literal("")}
        Store().query(query, prefixes=prefixes(), base_iri=DEFAULT_BASE_IRI, substitutions=unused)
    except RuntimeError:
        return


def _explained(error: SyntaxError, query: Outline) -> str:
    """One line. The parser's own list of what it expected runs to many, and is mostly character classes."""
    reason = " ".join(str(error).split())
    if not (place := _PLACE.match(reason)):
        return f"bad SPARQL: {reason[:200]}"
    line, column = _exact_place(query) or (int(place[1]), int(place[2]))
    text = [*query.text.split("\n"), ""][line - 1]
    where = f"bad SPARQL at line {line}, column {column}"
    for prefix in sorted(query.undeclared_prefixes() - prefixes().keys()):
        if f"{prefix}:" in text[: column + len(prefix)]:
            return f"{where}: the prefix {prefix}: is not declared"
    if "variable that is unbound" in reason:
        return f"{where}: SELECT has a variable that is neither grouped nor aggregated"
    near = text[max(column - 25, 0) : column + 10].strip()
    return f"{where}, near {near!r}" if near else f"{where}: the query ends too early"


def _exact_place(query: Outline) -> tuple[int, int] | None:
    """The line and column of the word that the parser fails at; None if it fails at the end.

    Its own place may be a keyword's length further on, even on a later line. So the words are spread out.
    """
    tokens = [token for token in query.tokens if token.kind != "comment"]
    spread, starts = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        pair = (before, token) if before else ()
        if not before or before.end < token.start or any(each.kind == "variable" for each in pair):
            spread += " " * _GAP
            starts.append((len(spread), token.start))
        spread += token.text.replace("\n", " ")
    try:
        _parse(spread + " " * _GAP)
    except SyntaxError as error:
        if (place := _PLACE.match(str(error))) and int(place[2]) <= len(spread) + _GAP:
            before_it = query.text[: max((own for at, own in starts if at < int(place[2])), default=0)]
            return before_it.count("\n") + 1, len(before_it.rpartition("\n")[2]) + 1
    return None
