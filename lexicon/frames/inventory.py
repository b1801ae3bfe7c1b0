"""FrameNet's frames and roles by number, and by the names that people type."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.models.vocabulary import indices
from lexicon.resources.framenet import elements, frames

# What a correction says for no frame, or for no role.
NONE = "none"


@dataclass(frozen=True)
class FrameInventory:
    """`roles` has the `frame` and `role` of each option, and `starts` the row where each frame's begin.

    The first option of each frame has a null role: none of its elements fits.
    """

    frames: pl.Series
    roles: pl.DataFrame
    starts: NDArray[np.intp]

    def numbers(self, names: pl.Series) -> NDArray[np.intp]:
        """The number of each frame, and -1 for a null."""
        return indices(names, self.frames)


@cache
def inventory() -> FrameInventory:
    """The inventory of FrameNet 1.7."""
    roles = pl.concat([frames().select("frame"), elements().select("frame", "role")], how="diagonal")
    roles = roles.sort("frame", maintain_order=True)
    starts = np.append(roles["role"].is_null().arg_true().to_numpy(), len(roles)).astype(np.intp)
    return FrameInventory(frames()["frame"], roles, starts)


def frame_name(typed: str) -> str:
    """A frame's name as FrameNet spells it.

    >>> frame_name("body parts")
    'Body_parts'
    """
    names = {_folded(name): name for name in [*frames()["frame"], NONE]}
    if _folded(typed) not in names:
        close = [names[name] for name in get_close_matches(_folded(typed[:100]), names)]
        advice = f": did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"{typed!r} is not a frame of FrameNet 1.7{advice}")
    return names[_folded(typed)]


def role_name(typed: str, frame: str | None) -> str:
    """The name of one of a frame's elements, as FrameNet spells it."""
    if _folded(typed) == NONE:
        return NONE
    if frame in (None, NONE):
        raise InputError(f"the role {typed!r} needs its frame: give it in `frame`, in the same correction")
    names = {_folded(name): name for name in elements().filter(frame=frame)["role"]}
    if _folded(typed) not in names:
        raise InputError(f"{typed!r} is not a role of {frame}: choose from {', '.join(names.values())}")
    return names[_folded(typed)]


def _folded(name: str) -> str:
    return "_".join(name.lower().split())
