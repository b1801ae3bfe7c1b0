"""The nouns of WordNet 3.0 in a database of wn, whose answers the tests compare with ours."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import wn

from lexicon import progress
from lexicon.resources.cache import cached
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.princeton import ENGLISH, NOUN_ILIS

VERSION = "1.4"
_POINTERS = {"@": "hypernym", "@i": "instance_hypernym"}

Record = dict[str, Any]


@contextmanager
def wn_folder(folder: Path) -> Iterator[None]:
    """Point wn at `folder`. The setting is global to the process, so the user's own is put back."""
    # Reading `data_directory` to save it would create ~/.wn_data.
    before = vars(wn.config).copy()
    wn.config.data_directory = folder
    try:
        yield
    finally:
        if connection := wn._db.pool.pop(wn.config.database_path, None):
            connection.close()
        vars(wn.config).update(before)


@contextmanager
def opened() -> Iterator[wn.Wordnet]:
    """WordNet as wn's own object, which answers only inside the block."""
    with wn_folder(cached(f"wn-{wn.__version__}-v1", _convert)):
        yield wn.Wordnet(ENGLISH, expand="")


def _convert(draft: Path) -> None:
    resource: Any = {"lmf_version": "1.1", "lexicons": [_english(nltk_corpus("wordnet"))]}
    with progress.task("Adding WordNet to wn"), wn_folder(draft):
        wn.add_lexical_resource(resource, progress_handler=None)


def _lines(path: Path) -> list[str]:
    """The file's lines, less the licence that WordNet indents at the top."""
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != " "]


def _english(folder: Path) -> Record:
    lexfiles = dict(line.split()[:2] for line in _lines(folder / "lexnames"))
    ranked = {}
    for line in _lines(folder / "index.sense"):
        key, offset, rank, count = line.split()
        if "%1:" in key:
            ranked[key.partition("%")[0], offset] = int(rank), int(count)

    synsets, senses = [], []
    for place, line in enumerate(_lines(folder / "data.noun")):
        record, _, gloss = line.partition(" | ")
        offset, lexfile, _, size, *rest = record.split()
        words, pointers = rest[: 2 * int(size, 16) : 2], rest[2 * int(size, 16) + 1 :]
        synset = {
            "id": f"{ENGLISH}-{offset}-n",
            "ili": f"i{NOUN_ILIS[place]}",
            "partOfSpeech": "n",
            "definitions": [{"text": gloss.strip(), "meta": None}],
            "meta": None,
            "lexfile": lexfiles[lexfile],
            "members": [f"{ENGLISH}-{word}-{offset}-n" for word in words],
            "relations": [
                {"relType": _POINTERS[symbol], "target": f"{ENGLISH}-{target}-n", "meta": None}
                for symbol, target in zip(pointers[::4], pointers[1::4], strict=True)
                if symbol in _POINTERS
            ],
        }
        synsets.append(synset)
        senses += [(*ranked[word.lower(), offset], word.replace("_", " "), f"{offset}-n") for word in words]
    about = {"id": ENGLISH, "version": VERSION, "label": "WordNet 3.0", "language": "en", "email": ""}
    entries = _entries(sorted(senses))
    return about | {"license": "WordNet 3.0 licence", "meta": None, "entries": entries, "synsets": synsets}


def _entries(senses: list[tuple[int, int, str, str]]) -> list[Record]:
    by_lemma = defaultdict(list)
    for _, count, lemma, key in senses:
        counts = [{"value": count, "meta": None}] if count else []
        sense = f"{ENGLISH}-{lemma.replace(' ', '_')}-{key}"
        by_lemma[lemma].append({"id": sense, "synset": f"{ENGLISH}-{key}", "counts": counts, "meta": None})
    return [
        {"id": f"{ENGLISH}-w{place}", "lemma": {"writtenForm": lemma, "partOfSpeech": "n"}, "senses": found}
        | {"meta": None}
        for place, (lemma, found) in enumerate(by_lemma.items())
    ]
