"""Reads wordnets' files into the tables that `wordnet.py` describes."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.errors import InputError
from lexicon.resources.princeton import ENGLISH, NOUN_ILIS, lines, synset_records

_SENSES = pl.Schema(
    {"lemma": pl.String, "written": pl.String, "synset": pl.Int32, "count": pl.Int32}
    | {"gloss": pl.String, "wordnet": pl.String}
)
# The marks for a concept that the language has no word for.
_GAPS = {"GAP!", "PSEUDOGAP!"}


# A word as it is written, its synset's row, its count in that sense, and a gloss.
Sense = tuple[str, int, int, str | None]


def synsets(senses: pl.DataFrame) -> pl.DataFrame:
    """The English noun synsets with their hierarchy."""
    counts = dict(senses.group_by("synset").agg(pl.sum("count")).iter_rows())
    lexfiles = dict(line.split()[:2] for line in lines("lexnames"))
    found = list(synset_records("noun"))
    rows = {synset.offset: row for row, synset in enumerate(found)}
    records = [
        {
            "synset": row,
            "id": f"{synset.offset}-n",
            "ili": f"i{NOUN_ILIS[row]}",
            "supersense": lexfiles[synset.lexfile].removeprefix("noun."),
            "lemmas": [word.replace("_", " ") for word in synset.words],
            "gloss": synset.gloss,
            "hypernyms": [rows[offset] for offset in synset.hypernyms],
            "count": counts.get(row, 0),
        }
        for row, synset in enumerate(found)
    ]
    table = pl.DataFrame(records)
    return table.hstack(_hierarchy(table["hypernyms"].to_list())).with_columns(
        pl.col("hypernyms", "ancestors", "distances").cast(pl.List(pl.Int32)),
        pl.col("synset", "depth", "count").cast(pl.Int32),
    )


def _hierarchy(hypernyms: list[list[int]]) -> pl.DataFrame:
    @cache
    def ancestors(synset: int) -> dict[int, int]:
        above = [(distance + 1, row) for up in hypernyms[synset] for row, distance in ancestors(up).items()]
        nearest = {synset: 0}
        for distance, row in sorted(above):
            nearest.setdefault(row, distance)
        return nearest

    @cache
    def depth(synset: int) -> int:
        return max((depth(up) + 1 for up in hypernyms[synset]), default=0)

    rows = range(len(hypernyms))
    return pl.DataFrame(
        {
            "ancestors": [list(ancestors(row)) for row in rows],
            "distances": [list(ancestors(row).values()) for row in rows],
            "depth": [depth(row) for row in rows],
        }
    )


def english_senses() -> pl.DataFrame:
    """The noun senses of WordNet itself."""
    ranked = {
        (key.partition("%")[0], offset): (int(rank), int(count))
        for key, offset, rank, count in map(str.split, lines("index.sense"))
        if "%1:" in key
    }
    senses = sorted(
        (*ranked[word.lower(), synset.offset], word.replace("_", " "), row)
        for row, synset in enumerate(synset_records("noun"))
        for word in synset.words
    )
    return _senses(((word, row, count, None) for _, count, word, row in senses), ENGLISH)


def senses_of_tab(file: Path, name: str, ids: pl.Series) -> pl.DataFrame:
    """The noun senses in a tab file of the Open Multilingual Wordnet. `ids` are those of all the synsets."""
    rows = {key: row for row, key in enumerate(ids)}
    split = (line.split("\t") for line in file.read_text(encoding="utf-8-sig").splitlines())
    fields = [(rows[line[0]], line[1], line[2:]) for line in split if len(line) > 2 and line[0] in rows]
    glosses = {row: texts[-1] or None for row, kind, texts in fields if kind.endswith("def")}
    words = [(texts[0].strip(), row) for row, kind, texts in fields if kind.endswith("lemma")]
    if not words:
        raise InputError("no line has a noun synset's id, `lemma` and a word, with tabs between them", file)
    return _senses(((word, row, 0, glosses.get(row)) for word, row in words if word not in _GAPS), name)


def senses_of_file(file: Path) -> pl.DataFrame:
    """The noun senses of a WN-LMF file whose synsets have an ILI of WordNet 3.0."""
    lexicons, rows = _lexicons(file), {f"i{ili}": row for row, ili in enumerate(NOUN_ILIS)}
    linked = {
        synset["id"]: synset
        for lexicon in lexicons
        for synset in lexicon.get("synsets", ())
        if synset.get("ili") in rows
    }
    nouns = (
        entry
        for lexicon in lexicons
        for entry in lexicon.get("entries", ())
        if (entry.get("lemma") or {}).get("partOfSpeech") == "n"
    )
    senses: list[Sense] = []
    for noun in nouns:
        for sense in noun.get("senses", ()):
            if synset := linked.get(sense.get("synset")):
                count = sum(each["value"] for each in sense.get("counts", ()))
                gloss = next((each["text"] for each in synset.get("definitions", ())), None)
                senses.append((noun["lemma"]["writtenForm"], rows[synset["ili"]], count, gloss))
    if not senses:
        raise InputError("no noun in this wordnet has the ILI of a WordNet 3.0 synset", file)
    return _senses(senses, file.name)


def credits_of_file(file: Path) -> pl.DataFrame:
    """The `id`, `label`, `version` and `license` of each wordnet in a WN-LMF file."""
    names = ("id", "label", "version", "license")
    rows = [[lexicon.get(name) for name in names] for lexicon in _lexicons(file)]
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def _lexicons(file: Path) -> list[Any]:
    import wn

    try:
        files = (package.resource_file() for package in wn.project.iterpackages(file))
        return [lexicon for each in files for lexicon in wn.lmf.load(each, progress_handler=None)["lexicons"]]
    except Exception as error:  # wn passes on whatever its XML parser or its unpacker raises
        raise InputError(f"this is not a whole WN-LMF wordnet: {error}", file) from error


def _senses(senses: Iterable[Sense], name: str) -> pl.DataFrame:
    """Each sense once, with those of a word together."""
    records = [(sense[0].lower(), *sense, name) for sense in dict.fromkeys(senses)]
    table = pl.DataFrame(records, schema=_SENSES, orient="row").with_row_index()
    return table.sort(pl.first("index").over("written"), "index").drop("index")
