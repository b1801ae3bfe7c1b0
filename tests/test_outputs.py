"""Every kind of output refuses a bad path in the same words, before any work."""

import pytest

import lexicon

WRITERS = {
    "a.html": lambda built, path: lexicon.evaluate("no-table.tsv", output=path),
    "b.html": lambda built, path: lexicon.kim_baldwin("no-table.tsv", output=path),
    "a.model": lambda built, path: lexicon.train("no-table.tsv", path),
    "a.xlsx": lambda built, path: lexicon.label_sheet("no-text.txt", path),
    "a.graphml": lambda built, path: lexicon.Networks(built).write(path),
    "a.ttl": lambda built, path: built.export(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_folder_or_a_missing_folder_is_refused(built, tmp_path, name):
    with pytest.raises(lexicon.InputError, match="there is no folder"):
        WRITERS[name](built, tmp_path / "missing" / name)
    (tmp_path / name).mkdir()
    with pytest.raises(lexicon.InputError, match="this is a folder"):
        WRITERS[name](built, tmp_path / name)
