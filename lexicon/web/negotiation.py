"""Chooses a media type by the Accept header, and reads a request's form."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request

HTML = "text/html"
FORM = "application/x-www-form-urlencoded"
# By the usual suffix. The first of each is the default.
SOLUTIONS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPHS = {
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdf": "application/rdf+xml",
}
_ALIASES = {
    "application/json": (SOLUTIONS["json"], GRAPHS["jsonld"]),
    "application/xml": (SOLUTIONS["xml"], GRAPHS["rdf"]),
    "text/xml": (SOLUTIONS["xml"], GRAPHS["rdf"]),
    "application/x-turtle": (GRAPHS["ttl"],),
    "application/turtle": (GRAPHS["ttl"],),
    "text/n3": (GRAPHS["ttl"],),
}


def best(accept: str | None, offers: Sequence[str]) -> str | None:
    """The offer with the highest weight. The most specific range sets a weight, and wins a tie (RFC 9110).

    >>> best("text/*;q=0.5, text/csv;q=0", ["text/csv", "text/turtle"])
    'text/turtle'
    """
    weights = dict(map(_weighted, (accept or "*/*").lower().split(",")))

    def rank(offer: str) -> tuple[float, int]:
        aliases = [alias for alias, meant in _ALIASES.items() if offer in meant]
        ranges = [[offer], aliases, [offer.partition("/")[0] + "/*"], ["*/*"]]
        for vagueness, names in enumerate(ranges):
            if found := [weights[name] for name in names if name in weights]:
                return max(found), -vagueness
        return 0, 0

    chosen = max(offers, key=rank)
    return chosen if rank(chosen)[0] > 0 else None


def page_or_graph(request: Request) -> str:
    """The media type in which to give a thing: by the field `format`, or else by Accept."""
    asked = GRAPHS.get(request.query_params.get("format", ""))
    if kind := asked or best(request.headers.get("accept"), [HTML, *GRAPHS.values()]):
        return kind
    raise HTTPException(406, "this can be given as HTML, Turtle, N-Triples, JSON-LD or RDF/XML")


def _weighted(part: str) -> tuple[str, float]:
    weight = re.search(r";\s*q=(\d+\.?\d*|\.\d+)", part)
    return part.partition(";")[0].strip(), float(weight[1]) if weight else 1


def content_type(header: str | None) -> str:
    """The media type of a request's body, which must be in UTF-8."""
    charset = re.search(r';\s*charset="?([^";\s]+)', (header or "").lower())
    if charset and charset[1] not in ("utf-8", "utf8", "us-ascii"):
        raise HTTPException(415, f"the request must be in UTF-8, not {charset[1]}")
    return (header or "").partition(";")[0].strip().lower()


def decoded(data: bytes) -> str:
    """UTF-8 text. UTF-16 with no mark would pass for it, but for its zero bytes."""
    try:
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise HTTPException(400, "the request is not text in UTF-8")


def form(data: bytes) -> ImmutableMultiDict[str, str]:
    """The fields of a form or a query string. Starlette would hide a wrong encoding behind U+FFFD."""
    fields = parse_qsl(data.decode("latin-1"), keep_blank_values=True, encoding="latin-1")
    return ImmutableMultiDict([(name, decoded(value.encode("latin-1"))) for name, value in fields])
