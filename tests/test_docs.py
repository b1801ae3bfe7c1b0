import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "COLUMNS": "200"}, "encoding": "utf-8"}
    blocks = re.findall(
        r"```(console|python)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S
    )
    assert len(blocks) > 5
    for kind, block in blocks:
        if kind == "python":
            assert subprocess.check_output([sys.executable, "-c", block], **options).endswith(" OP\n")
            continue
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = step.splitlines()
            printed = subprocess.check_output(command, shell=True, **options)
            for line in shown:
                pattern = ".*".join(re.escape(part.strip()) for part in line.split("…"))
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
