import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexicon.resources.cache import cached


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))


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


@pytest.mark.parametrize("damage", [lambda file: file.write_text("who"), lambda file: file.unlink()])
def test_a_damaged_folder_is_made_again(damage):
    def make(draft):
        (draft / "words.txt").write_text("whole")

    damage(cached("model", make) / "words.txt")
    assert (cached("model", make) / "words.txt").read_text() == "whole"
