"""The outline of a SPARQL query: its tokens, and the scope that each one stands in.

It serves to read a query and to edit it in place. It judges no syntax, which is left to the engine, so it
also outlines a query that uses another store's extensions.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from lexicon.errors import QueryError

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD")

_LETTER = r"\w\u00b7\u0300-\u036f\u203f\u2040"
_LOCAL = rf"(?:[{_LETTER}:%-]|\\\S)"
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\r\n]*)
    |(?P<string>"{{3}}(?:\\.|[^\\])*?"{{3}}|'{{3}}(?:\\.|[^\\])*?'{{3}}
        |"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    |(?P<iri><[^<>"{{}}|^`\x00-\x20]*>)
    |(?P<variable>[?$][{_LETTER}]+)
    |(?P<number>[0-9]*\.?[0-9]+(?:[eE][+-]?[0-9]+)?)
    |(?P<name>(?:\w[{_LETTER}.-]{{0,200}})?:(?:{_LOCAL}(?:\.*{_LOCAL})*)?)
    |(?P<tag>@[A-Za-z0-9-]+)
    |(?P<word>[A-Za-z_]+)
    |(?P<sign>\{{\||\|\}}|\S)""",
    re.VERBOSE | re.DOTALL,
)
_OPERANDS = ("string", "iri", "variable", "number", "name", "tag")


