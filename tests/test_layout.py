"""The package's layers, as docs/architecture.md describes them. An import inside a function counts too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import lexicon

PACKAGE = Path(lexicon.__file__).parent
LEAVES = ("errors", "progress", "seals", "files", "plots", "threads")
FOLDERS = (
    *(
        "models",
        "resources",
        "text",
        "extraction",
        "senses",
        "similarity",
        "relations",
        "bracketing",
        "frames",
    ),
    *("paraphrases", "terms", "rdf", "graph", "building", "corrections", "views", "papers", "api", "web"),
)
# `lexicon/__init__.py` gathers the public names, which the command line then uses.
LAYERS = (*LEAVES, *FOLDERS, "__init__", "cli", "__main__")
MODULES = {".".join(file.relative_to(PACKAGE).with_suffix("").parts): file for file in PACKAGE.rglob("*.py")}


def imports_of(file):
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    for package, *parts in (name.split(".") for name in names):
        if package == "lexicon":
            paths = (parts, [*parts, "__init__"], parts[:-1], [*parts[:-1], "__init__"])
            yield next(name for name in map(".".join, paths) if name in MODULES)


IMPORTS = {name: set(imports_of(file)) for name, file in MODULES.items()}


def layer(module):
    return LAYERS.index(module.partition(".")[0])


def test_every_module_is_in_a_layer_and_few_are_loose():
    assert {name.partition(".")[0] for name in MODULES} == set(LAYERS)
    assert len(list(PACKAGE.glob("*.py"))) <= 8


def test_each_module_imports_only_from_its_own_layer_and_earlier_ones():
    assert [(name, used) for name in MODULES for used in IMPORTS[name] if layer(used) > layer(name)] == []


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)
