"""The one way to download: a file that a `downloads.toml` pins, through the user's proxy and mirrors."""

import configparser
import hashlib
import os
import sys
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from platformdirs import PlatformDirs

from lexicon import progress
from lexicon.errors import ResourceError
from lexicon.resources.cache import home
from lexicon.resources.languages import known_languages, language

# Each registry's default address comes from a library. conda-forge's is cut from this package's address.
_ANY_CONDA_PACKAGE = "pkg:conda/python@3?channel=conda-forge"
# The setting that names a mirror of each registry.
_MIRRORS = {"conda-forge": "CONDA_CHANNEL_ALIAS", "PyPI": "PIP_INDEX_URL", "Hugging Face": "HF_ENDPOINT"}
# A mirror may fetch a large file itself before it starts to answer, so only connecting has to be quick.
_CONNECT_SECONDS, _READ_SECONDS = 10, 300


@dataclass(frozen=True)
class Release:
    """One version of a package or model, with the SHA-256 of each of its `files` that we download."""

    name: str
    registry: str
    version: str
    files: dict[str, str]
    # What its reader has to know about it, such as the size of a model's vectors.
    details: dict[str, Any] = field(default_factory=dict)


@cache
def declared(section: str) -> dict[str, Any]:
    """A section of the shared `downloads.toml`, together with the same section of each language's."""
    files = [Path(__file__).with_name("downloads.toml")]
    files += [language(code).file("downloads.toml") for code in known_languages()]
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files if file.exists())
    return {name: value for table in tables for name, value in table.get(section, {}).items()}


def release(name: str) -> Release:
    """The pinned release of a package or model.

    Raises:
        ResourceError: No `downloads.toml` declares it.
    """
    if name not in declared("releases"):
        raise ResourceError(f"{name} is not declared: add it to [releases] in the language's downloads.toml")
    return Release(name, **declared("releases")[name])


def download(source: Release, folder: Path, cure: str = "") -> list[Path]:
    """Download the files of a release. Nothing is installed, and none of its code is run.

    Args:
        source: The release.
        folder: Where the files go.
        cure: What the user can do in place of the download, for the error's message.

    Returns:
        The files, whose checksums are right.

    Raises:
        ResourceError: A file did not arrive, or arrived damaged.
    """
    import httpx2

    try:
        pip = _pip_settings() if source.registry == "PyPI" else {}
        with _client(pip) as client:
            return [
                _download(client, _address(client, source, file, pip), source, file, folder)
                for file in source.files
            ]
    # The ImportError is that of a SOCKS proxy, and names the package that it needs.
    except (httpx2.HTTPError, httpx2.InvalidURL, configparser.Error, ValueError, ImportError) as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        alternative = f"{cure}, " if cure else ""
        raise ResourceError(
            f"cannot download {source.name} from {source.registry}: {reason}. Check your connection and "
            f"HTTPS_PROXY and run again, name a mirror in {_MIRRORS[source.registry]}, "
            f"{alternative}or copy {home()} from a machine that has it"
        ) from error


def _download(client: Any, address: str, source: Release, file: str, folder: Path) -> Path:
    target, digest = folder / PurePosixPath(file).name, hashlib.sha256()
    with client.stream("GET", address) as response, target.open("wb") as output:
        if not response.is_success:  # the library's own message would show a password in the address
            raise ValueError(f"the server answered {response.status_code} {response.reason_phrase}")
        size = int(response.headers.get("Content-Length", 0)) or None
        with progress.task(f"Downloading {source.name}", size) as advance:
            for block in response.iter_bytes():
                digest.update(block)
                advance(output.write(block))
    if digest.hexdigest() != source.files[file]:
        raise ValueError(f"{target.name} arrived damaged, with the wrong SHA-256")
    return target


def _client(pip: dict[str, str]) -> Any:
    """An HTTP client that follows the proxy variables and `~/.netrc`, and also reads a mirror on disk."""
    import ssl

    from httpx2 import Timeout
    from unearth.auth import MultiDomainBasicAuth
    from unearth.fetchers import PyPIClient

    authorities = pip.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE")
    try:
        verify = ssl.create_default_context(cafile=authorities) if authorities else True
    except OSError as error:
        raise ResourceError(f"cannot read the certificates in {authorities}: name a PEM file") from error
    return PyPIClient(
        auth=MultiDomainBasicAuth(prompting=False, index_urls=pip.get("index-url", "").split()),
        trusted_hosts=pip.get("trusted-host", "").split(),
        proxy=pip.get("proxy") or None,
        verify=verify,
        timeout=Timeout(_READ_SECONDS, connect=_CONNECT_SECONDS),
        follow_redirects=True,
    )


def _address(client: Any, source: Release, file: str, pip: dict[str, str]) -> str:
    from huggingface_hub import hf_hub_url
    from unearth import PackageFinder

    if source.registry == "conda-forge":
        return f"{_conda_forge()}/{file}"
    if source.registry == "Hugging Face":
        return hf_hub_url(source.name, file, revision=source.version)
    # With no address, the finder asks PyPI itself.
    for index in [pip.get("index-url"), *pip.get("extra-index-url", "").split()]:
        finder = PackageFinder(client, index_urls=[index] if index else [])
        for package in finder.find_all_packages(source.name, allow_yanked=True):
            if package.link.filename == file:
                return package.link.url_without_fragment
    raise ValueError(f"the package index does not list {file}")


def _pip_settings() -> dict[str, str]:
    """pip's global settings, from its files and variables, in pip's order of precedence."""
    folders = PlatformDirs("pip", appauthor=False, roaming=True, multipath=True)
    places = [*folders.site_config_dir.split(os.pathsep), "/etc", "~/.pip", "~/.config/pip"]
    places += [folders.user_config_dir, sys.prefix]
    files = [Path(place, "pip.ini" if os.name == "nt" else "pip.conf").expanduser() for place in places]
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    parser = configparser.RawConfigParser(default_section="global")
    parser.read([] if chosen == os.devnull else [*files, chosen], encoding="utf-8")
    variables = {name[4:]: value for name, value in os.environ.items() if name.startswith("PIP_") and value}
    settings = {**parser.defaults(), **variables}
    return {name.lower().replace("_", "-"): value for name, value in settings.items()}


def _conda_forge() -> str:
    """The channel's address, by `CONDA_CHANNEL_ALIAS` or else by conda's files of settings."""
    import yaml
    from packageurl.contrib.purl2url import get_download_url

    places = ["/etc/conda/.condarc", "~/.config/conda/.condarc", "~/.conda/.condarc", "~/.condarc"]
    settings: dict[str, Any] = {}
    for place in [*places, os.environ.get("CONDARC", "")]:
        if (file := Path(place).expanduser()).is_file():
            try:
                settings.update(yaml.safe_load(file.read_bytes()) or {})
            except (yaml.YAMLError, TypeError, ValueError) as error:
                raise ResourceError(f"{file} is not a YAML mapping of conda's settings: mend it") from error
    alias = (
        os.environ.get("CONDA_CHANNEL_ALIAS")
        or (settings.get("custom_channels") or {}).get("conda-forge")
        or settings.get("channel_alias")
        or get_download_url(_ANY_CONDA_PACKAGE).partition("/conda-forge/")[0]
    )
    return f"{alias.rstrip('/')}/conda-forge"
