"""Reports of long work. The library never prints: a caller that wants a progress bar listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]


@contextmanager
def _silence(description: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


_listener: ContextVar[Listener] = ContextVar("listener", default=_silence)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work, and get a function that advances it.

    >>> with task("Tagging", total=2) as advance:
    ...     advance(2)
    """
    return _listener.get()(description, total)


@contextmanager
def reporting(listener: Listener) -> Iterator[None]:
    """Send the tasks that start inside this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
