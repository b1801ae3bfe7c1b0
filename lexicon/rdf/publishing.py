"""Loads a lexicon into a triple store by the SPARQL 1.1 Graph Store Protocol, in bounded requests.

It goes into a draft graph, which one SPARQL update then moves into place. A store that takes no updates is
written directly, but only once a copy of its old graph is proved whole. It gets that back after a failure.
"""

import os
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from pyoxigraph import NamedNode, RdfFormat, parse, serialize

from lexicon import progress
from lexicon.errors import InputError, LexiconError, QueryError
from lexicon.rdf.connections import Connection, Login, StoreError
from lexicon.rdf.endpoints import Endpoint
from lexicon.rdf.pieces import pieces
from lexicon.rdf.vocabulary import graph_name

REQUEST_BYTES = 4 << 20
# The names of the services beside a graph store: in Oxigraph and Fuseki, then in Virtuoso and others.
_UPDATE_SERVICES = ("update", "sparql-auth", "sparql")
_QUERY_SERVICES = ("query", "sparql")
# How long Ctrl-C waits for the request that is under way: for a piece, and for the final move.
_PIECE_SECONDS, _MOVE_SECONDS = 10, 60
_ADVICE = {
    **dict.fromkeys(
        (401, 403), ". Set LEXICON_STORE_USER and LEXICON_STORE_PASSWORD, or LEXICON_STORE_TOKEN"
    ),
    **dict.fromkeys(
        (400, 404, 405, 501),
        ". The URL must be the graph store's: /store in Oxigraph, /sparql-graph-crud-auth in Virtuoso",
    ),
    **dict.fromkeys((301, 302, 303, 307, 308), ". A redirect is never followed: give the final URL"),
}


class PublishError(LexiconError):
    """A lexicon could not be published."""


def publish(
    turtle_path: str | Path,
    url: str,
    *,
    graph: str,
    update_url: str | None = None,
    request_bytes: int = REQUEST_BYTES,
) -> None:
    """Replace the named `graph` of the graph store at `url` with a lexicon's Turtle.

    `update_url` is the store's SPARQL update endpoint, which by default is looked for beside `url`.
    Credentials come from LEXICON_STORE_USER and LEXICON_STORE_PASSWORD, or from LEXICON_STORE_TOKEN.
    Raises PublishError, which says what is left to do if the old graph is not as it was.
    """
    path, target, store = Path(turtle_path), graph_name(graph), _GraphStore(Connection(url, _login()))
    given = Connection(update_url, store.connection.login) if update_url else None
    try:
        store.find_services(given)
        with progress.task("Publishing", path.stat().st_size) as advance:
            bodies = _reported(pieces(path, request_bytes), advance)
            if store.updates:
                _by_draft(store, store.updates, target, bodies)
            else:
                _directly(store, target, bodies, request_bytes)
    except StoreError as error:
        raise PublishError(f"{error}{_ADVICE.get(error.status or 0, '')}") from None


def _reported(bodies: Iterable[bytes], advance: progress.Advance) -> Iterator[bytes]:
    for body in bodies:
        yield body
        advance(len(body))


def _login() -> Login | None:
    if token := os.environ.get("LEXICON_STORE_TOKEN", "").strip():
        if not (token.isascii() and token.isprintable()):
            raise InputError("LEXICON_STORE_TOKEN has a character that no token has")
        return Login(None, token)
    user = os.environ.get("LEXICON_STORE_USER")
    return Login(user, os.environ.get("LEXICON_STORE_PASSWORD", "")) if user else None


class _GraphStore:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.queries: Endpoint | None = None
        self.updates: Connection | None = None

    def fill(self, graph: NamedNode, bodies: Iterable[bytes]) -> None:
        for place, body in enumerate(bodies):
            if place and not body:
                continue
            method, headers = "POST" if place else "PUT", {"Content-Type": "text/turtle"}
            send = partial(self.connection.download, method, graph.value, content=body, headers=headers)
            _finish(send, _PIECE_SECONDS)

    def read(self, graph: NamedNode) -> IO[bytes] | None:
        """What the store gives of a graph, as N-Triples or Turtle; None if it has no such graph."""
        try:
            accept = {"Accept": "application/n-triples, text/turtle;q=0.9"}
            return self.connection.download("GET", graph.value, headers=accept)[1]
        except StoreError as error:
            if error.status == 404:
                return None
            raise

    def size_as_read(self, graph: NamedNode) -> int:
        try:
            return sum(1 for _ in parse(self.read(graph) or b"", RdfFormat.TURTLE))
        except SyntaxError:
            raise StoreError(f"{self.connection} gave no graph: is it the graph store?") from None

    def size_as_counted(self, graph: NamedNode) -> int | None:
        """The number of triples, if the store has a query service. No cap on rows cuts a count."""
        with suppress(QueryError):
            return self.queries.count(f"GRAPH {graph} {{ ?s ?p ?o }}") if self.queries else None
        return None

    def delete(self, graph: NamedNode) -> None:
        with suppress(StoreError), self.connection.request("DELETE", graph.value):
            pass

    @contextmanager
    def scratch(self) -> Iterator[NamedNode]:
        """A new graph's name. The graph is deleted afterwards."""
        graph = _new_graph()
        try:
            yield graph
        finally:
            self.delete(graph)

    def find_services(self, updates: Connection | None) -> None:
        """Find the services that reach this very store: they must see a graph that it has just made."""
        self.read(_new_graph())  # a query endpoint refuses this, where a PUT would hang Virtuoso's
        with self.scratch() as made, self.scratch() as moved:
            self.fill(made, [_triple_of(made)])
            if not self.size_as_read(made):
                raise StoreError(f"{self.connection} does not keep what it is sent: is it the graph store?")
            for name in _QUERY_SERVICES:
                self.queries = Endpoint(self.connection.beside(name))
                if self.size_as_counted(made) == 1:
                    break
                self.queries = None
            for service in [updates] if updates else map(self.connection.beside, _UPDATE_SERVICES):
                try:
                    _move(service, made, moved)
                except StoreError:
                    if updates:
                        raise
                if self.size_as_read(moved):
                    self.updates = service
                    return
        if updates:
            raise StoreError(f"updates at {updates} do not reach the graphs of {self.connection}")


