import base64
import hashlib
import io
import os
import socket
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lexicon import ResourceError, progress
from lexicon.resources import downloads, packages
from lexicon.resources.downloads import Release, download, release
from lexicon.resources.encoders import Encoder

CONTENT = b"forchetta\n" * 1000
WHEEL = "nouns-1.0-py3-none-any.whl"
ON_CONDA = Release("nouns", "conda-forge", "1.0", {"noarch/nouns.conda": hashlib.sha256(CONTENT).hexdigest()})
ON_PYPI = Release("nouns", "PyPI", "1.0", {WHEEL: hashlib.sha256(CONTENT).hexdigest()})


@pytest.fixture
def new_user(tmp_path, monkeypatch):
    """An empty cache, no settings, and a proxy that refuses, so that only a test's own server is reached."""
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "CONDA", "XDG_", "NLTK_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path))
    with socket.socket() as closed:  # bound and not listening
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield tmp_path


@pytest.fixture
def mirror(new_user):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.logins.append(self.headers["Authorization"])
            body = server.files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", len(body) + server.withheld)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.withheld, server.logins = f"http://127.0.0.1:{server.server_port}", 0, []
        server.files = {
            "/conda-forge/noarch/nouns.conda": CONTENT,
            "/simple/nouns/": f'<a href="/files/{WHEEL}">{WHEEL}</a>'.encode(),
            f"/files/{WHEEL}": CONTENT,
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("source", "setting", "value"),
    [
        (ON_CONDA, "CONDA_CHANNEL_ALIAS", "{}"),
        (ON_CONDA, ".condarc", "channel_alias: {}/"),
        (ON_CONDA, ".condarc", "custom_channels:\n  conda-forge: {}"),
        (ON_PYPI, "PIP_INDEX_URL", "{}/simple"),
        (ON_PYPI, ".config/pip/pip.conf", "[global]\nindex-url = {}/simple"),
        (ON_PYPI, ".pip/pip.conf", "[global]\nindex_url = {0}/empty\nextra-index-url = {0}/simple"),
    ],
)
def test_the_users_mirror_is_used(source, setting, value, mirror, tmp_path, monkeypatch):
    if setting.isupper():
        monkeypatch.setenv(setting, value.format(mirror.url))
    else:
        (tmp_path / setting).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / setting).write_text(value.format(mirror.url))
    reported = []

    @contextmanager
    def listener(description, total):
        reported.append(-total)
        yield reported.append

    with progress.reporting(listener):
        assert [file.read_bytes() for file in download(source, tmp_path)] == [CONTENT]
    assert reported[0] == -len(CONTENT) and sum(reported) == 0


def test_a_mirrors_password_is_sent_and_never_shown(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", mirror.url.replace("//", "//ada:segreto@") + "/simple")
    del mirror.files[f"/files/{WHEEL}"]
    with pytest.raises(ResourceError, match="answered 404") as raised:
        download(ON_PYPI, tmp_path)
    assert set(mirror.logins) == {f"Basic {base64.b64encode(b'ada:segreto').decode()}"}
    assert "segreto" not in str(raised.value)


@pytest.mark.parametrize(
    ("fetch", "cure"),
    [
        (lambda folder: packages.nltk_corpus("wordnet"), r"CONDA_CHANNEL_ALIAS, unzip NLTK's wordnet"),
        (lambda folder: download(release("plotly"), folder), "PIP_INDEX_URL"),
        (lambda folder: Encoder("Xenova/all-MiniLM-L6-v2")(["spoon"]), "HF_ENDPOINT"),
    ],
)
def test_a_refusing_proxy_gives_the_cause_and_the_cure(fetch, cure, new_user):
    with pytest.raises(ResourceError, match=f"cannot download .*refused.*HTTPS_PROXY.*{cure}"):
        fetch(new_user)


@pytest.mark.parametrize("scheme", ["socks5", "gopher"])
def test_a_proxy_of_another_kind_gives_a_message(scheme, new_user, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", os.environ["HTTPS_PROXY"].replace("http", scheme))
    with pytest.raises(ResourceError, match="HTTPS_PROXY"):
        download(ON_CONDA, new_user)


@pytest.mark.parametrize(("withheld", "reason"), [(0, "wrong SHA-256"), (100, "complete message body")])
def test_a_cut_download_is_not_kept(withheld, reason, mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url)
    mirror.files[f"/conda-forge/{next(iter(release('nltk_data').files))}"] = b"BZh9"
    mirror.withheld = withheld
    with pytest.raises(ResourceError, match=reason):
        packages.nltk_corpus("wordnet")
    assert not [folder for folder in (tmp_path / "home").iterdir() if folder.is_dir()]


@pytest.mark.parametrize(("source", "file"), [(ON_CONDA, ".condarc"), (ON_PYPI, ".pip/pip.conf")])
def test_broken_settings_are_named(source, file, new_user):
    (new_user / file).parent.mkdir(exist_ok=True)
    (new_user / file).write_text("channel_alias: [\n[global\n")
    with pytest.raises(ResourceError, match=r"condarc|section headers"):
        download(source, new_user)


def test_only_the_declared_corpora_are_kept_and_another_is_added_later(mirror, monkeypatch):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:bz2") as archive:
        for corpus in ("wordnet", "omw-1.4/mcr"):
            archive.addfile(tarfile.TarInfo(f"lib/nltk_data/corpora/{corpus}/README"))
    mirror.files["/conda-forge/data.tar.bz2"] = packed.getvalue()
    pin = {"data.tar.bz2": hashlib.sha256(packed.getvalue()).hexdigest()}
    monkeypatch.setitem(downloads.declared("releases")["nltk_data"], "files", pin)
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", mirror.url)
    assert [folder.name for folder in packages.nltk_corpus("wordnet").parent.iterdir()] == ["wordnet"]
    assert (packages.nltk_corpus("omw-1.4/mcr") / "README").exists()


def test_only_the_wanted_files_of_a_wheel_are_kept(mirror, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for name in ("__init__.py", "data/it_nouns.txt", "data/es_nouns.txt"):
            wheel.writestr(f"nouns/{name}", name)
    mirror.files[f"/files/{WHEEL}"] = packed.getvalue()
    files = {WHEEL: hashlib.sha256(packed.getvalue()).hexdigest()}
    details = {"folder": "nouns/data", "names_start_with": "it_"}
    pin = {"registry": "PyPI", "version": "1.0", "files": files, "details": details}
    monkeypatch.setitem(downloads.declared("releases"), "nouns", pin)
    monkeypatch.setenv("PIP_INDEX_URL", f"{mirror.url}/simple")
    assert [file.name for file in packages.package_data("nouns").glob("[!.]*")] == ["it_nouns.txt"]


@pytest.mark.parametrize(
    ("corpus", "file"),
    [("wordnet", "data.noun"), ("wordnet", "noun.exc"), ("omw-1.4/ita", "wn-data-ita.tab")],
)
def test_the_users_own_nltk_data_is_used_unless_it_is_cut(corpus, file, tmp_path, monkeypatch):
    (own := tmp_path / "corpora" / corpus).mkdir(parents=True)
    for whole in packages.nltk_corpus(corpus).iterdir():
        (own / whole.name).symlink_to(whole)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert packages.nltk_corpus(corpus) == own
    lines = (own / file).read_bytes().splitlines(keepends=True)
    (own / file).unlink()
    (own / file).write_bytes(b"".join(lines[:-1]))
    with pytest.raises(ResourceError, match=f"{file} is cut short.*Unzip"):
        packages.nltk_corpus(corpus)
