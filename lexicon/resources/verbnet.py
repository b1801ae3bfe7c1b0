"""VerbNet's classes, for the noun synsets that WordNet derives from a verb."""

import re
from functools import cache
from pathlib import Path

import polars as pl

from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.princeton import lines

# A pointer to a derivationally related verb: its synset, and the word's place there in hexadecimal.
_DERIVED = re.compile(r" \+ (\d{8}) v ..(..)")
_SENSE_KEY = re.compile(r"[\w-]+%2:\d\d:\d\d")


@cache
def verb_classes() -> pl.DataFrame:
    """Each noun synset's `id` with each `verb_class`, such as `build-26.1`, of its related verbs."""

    def make(draft: Path) -> None:
        keys, classes = _sense_keys(), _classes()
        rows = {
            (f"{line[:8]}-n", name)
            for line in lines("data.noun")
            for synset, place in _DERIVED.findall(line)
            for name in classes.get(keys.get((synset, int(place, 16)), ""), ())
        }
        pl.DataFrame(sorted(rows), ["id", "verb_class"], orient="row").write_ipc(draft / "table.arrow")

    return read_arrow(cached("verb-classes-v1", make) / "table.arrow")


def _sense_keys() -> dict[tuple[str, int], str]:
    """The key by which VerbNet names each word of each verb synset."""
    keys = {}
    for offset, lexfile, _, size, *rest in map(str.split, lines("data.verb")):
        for place in range(int(size, 16)):
            word, lex_id = rest[2 * place : 2 * place + 2]
            keys[offset, place + 1] = f"{word.lower()}%2:{lexfile}:{int(lex_id, 16):02}"
    return keys


def _classes() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for path in nltk_corpus("verbnet3").glob("*.xml"):
        for key in _SENSE_KEY.findall(path.read_text(encoding="utf-8")):
            found.setdefault(key, set()).add(path.stem)
    return found
