"""Tells a whole folder from a damaged one, by a seal that lists the size and checksum of each file."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

SEAL = ".seal"
# How a whole file of each kind ends. This is all that can be checked in a folder that has no seal.
_ENDINGS = {".parquet": b"PAR1", ".arrow": b"ARROW1", ".json": b"}"}


def checksum(file: Path) -> int:
    """The CRC-32 of a file of any size."""
    crc = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def seal(folder: Path) -> None:
    """Record the files that are now in the folder, at any depth. Others may be added later."""
    contents = {}
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        status = file.stat()
        # A corrected store shares the files of its base, and reading them all would make a correction slow.
        is_shared = status.st_nlink > 1
        contents[file.relative_to(folder).as_posix()] = status.st_size, None if is_shared else checksum(file)
    (folder / SEAL).write_text(json.dumps(contents), encoding="utf-8")


def damaged_files(folder: Path) -> list[Path]:
    """The files of the folder that are missing, cut or changed; the folder itself if it is missing or empty.

    Only a file that was written after the seal is read, so the check is usually immediate.
    """
    try:
        sealed_at = (folder / SEAL).stat().st_mtime_ns
        contents = json.loads((folder / SEAL).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        files = list(folder.glob("*"))
        return [file for file in files if _is_cut(file)] if files else [folder]
    except ValueError:
        return [folder / SEAL]

    damaged, was_read = [], False
    for name, (size, crc) in contents.items():
        status = file.stat() if (file := folder / name).is_file() else None
        if status is None or status.st_size != size:
            damaged.append(file)
        elif crc is not None and status.st_mtime_ns >= sealed_at:
            was_read = True
            if checksum(file) != crc:
                damaged.append(file)
    if was_read and not damaged:  # the folder was only copied
        with suppress(OSError):
            os.utime(folder / SEAL)
    return damaged


def _is_cut(file: Path) -> bool:
    if not (ending := _ENDINGS.get(file.suffix)):
        return False
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - len(ending)))
        return stream.read() != ending
