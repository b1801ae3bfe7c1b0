"""`serve`: one server for a lexicon's endpoint, API and explorer."""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from lexicon import progress
from lexicon.api.lexicon import Lexicon
from lexicon.errors import InputError, LexiconError
from lexicon.rdf.details import given_details
from lexicon.views.snapshot import one_or_more
from lexicon.web import (
    annotate,
    compare,
    editing,
    endpoint,
    iris,
    pages,
    queries,
    review,
    senses,
    terms,
    translations,
    vocabularies,
)
from lexicon.web.access import Access, needed_token
from lexicon.web.api import api, status_of
from lexicon.web.guards import Guards, origin
from lexicon.web.negotiation import HTML, best
from lexicon.web.pool import Limits
from lexicon.web.rendering import page, rendered
from lexicon.web.roots import Roots
from lexicon.web.site import Sites, site_of

_LARGEST_REQUEST = 2_000_000


def serve(
    path: str | Path | Lexicon | Iterable[str | Path | Lexicon],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    edit: bool = False,
    token: str | None = None,
    cors: Iterable[str] = (),
    allow_hosts: Iterable[str] = (),
    limits: Limits | None = None,
    title: str | None = None,
    creator: str | None = None,
    licence: str | None = None,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Serve a lexicon's explorer, SPARQL endpoint and JSON API, until Ctrl-C.

    Args:
        path: A lexicon or its folder, or a list of them. These share one graph, and show their translations.
        host: The address to listen on. `0.0.0.0` lets other machines in.
        port: The port. 0 takes any that is free.
        edit: Allow decisions, and show the review queue.
        token: What a decision must come with. Where other machines can reach the server there is always one:
            by default, that in the lexicon's file `.lexicon/token`.
        cors: The sites whose pages may use the server, such as `https://example.org`.
        allow_hosts: The server's own names, besides `localhost` and `host`.
        limits: What one query may take.
        title: The dataset's title, in place of the build's.
        creator: Who made it: a name, or an address such as an ORCID.
        licence: Its licence: a URL, or a name such as `CC-BY-4.0`.
        on_ready: Is called with the URL once the server listens.

    Raises:
        InputError: The folder holds no lexicon, the port is taken, or `cors` is `*` together with `edit`.
    """
    running = serving(
        path,
        host=host,
        port=port,
        edit=edit,
        token=token,
        cors=cors,
        allow_hosts=allow_hosts,
        limits=limits,
        title=title,
        creator=creator,
        licence=licence,
    )
    with suppress(KeyboardInterrupt), running as url:
        if on_ready:
            on_ready(url)
        while True:
            time.sleep(3600)


@contextmanager
def serving(
    path: str | Path | Lexicon | Iterable[str | Path | Lexicon],
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    edit: bool = False,
    token: str | None = None,
    cors: Iterable[str] = (),
    allow_hosts: Iterable[str] = (),
    limits: Limits | None = None,
    title: str | None = None,
    creator: str | None = None,
    licence: str | None = None,
) -> Iterator[str]:
    """Serve a lexicon in a thread, while a `with` block runs.

    Args:
        path: A lexicon or its folder, or a list of them. These share one graph, and show their translations.
        host: The address to listen on. `0.0.0.0` lets other machines in.
        port: The port. 0 takes any that is free.
        edit: Allow decisions, and show the review queue.
        token: What a decision must come with. Where other machines can reach the server there is always one:
            by default, that in the lexicon's file `.lexicon/token`.
        cors: The sites whose pages may use the server, such as `https://example.org`.
        allow_hosts: The server's own names, besides `localhost` and `host`.
        limits: What one query may take.
        title: The dataset's title, in place of the build's.
        creator: Who made it: a name, or an address such as an ORCID.
        licence: Its licence: a URL, or a name such as `CC-BY-4.0`.

    Yields:
        The server's URL.

    Raises:
        InputError: The folder holds no lexicon, the port is taken, or `cors` is `*` together with `edit`.

    >>> import lexicon
    >>> with serving("out") as url:
    ...     lexicon.query(f"{url}/sparql", "ASK { ?entry rdfs:label 'cane da caccia'@it }").to_polars().item()
    True
    """
    allow_hosts = one_or_more(allow_hosts)
    origins = [origin(typed) for typed in one_or_more(cors)]
    if edit and "*" in origins:
        raise InputError("with --edit, `--cors *` would let any site change the lexicon: name the sites")
    lexicons = [each if isinstance(each, Lexicon) else Lexicon(each) for each in one_or_more(path)]
    details = given_details(title, creator, licence)
    with _listening(host, port) as listener:
        access = Access(edit, needed_token(lexicons[0].path, host, allow_hosts, token) if edit else None)
        with progress.task("Reading the lexicon"):
            sites = Sites(lexicons, details, access=access, limits=limits or Limits())
        app = Guards(_application(sites, origins), hosts=[host, *allow_hosts], origins=origins, edit=edit)
        config = uvicorn.Config(
            app, lifespan="on", ws="none", log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=asyncio.run, args=[_run(server, listener)], daemon=True)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


async def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    await server.serve([listener])
    # Uvicorn leaves open the connections whose requests it has had to cancel.
    for connection in list(server.server_state.connections):
        connection.transport.abort()
    await asyncio.sleep(0)


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        cure = "Choose another --port or --host"
        raise InputError(f"cannot listen on {host}, port {port}: {reason}. {cure}") from None
    # Connections inherit it. Without it, each small answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(sites: Sites, origins: list[str]) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        await sites.pool.close()

    routes = [
        *annotate.ROUTES,
        *compare.ROUTES,
        *editing.ROUTES,
        *endpoint.ROUTES,
        *pages.ROUTES,
        *queries.ROUTES,
        *review.ROUTES,
        *senses.ROUTES,
        *terms.ROUTES,
        *translations.ROUTES,
        *vocabularies.ROUTES,
        page("/api", lambda visit: visit.show("api.html", document=api.openapi())),
        Mount("/api", api),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        *iris.ROUTES,
    ]
    handlers = dict.fromkeys([HTTPException, LexiconError, OSError], _failure)
    routed = Starlette(
        routes=routes, exception_handlers=handlers, lifespan=lifespan, max_body_size=_LARGEST_REQUEST
    )
    app = Roots(routed, sites)
    if not origins:
        return app
    return CORSMiddleware(
        app, origins, allow_methods=["GET", "POST"], allow_headers=["Content-Type", "Authorization"]
    )


async def _failure(request: Request, error: Exception) -> Response:
    """The reason: as a page for a browser, and as plain text for a program."""
    if not isinstance(error, HTTPException):
        error = HTTPException(status_of(error), str(error))
    wants_page = best(request.headers.get("accept"), ["text/plain", HTML]) == HTML
    if wants_page and "bare" not in request.query_params:
        edit = site_of(request).access.edit
        response = rendered(request, "error.html", error.status_code, error=error, edit=edit)
        response.headers.update(error.headers or {})
        return response
    return PlainTextResponse(f"{error.detail}\n", error.status_code, error.headers)
