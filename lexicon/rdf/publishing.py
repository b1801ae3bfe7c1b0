"""Loads a lexicon into a triple store by the SPARQL 1.1 Graph Store Protocol, in bounded requests.

The protocol replaces a graph at one stroke only within one request. So a larger lexicon goes into a draft
graph, which a SPARQL update then moves into place. A store that takes no updates is written directly, and
gets its old graph back if that fails.
"""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http.client import HTTPException
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPRedirectHandler, Request, build_opener

from pyoxigraph import NamedNode

from lexicon import progress
from lexicon.errors import InputError, LexiconError
from lexicon.rdf.endpoints import TIMEOUT, Address, address, basic, failure
from lexicon.rdf.pieces import pieces

REQUEST_BYTES = 4 << 20
_ADVICE = {
    401: ". Set LEXICON_STORE_USER and LEXICON_STORE_PASSWORD, or LEXICON_STORE_TOKEN",
    404: ". Give the URL of the graph store, such as http://localhost:7878/store",
    **dict.fromkeys((301, 302, 303, 307, 308), ". A redirect is never followed: give the final URL"),
}


class PublishError(LexiconError):
    """A store refused a request, or could not be reached. `status` is its HTTP status, if it gave one."""

    status: int | None = None


def publish(
    turtle_path: str | Path,
    url: str,
    *,
    graph: str,
    update_url: str | None = None,
    request_bytes: int = REQUEST_BYTES,
) -> None:
    """Replace the named `graph` of the graph store at `url` with a lexicon's Turtle.

    `update_url` is the store's SPARQL update endpoint: by default `update` beside `url`, as in Oxigraph and
    Fuseki. Credentials come from LEXICON_STORE_USER and LEXICON_STORE_PASSWORD, or from LEXICON_STORE_TOKEN.
    """
    try:
        target = NamedNode(graph)
    except ValueError as error:
        raise InputError(f"the graph's name must be an IRI, and {graph!r} is none: {error}") from error
    path, store = Path(turtle_path), _Remote(url, update_url)
    parts = pieces(path, request_bytes)
    opening = list(islice(parts, 2))
    with progress.task("Publishing", path.stat().st_size) as advance:
        bodies = _reported(chain(opening, parts), advance)
        draft = NamedNode(f"urn:uuid:{uuid.uuid4()}")
        if len(opening) < 2:
            store.fill(target, bodies)
        elif store.takes_updates(draft):
            _by_draft(store, target, draft, bodies)
        else:
            _directly(store, target, bodies, request_bytes)


def _reported(bodies: Iterable[bytes], advance: progress.Advance) -> Iterator[bytes]:
    for body in bodies:
        yield body
        advance(len(body))


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


class _Remote:
    """A graph store and its update endpoint."""

    def __init__(self, url: str, update_url: str | None) -> None:
        self.store = address(url)
        self.updates = address(update_url or urljoin(self.store.url, "update"))
        self.authorization = self.store.authorization or _authorization()
        self.update_url_given = update_url is not None

    def fill(self, graph: NamedNode, bodies: Iterable[bytes]) -> None:
        for place, body in enumerate(bodies):
            self.request("POST" if place else "PUT", graph, body).close()

    def request(self, method: str, graph: NamedNode, body: bytes | None = None) -> IO[bytes]:
        url = self.store.url + ("&" if "?" in self.store.url else "?") + urlencode({"graph": graph.value})
        headers = {"Content-Type": "text/turtle"} if body is not None else {"Accept": "application/n-triples"}
        return self._send(self.store, Request(url, body, headers, method=method))

    def update(self, text: str) -> None:
        headers = {"Content-Type": "application/sparql-update"}
        self._send(self.updates, Request(self.updates.url, text.encode(), headers)).close()

    def takes_updates(self, unused: NamedNode) -> bool:
        """Whether an update reaches this very store: a graph that the one makes, the other must see."""
        try:
            self.update(f"INSERT DATA {{ GRAPH {unused} {{ {unused} {unused} {unused} }} }}")
        except PublishError:
            if self.update_url_given:
                raise
            return False
        try:
            with self.request("GET", unused) as answer:
                return unused.value.encode() in answer.read(1000)
        except PublishError:
            return False
        finally:
            self.update(f"DROP SILENT GRAPH {unused}")

    def _send(self, to: Address, request: Request) -> IO[bytes]:
        if authorization := to.authorization or self.authorization:
            request.add_unredirected_header("Authorization", authorization)
        try:
            return build_opener(_NoRedirects).open(request, timeout=TIMEOUT)
        except (OSError, HTTPException) as error:
            status = error.code if isinstance(error, HTTPError) else None
            refusal = PublishError(f"{to.shown} {failure(error)}{_ADVICE.get(status or 0, '')}")
            refusal.status = status
            raise refusal from None


def _authorization() -> str | None:
    if token := os.environ.get("LEXICON_STORE_TOKEN", "").strip():
        if not (token.isascii() and token.isprintable()):
            raise InputError("LEXICON_STORE_TOKEN has a character that no token has")
        return f"Bearer {token}"
    user = os.environ.get("LEXICON_STORE_USER")
    return basic(user, os.environ.get("LEXICON_STORE_PASSWORD", "")) if user else None


def _by_draft(store: _Remote, target: NamedNode, draft: NamedNode, bodies: Iterable[bytes]) -> None:
    try:
        store.fill(draft, bodies)
        store.update(f"MOVE {draft} TO {target}")
    except BaseException:
        with suppress(PublishError):
            store.request("DELETE", draft).close()
        raise


def _directly(store: _Remote, target: NamedNode, bodies: Iterable[bytes], request_bytes: int) -> None:
    backup = _download(store, target)
    try:
        store.fill(target, bodies)
    except BaseException as error:
        if backup is None:
            with suppress(PublishError):
                store.request("DELETE", target).close()
            raise
        try:
            with backup.open("rb") as file:
                old = iter(lambda: b"".join(file.readlines(request_bytes)), b"")
                store.fill(target, chain([next(old, b"")], old))
        except PublishError:
            raise PublishError(f"{error}. The graph is incomplete, and what it held is in {backup}") from None
        backup.unlink()
        raise
    if backup:
        backup.unlink()


def _download(store: _Remote, graph: NamedNode) -> Path | None:
    """What the graph holds, in a file of N-Triples; None if there is no such graph."""
    try:
        answer = store.request("GET", graph)
    except PublishError as error:
        if error.status == 404:
            return None
        raise
    with answer, tempfile.NamedTemporaryFile(prefix="graph-", suffix=".nt", delete=False) as file:
        try:
            shutil.copyfileobj(answer, file)
        except (OSError, HTTPException) as error:
            Path(file.name).unlink()
            raise PublishError(
                f"cannot keep a copy of the old graph: {store.store.shown} {failure(error)}"
            ) from None
    return Path(file.name)
