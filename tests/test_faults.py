"""Nothing that goes wrong in a build may damage the lexicon that is there, or its corrections."""

import signal
import subprocess
import sys

import pytest

import lexicon
from lexicon import InputError
from lexicon.building import shards
from lexicon.building.folder import FORMAT, Folder

NEW = "Il campanile del duomo è alto. " * 20 + "\n\n" + "La chiave della cantina è persa. " * 20
BUILD = """
import os, resource, signal, sys, pkgutil, lexicon, lexicon.building.shards
lexicon.building.shards.SHARD_CHARACTERS = 300
def kill_at(owner, name, call=1):
    owner, calls = pkgutil.resolve_name(owner), []
    real = getattr(owner, name)
    def fatal(*arguments, **options):
        calls.append(1)
        return os.kill(os.getpid(), signal.SIGKILL) if len(calls) == call else real(*arguments, **options)
    setattr(owner, name, fatal)
%s
sys.argv = ["lexicon", "build", sys.argv[1], "-o", sys.argv[2], "--add", "--jobs", "1"]
import lexicon.cli; lexicon.cli.main()
"""


def build_with(fault, text, own):
    return subprocess.run(
        [sys.executable, "-c", BUILD % fault, text, own.path], capture_output=True, text=True
    )


def state(own):
    built = lexicon.Lexicon(own.path)
    files = [(own.path / name).read_bytes() for name in ("lexicon.ttl", "corrections.tsv")]
    return files, built.entries().rows(), list(built.query("relations-by-preposition").rows)


@pytest.fixture
def corrected(own):
    own.correct("cane da caccia", relation="RR")
    return own


@pytest.mark.parametrize(
    "moment",
    [
        '"lexicon.building.corpus", "all_splits"',
        '"lexicon.building.builds", "make_entries"',
        '"lexicon.rdf.turtle", "description"',
        '"lexicon.building.folder:Folder", "commit"',
    ],
)
def test_a_kill_leaves_the_old_lexicon(corrected, write, moment):
    before = state(corrected)
    assert build_with(f"kill_at({moment})", write("new.txt", NEW), corrected).returncode == -signal.SIGKILL
    assert state(corrected) == before


def test_a_kill_in_the_middle_of_the_commit_leaves_the_new_lexicon(corrected, write, tmp_path):
    fault = "import lexicon.building.folder as f; c = f.Folder.commit; "
    fault += 'f.Folder.commit = lambda *a: (kill_at("lexicon.building.folder:Folder", "turtle"), c(*a))'
    assert build_with(fault, write("new.txt", NEW), corrected).returncode == -signal.SIGKILL
    corrected.export(tmp_path / "now.ttl")
    assert b"campanile del duomo" in (tmp_path / "now.ttl").read_bytes()
    assert corrected.lookup("cane da caccia")["relation"].to_list() == ["RR"]


def test_an_interrupted_build_resumes_from_its_finished_shards(own, write, monkeypatch):
    text = write("new.txt", NEW)
    assert (
        build_with('kill_at("lexicon.building.shards", "tag_passages", 2)', text, own).returncode
        == -signal.SIGKILL
    )
    tagged, tag = [], shards.tag_passages
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 300)
    monkeypatch.setattr(shards, "tag_passages", lambda p, *a, **k: tagged.extend(p) or tag(p, *a, **k))
    lexicon.build(text, own.path, add=True, jobs=1)
    assert [passage.line for passage in tagged] == [3]
    assert own.lookup("campanile del duomo")["frequency"].to_list() == [20]
    assert len(list((own.path / "builds").iterdir())) == 1


def test_the_scratch_files_of_a_killed_pass_2_go_with_the_next_build_even_if_it_fails(own, write):
    killed = build_with('kill_at("lexicon.building.corpus", "all_splits")', write("new.txt", NEW), own)
    assert killed.returncode == -signal.SIGKILL
    assert list(own.path.rglob(".occurrences-*/0"))
    with pytest.raises(InputError, match="would drop"):
        lexicon.build(write("other.txt", NEW), own.path)
    assert not list(own.path.rglob(".occurrences-*"))


@pytest.mark.parametrize("room", [1_000, 9_000, 60_000])
def test_a_full_disk_leaves_the_old_lexicon_and_gives_one_line(corrected, write, room):
    before = state(corrected)
    done = build_with(
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))", write("new.txt", NEW), corrected
    )
    assert done.returncode == 1
    assert "too large" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert state(corrected) == before


def test_a_second_build_at_once_is_refused(corrected, write, command):
    before = state(corrected)
    with Folder(corrected.path).building():
        done = command("build", write("new.txt", NEW), "-o", corrected.path, "--add")
    assert "another build is writing" in done.stderr
    assert state(corrected) == before


def test_a_reader_goes_on_through_a_rebuild(own, write):
    graph = own.graph()
    lexicon.build(write("new.txt", NEW), own.path, replace=True)
    assert len(list(graph)) > len(list(own.graph())) > 0


def test_a_lexicon_of_a_later_format_is_refused_and_not_replaced(own, sample):
    manifest = own.path / "manifest.json"
    manifest.write_text(manifest.read_text().replace(f'"format": {FORMAT}', '"format": 99'))
    with pytest.raises(InputError, match="newer release"):
        lexicon.build(sample, own.path)
