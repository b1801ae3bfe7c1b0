"""Files and folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def _draft(path: Path) -> Path:
    """A hidden name beside `path`, with the same suffix."""
    return path.with_name(f".{os.urandom(4).hex()}.{path.name}")


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `file` once the block has ended and it is on disk."""
    if file.exists() and not file.is_file():  # a pipe or a device must stay one
        yield file
        return
    target = file.resolve()  # and so must a link
    draft = _draft(target)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(file)
        raise
    finally:
        draft.unlink(missing_ok=True)


def made(folder: Path, make: Callable[[Path], object]) -> Path:
    """`folder`, which `make` fills if it is not there. Of two processes that race, the first wins."""
    if not folder.is_dir():
        draft = _draft(folder)
        draft.mkdir(parents=True)
        try:
            make(draft)
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder
