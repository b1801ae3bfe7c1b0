"""The stock queries of `queries/`.

A file's first comment says what it asks. A comment `# ?noun: a lemma` offers a variable, whose default
stands in `VALUES ?noun { "casa" }`. So each file also runs as it is: on any SPARQL engine, if portable.
A comment `# ?limit: …` offers the last LIMIT, which may be a subquery's, and any other of that number.
"""

import codecs
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from operator import attrgetter
from pathlib import Path

from lexicon.errors import InputError, QueryError
from lexicon.rdf.outline import Outline, Scope, Token
from lexicon.resources.cache import shipped


@dataclass(frozen=True)
class Parameter:
    """A variable that a binding can fill. `example` is the value that it has when none does."""

    name: str
    description: str
    example: str


@dataclass(frozen=True)
class StockQuery:
    """A question that ships with the package."""

    name: str
    description: str
    text: str

    @property
    def variables(self) -> tuple[Parameter, ...]:
        """What a binding can fill."""
        return parameters(Outline(self.text))

    @property
    def is_portable(self) -> bool:
        """Whether any SPARQL engine can answer it: it does not call our own function."""
        return "nl:neighbour(" not in self.text


@cache
def stock_queries() -> tuple[StockQuery, ...]:
    """List the queries that ship with the package.

    Returns:
        Each with its `name`, `description`, `text` and `variables`, in the order of their names.
    """
    texts = {path.stem: path.read_text(encoding="utf-8") for path in shipped("queries").glob("*.rq")}
    return tuple(
        StockQuery(name, text.partition("\n")[0].removeprefix("# "), text)
        for name, text in sorted(texts.items())
    )


def parameters(query: Outline) -> tuple[Parameter, ...]:
    """The variables that a query's comments offer, and `limit` if it has one."""
    offers = _offers(query)
    found = [
        Parameter(name, description, default.text.strip("\"'"))
        for name, description in offers.items()
        for block in values_blocks(query, name)[:1]
        for default in [token for token in block.tokens if token.kind != "sign"][:1]
    ]
    for limit in limits_of(query)[:1]:
        found.append(Parameter("limit", offers.get("limit", "the most results to give"), limit.text))
    return tuple(found)


def values_blocks(query: Outline, name: str) -> list[Scope]:
    """The data of each VALUES clause that is for this variable alone."""
    return [
        scope
        for scope in query.scopes
        if scope.kind == "data"
        and [token.text[1:] for token in scope.clause if token.kind == "variable"] == [name]
    ]


def limits_of(query: Outline) -> list[Token]:
    """The numbers that `limit` replaces: the whole query's, unless a comment offers the last one."""
    scopes = query.scopes if "limit" in _offers(query) else [query.top]
    numbers = sorted((token for scope in scopes for token in scope.after("LIMIT")), key=attrgetter("start"))
    return [number for number in numbers if number.text == numbers[-1].text]


def _offers(query: Outline) -> dict[str, str]:
    return {
        name: text.strip() for name, text in re.findall(r"^# \?(\w+): (.*)", query.prologue, re.MULTILINE)
    }


def query_text(query: str | Path) -> str:
    """The SPARQL of a stock query's name, of a file, or of the text itself."""
    stock = {found.name: found.text for found in stock_queries()}
    if isinstance(query, str):
        if "{" in query or re.search(r"\s(<|\w*:)", query):
            return query
        if query in stock:
            return stock[query]
    path = Path(query)
    try:
        data = path.read_bytes()
        is_utf16 = data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("save the query as UTF-8", path) from error
    except (OSError, ValueError) as error:
        if path.name.removesuffix(".rq") in stock and path.parent == Path():
            return stock[path.stem]
        if isinstance(query, Path) or path.suffix in (".rq", ".sparql"):
            raise InputError(getattr(error, "strerror", None) or str(error), path) from error
    if re.search(r"\s", query):
        return query
    close = get_close_matches(query, stock, n=1)
    advice = f"did you mean {close[0]}?" if close else "--list names the queries"
    raise QueryError(f"{query!r} is not a stock query, file or SPARQL: {advice}")
