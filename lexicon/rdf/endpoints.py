"""Remote stores: their addresses, and queries through SPARQLWrapper."""

import base64
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import Request

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from lexicon.errors import InputError, QueryError

TIMEOUT = 600


@dataclass(frozen=True)
class Address:
    """A URL without its credentials. `shown` also lacks the query string, which may hold a key."""

    url: str = field(repr=False)
    shown: str
    authorization: str | None = field(repr=False)


def address(url: str) -> Address:
    """Split `https://user:password@host/path`."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isascii() or not url.isprintable() or " " in url:
        raise InputError(
            "the store's URL must be like http://host:7878/path, with odd characters percent-encoded"
        )
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
    login = basic(unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Address(bare.geturl(), bare._replace(query="").geturl(), login)


def basic(user: str, password: str) -> str:
    """The Authorization header for a user and a password."""
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def failure(error: Exception) -> str:
    """Why a request failed, in none of the server's words: a server may echo what it was sent."""
    if isinstance(error, HTTPError):
        phrases = {status.value: status.phrase for status in HTTPStatus}
        return f"answered {error.code} {phrases.get(error.code, '')}".rstrip()
    cause = getattr(error, "reason", error)
    return f"did not answer: {getattr(cause, 'strerror', None) or type(cause).__name__}"


class _Client(SPARQLWrapper):
    authorization: str | None = None

    def _createRequest(self) -> Request:
        # SPARQLWrapper's own credentials would follow a redirect to any host.
        request = super()._createRequest()
        if self.authorization:
            request.add_unredirected_header("Authorization", self.authorization)
        return request


def query_endpoint(url: str, query: str, *, graph: str | None, triples: bool) -> Any:
    """The endpoint's answer, as pyoxigraph gives a local one. `triples` is for CONSTRUCT and DESCRIBE."""
    at = address(url)
    client = _Client(at.url, returnFormat=TURTLE if triples else JSON, defaultGraph=graph)
    client.authorization = at.authorization
    client.setMethod(POST)
    client.setOnlyConneg(True)
    client.setTimeout(TIMEOUT)
    client.setQuery(query)
    try:
        response = client.query().response
        if triples:
            return parse(response, RdfFormat.TURTLE)
        return parse_query_results(response, QueryResultsFormat.JSON)
    except SPARQLWrapperException as error:
        cause = error.__context__
        raise QueryError(f"{at.shown} {failure(cause if isinstance(cause, HTTPError) else error)}") from None
    except (OSError, HTTPException) as error:
        raise QueryError(f"{at.shown} {failure(error)}") from None
    except SyntaxError:
        raise QueryError(f"{at.shown} gave no SPARQL results: is it the query endpoint?") from None
