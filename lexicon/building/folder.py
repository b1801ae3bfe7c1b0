"""A lexicon on disk.

    lexicon.ttl       the lexicon
    decisions.sqlite  the log of the user's decisions; nothing can make it again
    corrections.tsv   the user's way into that log; no build changes it
    manifest.json     what was built from what. Replacing this file is what commits a build
    shards/DIGEST/    pass 1: the passages, tokens and occurrences of one shard
    builds/NAME/      pass 2: entries, occurrences, the index and the store. Never changed, only added to

A build writes beside the old lexicon, so a kill or a full disk at any moment leaves the old one whole.
This module imports no table library: `lexicon query` reads it.
"""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexicon.errors import InputError
from lexicon.files import replacing
from lexicon.seals import damaged_files

# Raised whenever a build would write other tables or triples: what an earlier format derived is not reused.
FORMAT = 3
ALL, PAPER = PATTERN_SETS = ("all", "paper")
QUOTING = ("tenth", "all", "none")
TURTLE = "lexicon.ttl"
CORRECTIONS = "corrections.tsv"
DECISIONS = "decisions.sqlite"
_MANIFEST = "manifest.json"
_COPY = "manifest.copy"
# Made first, so that the next build knows an interrupted first build from a folder of the user's.
_MARK = ".lexicon"
# A byte-order mark alone says nothing.
_BLANK = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
# What a desktop leaves in any folder that it has shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def digest(content: bytes) -> str:
    """A name for some content."""
    return hashlib.sha256(content).hexdigest()[:20]


@dataclass(frozen=True)
class Settings:
    """The options that shape a lexicon. A later build keeps those that it is not given."""

    lang: str = "it"
    base_iri: str | None = None
    min_frequency: int = 1
    # A manifest with neither is older than the other shapes, and keeps to the paper's.
    patterns: str = PAPER
    adjectives: bool = False
    tagger: str = "fast"
    senses: str = ""
    quote: str = "tenth"
    title: str = ""
    creator: str = ""
    licence: str = ""

    def __post_init__(self) -> None:
        if self.quote not in QUOTING:
            raise InputError(f"quote must be one of {', '.join(QUOTING)}, not {self.quote!r}")
        if self.patterns not in PATTERN_SETS:
            raise InputError(f"patterns must be {' or '.join(PATTERN_SETS)}, not {self.patterns!r}")

    @classmethod
    def chosen(cls, old: "Settings | None", **options: Any) -> "Settings":
        """The options that are not None, and else the `old` ones.

        A change of patterns also decides `adjectives`: all patterns bring them, and the paper's do not.
        """
        given = {name: value for name, value in options.items() if value is not None}
        given = ({} if old else {"patterns": ALL}) | given
        implied = {"adjectives": given["patterns"] == ALL} if "patterns" in given else {}
        is_unchanged = old and old.patterns == given.get("patterns")
        return cls(**(asdict(old) if old else {}) | ({} if is_unchanged else implied) | given)

    @property
    def of_pass_1(self) -> tuple[str, bool, str]:
        """The options that decide what a shard holds."""
        return self.patterns, self.adjectives, self.tagger


@dataclass(frozen=True)
class Input:
    """A source of a lexicon: digests of its bytes and of its path, and the options that it was read with."""

    content: str
    place: str
    terms: bool = False
    reading: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Manifest:
    """`corrections` is the log's mark when it was built, and `analysis` the digest of the tagger's rules."""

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
    # The files that the user's own folder for the language had.
    language_files: list[str] = field(default_factory=list)
    # A name that a later build keeps, unless it replaces the inputs.
    lineage: str = ""
    # Its resources with their licences, and how accurate its models were measured to be.
    credits: dict[str, dict[str, Any]] = field(default_factory=dict)
    accuracy: list[dict[str, str]] = field(default_factory=list)
    turtle_checksum: int | None = None
    format: int = FORMAT


