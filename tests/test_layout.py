import ast
from pathlib import Path

import lexicon

LEAVES = ("errors", "progress", "drafts", "plots", "files", "seals")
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
        "paraphrases",
    ),
    *("frames", "rdf", "graph"),
)


def test_each_folder_imports_only_from_those_above_it():
    faults = []
    for place, folder in enumerate(FOLDERS):
        for file in (Path(lexicon.__file__).parent / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("lexicon"):
                    used = node.module.split(".")[1:2] or [name.name for name in node.names]
                    faults += [
                        (file.name, name) for name in used if name not in (*LEAVES, *FOLDERS[: place + 1])
                    ]
    assert faults == []
