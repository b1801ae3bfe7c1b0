"""What every route shares: the lexicon as it is now, and the pool that runs its queries."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexicon.api.lexicon import Lexicon
from lexicon.errors import ConflictError, InputError
from lexicon.views.catalogue import Catalogue
from lexicon.views.snapshot import Snapshot
from lexicon.views.stores import store_path
from lexicon.web.access import Access
from lexicon.web.dealer import Dealer
from lexicon.web.pool import Limits, Pool, Reply
from lexicon.web.worker import Job

T = TypeVar("T")
_TRIES = 5


class Site:
    """One lexicon, served. Builds and corrections may change it at any moment."""

    def __init__(self, lexicon: Lexicon, *, access: Access, limits: Limits) -> None:
        self.lexicon, self.access, self.pool = lexicon._bearing_slips(), access, Pool(limits)
        self.dealer = Dealer()
        self._catalogue = self.lexicon.catalogue()
        # The slow pages that were made from this catalogue.
        self.pages: dict[object, Response] = {}
        self._store: tuple[Snapshot | None, str] = None, ""
        self._indexing, self._storing = asyncio.Lock(), asyncio.Lock()
        self._is_warming = False
        # More threads would only take turns from the quick pages.
        self._slow_turns = asyncio.Semaphore(2)

    async def read(self, work: Callable[[Catalogue], T], *, slow: bool = False) -> T:
        """Work on the catalogue. Quick work stays in the event loop, where each request has its turn."""

        async def attempt(snapshot: Snapshot) -> T:
            catalogue = await self._catalogue_of(snapshot)
            if not slow:
                return work(catalogue)
            async with self._slow_turns:
                return await asyncio.to_thread(work, catalogue)

        return await self._steadily(attempt)

    async def query(
        self,
        request: Request,
        text: str,
        types: tuple[str | None, str | None],
        *,
        dataset: tuple[list[str], list[str]] | None = None,
        rows: int | None = None,
    ) -> Reply:
        """Run SPARQL within the limits. `worker.Job` describes the options."""
        limits = self.pool.limits

        async def attempt(snapshot: Snapshot) -> Reply:
            job = Job(
                folder=str(self.lexicon.path),
                store=await self._store_of(snapshot),
                query=text,
                dataset=dataset,
                types=types,
                rows=rows,
                seconds=limits.seconds,
                size=int(limits.result * 1e6),
            )
            return await self.pool.run(job, request.is_disconnected)

        return await self._steadily(attempt)

    async def correct(
        self,
        request: Request,
        phrase: str,
        action: str,
        values: Mapping[str, str],
        version: str | None = None,
    ) -> int:
        """Log a decision, and give its number. `values` may say `by` whom."""
        self.access.require(request)
        said: dict[str, Any] = {"by": self.access.name(request), **values, "version": version}
        return await self._steadily(lambda _: asyncio.to_thread(self.lexicon.correct, phrase, action, **said))

    async def undo(self, request: Request, number: int, by: str | None = None) -> int:
        """Take a decision back, and give the number of the undo."""
        self.access.require(request)
        name = by or self.access.name(request)
        return await self._steadily(lambda _: asyncio.to_thread(self.lexicon.undo, number, by=name))

    async def warm(self) -> None:
        """Apply a correction while the user reads, so that the next page or query need not wait."""
        with suppress(HTTPException, InputError):  # the next request will report it
            await self.read(lambda catalogue: None)
            if not self._is_warming:  # in a run of corrections, only the latest state needs a store
                self._is_warming = True
                try:
                    while self._store[0] is not self.lexicon.snapshot():
                        await self._steadily(self._store_of)
                finally:
                    self._is_warming = False

    async def _steadily(self, attempt: Callable[[Snapshot], Awaitable[T]]) -> T:
        """A build deletes the one before. Work that fails while the lexicon changes is done again."""
        for _ in range(_TRIES - 1):
            snapshot = self.lexicon.snapshot()
            try:
                return await attempt(snapshot)
            except Exception as error:
                is_final = isinstance(error, ConflictError) or (
                    isinstance(error, HTTPException) and error.status_code != 503
                )
                if is_final or self.lexicon.snapshot() == snapshot:
                    raise
        return await attempt(self.lexicon.snapshot())

    async def _catalogue_of(self, snapshot: Snapshot) -> Catalogue:
        if self._catalogue.snapshot is not snapshot:
            async with self._indexing:
                if self._catalogue.snapshot is not self.lexicon.snapshot():
                    self._catalogue, self.pages = await _derived(self.lexicon.catalogue), {}
        return self._catalogue

    async def _store_of(self, snapshot: Snapshot) -> str:
        if self._store[0] is not snapshot:
            async with self._storing:
                if self._store[0] is not snapshot:
                    self._store = snapshot, str(await _derived(partial(store_path, snapshot)))
        return self._store[1]


async def _derived(make: Callable[[], T]) -> T:
    """A fault here, such as a damaged file, lies in the folder and not in the request."""
    try:
        return await asyncio.to_thread(make)
    except InputError as error:
        raise HTTPException(503, str(error)) from None


def site_of(request: Request) -> Site:
    """The site that a request came to."""
    return request.state.site
