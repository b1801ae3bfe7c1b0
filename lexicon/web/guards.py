"""Keeps other sites out. A page on any site can make a browser send requests to this machine."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexicon.errors import InputError

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


def origin(typed: str) -> str:
    """An origin as browsers write it.

    >>> origin("https://Yasgui.example:443/")
    'https://yasgui.example'
    """
    if typed == "*":
        return typed
    scheme, _, host = typed.lower().removesuffix("/").partition("://")
    if scheme not in ("http", "https") or not host or set(host) & set("/*?#@ "):
        raise InputError(
            f"{typed!r} is not an origin: write it as in https://example.org or http://localhost:3000"
        )
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


class Guards:
    """ASGI middleware. `hosts` are the server's names, and `origins` the sites that may use it."""

    def __init__(self, app: ASGIApp, *, hosts: Collection[str], origins: Collection[str], edit: bool) -> None:
        # A decision must show at once. Going back, a browser takes a page from its cache even with no-cache.
        self._headers = [(b"cache-control", b"no-store" if edit else b"no-cache"), *_HEADERS]
        self._app, self._origins = app, origins
        self._hosts = {"localhost", *(_name(host) for host in hosts)} - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
            await send(message)

        app = self._app
        if scope["type"] == "http" and (reason := self._refusal(scope["method"], Headers(scope=scope))):
            app = PlainTextResponse(reason + "\n", 403)
        await app(scope, receive, guarded)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        host, sender = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(_name(host)):
            return "this server does not answer to that name: add it with --allow-host"
        if sender and (sender in self._origins or "*" in self._origins):
            return None
        is_foreign = sender not in (None, f"http://{host}", f"https://{host}")
        # A link from another site may open a page: that site cannot read it.
        is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if is_foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link):
            return "other sites may not use this server: name the site with --cors"
        return None

    def _is_ours(self, name: str | None) -> bool:
        """Another site can point its own name at this machine (DNS rebinding). It cannot own an address."""
        try:
            return name in self._hosts or bool(ip_address(name or ""))
        except ValueError:
            return False


def _name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
