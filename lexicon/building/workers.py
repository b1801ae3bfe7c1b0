"""Where the work of a build runs: on this machine's cores, or on a Dask cluster."""

import gc
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from lexicon.errors import InputError, LexiconError, ResourceError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_MOST_THREADS = 4
_ENVIRONMENT = {
    **dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
    # glibc would give each large array back to the system, and fault the next one's pages in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None: one for each core), or the workers of the Dask `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"the number of jobs must be 1 or more, not {self.jobs}")

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The function's results in order. Only a few items are read ahead, so memory stays bounded."""
        items = iter(items)
        first = list(islice(items, 2))
        items = chain(first, items)
        if self.scheduler:
            return _on_cluster(self.scheduler, function, items)
        if len(first) < 2 or self.jobs == 1:  # starting processes would cost more than it saves
            return map(function, items)
        return _on_cores(self.jobs, function, items)

    def threads(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `map`, in this process: for work in Polars and NumPy on tables too large to send."""
        count = min(self.jobs or os.cpu_count() or 1, _MOST_THREADS)
        with ThreadPoolExecutor(count) as pool:
            yield from _in_order(pool, function, iter(items), ahead=count - 1)


def _on_cores(
    jobs: int | None, function: Callable[[Item], Result], items: Iterator[Item]
) -> Iterator[Result]:
    from joblib import cpu_count
    from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

    jobs = jobs or cpu_count()
    # loky replaces a worker that has grown or has been idle. No work is lost, so there is nothing to tell.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    # joblib.Parallel would read every item ahead of a slow consumer, and read them in another thread.
    executor = get_reusable_executor(
        jobs, env=_ENVIRONMENT, initializer=_start_worker, initargs=(os.getpid(),)
    )
    try:
        yield from _in_order(executor, function, items, ahead=2 * jobs)
    except BrokenProcessPool as error:
        cure = "run the command again to resume, with fewer --jobs if memory ran out"
        raise LexiconError(f"a worker process was killed: {cure}") from error


def _start_worker(parent: int) -> None:
    gc.set_threshold(100_000)  # its many tuples and strings hold no cycles, and are not worth scanning often
    _end_with_parent(parent)


def _end_with_parent(parent: int) -> None:
    """A worker would otherwise outlive a build that was killed, with all its memory."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(address: str, function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
    try:
        from distributed import Client
    except ImportError as error:
        raise ResourceError(
            "a scheduler needs Dask: install the extra, as in `pip install '.[dask]'`"
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        executor = client.get_executor(pure=False)
        yield from _in_order(executor, function, items, ahead=2 * max(1, sum(client.nthreads().values())))


def _in_order(
    executor: Executor, function: Callable[[Item], Result], items: Iterator[Item], *, ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            # The partial hides the item from Dask, which would search it for futures and rebuild its tuples.
            pending.append(executor.submit(partial(function, item)))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
