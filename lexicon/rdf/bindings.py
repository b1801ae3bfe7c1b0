"""Fills a query's variables with what a user typed.

A value becomes an RDF term, which pyoxigraph writes, so it is data on any endpoint. The term takes the
variable's place: one VALUES clause would not reach into inner groups, and Virtuoso mishandles several.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence

from pyoxigraph import Literal, NamedNode

from lexicon.errors import QueryError
from lexicon.rdf.outline import Edit, Outline, Scope, Token
from lexicon.rdf.stock import limits_of, parameters, values_blocks
from lexicon.rdf.vocabulary import FOLDERS, PREFIXES, local_name

_NUMBER = re.compile(r"[+-]?[0-9]*\.?[0-9]+")
# FrameNet joins the words of these names: Medical_conditions.
_UNDERSCORED = ("frame", "role")
_WITH_COLONS = ("construction", "count", "part", "tally", "translation")
_LABEL = re.compile(r"[:#](label|writtenRep)>?$")

# Gives the literals, with or without a language, that have one of these texts and are labels in the lexicon.
Labels = Callable[[Sequence[str]], Sequence[Literal]]


def bind(query: str, bindings: Mapping[str, str], prefixes: Mapping[str, str], labels: Labels) -> str:
    """The query in which each of these variables has its value, wherever it occurs.

    Raises QueryError for a variable that the query lacks, or that cannot be bound.

    >>> bind("SELECT * {?word nl:lemma ?noun}", {"noun": "casa"}, {}, list)
    'SELECT * { VALUES ?noun { "casa" } ?word nl:lemma  "casa" }'
    """
    outline = Outline(query)
    offered = [found.name for found in parameters(outline)]
    prefixes = {**prefixes, **outline.declared_prefixes()}
    for given, typed in bindings.items():
        name, value, outline = given.lstrip("?$"), _normal(str(typed)), Outline(query).in_long_form()
        blocks = values_blocks(outline, name)
        if not any(token.is_variable(name) for token in outline.tokens):
            if name != "limit":
                known = f": it takes {', '.join(offered)}" if offered else ""
                raise QueryError(f"the query has no variable ?{name}{known}")
            edits = _limits(outline, value)
        elif blocks and name in offered:  # its author has put the clause where it is needed
            terms = _offered(name, value, blocks[0], labels)
            edits = [_filled(block, terms) for block in blocks]
        else:
            terms = _terms(outline, name, value, prefixes, labels)
            edits = [*(_filled(block, terms) for block in blocks), *_substituted(outline, name, terms)]
        query = outline.edited(edits)
    return query


def _normal(value: str) -> str:
    return unicodedata.normalize("NFC", value.encode(errors="replace").decode()).strip()


def _limits(query: Outline, value: str) -> list[Edit]:
    if not re.fullmatch("[0-9]{1,15}", value):
        raise QueryError(f"limit takes a whole number, not {value!r}")
    if numbers := limits_of(query):
        return [Edit(number.start, number.end, value) for number in numbers]
    end = query.top.end_before("VALUES")
    return [Edit(end, end, f" LIMIT {value} ")]


def _filled(block: Scope, terms: Sequence[str]) -> Edit:
    rows = [f"({term})" for term in terms] if block.clause[-1].keyword == ")" else terms
    return Edit(block.start, block.end, f" {' '.join(rows)} ")


def _substituted(query: Outline, name: str, terms: Sequence[str]) -> Iterator[Edit]:
    """The edits that write the value for the variable, and give it a VALUES clause where it must stay."""
    top, clause = query.top, f"VALUES ?{name} {{ {' '.join(terms)} }}"
    if _computes(top, name):
        raise QueryError(f"?{name} is computed by the query itself: test it with HAVING or FILTER instead")
    if top.where is None:
        end = top.end_before("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES")
        yield Edit(end, end, f" WHERE {{ {clause} }} ")
        return
    patterns = [top.where]
    for scope in query.scopes:
        written = list(_terms_in(scope, name)) if len(terms) == 1 else []
        yield from (Edit(token.start, token.end, f" {terms[0]} ") for token in written)
        if any(token.is_variable(name) and token not in written for token in scope.tokens):
            # A subquery's projection and modifiers see only its own pattern.
            inward = scope.kind == "query" and not _computes(scope, name)
            patterns.append((inward and scope.where) or scope)
        if scope.parent and scope in _subtracted(scope.parent) and _shared(query, scope) == {name}:
            patterns += [scope.parent, scope]  # with no variable in common, MINUS would remove nothing
    patterns = [pattern for pattern in dict.fromkeys(patterns) if pattern.kind != "template"]
    if len(terms) > 1 and len(patterns) > 1:
        raise QueryError(f"?{name} could be {' or '.join(terms)}: name the language, as in {name}=casa@it")
    filled = {block.parent for block in values_blocks(query, name)}
    for pattern in patterns:
        if pattern.kind == "group" and _computes(pattern, name):
            yield from pattern.prepend(f"FILTER (?{name} IN ({', '.join(terms)}))")
        elif pattern.kind == "query" or pattern not in filled:
            yield from pattern.prepend(clause)


def _terms_in(scope: Scope, name: str) -> Iterator[Token]:
    """The variable's occurrences in a scope where the grammar also takes a term."""
    if scope.kind == "query" and _computes(scope, name):
        return
    headings = [
        token
        for brace in scope.tokens
        if brace.inner and brace.inner.kind == "data"
        for token in brace.inner.clause
    ]
    keywords = ["", "", *(token.keyword for token in scope.tokens), ""]
    for place, token in enumerate(scope.tokens):
        function, before, _, after = keywords[place : place + 4]
        is_argument = (before, after) == ("(", ")") and function in ("BOUND", "ASC", "DESC", "BY")
        is_column = scope.kind == "query" and not token.depth
        if token.is_variable(name) and not (is_argument or is_column or before == "AS" or token in headings):
            yield token


