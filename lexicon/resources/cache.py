"""The user's cache. A folder in it is either whole or absent."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from lexicon.errors import ResourceError


def home() -> Path:
    """The cache folder: `LEXICON_HOME`, or the platform's place for caches."""
    return Path(os.environ.get("LEXICON_HOME") or user_cache_path("nominal-lexicon")).expanduser()


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, which `make` fills on first use.

    `make` writes into a draft that is renamed at the end, under a lock, so neither an interruption nor a
    second process sees half of it. Put a version in `name`, and raise it when `make` changes.
    """
    folder = home() / name
    if folder.is_dir():
        return folder

    from filelock import FileLock

    draft = home() / f".{name}.draft"
    try:
        home().mkdir(parents=True, exist_ok=True)
        with FileLock(home() / f".{name}.lock"):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    make(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ResourceError(f"cannot write {folder}: {error}. LEXICON_HOME moves the cache") from error
    return folder


def shipped(folder: str) -> Path:
    """`ontology` or `queries`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
