"""The user's cache. A folder in it is either whole or absent."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from lexicon.errors import ResourceError
from lexicon.files import made
from lexicon.seals import damaged_files


def home() -> Path:
    """The cache folder: `LEXICON_HOME`, or the platform's place for caches."""
    return Path(os.environ.get("LEXICON_HOME") or user_cache_path("nominal-lexicon")).expanduser()


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, which `make` fills on first use, and again if it is found damaged.

    A second process waits for the first, so nothing is downloaded twice. Put a version in `name`, and raise
    it when `make` changes.
    """
    folder = home() / name
    if not damaged_files(folder):
        return folder

    from filelock import FileLock

    try:
        home().mkdir(parents=True, exist_ok=True)
        with FileLock(home() / f".{name}.lock"):
            return made(folder, make)
    except OSError as error:
        raise ResourceError(f"cannot write {folder}: {error}. LEXICON_HOME moves the cache") from error


def shipped(folder: str) -> Path:
    """`ontology` or `queries`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
