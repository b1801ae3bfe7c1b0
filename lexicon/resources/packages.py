"""Data that other people publish: spaCy's models and NLTK's corpora, fetched from conda-forge."""

import hashlib
import os
import shutil
import sys
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from lexicon import progress
from lexicon.errors import ResourceError
from lexicon.resources.cache import cached, home


@dataclass(frozen=True)
class Package:
    """A conda-forge package, pinned by its checksum."""

    name: str
    version: str
    subdir: str
    sha256: str


SPACY_VERSION = "3.8.0"
SPACY_MODELS = {
    "it_core_news_md": "a0d34cf1941398dd4f237e7cfeaef6e67b5ba597fc03bb97818e363a902cfdbe",
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
}

# Built as linux-64, but plain data: it serves every platform.
NLTK_DATA = Package(
    "nltk_data", "2022.05.27", "linux-64", "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"
)
# What we keep of its 3.5 GB. All are taken in the one download, whichever was asked for.
NLTK_CORPORA = (
    "wordnet",
    "omw-1.4/ita",
    "omw-1.4/iwn",
    "wordnet_ic",
    "semcor",
    "verbnet3",
    "reuters",
    "brown",
    "framenet_v17",
)


def spacy_model(name: str) -> Path:
    """The folder of a spaCy model, for `spacy.load`: the installed one, or our own copy."""
    release = f"{name}-{SPACY_VERSION}"
    installed = find_spec(name)
    if installed and installed.origin and (folder := Path(installed.origin).parent / release).is_dir():
        return folder

    def unpack(archive: Path, draft: Path) -> None:
        from rattler.package_streaming import extract

        extract(archive, draft / "package")
        (draft / "package" / "site-packages" / name / release).rename(draft / "model")
        shutil.rmtree(draft / "package")

    package = Package(f"spacy-model-{name}", SPACY_VERSION, "noarch", SPACY_MODELS[name])
    cure = f"run `python -m spacy download {name}`"
    return _unpacked(package, unpack, f"spaCy's model {name}", cure) / "model"


def nltk_corpus(name: str) -> Path:
    """The folder of one of `NLTK_CORPORA`: from the user's NLTK data, or our own copy."""
    chosen = [Path(root) for root in os.environ.get("NLTK_DATA", "").split(os.pathsep) if root]
    usual = [Path.home(), Path(sys.prefix), Path(sys.prefix, "share"), Path(sys.prefix, "lib")]
    for root in chosen + [folder / "nltk_data" for folder in usual]:
        if (folder := root / "corpora" / name).is_dir():
            return folder
    cure = f"unzip NLTK's {name.split('/')[0]} into $NLTK_DATA/corpora"
    return _unpacked(NLTK_DATA, _unpack_corpora, f"NLTK's corpus {name}", cure) / "corpora" / name


def _unpack_corpora(archive: Path, draft: Path) -> None:
    # Copying the bytes alone drops the owners and modes, with which NLTK would refuse the files.
    with (
        archive.open("rb") as file,
        tarfile.open(fileobj=file, mode="r|bz2", bufsize=1 << 16) as members,
        progress.task("Unpacking WordNet and FrameNet", archive.stat().st_size) as advance,
    ):
        kept, done = tuple(f"lib/nltk_data/corpora/{name}/" for name in NLTK_CORPORA), 0
        for member in members:
            if member.name.startswith(kept) and (content := members.extractfile(member)):
                target = draft / PurePosixPath(member.name).relative_to("lib/nltk_data")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.read())
            advance(file.tell() - done)
            done = file.tell()


def _unpacked(package: Package, unpack: Callable[[Path, Path], None], what: str, cure: str) -> Path:
    name = f"{package.name}-{package.version}"

    def make(draft: Path) -> None:
        try:
            archive = _download(package, draft)
        except Exception as error:  # py-rattler's errors share no base class
            reason = str(error).partition("\n")[0]
            raise ResourceError(
                f"{what} is missing, and conda-forge did not deliver it ({reason}). Connect and run again, "
                f"{cure}, or copy {home() / name} from a machine that has it"
            ) from error
        with archive.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != package.sha256:
                raise ResourceError(f"{archive.name} arrived damaged: its SHA-256 is wrong. Run again")
        unpack(archive, draft)
        archive.unlink()

    return cached(name, make)


@dataclass
class _Reporting:
    file: BinaryIO
    advance: progress.Advance

    def write(self, chunk: bytes) -> None:
        self.advance(self.file.write(chunk))


def _download(package: Package, folder: Path) -> Path:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context

    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    async def fetch() -> Path:
        spec = f"{package.name} =={package.version}"
        gateway = Gateway(cache_dir=folder / "index")
        found = await gateway.query(["conda-forge"], [package.subdir], [spec], recursive=False)  # type: ignore[list-item]
        records = {record.sha256: record for source in found for record in source}
        record = records[bytes.fromhex(package.sha256)]
        archive = folder / record.file_name
        with archive.open("wb") as file, progress.task(f"Downloading {package.name}", record.size) as advance:
            await download_to_writer(Client(), record.url, _Reporting(file, advance))
        shutil.rmtree(folder / "index", ignore_errors=True)
        return archive

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(fetch())
    with ThreadPoolExecutor(1) as thread:  # a notebook already runs a loop in this thread
        return thread.submit(copy_context().run, asyncio.run, fetch()).result()
