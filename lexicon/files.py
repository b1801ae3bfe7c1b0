"""Atomic writing, so that a file or folder appears whole or not at all, and checks on output paths."""

from __future__ import annotations

import os
import platform
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lexicon.errors import InputError
from lexicon.seals import damaged_files, seal

if TYPE_CHECKING:
    import polars as pl

_DRAFT = re.compile(r"\.draft-(?P<machine>[0-9a-f]{8})-(?P<process>\d+)-[0-9a-f]{8}\.")
# We cannot ask whether another machine's process still runs, so its drafts are kept this long.
_ABANDONED_SECONDS = 24 * 3600


def read_arrow(file: Path) -> pl.DataFrame:
    """The table in an Arrow IPC file. `polars.read_ipc` would take the brackets of a path for a glob."""
    import polars as pl  # a query on a store does without it

    return pl.scan_ipc(file, glob=False).collect()


def check_output(
    path: str | Path, kind: str, *suffixes: str, may_replace: Callable[[Path], bool] = lambda file: True
) -> Path:
    """Refuse, before any long work, a path that cannot be written or whose file would be lost.

    Args:
        path: Where the output is to go.
        kind: What it is, for the message: `page`, `model`.
        suffixes: Those that its name may end in. With none, any name will do.
        may_replace: Whether a file that is there, and is not empty, may be overwritten.
    """
    path = Path(path)
    has_content = path.is_file() and path.stat().st_size > 0
    if path.is_dir():
        raise InputError(f"this is a folder, and a {kind} is a file: choose another name", path)
    if suffixes and path.suffix.lower() not in suffixes:
        loss = ", and this file would be lost" if has_content else ""
        raise InputError(f"a {kind}'s name must end in {' or '.join(suffixes)}{loss}", path)
    if not path.parent.is_dir():
        raise InputError(f"cannot be written: there is no folder {path.parent}", path)
    if has_content and not may_replace(path):
        raise InputError(f"this file would be lost to the new {kind}: choose another name", path)
    return path


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `file` once the block has ended and it is on disk."""
    if file.exists() and not file.is_file():  # a pipe or a device must stay one
        yield file
        return
    target = file.resolve()  # and so must a link
    with _draft(target) as draft:
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        except OSError as error:
            if error.filename in (None, str(draft)):
                error.filename = str(file)
            raise


def made(folder: Path, make: Callable[[Path], object]) -> Path:
    """`folder`, which `make` fills if it is missing or damaged. If two processes race, the first wins."""
    if damaged_files(folder):
        with _draft(folder) as draft:
            draft.mkdir(parents=True)
            make(draft)
            seal(draft)
            if damaged_files(folder):
                _remove(folder)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A hidden name beside `path`, with the same suffix. What a killed process left there is removed."""
    machine = f"{zlib.crc32(platform.node().encode()):08x}"
    for other in path.parent.glob(".draft-*"):
        with suppress(OSError):
            if _is_abandoned(other, machine):
                _remove(other)
    draft = path.with_name(f".draft-{machine}-{os.getpid()}-{os.urandom(4).hex()}.{path.name}")
    try:
        yield draft
    finally:
        _remove(draft)


def _is_abandoned(draft: Path, machine: str) -> bool:
    from psutil import pid_exists

    if not (owner := _DRAFT.match(draft.name)):
        return False
    if owner["machine"] == machine:
        return not pid_exists(int(owner["process"]))
    return time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
