"""A lexicon on disk.

    lexicon.ttl       the lexicon
    corrections.tsv   the user's; no build changes it
    manifest.json     what was built from what. Replacing this file is what commits a build
    shards/DIGEST/    pass 1: the passages, tokens and occurrences of one shard
    builds/NAME/      pass 2: entries, occurrences, the index and the store. Never changed, only added to

A build writes beside the old lexicon, so a kill or a full disk at any moment leaves the old one whole.
This module imports no table library: `lexicon query` reads it.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexicon.drafts import replacing
from lexicon.errors import InputError

FORMAT = 1
TURTLE = "lexicon.ttl"
CORRECTIONS = "corrections.tsv"
_MANIFEST = "manifest.json"
# Made first, so that the next build knows an interrupted first build from a folder of the user's.
_MARK = ".lexicon"
# What a desktop leaves in any folder that it has shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def digest(content: bytes) -> str:
    """A name for some content."""
    return hashlib.sha256(content).hexdigest()[:20]


@dataclass(frozen=True)
class Settings:
    """The options that shape a lexicon. Adding documents keeps them."""

    lang: str = "it"
    base_iri: str | None = None
    min_frequency: int = 1
    adjectives: bool = False
    tagger: str = "fast"
    senses: str = ""


@dataclass(frozen=True)
class Input:
    """A source of a lexicon: digests of its bytes and of its path, and whether it lists terms."""

    content: str
    place: str
    terms: bool = False


@dataclass(frozen=True)
class Manifest:
    """`corrections` is the digest of those built in, and `analysis` that of the tagger and its rules."""

    build: str
    settings: Settings
    inputs: dict[str, Input]
    analysis: str
    shards: list[str]
    words: int
    entries: int
    corrections: str
    inventory: str | None
    relations: list[str]
    resources: dict[str, str] = field(default_factory=dict)
    # Those of the inventories that it had earlier, which its corrections may still name.
    former_relations: list[str] = field(default_factory=list)
    format: int = FORMAT


@dataclass(frozen=True)
class Folder:
    """The paths of a lexicon, and the steps that change it safely."""

    path: Path

    @property
    def corrections(self) -> Path:
        return self.path / CORRECTIONS

    def read_corrections(self) -> bytes:
        return self.corrections.read_bytes() if self.corrections.exists() else b""

    @contextmanager
    def correcting(self) -> Iterator[None]:
        """Hold the corrections file, so that two writers lose nothing of each other's."""
        from filelock import FileLock

        with FileLock(self.path / _MARK / "corrections"):
            yield

    def shard(self, digest: str) -> Path:
        return self.path / "shards" / digest

    def build(self, name: str) -> Path:
        return self.path / "builds" / name

    def turtle(self, manifest: Manifest) -> Path:
        """The build's Turtle, which is still in its build if the process was killed just as it committed."""
        unmoved = self.build(manifest.build) / TURTLE
        return unmoved if unmoved.exists() else self.path / TURTLE

    def needs(self, file: Path) -> bool:
        """Whether a path is, or lies in, a part of the lexicon."""
        parts = (self.path / name for name in (TURTLE, CORRECTIONS, _MANIFEST, _MARK, "shards", "builds"))
        return any(file.resolve().is_relative_to(part.resolve()) for part in parts)

    def is_built(self) -> bool:
        return (self.path / _MANIFEST).is_file()

    def manifest(self) -> Manifest:
        """What the last whole build recorded."""
        file = self.path / _MANIFEST
        if not self.is_built():
            reason = "holds no lexicon" if self.path.is_dir() else "is no folder"
            raise InputError(f"{self.path} {reason}: make a lexicon with `lexicon build PATH -o {self.path}`")
        try:
            fields: dict[str, Any] = json.loads(file.read_bytes())
            if fields["format"] > FORMAT:
                raise InputError(f"a newer release wrote it, in format {fields['format']}: upgrade", file)
            inputs = {name: Input(**known) for name, known in fields["inputs"].items()}
            fields.update(settings=Settings(**fields["settings"]), inputs=inputs)
            return Manifest(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError("not the manifest of a lexicon", file) from error

    @contextmanager
    def building(self) -> Iterator[Manifest | None]:
        """Hold the folder for one build, and give the manifest of the lexicon that is there."""
        from filelock import FileLock, Timeout

        self._refuse_other_folders()
        (self.path / _MARK).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _MARK / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another build is writing {self.path}: wait for it to end") from None
        try:
            (self.path / "builds").mkdir(exist_ok=True)
            yield self.manifest() if self.is_built() else None
        finally:
            self._drop_unused_builds()
            lock.release()

    def _refuse_other_folders(self) -> None:
        if self.is_built():
            self.manifest()
        elif self.path.is_file():
            raise InputError(f"{self.path} is a file, and a lexicon is a folder: choose another")
        elif (
            names := {file.name for file in self.path.glob("*")} - _LITTER - {CORRECTIONS}
        ) and _MARK not in names:
            raise InputError(f"{self.path} holds other files and no lexicon: choose an empty or new folder")

    def commit(self, manifest: Manifest) -> None:
        """Make the build that `manifest` names the lexicon, and delete the shards that it does not use."""
        for file in self.build(manifest.build).rglob("*"):
            if file.is_file():
                with file.open("r+b") as written:
                    os.fsync(written.fileno())
        with replacing(self.path / _MANIFEST) as draft:
            draft.write_text(json.dumps(asdict(manifest), indent=1, ensure_ascii=False), encoding="utf-8")
        self.turtle(manifest).replace(self.path / TURTLE)
        _keep_only(self.path / "shards", set(manifest.shards))

    def _drop_unused_builds(self) -> None:
        _keep_only(self.path / "builds", {self.manifest().build} if self.is_built() else set())


def _keep_only(parent: Path, names: set[str]) -> None:
    with suppress(FileNotFoundError):
        for child in parent.iterdir():
            if child.name not in names:
                shutil.rmtree(child, ignore_errors=True)
