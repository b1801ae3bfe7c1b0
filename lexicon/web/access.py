"""Who may decide. A server that other machines can reach asks for a token, as Jupyter does."""

import os
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexicon.building.folder import Folder

_KEPT_SECONDS = 90 * 24 * 3600
_LONGEST_NAME = 80


def needed_token(folder: Path, host: str, names: Collection[str], given: str | None) -> str | None:
    """The token that decisions need: the `given` one, or the lexicon's own if other machines can come in.

    A server that has other `names` is behind a proxy. The lexicon's token is made at first use.
    """
    if given or (_is_loopback(host) and not names):
        return given or None
    file = Folder(folder).token
    if not file.exists() or not file.read_bytes().strip():
        with open(file, "w", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as new:
            new.write(secrets.token_hex(24))
    return file.read_text(encoding="utf-8").strip()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Access:
    """With `edit`, decisions are taken: from anyone, or only with the `token` if there is one."""

    edit: bool
    token: str | None = None

    def require(self, request: Request) -> None:
        """Refuse a request that may not decide, or read who decided what."""
        if not self.edit:
            raise HTTPException(403, "this lexicon is served read-only: start `lexicon serve` with --edit")
        header = request.headers.get("authorization", "").partition(" ")[2]
        if not (self.accepts(header) or self.accepts(cookie(request, "token"))):
            cure = "sign in at /login, or send the header `Authorization: token TOKEN`"
            raise HTTPException(401, f"this needs the server's token: {cure}", {"WWW-Authenticate": "Token"})

    def accepts(self, token: str) -> bool:
        """Whether this is the token, or none is needed."""
        return not self.token or secrets.compare_digest(token.strip().encode(), self.token.encode())

    def name(self, request: Request) -> str | None:
        """The name that the log gets. None stands for the system's name for the only user."""
        guest = f"guest {cookie(request, 'reviewer')[:4]}".strip()
        return cookie(request, "name")[:_LONGEST_NAME] or (guest if self.token else None)


def cookie(request: Request, name: str) -> str:
    """One of our cookies; empty if it is not set."""
    return unquote(request.cookies.get(_cookie_name(request, name), ""))


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """Scripts cannot read it, and other sites' forms do not send it."""
    is_secure = request.url.scheme == "https"
    response.set_cookie(
        _cookie_name(request, name), quote(value), _KEPT_SECONDS, secure=is_secure, httponly=True
    )


def _cookie_name(request: Request, name: str) -> str:
    """A browser shares a host's cookies among its ports, and each may serve another lexicon."""
    return f"lexicon-{request.url.port or ''}-{name}"
