"""Where a lexicon keeps its decisions. This module imports no table library: `lexicon query` reads it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexicon.building.folder import DECISIONS, Folder, Manifest, digest
from lexicon.corrections.database import DamagedDatabaseError
from lexicon.corrections.decision import Decision
from lexicon.corrections.log import Log, Mark
from lexicon.errors import InputError
from lexicon.resources.cache import home

_SPARE = "decisions.copy"
_CONFIRMATIONS = "confirmed.json"


@dataclass(frozen=True)
class Ledger:
    """The log and the sheet of a lexicon, for one of its builds."""

    folder: Folder
    manifest: Manifest

    @cached_property
    def log(self) -> Log:
        """The log. A read-only lexicon's is copied to the cache, where it can take in the sheet."""
        own = Log(self.folder.path / DECISIONS)
        if self._is_writable:
            return own
        state = digest(f"{self.folder.path.resolve()} {own.mark()} {own.sheet_digest()}".encode())
        if not (copy := self._work_folder / f"{state}.sqlite").exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            own.copy_to(copy)
        return Log(copy)

    @property
    def versions_file(self) -> Path:
        return self._work_folder / "versions.sqlite"

    @property
    def confirmations_file(self) -> Path:
        return self.folder.build(self.manifest.build) / _CONFIRMATIONS

    def mark(self) -> Mark:
        """The state of the log. One that is lost or damaged is an error, for nothing can make it again."""
        file, witness = self.folder.path / DECISIONS, self.folder.witness
        try:
            if file.exists() or not witness.exists():
                self.log.check_format()
                return self.log.mark()
        except DamagedDatabaseError:
            pass
        spare = max(self.folder.path.glob(f"builds/*/{_SPARE}"), key=os.path.getmtime, default=None)
        backup = f"your backup, or {spare} from the last build" if spare else "your backup"
        cure = f"put back {backup}. To start again without them, delete it and {witness}"
        raise InputError(f"the log of your decisions is missing or damaged: {cure}", file)

    def unread_sheet(self) -> bytes:
        """The sheet, if it is not the one that was last taken in. A missing or blank one undoes nothing."""
        if not (content := self.folder.sheet()) or digest(content) == (taken := self.log.sheet_digest()):
            return b""
        is_header = content.startswith(b"phrase\t") and len(content.strip().splitlines()) == 1
        return b"" if is_header and not taken else content

    def keep_sheet(self, content: bytes) -> None:
        """Record that all of this sheet is in the log."""
        self.log.keep_sheet(digest(content), content)

    def append(self, decisions: Sequence[Decision]) -> None:
        """Log decisions. They are on disk when this returns."""
        self.log.append(decisions)
        if self._is_writable:
            self.folder.witness.touch()

    def refuse_read_only(self) -> None:
        """A decision must not be kept only in the cache."""
        if not self._is_writable:
            raise InputError("this lexicon is read-only, and cannot keep a decision", self.folder.path)

    def keep_spare(self) -> None:
        """Copy the log into the build."""
        with self.locked():
            self.log.copy_to(self.folder.build(self.manifest.build) / _SPARE)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the log, so that two writers lose nothing of each other's."""
        from filelock import FileLock

        with FileLock(self.folder.lock if self._is_writable else self._work_folder / "lock"):
            yield

    @cached_property
    def _is_writable(self) -> bool:
        return os.access(self.folder.path, os.W_OK)

    @property
    def _work_folder(self) -> Path:
        build = self.manifest.build
        return self.folder.build(build) if self._is_writable else home() / "lexicons" / build
