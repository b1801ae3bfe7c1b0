"""Maps a function over a stream, a few items at a time, and gives the results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Polars and NumPy have threads of their own, and each of ours holds an item in memory.
_THREADS = min(os.cpu_count() or 1, 2)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """For work in Polars and NumPy, on tables that are too large to send to another process."""
    first = list(islice(items := iter(items), 2))
    if len(first) < 2:
        yield from map(function, first)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from in_order(pool, function, chain(first, items), ahead=_THREADS)


def in_order(
    executor: Executor, function: Callable[[Item], Result], items: Iterator[Item], *, ahead: int
) -> Iterator[Result]:
    """The results from an executor, which is given at most `ahead` items more than have been read."""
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
