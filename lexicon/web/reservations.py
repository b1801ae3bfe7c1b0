"""Reserves the review queue's entries, so that two reviewers get different cards."""

import time
from collections.abc import Iterable
from threading import Lock

# A reviewer who has asked for no page in this time has probably left.
_HELD_SECONDS = 30 * 60


class Reservations:
    """A reviewer holds the entries of their latest page. Keep `lock` from `held_by_others` to `reserve`."""

    def __init__(self) -> None:
        self.lock = Lock()
        self._held: dict[str, tuple[set[str], float]] = {}

    def held_by_others(self, reviewer: str) -> set[str]:
        """The keys that this reviewer must not be shown."""
        now = time.monotonic()
        self._held = {name: (keys, until) for name, (keys, until) in self._held.items() if until > now}
        return {key for name, (keys, _) in self._held.items() if name != reviewer for key in keys}

    def reserve(self, reviewer: str, keys: Iterable[str]) -> None:
        """Give a reviewer these keys, in place of those that they held."""
        if reserved := set(keys):
            self._held[reviewer] = reserved, time.monotonic() + _HELD_SECONDS
        else:
            self._held.pop(reviewer, None)
