"""Fills a query's variables with what a user typed.

A value becomes an RDF term, which pyoxigraph writes into a VALUES clause. So it is data on any endpoint.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping

from pyoxigraph import Literal, NamedNode

from lexicon.errors import QueryError
from lexicon.rdf.stock import LIMIT, parameters, values_clause
from lexicon.rdf.vocabulary import PREFIXES, local_name

_NUMBER = re.compile(r"[+-]?[0-9]*\.?[0-9]+")
# Comments, strings and IRIs.
_INERT = re.compile(
    r"""#.*|\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|<[^<>"{}|^`\s]*>"""
)
# The brace that opens the pattern: after CONSTRUCT's template, and inside a subquery that is all of it.
_PATTERN = re.compile(r"(?:[^{]*CONSTRUCT\s*\{[^}]*\})?[^{]*\{(?:\s*SELECT[^{]*\{)*", re.IGNORECASE)
# FrameNet joins the words of these names: Medical_conditions.
_UNDERSCORED = ("frame", "role")
_TAGGED = r"(?:rdfs:label|ontolex:writtenRep)\s*[?$]{}\b"


def code_of(query: str) -> str:
    """The query with its comments, strings and IRIs blanked, each character in its place."""
    return _INERT.sub(lambda found: " " * len(found[0]), query)


def bind(
    query: str, bindings: Mapping[str, str], prefixes: Mapping[str, str], languages: Callable[[], list[str]]
) -> str:
    """The query with these values. `languages` gives the tags that a word may have in the lexicon.

    >>> bind("ASK { ?word nl:lemma ?noun }", {"noun": "casa"}, {}, list)
    'ASK { VALUES ?noun { "casa" } ?word nl:lemma ?noun }'
    """
    code, offered = code_of(query), {found.name: found for found in parameters(query)}
    edits = []
    for given, typed in bindings.items():
        name, value = given.lstrip("?$"), _normal(str(typed))
        if not re.search(rf"[?$]{re.escape(name)}\b", code) or not name.isidentifier():
            if name != "limit":
                known = f": it takes {', '.join(offered)}" if offered else ""
                raise QueryError(f"the query has no variable ?{name}{known}")
            edits.append(_limit(code, value))
            continue
        slots = list(values_clause(name).finditer(code))
        if slots and name in offered:
            terms = _offered(name, value, query[slice(*slots[0].span(1))], languages)
        elif re.search(_TAGGED.format(name), code) and not re.search(r"@\w+$", value):
            terms = _texts([value], languages())
        else:
            terms = _term(value, prefixes)
        edits += [(*slot.span(1), f" {terms} ") for slot in slots] or [_clause(code, name, terms)]
    for start, end, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[end:]
    return query


def _normal(value: str) -> str:
    return unicodedata.normalize("NFC", value.encode(errors="replace").decode()).strip()


def _limit(code: str, value: str) -> tuple[int, int, str]:
    if not re.fullmatch("[0-9]{1,15}", value):
        raise QueryError(f"limit takes a whole number, not {value!r}")
    if limits := list(LIMIT.finditer(code)):
        return *limits[-1].span(1), value
    return len(code), len(code), f"\nLIMIT {value}"


def _clause(code: str, name: str, terms: str) -> tuple[int, int, str]:
    clause = f" VALUES ?{name} {{ {terms} }}"
    if (opening := _PATTERN.match(code)) and not re.search(r"CONSTRUCT\s*WHERE", code, re.IGNORECASE):
        return opening.end(), opening.end(), clause
    return len(code), len(code), f"\n{clause}"


def _offered(name: str, value: str, default: str, languages: Callable[[], list[str]]) -> str:
    """A value of the default's kind. Lemmas, codes and ids are looked up in lower case."""
    if '"' not in default:
        if not _NUMBER.fullmatch(number := value.replace(",", ".")):
            raise QueryError(f"{name} takes a number, not {value!r}")
        return number
    text = " ".join(value.replace("’", "'").split())
    if name in _UNDERSCORED:
        text = text.replace(" ", "_")
    if '"@' in default:
        return _texts([text, text.lower()], languages())
    return str(Literal(text.lower()))


def _texts(texts: list[str], languages: list[str]) -> str:
    return " ".join(
        str(Literal(text, language=tag)) for text in dict.fromkeys(texts) for tag in [None, *languages]
    )


def _term(value: str, prefixes: Mapping[str, str]) -> str:
    """A number, an IRI, a prefixed name, `text@it`, or else text. Quotes make anything text."""
    prefix, colon, local = value.partition(":")
    try:
        if _NUMBER.fullmatch(value):
            return str(
                Literal(
                    value, datatype=NamedNode(PREFIXES["xsd"] + ("decimal" if "." in value else "integer"))
                )
            )
        if re.fullmatch(r"<.*>|https?://\S+", value):
            return str(NamedNode(value.removeprefix("<").removesuffix(">")))
        if colon and prefix in prefixes and " " not in value:
            return str(NamedNode(prefixes[prefix] + (local if "%" in local else local_name(local))))
    except ValueError as error:
        raise QueryError(f"{value!r} is no IRI: {error}") from None
    text, tag = (
        found.groups() if (found := re.fullmatch("(.*)@([a-z]{2,3})", value, re.DOTALL)) else (value, None)
    )
    return str(Literal(text[1:-1] if re.fullmatch('".*"', text, re.DOTALL) else text, language=tag))
