"""How a command ends when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lexicon.cli.output import bars
from lexicon.progress import Advance, reporting


@contextmanager
def ending_at_ctrl_c() -> Iterator[None]:
    """Let Ctrl-C end the process at once. Python's own handler would wait until Oxigraph gave a row.

    A task inside the block, such as loading the store, gets that handler back, so that it can clean up.
    """

    @contextmanager
    def task(description: str, total: float | None) -> Iterator[Advance]:
        with _handling(signal.SIGINT, signal.default_int_handler), bars(description, total) as advance:
            yield advance

    with _handling(signal.SIGINT, signal.SIG_DFL), reporting(task):
        yield


@contextmanager
def unwinding_at_kill() -> Iterator[None]:
    """Treat `kill` as Ctrl-C, so that the block can undo what it has begun."""
    with _handling(signal.SIGTERM, signal.default_int_handler):
        yield


@contextmanager
def _handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    before = signal.getsignal(number)
    if before != signal.SIG_IGN:  # a job in the background must go on ignoring it
        signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
