"""Checks a query before it runs.

No check here trusts a tokenizer of ours: `<` may open an IRI or compare two numbers, so only the parser
knows where a string or a comment starts. They read the raw text, or ask the parser.
"""

import re
from collections.abc import Mapping
from itertools import count

from pyoxigraph import Literal, Store, Variable

from lexicon.errors import QueryError
from lexicon.rdf.vocabulary import prefixes as our_prefixes

# Oxigraph recurses on nested brackets and on chains of operators, and a full stack kills the process.
# 1,000 nested calls do it, and so does a sum of 20,000 terms.
MAX_BRACKETS = 250
MAX_MARKS = 5000

_BRACKET = re.compile(r"[(\[{]|<<")
_MARK = re.compile(r"\w{1,16}|\S")
_PROLOGUE = re.compile(r"(?:\s|#.*|(?:BASE|PREFIX)[^<]*<[^>]*>)*+", re.IGNORECASE)
_UPDATE = re.compile(r"(?:INSERT|DELETE|LOAD|CLEAR|CREATE|DROP|COPY|MOVE|ADD|WITH)", re.IGNORECASE)
_PREFIXED = re.compile(r"(?<![\w:/#?$<\"'-])([A-Za-z][\w-]*):(?!/)")


def check_query(query: str, prefixes: Mapping[str, str] | None = None) -> None:
    """Raise QueryError unless this is a well-formed query, and no update, of a size that is safe to parse.

    Nothing is evaluated. `prefixes` are those that the query need not declare: ours, by default.
    """
    if len(query) > 20 * MAX_MARKS or len(_MARK.findall(query)) > MAX_MARKS:
        raise QueryError(f"the query is too long: the limit is {MAX_MARKS:,} words and signs")
    if len(_BRACKET.findall(query)) > MAX_BRACKETS:
        raise QueryError(f"the query has too many brackets: the limit is {MAX_BRACKETS} opening ones")
    if _UPDATE.match(_PROLOGUE.sub("", query, count=1)):
        raise QueryError("a lexicon is read-only: only SELECT, ASK, CONSTRUCT and DESCRIBE are allowed")
    known = dict(our_prefixes() if prefixes is None else prefixes)
    try:
        _parse(query, known)
    except SyntaxError as error:
        raise QueryError(_explained(error, query, known)) from None
    except UnicodeError:
        raise QueryError("the query is not valid Unicode") from None


def refuse_service(query: str) -> None:
    """Raise QueryError if the query would call another endpoint, or fails `check_query`.

    `1SERVICE<u>{}` is a call, and `?service` is none. So each "service" gets a new mark in its middle.
    That renames a variable, a prefix or a string consistently, and leaves the query well-formed.
    It breaks only a keyword.
    """
    check_query(query)
    mark = _unused(query)
    renamed, found = re.subn("(serv)(ice)", rf"\1{mark}\2", query, flags=re.IGNORECASE)
    try:
        if found:
            _parse(renamed, our_prefixes())
    except SyntaxError:
        raise QueryError("SERVICE is not allowed here: a query may not call another endpoint") from None


def _unused(query: str) -> str:
    lower = query.lower()
    return next(mark for number in count() if (mark := f"z{number}z") not in lower)


def _parse(query: str, prefixes: dict[str, str]) -> None:
    # pyoxigraph has no call that only parses. But it rejects a value for a variable that the query lacks,
    # after parsing and before evaluating.
    try:
        Store().query(query, prefixes=prefixes, substitutions={Variable(_unused(query)): Literal("")})
    except RuntimeError:
        return


def _explained(error: SyntaxError, query: str, prefixes: Mapping[str, str]) -> str:
    """One line. The parser's own list of what it expected runs to many, and is mostly character classes."""
    reason = " ".join(str(error).split())
    if not (place := re.match(r"error at (\d+):(\d+)", reason)):
        return f"bad SPARQL: {reason[:200]}"
    line, column = int(place[1]), int(place[2])
    text = [*query.split("\n"), ""][line - 1]
    where = f"bad SPARQL at line {line}, column {column}"
    for prefix in _PREFIXED.findall(text[:column]):
        if prefix not in prefixes and not re.search(rf"PREFIX\s*{prefix}:", query, re.IGNORECASE):
            return f"{where}: the prefix {prefix}: is not declared"
    if "variable that is unbound" in reason:
        return f"{where}: SELECT has a variable that is neither grouped nor aggregated"
    near = text[max(column - 25, 0) : column + 10].strip()
    return f"{where}, near {near!r}" if near else f"{where}: the query ends too early"
