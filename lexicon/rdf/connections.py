"""HTTP to a triple store, for queries and for publishing: its address, logging in, and why it refused."""

from __future__ import annotations

import re
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from html import unescape
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import urlencode

import httpx2

from lexicon.errors import InputError, LexiconError

_TIMEOUT = httpx2.Timeout(600, connect=30)
_REASON_LENGTH = 300
_BYTES_IN_MEMORY = 1 << 24


class _Body(SpooledTemporaryFile[bytes]):
    """A downloaded answer. Its rows are read lazily, and it closes when their reader lets go of it."""

    def __del__(self) -> None:
        self.close()


class StoreError(LexiconError):
    """A store refused a request, or could not be reached. `status` is its HTTP status, if it gave one."""

    def __init__(self, reason: str, status: int | None = None, location: str | None = None) -> None:
        super().__init__(reason)
        self.status, self.location = status, location


@dataclass(frozen=True)
class Login:
    """A user with a password, or else a bearer token."""

    user: str | None
    secret: str = field(repr=False)


class Connection:
    """Requests to one URL. They follow no redirect, so that credentials go nowhere else.

    A `user:password@` in the URL takes the place of `login`. Raises InputError for a malformed URL.
    """

    def __init__(self, url: str, login: Login | None = None) -> None:
        try:
            parsed = httpx2.URL(url)
            is_usable = parsed.scheme in ("http", "https") and parsed.host and 0 < (parsed.port or 1) < 2**16
        except (httpx2.InvalidURL, ValueError):
            is_usable = False
        if not is_usable or " " in url:
            raise InputError("the store's URL must be like http://host:7878/path, with %20 for a space")
        self.login = Login(parsed.username, parsed.password) if parsed.username else login
        self.url = parsed.copy_with(userinfo=b"", fragment=None)
        self._auth: httpx2.Auth | None = None

    def __str__(self) -> str:
        """The URL without its query string, which may hold a key."""
        return str(self.url.copy_with(query=None))

    def beside(self, name: str) -> Connection:
        """The service with this name in the same folder of the server, under the same login."""
        other = Connection(str(self.url.join(name)), self.login)
        other._auth = self._auth
        return other

    @contextmanager
    def request(self, method: str, graph: str | None = None, **options: Any) -> Iterator[httpx2.Response]:
        """A successful response, whose body is still to read. The options are those of `httpx2.Request`."""
        separator = "&" if self.url.query else "?"
        url = f"{self.url}{separator}{urlencode({'graph': graph})}" if graph else self.url
        try:
            with (
                httpx2.Client(verify=_tls(self.url.scheme), timeout=_TIMEOUT) as client,
                closing(self._send(client, client.build_request(method, url, **options))) as response,
            ):
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            reason = self._redacted(str(error) or "no reply")
            raise StoreError(f"{self} did not answer in full: {reason}") from None

    def download(
        self, method: str, graph: str | None = None, **options: Any
    ) -> tuple[httpx2.Headers, IO[bytes]]:
        """A response's headers, and its whole body in a temporary file."""
        with self.request(method, graph, **options) as response:
            body = _Body(_BYTES_IN_MEMORY)
            for block in response.iter_bytes():
                body.write(block)
            body.seek(0)
            return response.headers, body

    def _send(self, client: httpx2.Client, request: httpx2.Request) -> httpx2.Response:
        if self.login is None:
            return client.send(request, stream=True)
        user, secret = self.login.user, self.login.secret
        if user is None:
            request.headers["Authorization"] = f"Bearer {secret}"
            return client.send(request, stream=True)
        if self._auth is None:
            # Ask first: Basic would show the password, and Virtuoso answers it with no challenge.
            by_digest = _asks_for_digest(client.head(self.url))
            self._auth = (httpx2.DigestAuth if by_digest else httpx2.BasicAuth)(user, secret)
        response = client.send(request, auth=self._auth, stream=True)
        # A server may ask for a login only when it is written to.
        if isinstance(self._auth, httpx2.BasicAuth) and _asks_for_digest(response):
            response.close()
            self._auth = httpx2.DigestAuth(user, secret)
            response = client.send(request, auth=self._auth, stream=True)
        return response

    def _refusal(self, response: httpx2.Response) -> StoreError:
        status = response.status_code
        text = next(response.iter_text(20_000), "")
        if "html" in response.headers.get("content-type", ""):
            text = unescape(re.sub(r"(?is)<(head|script|style)\b.*?</\1>|<[^<>]*>", " ", text))
        # Virtuoso repeats the whole query after its reason.
        text = text.partition("SPARQL query:")[0]
        reason = self._redacted(text, response.request.headers.get("authorization"))
        said = f"{self} answered {status} {httpx2.codes.get_reason_phrase(status)}".rstrip()
        if response.next_request:
            return StoreError(said, status, str(response.next_request.url))
        return StoreError(f"{said}: {reason.rstrip('.')}" if reason else said, status)

    def _redacted(self, text: str, authorization: str | None = None) -> str:
        """A server's words on one line, without the secrets that it may have echoed."""
        secrets = [(authorization or "").partition(" ")[2], self.login.secret if self.login else ""]
        keys = [*self.url.params.values(), *re.findall("=([^&]*)", self.url.query.decode())]
        for secret in sorted(filter(None, [*secrets, *(key for key in keys if len(key) > 3)]), key=len)[::-1]:
            text = text.replace(secret, "***")
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:_REASON_LENGTH]


def _asks_for_digest(response: httpx2.Response) -> bool:
    challenges = response.headers.get_list("www-authenticate")
    return response.status_code == 401 and any(text.lower().startswith("digest ") for text in challenges)


@cache
def _tls(scheme: str) -> ssl.SSLContext:
    """Trusts the system's authorities, which include an institution's own. Plain HTTP need not load them."""
    return ssl.create_default_context() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
