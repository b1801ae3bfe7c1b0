"""Where the work of a build runs: on this machine's cores, or on a Dask cluster."""

import gc
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from lexicon.errors import InputError, LexiconError, ResourceError
from lexicon.threads import Item, Result, in_order

_CONNECT_SECONDS = 10
# An idle worker then ends, and so gives its models' memory back before the store is loaded.
_IDLE_SECONDS = 5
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
        jobs, timeout=_IDLE_SECONDS, env=_ENVIRONMENT, initializer=_start_worker, initargs=(os.getpid(),)
    )
    try:
        yield from in_order(executor, function, items, ahead=2 * jobs)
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
        yield from in_order(executor, function, items, ahead=2 * max(1, sum(client.nthreads().values())))
