"""Lets a build that adds text take over what the last one interpreted, wherever the occurrences are the same.

A nominal's reading depends only on its own occurrences and their fields, so a full build gives the same.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl

from lexicon.resources.languages import Language
from lexicon.seals import checksum

# The corpus's counts move it, and no reading depends on it.
_UNREAD = "wholeness"


def method_digest(lang: Language, own_files: Iterable[Path | None]) -> str:
    """A name for all that a reading depends on besides its text: code, models, and the user's own files."""
    checksums = [_code_and_data(lang), *(file and checksum(file) for file in own_files)]
    return f"{zlib.crc32(f'{pl.__version__} {checksums}'.encode()):08x}"


@cache
def _code_and_data(lang: Language) -> list[int]:
    return list(map(checksum, [*sorted(Path(__file__).parents[1].rglob("*.py")), *lang.files()]))


def occurrence_digests(occurrences: pl.DataFrame) -> pl.Series:
    """A `digest` of each occurrence, with its context and its place."""
    return occurrences.drop(_UNREAD, strict=False).hash_rows().alias("digest")


def entry_digests(occurrences: pl.DataFrame) -> pl.DataFrame:
    """A `digest` of all the occurrences of each `key`."""
    return occurrences.select("key", occurrence_digests(occurrences)).group_by("key").sum()
