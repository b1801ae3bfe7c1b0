"""The reference is complete and current, and the examples in docstrings run."""

import doctest
import inspect
import re
import runpy
import shutil
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import docstring_parser
import pytest

import lexicon

ROOT = Path(__file__).parents[1]
reference = SimpleNamespace(**runpy.run_path(ROOT / "docs" / "write_reference.py"))
FUNCTIONS = {
    name: found
    for name, found in reference.public_objects()
    if inspect.isfunction(found) or (name.startswith("lexicon.") and inspect.isclass(found))
    if not name.endswith("Error")
}
WITH_EXAMPLES = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted(Path(lexicon.__file__).parent.rglob("*.py"))
    if ">>> " in file.read_text("utf-8")
]


def options_of(command):
    return {
        name for found in command.params for name in (*found.opts, *found.secondary_opts) if name[0] == "-"
    }


def test_the_reference_is_current():
    pages = reference.pages()
    written = {name: (reference.FOLDER / name).read_text("utf-8") for name in pages}
    assert written == pages, "run `make reference`"


@pytest.mark.parametrize("name", reference.COMMANDS)
def test_each_option_is_explained_under_its_command(name):
    page = (reference.FOLDER / "commands.md").read_text("utf-8")
    section = page.partition(f"## lexicon {name}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(.*?)` \| (.*?) \|", section, re.M)
    assert [spelling for spelling, meaning in rows if not meaning] == []
    explained = {word for spelling, _ in rows for word in re.split("[, ]+", spelling)}
    assert options_of(reference.COMMANDS[name]) <= explained


def test_the_manual_shows_no_option_that_its_command_lacks():
    manual = "\n".join(page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    shown = re.findall(rf"(?:^|`|\$ )lexicon ({'|'.join(reference.COMMANDS)}) ([^`#\n]*)", manual, re.M)
    assert len(shown) > 50
    for name, rest in shown:
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", f" {rest}")) <= options_of(reference.COMMANDS[name]), (
            rest
        )


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_its_arguments_and_its_result(name):
    signature = inspect.signature(FUNCTIONS[name])
    doc = docstring_parser.parse(inspect.getdoc(FUNCTIONS[name]), docstring_parser.Style.GOOGLE)
    assert [item.arg_name.lstrip("*") for item in doc.params] == [
        p for p in signature.parameters if p != "self"
    ]
    assert doc.many_returns or signature.return_annotation in (None, "None")


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_run(module, built, sample, tmp_path, monkeypatch):
    shutil.copytree(built.path, tmp_path / "out")
    shutil.copy(sample, tmp_path / "corpus.txt")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(module))
    assert failed == 0 < attempted


def test_the_command_and_the_citation_give_the_packages_version(command):
    assert command("--version").stdout == f"lexicon {version('nominal-lexicon')}\n"
    assert f"\nversion: {version('nominal-lexicon')}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