class Edit(NamedTuple):
    """Puts `text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(eq=False)
class Token:
    """`kind` names a group of `_TOKEN`. `depth` counts the parentheses that are open around it in its scope.

    An opening brace stands for all that it encloses, which is its `inner` scope. `in_clause` marks the
    tokens of a FILTER or BIND, and of the heading of a VALUES, GRAPH or SERVICE: they are in no triple.
    """

    kind: str
    text: str
    start: int
    end: int
    depth: int = 0
    inner: Scope | None = None
    in_clause: bool = False

    @property
    def keyword(self) -> str:
        """A keyword in capitals, or a sign. It is empty for a term."""
        return self.text.upper() if self.kind in ("word", "sign") else ""

    def is_variable(self, name: str) -> bool:
        """Whether this is `?name` or `$name`."""
        return self.kind == "variable" and self.text[1:] == name


@dataclass(eq=False)
class Scope:
    """The whole query, or what a pair of braces holds. `start` and `end` lie just inside the braces.

    `kind` is `query` (also a subquery), `group` (a graph pattern), `data` (of VALUES) or `template`.
    `clause` has the tokens that lead up to the brace, as in `GRAPH ?g` or `VALUES (?a ?b)`.
    """

    kind: str
    start: int
    end: int
    parent: Scope | None = None
    clause: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)

    @property
    def keyword(self) -> str:
        """The keyword of its `clause`, if it has one."""
        return self.clause[0].keyword if self.clause else ""

    def after(self, keyword: str) -> list[Token]:
        """The token that follows each use of a keyword in this scope itself."""
        return [token for before, token in pairwise(self.tokens) if before.keyword == keyword]

    def first(self, *keywords: str) -> Token | None:
        """The first of these keywords, outside any parentheses."""
        return next((token for token in self.tokens if token.keyword in keywords and not token.depth), None)

    def end_before(self, *keywords: str) -> int:
        """Where the tokens before the first of these keywords end, or else all the tokens."""
        stop = self.first(*keywords)
        last = list(takewhile(lambda token: token is not stop, self.tokens))[-1]
        return last.inner.end + 1 if last.inner else last.end

    @property
    def where(self) -> Scope | None:
        """A query's graph pattern. DESCRIBE may have none."""
        scopes = (token.inner for token in self.tokens if token.inner and not token.depth)
        return next((scope for scope in scopes if scope.kind in ("group", "query")), None)

    def outwards(self) -> Iterator[Scope]:
        """This scope, then each one around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def prepend(self, pattern: str) -> list[Edit]:
        """The edits that put a pattern first between the braces. A subquery must stay alone in its own."""
        if self.kind == "query":
            return [Edit(self.start, self.start, f" {pattern} {{"), Edit(self.end, self.end, "} ")]
        return [Edit(self.start, self.start, f" {pattern} ")]


class Outline:
    """A query's `tokens` and `scopes`, in the order of the text. `top` is the outermost scope.

    >>> outline = Outline("select * { { SELECT ?a {} LIMIT 1 } } LIMIT 5  # not LIMIT 9")
    >>> outline.form, [token.text for token in outline.top.after("LIMIT")]
    ('SELECT', ['5'])
    """

    def __init__(self, text: str) -> None:
        self.text, self.top = text, Scope("query", 0, len(text))
        self.tokens: list[Token] = []
        self.scopes = [self.top]
        readers, position = [_ScopeReader(self.top)], 0
        while found := _TOKEN.search(text, position):
            token, reader = Token(str(found.lastgroup), found[0], *found.span()), readers[-1]
            if token.kind == "iri" and reader.expects_operator():  # as in FILTER(?a<1&&?b>2)
                token = Token("sign", "<", token.start, token.start + 1)
            position = token.end
            if token.keyword == "}" and len(readers) > 1:
                readers.pop().scope.end = token.start
            elif token.kind != "comment":
                self.tokens.append(token)
                reader.add(token)
                if token.inner:
                    self.scopes.append(token.inner)
                    readers.append(_ScopeReader(token.inner))

    @property
    def form(self) -> str | None:
        """SELECT, ASK, CONSTRUCT or DESCRIBE; None if the text is none of them."""
        token = self.top.first(*_FORMS)
        return token.keyword if token else None

    @property
    def is_update(self) -> bool:
        """Whether it would change a store."""
        return self.top.first(*_UPDATES) is not None

    @property
    def prologue(self) -> str:
        """The text before the query's form: its BASE and PREFIX declarations."""
        token = self.top.first(*_FORMS)
        return self.text[: token.start] if token else ""

    def declared_prefixes(self) -> dict[str, str]:
        """The namespace of each prefix that the query declares."""
        names = self.top.after("PREFIX")
        return {name.text[:-1]: iri.text[1:-1] for name, iri in pairwise(self.top.tokens) if name in names}

    def undeclared_prefixes(self) -> set[str]:
        """The prefixes that the query uses, and does not declare."""
        used = {token.text.partition(":")[0] for token in self.tokens if token.kind == "name"}
        return used - {*self.declared_prefixes(), "_"}

    def dataset_clauses(self) -> list[list[Token]]:
        """The tokens of each `FROM graph` and `FROM NAMED graph`."""
        tokens = self.top.tokens
        places = [place for place, token in enumerate(tokens[:-1]) if token.keyword == "FROM"]
        return [tokens[at : at + (3 if tokens[at + 1].keyword == "NAMED" else 2)] for at in places]

    def iri(self, token: Token, prefixes: Mapping[str, str], base: str | None = None) -> str:
        """The whole IRI that a prefixed name or a relative IRI stands for."""
        # Turtle declares and writes IRIs as SPARQL does.
        declared = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items())
        turtle = f"{declared}{self.prologue}\n{token.text} a {token.text} ."
        try:
            return str(next(parse(turtle, RdfFormat.TURTLE, base_iri=base)).subject.value)
        except SyntaxError as error:
            raise QueryError(f"bad SPARQL: {token.text} is not an IRI with a declared prefix") from error

    def in_long_form(self) -> Outline:
        """The same query, with a template if it is a CONSTRUCT WHERE, whose pattern takes only triples."""
        keyword, where = self.top.first("CONSTRUCT"), self.top.where
        if not keyword or not where or any(scope.kind == "template" for scope in self.scopes):
            return self
        template = f" {{{self.text[where.start : where.end]}}}"
        return Outline(self.edited([Edit(keyword.end, keyword.end, template)]))

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text after edits that do not overlap. Insertions at one place keep their order."""
        parts, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            parts += [self.text[position:start], text]
            position = end
        return "".join([*parts, self.text[position:]])


class _ScopeReader:
    """Adds tokens to a scope, and follows which parentheses hold an expression, and not a list or a path."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._holds_expression: list[bool] = []
        self._clause: list[Token] = []

    def expects_operator(self) -> bool:
        if not any(self._holds_expression):
            return False
        last = self.scope.tokens[-1]
        return last.kind in _OPERANDS or last.keyword in (")", "{", "TRUE", "FALSE")

    def add(self, token: Token) -> None:
        scope, keyword = self.scope, token.keyword
        opener = self._clause[0].keyword if self._clause else ""
        if keyword == ")" and self._holds_expression:
            self._holds_expression.pop()
        token.depth = len(self._holds_expression)
        if keyword == "(":
            in_query_clause = scope.kind == "query" and opener != "VALUES"
            self._holds_expression.append(in_query_clause or opener in ("FILTER", "BIND"))
        if keyword == "SELECT" and not scope.tokens:
            scope.kind = "query"
        if keyword == "{":
            is_template = bool(scope.tokens) and scope.tokens[-1].keyword == "CONSTRUCT"
            kind = "data" if opener == "VALUES" else "template" if is_template else "group"
            token.inner = Scope(kind, token.end, scope.end, scope, self._clause)
        if keyword in ("FILTER", "BIND", "VALUES", "GRAPH", "SERVICE"):
            self._clause = [token]
        elif not token.depth and (keyword == "{" or (keyword == ")" and opener != "VALUES")):
            self._clause = []
        elif self._clause:
            self._clause.append(token)
        token.in_clause = bool(opener or self._clause)
        scope.tokens.append(token)