def _finish(write: Callable[[], object], seconds: float) -> None:
    """Make a request. Ctrl-C waits up to `seconds` for it, or the store would write during our clean-up."""
    outcome: Future[object] = Future()

    def run() -> None:
        try:
            outcome.set_result(write())
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, daemon=True).start()
        outcome.result()
    except KeyboardInterrupt:
        deadline = time.monotonic() + seconds
        while not outcome.done() and (left := deadline - time.monotonic()) > 0:
            with suppress(KeyboardInterrupt):
                wait([outcome], left)
        if outcome.done():
            outcome.result()
        raise


def _new_graph() -> NamedNode:
    return NamedNode(f"urn:uuid:{uuid.uuid4()}")


def _triple_of(graph: NamedNode) -> bytes:
    return f"{graph} {graph} {graph} .\n".encode()


def _move(service: Connection, source: NamedNode, target: NamedNode) -> None:
    service.download("POST", data={"update": f"MOVE {source} TO {target}"})[1].close()


def _by_draft(store: _GraphStore, updates: Connection, target: NamedNode, bodies: Iterable[bytes]) -> None:
    draft = _new_graph()
    try:
        store.fill(draft, bodies)
        before = store.size_as_counted(target)
    except BaseException:
        store.delete(draft)
        raise
    try:
        _finish(partial(_move, updates, draft, target), _MOVE_SECONDS)
    except StoreError as error:
        may_be_running = error.status in (None, 502, 504)
        was_refused = (error.status or 500) < 500
        can_check = not may_be_running and before is not None
        if was_refused or (can_check and store.size_as_counted(target) == before):
            store.delete(draft)
            raise
        raise PublishError(
            f"{error}. The graph may be incomplete: publish again. If the store still has the draft, "
            f"the update MOVE {draft} TO {target} also completes it"
        ) from None


def _directly(store: _GraphStore, target: NamedNode, bodies: Iterable[bytes], request_bytes: int) -> None:
    backup = _whole_copy(store, target, request_bytes)
    try:
        store.fill(target, bodies)
    except BaseException as error:
        if backup is None:
            store.delete(target)
            raise
        try:
            store.fill(target, _parts(backup, request_bytes))
        except (StoreError, KeyboardInterrupt):
            cause = str(error) or "publishing was interrupted"
            raise PublishError(f"{cause}. The graph is incomplete, and what it held is in {backup}") from None
        backup.unlink()
        raise
    if backup:
        backup.unlink()


def _whole_copy(store: _GraphStore, graph: NamedNode, request_bytes: int) -> Path | None:
    """All that the graph holds, in a file of N-Triples; None if it holds nothing."""
    expected, given = store.size_as_counted(graph), store.read(graph)
    handle, name = tempfile.mkstemp(prefix="graph-", suffix=".nt")
    backup, is_kept = Path(name), False
    try:
        with os.fdopen(handle, "wb") as file, suppress(SyntaxError):  # what is cut short fails the proof
            serialize(parse(given or b"", RdfFormat.TURTLE), file, RdfFormat.N_TRIPLES)
        with backup.open("rb") as lines:
            size = sum(1 for _ in lines)
        if not expected and not given:
            return None
        if not (size == expected if expected else _gives_more(store, graph, backup, size, request_bytes)):
            raise PublishError(
                f"nothing was changed: {store.connection} gave {size:,} triples of the old graph, which may "
                "not be all, so a failure could lose it. Give --update-url, or a new --graph"
            )
        is_kept = True
        return backup
    finally:
        if not is_kept:
            backup.unlink()


def _gives_more(store: _GraphStore, graph: NamedNode, copy: Path, size: int, request_bytes: int) -> bool:
    """Whether the store gives the same again, and a larger graph whole: then no cap has cut the copy."""
    with store.scratch() as larger:
        store.fill(larger, chain(_parts(copy, request_bytes), [_triple_of(larger)]))
        return store.size_as_read(larger) == size + 1 and store.size_as_read(graph) == size


def _parts(triples: Path, request_bytes: int) -> Iterator[bytes]:
    """N-Triples in bounded requests. Those with blank nodes go in one, where a label is one node."""
    blank: list[bytes] = []
    with triples.open("rb") as file:
        while lines := file.readlines(request_bytes):
            blank += [line for line in lines if b"_:" in line]
            yield b"".join(line for line in lines if b"_:" not in line)
    yield b"".join(blank)