@dataclass(frozen=True)
class Folder:
    """The paths of a lexicon, and the steps that change it safely."""

    path: Path

    @property
    def corrections(self) -> Path:
        return self.path / CORRECTIONS

    def sheet(self) -> bytes:
        """The content of `corrections.tsv`; nothing if it is missing or blank."""
        content = self.corrections.read_bytes() if self.corrections.exists() else b""
        return content if content.strip(_BLANK) else b""

    @property
    def lock(self) -> Path:
        """The file that a writer of decisions holds."""
        return self.path / _MARK / "corrections"

    @property
    def witness(self) -> Path:
        """A file that says that there are decisions, so that a lost log is not taken for an empty one."""
        return self.path / _MARK / "has-decisions"

    @property
    def token(self) -> Path:
        """The file with the token that a server asks for."""
        return self.path / _MARK / "token"

    def shard(self, digest: str) -> Path:
        return self.path / "shards" / digest

    def whole_shard(self, digest: str) -> Path:
        """A shard's folder, for a reader. If it is damaged, the error names the cure."""
        if self.is_shard_damaged(digest):
            self.refuse_damage(self.shard(digest))
        return self.shard(digest)

    def is_shard_damaged(self, digest: str) -> bool:
        """Whether a shard must be analysed again. If its text or its terms are lost, that is an error."""
        damaged = damaged_files(folder := self.shard(digest))
        # Format 1 has no `words`, and keeps the user's annotations in the tokens.
        has_text, has_words = ((folder / f"{table}.parquet").exists() for table in ("passages", "words"))
        derived = {"occurrences", "foreign", *["tokens"] * has_words} if has_text else set()
        if lost := [file for file in damaged if file.stem not in derived]:
            raise InputError(
                "this part of the lexicon is damaged: build it again from all its files", lost[0]
            )
        return bool(damaged)

    def refuse_damage(self, *parts: Path) -> None:
        """Raise an error if one of these folders, which only a build can make again, is damaged."""
        for part in parts:
            if damaged := damaged_files(part):
                cure = f"`lexicon build --add -o {shlex.quote(str(self.path))}` makes it again"
                raise InputError(f"this part of the lexicon is damaged or missing: {cure}", damaged[0])

    def build(self, name: str) -> Path:
        return self.path / "builds" / name

    def turtle(self, manifest: Manifest) -> Path:
        """The build's Turtle, which is still in its build if the process was killed just as it committed."""
        unmoved = self.build(manifest.build) / TURTLE
        return unmoved if unmoved.exists() else self.path / TURTLE

    def needs(self, file: Path) -> bool:
        """Whether a path is, or lies in, a part of the lexicon."""
        parts = (
            self.path / name
            for name in (TURTLE, CORRECTIONS, DECISIONS, _MANIFEST, _MARK, "shards", "builds")
        )
        return any(file.resolve().is_relative_to(part.resolve()) for part in parts)

    def is_built(self) -> bool:
        return (self.path / _MANIFEST).is_file() or bool(self._manifest_copies())

    def manifest(self) -> Manifest:
        """What the last whole build recorded. A damaged file is restored from the build's copy."""
        file = self.path / _MANIFEST
        if manifest := _read_manifest(file):
            return manifest
        for copy in self._manifest_copies():
            if manifest := _read_manifest(copy):
                with suppress(OSError), replacing(file) as draft:
                    shutil.copyfile(copy, draft)
                return manifest
        if not file.exists():
            reason = "holds no lexicon" if self.path.is_dir() else "is not a folder"
            raise InputError(f"{self.path} {reason}: make a lexicon with `lexicon build PATH -o {self.path}`")
        if (self.path / _MARK).is_dir():
            raise InputError("it is damaged: delete it, and build again. Your corrections are kept", file)
        raise InputError("this is not the manifest of a lexicon: choose another folder", file)

    def _manifest_copies(self) -> list[Path]:
        """The latest first. Only a build that was committed has one."""
        return sorted(self.path.glob(f"builds/*/{_COPY}"), key=os.path.getmtime, reverse=True)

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
            names := {file.name for file in self.path.glob("*")} - _LITTER - {CORRECTIONS, DECISIONS}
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
        with suppress(OSError):  # the build is committed, even if the disk is now full
            shutil.copyfile(self.path / _MANIFEST, self.build(manifest.build) / _COPY)
        self.turtle(manifest).replace(self.path / TURTLE)
        _keep_only(self.path / "shards", set(manifest.shards))

    def _drop_unused_builds(self) -> None:
        _keep_only(self.path / "builds", {self.manifest().build} if self.is_built() else set())


def _read_manifest(file: Path) -> Manifest | None:
    try:
        fields: dict[str, Any] = json.loads(file.read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(f"a newer release wrote it, in format {fields['format']}: upgrade", file)
        inputs = {name: Input(**known) for name, known in fields["inputs"].items()}
        fields.update(settings=Settings(**fields["settings"]), inputs=inputs)
        return Manifest(**fields)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return None


def _keep_only(parent: Path, names: set[str]) -> None:
    with suppress(FileNotFoundError):
        for child in parent.iterdir():
            if child.name not in names:
                shutil.rmtree(child, ignore_errors=True)
