"""Deals the review queue's entries, so that two reviewers get different cards."""

import time
from collections.abc import Iterable
from threading import Lock

# A reviewer who has asked for no page in this time has probably left.
_HELD_SECONDS = 30 * 60


class Dealer:
    """Each reviewer holds the entries of their latest page. Hold `lock` from `held_by_others` to `deal`."""

    def __init__(self) -> None:
        self.lock = Lock()
        self._hands: dict[str, tuple[set[str], float]] = {}

    def held_by_others(self, reviewer: str) -> set[str]:
        """The keys that this reviewer must not be shown."""
        self._hands = {name: hand for name, hand in self._hands.items() if hand[1] > time.monotonic()}
        return {key for name, (keys, _) in self._hands.items() if name != reviewer for key in keys}

    def deal(self, reviewer: str, keys: Iterable[str]) -> None:
        """Give a reviewer these keys, in place of those that they held."""
        if hand := set(keys):
            self._hands[reviewer] = hand, time.monotonic() + _HELD_SECONDS
        else:
            self._hands.pop(reviewer, None)
