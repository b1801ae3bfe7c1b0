"""Our own wn database: the nouns of WordNet 3.0, MultiWordNet and ItalWordNet, from NLTK's files."""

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
_TRANSLATIONS = {"omw-it": ("omw-1.4/ita", "it"), "omw-iwn": ("omw-1.4/iwn", "it")}
# MultiWordNet's marks for a concept that Italian has no word for.
_GAPS = {"GAP!", "PSEUDOGAP!"}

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
def opened(lexicon: str = ENGLISH) -> Iterator[wn.Wordnet]:
    """One of our wordnets as wn's own object, which answers only inside the block.

    >>> with opened("omw-it") as italian:
    ...     italian.synsets("forchetta")[0].id
    'omw-it-03383948-n'
    """
    with wn_folder(cached(f"wn-{wn.__version__}-v1", _convert)):
        yield wn.Wordnet(lexicon, expand="" if lexicon == ENGLISH else ENGLISH)


def _convert(draft: Path) -> None:
    english = _english(nltk_corpus("wordnet"))
    ilis = {synset["id"][-10:]: synset["ili"] for synset in english["synsets"]}
    others = [_translation(name, nltk_corpus(at), code, ilis) for name, (at, code) in _TRANSLATIONS.items()]
    resource: Any = {"lmf_version": "1.1", "lexicons": [english, *others]}
    with progress.task("Adding the wordnets to wn"), wn_folder(draft):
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
        synset = _synset(ENGLISH, f"{offset}-n", f"i{NOUN_ILIS[place]}", gloss.strip())
        synset["lexfile"] = lexfiles[lexfile]
        synset["members"] = [f"{ENGLISH}-{word}-{offset}-n" for word in words]
        synset["relations"] = [
            {"relType": _POINTERS[symbol], "target": f"{ENGLISH}-{target}-n", "meta": None}
            for symbol, target in zip(pointers[::4], pointers[1::4], strict=True)
            if symbol in _POINTERS
        ]
        synsets.append(synset)
        senses += [(*ranked[word.lower(), offset], word.replace("_", " "), f"{offset}-n") for word in words]
    senses.sort()
    entries = _entries(ENGLISH, [(lemma, synset, count) for _, count, lemma, synset in senses])
    return _lexicon(ENGLISH, "WordNet 3.0", "en", "WordNet 3.0 licence", entries, synsets)


def _translation(name: str, folder: Path, code: str, ilis: dict[str, str]) -> Record:
    header, *rows = (line.split("\t") for line in _lines(folder / "wn-data-ita.tab"))
    rows = [row for row in rows if row[0] in ilis]
    glosses = {row[0]: row[-1] for row in rows if row[1].endswith(":def")}
    lemmas = [(row[2].strip(), row[0], 0) for row in rows if row[1].endswith(":lemma")]
    senses = list(dict.fromkeys(sense for sense in lemmas if sense[0] not in _GAPS))
    synsets = [_synset(name, key, ilis[key], glosses.get(key)) for key in sorted({row[0] for row in rows})]
    return _lexicon(name, header[0].strip("# "), code, header[3].strip(), _entries(name, senses), synsets)


def _synset(lexicon: str, key: str, ili: str, gloss: str | None) -> Record:
    definitions = [{"text": gloss, "meta": None}] if gloss else []
    return {
        "id": f"{lexicon}-{key}",
        "ili": ili,
        "partOfSpeech": "n",
        "definitions": definitions,
        "meta": None,
    }


def _entries(lexicon: str, senses: list[tuple[str, str, int]]) -> list[Record]:
    by_lemma = defaultdict(list)
    for lemma, key, count in senses:
        counts = [{"value": count, "meta": None}] if count else []
        sense = f"{lexicon}-{lemma.replace(' ', '_')}-{key}"
        by_lemma[lemma].append({"id": sense, "synset": f"{lexicon}-{key}", "counts": counts, "meta": None})
    return [
        {"id": f"{lexicon}-w{place}", "lemma": {"writtenForm": lemma, "partOfSpeech": "n"}, "senses": found}
        | {"meta": None}
        for place, (lemma, found) in enumerate(by_lemma.items())
    ]


def _lexicon(
    name: str, label: str, code: str, licence: str, entries: list[Record], synsets: list[Record]
) -> Record:
    about = {
        "id": name,
        "version": VERSION,
        "label": label,
        "language": code,
        "email": "",
        "license": licence,
    }
    return about | {"meta": None, "entries": entries, "synsets": synsets}
