"""The stock queries of `queries/`.

A file's first comment says what it asks. A comment `# ?noun: a lemma` offers a variable, whose default
stands in `VALUES ?noun { "casa" }`. So each file also runs as it is: on any SPARQL engine, if portable.
"""

import codecs
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from lexicon.errors import InputError, QueryError
from lexicon.resources.cache import shipped

LIMIT = re.compile(r"(?<![?$:\w])LIMIT\s+(\d+)", re.IGNORECASE)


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
    variables: tuple[Parameter, ...]
    text: str

    @property
    def is_portable(self) -> bool:
        """Whether any SPARQL engine can answer it: it does not call our own function."""
        return "nl:neighbour(" not in self.text


@cache
def stock_queries() -> tuple[StockQuery, ...]:
    """The stock queries, by name."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in shipped("queries").glob("*.rq")}
    return tuple(
        StockQuery(name, text.partition("\n")[0].removeprefix("# "), parameters(text), text)
        for name, text in sorted(texts.items())
    )


def parameters(query: str) -> tuple[Parameter, ...]:
    """The variables that a query's comments offer, and `limit` if it has one."""
    found = [
        Parameter(name, description.strip(), slot[1].split('"')[1] if '"' in slot[1] else slot[1].strip())
        for name, description in re.findall(r"^# \?(\w+): (.*)", query, re.MULTILINE)
        if (slot := values_clause(name).search(query))
    ]
    limits = [Parameter("limit", "the most results to give", limit) for limit in LIMIT.findall(query)[-1:]]
    return (*found, *limits)


def values_clause(variable: str) -> re.Pattern[str]:
    """Matches `VALUES ?variable { … }`, with what the braces hold as its group."""
    return re.compile(
        rf'VALUES\s*[?$]{re.escape(variable)}\s*\{{((?:"(?:\\.|[^"\\])*"|[^"}}])*)\}}', re.IGNORECASE
    )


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
        return data.decode(
            "utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
        )
    except UnicodeDecodeError as error:
        raise InputError("save the query as UTF-8", path) from error
    except (OSError, ValueError) as error:
        if path.name.removesuffix(".rq") in stock and path.parent == Path():
            return stock[path.stem]
        if isinstance(query, Path) or path.suffix in (".rq", ".sparql"):
            raise InputError(getattr(error, "strerror", None) or str(error), path) from error
    if re.search(r"\s", query):
        return query
    advice = [f"did you mean {name}?" for name in get_close_matches(query, stock, n=1)]
    raise QueryError(
        f"{query!r} is no stock query, file or SPARQL: {[*advice, '--list names the queries'][0]}"
    )
