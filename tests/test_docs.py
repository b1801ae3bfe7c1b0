import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["tutorial", "annotating", "comparing"])
def test_a_worked_example_runs_and_prints_what_it_shows(page, tmp_path):
    """What a command prints follows it, and what a program prints stands in its comments."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "COLUMNS": "200"}, "encoding": "utf-8"}
    steps = []
    for kind, block in re.findall(
        r"```(console|python)\n(.*?)```", (ROOT / f"docs/{page}.md").read_text("utf-8"), re.S
    ):
        if kind == "python":
            steps.append((shlex.join([sys.executable, "-c", block]), *re.findall(r"^# (.*)", block, re.M)))
        else:
            steps += [step.splitlines() for step in re.split(r"^\$ ", block, flags=re.M)[1:]]
    assert sum(len(step) > 1 for step in steps) > 1
    for command, *shown in steps:
        printed = subprocess.check_output(command, shell=True, **options)
        for line in shown:
            pattern = ".*".join(r"\s+".join(map(re.escape, part.split())) for part in line.split("…"))
            assert re.search(pattern, printed), (command, line, printed)


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(ROOT.glob("docs/reference/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
