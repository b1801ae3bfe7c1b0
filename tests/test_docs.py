import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


# The pages of one example run in one folder, each going on from the last.
@pytest.mark.parametrize("pages", ["start build terms review query", "annotate", "compare"])
def test_a_worked_example_runs_and_prints_what_it_shows(pages, tmp_path):
    """What a command prints follows it, and what a program prints stands in its comments."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "COLUMNS": "200"}, "encoding": "utf-8"}
    text = "".join((ROOT / f"docs/guide/{page}.md").read_text("utf-8") for page in pages.split())
    steps = []
    for kind, block in re.findall(r"```(console|python)\n(.*?)```", text, re.S):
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
    "page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT))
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
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
