"""Sends each request to the site whose root its path starts with. Routes then see the rest of the path."""

from contextvars import ContextVar

from starlette.types import ASGIApp, Receive, Scope, Send

from lexicon.web.site import Sites

# The root of the site that this request came to, which its links start with.
ROOT = ContextVar("root", default="")


class Roots:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp, sites: Sites) -> None:
        self._app, self._sites = app, sites

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            first, *others = self._sites.all
            site = next((site for site in others if f"{scope['path']}/".startswith(f"{site.root}/")), first)
            scope = {
                **scope,
                "path": scope["path"].removeprefix(site.root) or "/",
                "raw_path": scope["raw_path"].removeprefix(site.root.encode()) or b"/",
                "state": {"site": site},
            }
            ROOT.set(site.root)
        await self._app(scope, receive, send)
