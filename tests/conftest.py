import csv
import io
import shutil
import subprocess
import sys

import pytest

import lexicon
from lexicon.resources.languages import language


@pytest.fixture(scope="session")
def sample():
    return language("it").file("sample.txt")


@pytest.fixture(scope="session")
def built(sample, tmp_path_factory):
    """The lexicon of the sample text. Tests that change a lexicon take `own`."""
    return lexicon.build(sample, tmp_path_factory.mktemp("built") / "lexicon")


@pytest.fixture
def own(built, tmp_path):
    return lexicon.Lexicon(shutil.copytree(built.path, tmp_path / "own"))


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding=encoding)
        return path

    return write


@pytest.fixture
def command(tmp_path):
    """Runs `lexicon` as a user does, in a folder of its own. `.rows()` reads what `--format tsv` printed."""

    def command(*arguments, stdin=None):
        words = [sys.executable, "-m", "lexicon", *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, encoding="utf-8", input=stdin, cwd=tmp_path)
        done.rows = lambda: list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))
        return done

    return command
