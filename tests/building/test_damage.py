"""Damage to any file is found. What can be made again is, and otherwise the error names the cure."""

import io
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import lexicon
from lexicon import InputError
from lexicon.resources.cache import home

pytestmark = pytest.mark.filterwarnings("ignore:.*has been written again")

DAMAGES = {
    "emptied": lambda file: os.truncate(file, 0),
    "cut": lambda file: os.truncate(file, file.stat().st_size // 2),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "lost": Path.unlink,
}


def answers(path):
    built = lexicon.Lexicon(path)
    built.export(turtle := io.BytesIO())
    rows = list(built.query("relations-by-preposition").rows)
    return turtle.getvalue(), rows, built.entries().rows(), built.concordance("nonno").lines.rows()


def damage(folder, pattern, how):
    files = [file for file in folder.glob(pattern) if file.stat().st_size]
    assert files
    for file in files:
        DAMAGES[how](file)


@pytest.fixture(scope="module")
def expected(built):
    return answers(built.path)


@pytest.mark.parametrize("how", DAMAGES)
@pytest.mark.parametrize(
    "pattern",
    ["lexicon.ttl", "manifest.json", "**/index-*/words", "**/*.sst"],
)
def test_what_is_derived_is_made_again(own, expected, pattern, how):
    damage(own.path, pattern, how)
    assert answers(own.path) == expected


def test_half_a_turtle_is_never_loaded_and_nothing_in_it_is_lost(own, expected):
    half = expected[0][: expected[0].index(b"\n\n", len(expected[0]) // 2)]
    (own.path / "lexicon.ttl").write_bytes(half)
    shutil.rmtree(next(own.path.glob("builds/*/stores-*")))
    with pytest.warns(UserWarning, match=r"lexicon\.ttl was damaged.*lexicon\.damaged"):
        assert list(own.query("relations-by-preposition").rows) == expected[1]
    assert (own.path / "lexicon.ttl").read_bytes() == expected[0]
    assert (own.path / "lexicon.damaged").read_bytes() == half


def test_a_turtle_that_a_killed_commit_left_in_its_build_is_checked(own, expected):
    (own.path / "lexicon.ttl").replace(unmoved := own.snapshot().path("lexicon.ttl"))
    DAMAGES["zeroed"](unmoved)
    assert answers(own.path) == expected


def test_a_build_does_not_check_the_turtle_that_it_has_just_written(tmp_path, monkeypatch):
    monkeypatch.setattr("lexicon.views.turtle.checksum", lambda file: pytest.fail(f"{file} was read again"))
    (corpus := tmp_path / "corpus.txt").write_text("Ho visto una statua di pietra.", encoding="utf-8")
    assert list(lexicon.build(corpus, tmp_path / "out", jobs=1).query("relations-by-preposition").rows)


@pytest.mark.parametrize("how", ["cut", "lost"])
@pytest.mark.parametrize("pattern", ["builds/*/entries/*", "shards/*/tokens.parquet"])
def test_what_takes_a_build_names_the_command_that_mends_it(own, expected, pattern, how):
    damage(own.path, pattern, how)
    with pytest.raises(InputError, match="`lexicon build --add -o "):
        answers(own.path)
    lexicon.build(output=own.path, add=True)
    assert answers(own.path) == expected


@pytest.mark.parametrize("replace", [False, True])
def test_lost_text_needs_the_files_and_any_build_from_them_mends_all(own, sample, expected, replace):
    damage(own.path, "**/*.parquet", "cut")
    with pytest.raises(InputError, match="from all its files"):
        lexicon.build(output=own.path, add=True)
    lexicon.build(sample, own.path, replace=replace)
    assert answers(own.path) == expected


@pytest.mark.parametrize("how", DAMAGES)
def test_what_was_worked_out_from_the_decisions_is_worked_out_again(own, how):
    own.correct("cane da caccia", "reject")
    lexicon.build(output=own.path, add=True)
    own.correct("statua di pietra", relation="LL")
    expected = answers(own.path)
    damage(own.path, "**/versions.sqlite", how)
    assert answers(own.path) == expected
    own.undo(own.correct("paura del buio", "reject"))
    assert answers(own.path) == expected


@pytest.mark.parametrize("how", ["emptied", "lost"])
def test_a_sheet_that_vanishes_undoes_nothing(own, how):
    (sheet := own.path / "corrections.tsv").write_text("phrase\taction\ncane da caccia\treject\n")
    assert own.lookup("cane-da-caccia").is_empty()
    damage(own.path, "corrections.tsv", how)
    lexicon.build(output=own.path, add=True)
    assert own.lookup("cane-da-caccia").is_empty()
    sheet.write_text("phrase\n")
    assert len(own.lookup("cane-da-caccia")) == 1


@pytest.mark.parametrize("how", DAMAGES)
def test_a_log_that_is_damaged_is_not_passed_over(own, how):
    own.correct("cane da caccia", "reject")
    lexicon.build(output=own.path, add=True, store=False)
    damage(own.path, "decisions.sqlite", how)
    for step in (own.entries, lambda: lexicon.build(output=own.path, add=True)):
        with pytest.raises(InputError, match="decisions is missing or damaged") as raised:
            step()
    shutil.copy(
        re.search(r"or (\S+) from the last build", str(raised.value))[1], own.path / "decisions.sqlite"
    )
    assert own.lookup("cane-da-caccia").is_empty()


def test_a_path_is_never_a_pattern(sample, tmp_path, expected, command, monkeypatch):
    (cache := tmp_path / "cache [*]").symlink_to(home())
    monkeypatch.setenv("LEXICON_HOME", str(cache))
    out = tmp_path / "tesi [2024]" / "out*"
    for step in (("build", sample, "-o", out, "--senses", "1"), ("neighbours", "busto di marmo")):
        assert command(*step).returncode == 0
    assert answers(out) == expected


def test_what_a_killed_export_leaves_goes_with_the_next_one(built, tmp_path):
    killed = "import os, sys, pathlib, lexicon.files as d\n"
    killed += "with d.replacing(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os.kill(os.getpid(), 9)"
    subprocess.run([sys.executable, "-c", killed, tmp_path / "a.ttl"])
    assert len(list(tmp_path.iterdir())) == 1
    built.export(tmp_path / "b.ttl")
    assert [file.name for file in tmp_path.iterdir()] == ["b.ttl"]


def test_a_terminated_export_leaves_nothing(built, tmp_path):
    script = "import os, shutil, lexicon.cli; shutil.copyfileobj = lambda *a: os.kill(os.getpid(), 15); "
    done = subprocess.run(
        [sys.executable, "-c", f"{script}lexicon.cli.main()", "export", built.path, "-o", tmp_path / "a.ttl"]
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGINT, [])


@pytest.mark.parametrize("format", ["turtle", "ntriples", "tsv"])
def test_a_reader_that_stops_early_is_no_error(built, format):
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "lexicon", "export", built.path, "--format", format]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