def _subtracted(scope: Scope) -> list[Scope | None]:
    return [brace.inner for brace in scope.after("MINUS")]


def _shared(query: Outline, scope: Scope) -> set[str]:
    """The variables that a group has in common with what precedes it in the group around."""
    variables = [token for token in query.tokens if token.kind == "variable"]
    earlier = {v.text[1:] for v in variables if scope.parent and scope.parent.start <= v.start < scope.start}
    return earlier & {v.text[1:] for v in variables if scope.start <= v.start < scope.end}


def _computes(scope: Scope, name: str) -> bool:
    return any(token.is_variable(name) for token in scope.after("AS"))


def _offered(name: str, value: str, default: Scope, labels: Labels) -> list[str]:
    """A value of the default's kind. Lemmas, codes and ids are looked up in lower case."""
    kinds = {token.kind for token in default.tokens}
    if "string" not in kinds:
        if not _NUMBER.fullmatch(number := value.replace(",", ".")):
            raise QueryError(f"{name} takes a number, not {value!r}")
        return [number]
    text = " ".join(value.replace("’", "'").split())
    if name in _UNDERSCORED:
        text = text.replace(" ", "_")
    found = labels([text, text.lower()]) if "tag" in kinds else []
    return [str(term) for term in found or [Literal(text.lower())]]


def _terms(query: Outline, name: str, value: str, prefixes: Mapping[str, str], labels: Labels) -> list[str]:
    """The value as a term. A label is text, in whichever languages the lexicon has it."""
    term = _term(value, prefixes)
    if not _is_label(query, name) or (isinstance(term, Literal) and term.language):
        return [str(term)]
    text = term.value if isinstance(term, Literal) else value
    return [str(label) for label in labels([text]) or [Literal(text)]]


def _is_label(query: Outline, name: str) -> bool:
    """Whether the variable is an object of rdfs:label or ontolex:writtenRep."""
    tokens = [token for token in query.tokens if token.kind != "tag" and token.keyword != ")"]
    for place, token in enumerate(tokens):
        if token.is_variable(name):
            while place > 2 and tokens[place - 1].keyword == ",":
                place -= 2
            if _LABEL.search(tokens[place - 1].text):
                return True
    return False


def _term(value: str, prefixes: Mapping[str, str]) -> Literal | NamedNode:
    """A number, an IRI, a prefixed name, `text@it`, or else text. Quotes make anything text."""
    prefix, colon, local = value.partition(":")
    try:
        if _NUMBER.fullmatch(value):
            datatype = "decimal" if "." in value else "integer"
            return Literal(value, datatype=NamedNode(PREFIXES["xsd"] + datatype))
        if re.fullmatch(r"<.*>|https?://\S+", value):
            return NamedNode(value.removeprefix("<").removesuffix(">"))
        if colon and prefix in prefixes and " " not in value:
            is_spelt_out = "%" in local or prefix not in FOLDERS or prefix in _WITH_COLONS
            local = local.replace("\\", "") if is_spelt_out else local_name(local)
            return NamedNode(prefixes[prefix] + local)
    except ValueError as error:
        raise QueryError(f"{value!r} is not an IRI: {error}") from None
    tagged = re.fullmatch("(.*)@([a-z]{2,3})", value, re.DOTALL)
    text, tag = tagged.groups() if tagged else (value, None)
    return Literal(text[1:-1] if re.fullmatch('".*"', text, re.DOTALL) else text, language=tag)
