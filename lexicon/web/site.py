"""What every route shares: the lexicons as they are now, and the pool that runs their queries."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexicon.api.lexicon import Lexicon
from lexicon.errors import ConflictError, InputError
from lexicon.views.catalogue import Catalogue
from lexicon.views.collection import Collection, Member
from lexicon.views.snapshot import Snapshot
from lexicon.views.stores import joint_store_path
from lexicon.web.access import Access
from lexicon.web.pool import Limits, Pool, Reply
from lexicon.web.reservations import Reservations
from lexicon.web.worker import Job

T = TypeVar("T")
_TRIES = 5


class Sites:
    """The lexicons of one server. The first is at its root, and each other one under its name."""

    def __init__(
        self, lexicons: Sequence[Lexicon], details: Mapping[str, str], *, access: Access, limits: Limits
    ) -> None:
        self.access, self.pool = access, Pool(limits)
        self._lexicons = [lexicon._tolerating_sheet_errors() for lexicon in lexicons]
        self._collection = Collection([lexicon.snapshot() for lexicon in self._lexicons], details)
        self._store: tuple[Collection | None, str] = None, ""
        self._storing = asyncio.Lock()
        roots = ["", *(f"/{member.about.name}" for member in self._collection.members[1:])]
        self.all = [Site(lexicon, root, self) for lexicon, root in zip(self._lexicons, roots, strict=True)]
        for member in self._collection.members:  # the first pairing is too slow for a page to wait on
            for other in member.foreign:
                member.translations(other)

    def collection(self) -> Collection:
        """The lexicons as they are now: the same object, until one of them changes."""
        if (snapshots := [lexicon.snapshot() for lexicon in self._lexicons]) != self._collection.snapshots:
            self._collection = Collection(snapshots, self._collection.details)
        return self._collection

    @property
    def has_latest_store(self) -> bool:
        return self._store[0] is self.collection()

    async def store(self) -> str:
        """The path of the store that has them all."""
        if self._store[0] is not (collection := self.collection()):
            async with self._storing:
                if self._store[0] is not collection:
                    path = await _derived(partial(joint_store_path, collection.snapshots, collection.details))
                    self._store = collection, str(path)
        return self._store[1]


class Site:
    """One lexicon, served under the path `root`. Builds and corrections may change it at any moment."""

    def __init__(self, lexicon: Lexicon, root: str, sites: Sites) -> None:
        self.lexicon, self.root, self.sites, self.access = lexicon, root, sites, sites.access
        self.reservations = Reservations()
        self._catalogue = self.lexicon.catalogue()
        self._pages: tuple[Collection | None, dict[object, Response]] = None, {}
        self._indexing = asyncio.Lock()
        self._is_warming = False
        # More threads would only take turns from the quick pages.
        self._slow_turns = asyncio.Semaphore(2)

    @property
    def member(self) -> Member:
        """The lexicon as it is now, among the others."""
        return self.sites.collection().members[self.sites.all.index(self)]

    @property
    def pages(self) -> dict[object, Response]:
        """The slow pages that were made since a lexicon last changed."""
        if self._pages[0] is not (collection := self.sites.collection()):
            self._pages = collection, {}
        return self._pages[1]

    async def read(self, work: Callable[[Catalogue], T], *, slow: bool = False) -> T:
        """Work on the catalogue. Quick work stays in the event loop, where each request has its turn."""

        async def attempt(snapshot: Snapshot) -> T:
            catalogue = await self._catalogue_of(snapshot)
            if not slow:
                return work(catalogue)
            async with self._slow_turns:
                return await asyncio.to_thread(work, catalogue)

        return await self._retrying(attempt)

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
        pool = self.sites.pool

        async def attempt(snapshot: Snapshot) -> Reply:
            job = Job(
                folder=str(self.sites.all[0].lexicon.path),
                store=await self.sites.store(),
                query=text,
                dataset=dataset,
                types=types,
                rows=rows,
                seconds=pool.limits.seconds,
                size=int(pool.limits.result * 1e6),
            )
            return await pool.run(job, request.is_disconnected)

        return await self._retrying(attempt)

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
        return await self._retrying(lambda _: asyncio.to_thread(self.lexicon.correct, phrase, action, **said))

    async def undo(self, request: Request, number: int, by: str | None = None) -> int:
        """Take a decision back, and give the number of the undo."""
        self.access.require(request)
        name = by or self.access.name(request)
        return await self._retrying(lambda _: asyncio.to_thread(self.lexicon.undo, number, by=name))

    async def warm(self) -> None:
        """Apply a correction while the user reads, so that the next page or query need not wait."""
        with suppress(HTTPException, InputError):  # the next request will report it
            await self.read(lambda catalogue: None)
            # In a run of corrections, only the latest state needs a store. A joint one takes a full load.
            if not self._is_warming and self.sites.collection().is_plain:
                self._is_warming = True
                try:
                    while not self.sites.has_latest_store:
                        await self._retrying(lambda _: self.sites.store())
                finally:
                    self._is_warming = False

    async def _retrying(self, attempt: Callable[[Snapshot], Awaitable[T]]) -> T:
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
                    self._catalogue = await _derived(self.lexicon.catalogue)
        return self._catalogue


async def _derived(make: Callable[[], T]) -> T:
    """A fault here, such as a damaged file, lies in the folder and not in the request."""
    try:
        return await asyncio.to_thread(make)
    except InputError as error:
        raise HTTPException(503, str(error)) from None


def site_of(request: Request) -> Site:
    """The site that a request came to."""
    return request.state.site
