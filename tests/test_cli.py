import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from lexicon.cli import app

ROOT = Path(__file__).parents[1]


def test_build_show_query_and_export(command, sample):
    assert "entries from" in command("build", sample).stderr
    shown = command("show", "out", "Statue", "di", "pietra").stdout
    assert re.search(r"statua di pietra.*OP owner-property.*trajector.*landmark.*sample\.txt:3", shown, re.S)
    assert "casa per le vacanze" in command("show", "out", "case").stdout
    rows = command("query", "out", "nominals-of-noun", "--bind", "noun=cane", "--format", "tsv").rows()
    assert [row["relation"] for row in rows] == ["OP"]
    assert command("export", "out").stdout.startswith("@prefix")


def test_extract_reads_standard_input_and_gives_the_reason_for_each_exclusion(command):
    text = "Agì in base al regolamento. La torre del castello è alta."
    rows = command("extract", "-", "--keep-excluded", "--format", "tsv", stdin=text).rows()
    assert [(row["n1"], row["excluded"]) for row in rows] == [("base", "fixed-phrase"), ("torre", "")]
    [row] = json.loads(command("extract", "-", "--format", "json", stdin=text).stdout)
    assert (row["left"], row["phrase"], row["right"]) == (
        "Agì in base al regolamento. La",
        "torre del castello",
        "è alta.",
    )


def test_tag_gives_lemmas_and_senses(command):
    lines = command("tag", "-", stdin="I cani dormono.").stdout.splitlines()
    assert re.fullmatch(r"2\tcani\tcane\tNOUN\t.*Supersense=animal\|Synset=02084071-n\|.*", lines[4])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "missing.txt"], "missing.txt"),
        (["build", "empty.txt"], "empty"),
        (["build", "plain.txt"], "no Italian nominal"),
        (["extract", "plain.txt", "--lang", "xx"], "unknown language"),
        (["classify", "buongiorno"], "buongiorno"),
        (["query", "out", "nominals-of-noun", "treno"], "--bind noun=casa"),
        (["show", "nowhere", "casa"], "not a folder"),
        (["show", "LEXICON", "ornitorinco"], "no entry"),
        (["query", "LEXICON", "SELECT ?s WHERE { ?s ?p }"], "line 1"),
        (["query", "LEXICON", "set-terms", "--bind", "casa"], "NAME=VALUE"),
        (["export", "LEXICON", "-o", "lexicon.doc"], "names no format"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_exit(command, write, built, arguments, cause):
    write("empty.txt", "")
    write("plain.txt", "Piove.")
    done = command(*(built.path if argument == "LEXICON" else argument for argument in arguments))
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def loaded_by(*arguments):
    code = "import atexit, sys, lexicon.cli; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    done = subprocess.run(
        [sys.executable, "-c", code + "lexicon.cli.main()", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0
    return set(done.stderr.split())


def test_everyday_commands_import_no_heavy_library(built):
    heavy = {"sklearn", "spacy", "scipy", "rdflib", "networkx", "wn"}
    assert not loaded_by("--help") & {*heavy, "polars", "numpy"}
    assert not loaded_by("query", built.path, "set-terms") & {*heavy, "polars", "numpy"}
    assert not loaded_by("classify", "gatto di marmo") & heavy


def test_help_groups_the_commands_by_job_with_the_main_ones_first(command):
    panels = re.findall(r"╭─ (.*?) ─+╮(.*?)╰", command("--help").stdout, re.S)
    listed = {heading: re.findall(r"^│ (\w\S*)", rows, re.M) for heading, rows in panels}
    assert list(listed) == [
        "Options",
        "Building and reading a lexicon",
        "Correcting, translating and publishing it",
        "Interpreting text",
        "Studying a corpus",
        "Training and evaluating",
        "The papers' experiments",
    ]
    assert listed["Building and reading a lexicon"] == ["build", "terms", "show", "query", "export", "serve"]
    assert listed["The papers' experiments"] == ["celli-nissim", "kim-baldwin"]
    assert [name for names in listed.values() for name in names] == list(typer.main.get_command(app).commands)


def test_the_manual_shows_every_command_outside_its_generated_pages():
    pages = [page for page in ROOT.glob("docs/**/*.md") if page.stem not in ("commands", "python")]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert [name for name in typer.main.get_command(app).commands if f"lexicon {name}" not in manual] == []


def test_csv_keeps_a_formula_as_text_and_tsv_is_exact(command, built):
    query = 'SELECT ?text ?number { VALUES (?text ?number) { ("=SOMMA(1)" -1) } }'
    printed = [command("query", built.path, query, "--format", format).stdout for format in ("csv", "tsv")]
    assert [text.splitlines()[1] for text in printed] == ["'=SOMMA(1),-1", "=SOMMA(1)\t-1"]
