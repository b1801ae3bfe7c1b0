import io
import socket
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexicon import ResourceError
from lexicon.resources import packages
from lexicon.resources.cache import cached


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("NLTK_DATA", raising=False)


def test_a_killed_first_run_leaves_nothing_that_the_next_one_trusts():
    killed = "import os; from lexicon.resources.cache import cached; "
    killed += "cached('model', lambda draft: ((draft / 'half').touch(), os._exit(9)))"
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    folder = cached("model", lambda draft: (draft / "whole").touch())
    assert [file.name for file in folder.glob("[!.]*")] == ["whole"]
    assert not list(folder.parent.glob(".draft*"))


def test_two_first_runs_at_once_fetch_once():
    fetches = []

    def fetch(draft):
        fetches.append(draft)
        time.sleep(0.2)
        (draft / "whole").touch()

    with ThreadPoolExecutor() as pool:
        folders = list(pool.map(lambda _: cached("model", fetch), range(2)))
    assert len(fetches) == 1
    assert all((folder / "whole").exists() for folder in folders)


def test_with_no_network_the_message_names_what_is_missing_and_the_cure(monkeypatch):
    with socket.socket() as closed:  # bound and not listening: a proxy that refuses
        closed.bind(("127.0.0.1", 0))
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(ResourceError, match=r"corpus wordnet is missing.*NLTK_DATA"):
            packages.nltk_corpus("wordnet")


def test_a_download_with_the_wrong_checksum_is_not_kept(monkeypatch, tmp_path):
    def download(package, folder):
        with tarfile.open(folder / "data.tar.bz2", "w:bz2") as archive:
            archive.addfile(tarfile.TarInfo("lib/nltk_data/corpora/wordnet/README"), io.BytesIO())
        return folder / "data.tar.bz2"

    monkeypatch.setattr(packages, "_download", download)
    with pytest.raises(ResourceError, match="SHA-256"):
        packages.nltk_corpus("wordnet")
    assert not [folder for folder in (tmp_path / "home").iterdir() if folder.is_dir()]


def test_the_users_own_nltk_data_is_used(monkeypatch, tmp_path):
    (own := tmp_path / "mine" / "corpora" / "wordnet").mkdir(parents=True)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "mine"))
    assert packages.nltk_corpus("wordnet") == own


@pytest.mark.parametrize("damage", [lambda file: file.write_text("who"), lambda file: file.unlink()])
def test_a_damaged_folder_is_made_again(damage):
    def make(draft):
        (draft / "words.txt").write_text("whole")

    damage(cached("model", make) / "words.txt")
    assert (cached("model", make) / "words.txt").read_text() == "whole"
