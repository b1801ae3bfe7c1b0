"""A few worker processes for SPARQL. One that passes a limit, or whose client has gone, is killed.

A general pool, such as Pebble, has no limit on memory, and starts all its workers at once.
"""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil
from starlette.exceptions import HTTPException

from lexicon.errors import InputError
from lexicon.web.worker import Job

_WORKERS = 4
_WATCH_SECONDS = 0.05
Gone = Callable[[], Awaitable[bool]]


@dataclass(frozen=True)
class Limits:
    """What one query to the server may take.

    Attributes:
        seconds: Its time.
        result: The size of its result, in megabytes.
        memory: The memory of its process, in megabytes.
    """

    seconds: float = 30
    result: float = 50
    memory: float = 1500

    def __post_init__(self) -> None:
        if not all(0 < limit < 1e9 for limit in (self.seconds, self.result, self.memory)):
            raise InputError("the limits on a query's time, result and memory must be numbers above 0")


@dataclass(frozen=True)
class Reply:
    """A query's result. `left_out` counts the rows past those that the job asked for."""

    body: bytes
    type: str
    is_graph: bool
    left_out: int = 0


class Pool:
    """Workers start when first needed, and the one that was used last is used next: its caches are warm."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._turns = asyncio.Semaphore(_WORKERS)
        self._idle: list[asyncio.subprocess.Process] = []

    async def run(self, job: Job, gone: Gone) -> Reply:
        """The job's result, or an HTTPException with the reason. OSError says that the store failed."""
        try:
            async with asyncio.timeout(2 * self.limits.seconds + 5):
                await self._turns.acquire()
        except TimeoutError:
            reason = "too many queries are waiting: try again"
            raise HTTPException(503, reason, {"Retry-After": "10"}) from None
        try:
            head, body = await self._run(job, gone)
        finally:
            self._turns.release()
        if (status := head.pop("status")) == 503:
            raise OSError(body.decode())
        if status != 200:
            raise HTTPException(status, body.decode())
        return Reply(body, **head)

    async def _run(self, job: Job, gone: Gone) -> tuple[dict, bytes]:
        self._idle = [worker for worker in self._idle if worker.returncode is None]
        worker = self._idle.pop() if self._idle else await _started()
        # The query runs in this task and the watch in another: a switch of task waits behind other requests.
        watch, is_reusable = asyncio.create_task(self._watch(worker, gone)), False
        try:
            found = await _ask(worker, job)
            # Memory that a large query took is seldom given back, and would count against the next.
            is_reusable = not watch.done() and _megabytes(worker) < self.limits.memory / 2
            return found
        except (EOFError, ConnectionError):
            reason = watch.result() if watch.done() else "the query crashed the query engine: simplify it"
            raise HTTPException(422, reason) from None
        finally:
            watch.cancel()
            if is_reusable:
                self._idle.append(worker)
            else:
                await _end(worker)

    async def _watch(self, worker: asyncio.subprocess.Process, gone: Gone) -> str:
        """Kill the worker when it must stop, and say why."""
        limits, deadline, reason = self.limits, time.monotonic() + self.limits.seconds, ""
        while not reason:
            await asyncio.sleep(_WATCH_SECONDS)
            if time.monotonic() > deadline:
                reason = f"the query was stopped at the time limit of {limits.seconds:g} s"
            elif _megabytes(worker) > limits.memory:
                reason = f"the query was stopped at the memory limit of {limits.memory:g} MB"
            elif await gone():
                reason = "the client has gone"
        _kill(worker)
        return reason

    async def close(self) -> None:
        """End the idle workers. A busy one ends with its request."""
        while self._idle:
            await _end(self._idle.pop())


async def _started() -> asyncio.subprocess.Process:
    pipe = asyncio.subprocess.PIPE
    # -P: the user's folder may hold a module that is named like one of ours.
    worker = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "lexicon.web.worker", stdin=pipe, stdout=pipe
    )
    assert worker.stdout
    if not await worker.stdout.readline():
        raise OSError("no process for queries could be started")
    return worker


async def _ask(worker: asyncio.subprocess.Process, job: Job) -> tuple[dict, bytes]:
    assert worker.stdin and worker.stdout
    worker.stdin.write(json.dumps(job).encode() + b"\n")
    await worker.stdin.drain()
    head = json.loads(await worker.stdout.readuntil())
    return head, await worker.stdout.readexactly(head.pop("length"))


def _megabytes(worker: asyncio.subprocess.Process) -> float:
    try:
        return psutil.Process(worker.pid).memory_info().rss / 1e6
    except psutil.NoSuchProcess:
        return 0


def _kill(worker: asyncio.subprocess.Process) -> None:
    # `worker.kill` would reap a process that has just ended, and asyncio would report an unknown child.
    if worker.returncode is None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(worker.pid).kill()


async def _end(worker: asyncio.subprocess.Process) -> None:
    _kill(worker)
    assert worker.stdout
    await worker.stdout.read()  # asyncio waits for the pipe to be empty
    await worker.wait()
