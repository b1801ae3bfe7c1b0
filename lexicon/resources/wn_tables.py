"""Reads wordnets out of wn into the tables that `wordnet.py` describes."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import wn

from lexicon import progress
from lexicon.errors import InputError
from lexicon.resources.princeton import ENGLISH, NOUN_ILIS
from lexicon.resources.wn_database import opened, wn_folder

_SENSES = pl.Schema(
    {"lemma": pl.String, "written": pl.String, "synset": pl.Int32, "count": pl.Int32}
    | {"gloss": pl.String, "wordnet": pl.String}
)
# The marks for a concept that the language has no word for.
_GAPS = {"GAP!", "PSEUDOGAP!"}


def synsets(senses: pl.DataFrame) -> pl.DataFrame:
    """The English noun synsets with their hierarchy."""
    counts = dict(senses.group_by("synset").agg(pl.sum("count")).iter_rows())
    with opened() as english:
        found = sorted(english.synsets(), key=lambda synset: synset.id)
        rows = {synset.id: row for row, synset in enumerate(found)}
        records = []
        with progress.task("Reading WordNet", len(found)) as advance:
            for row, synset in enumerate(found):
                records.append(
                    {
                        "synset": row,
                        "id": synset.id.removeprefix(f"{ENGLISH}-"),
                        "ili": synset.ili,
                        "supersense": str(synset.lexfile()).removeprefix("noun."),
                        "lemmas": synset.lemmas(),
                        "gloss": synset.definition(),
                        "hypernyms": [rows[hypernym.id] for hypernym in synset.hypernyms()],
                        "count": counts.get(row, 0),
                    }
                )
                advance(1)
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
    with opened() as found:
        return _senses(found, ENGLISH)


def senses_of_tab(file: Path, name: str, ids: pl.Series) -> pl.DataFrame:
    """The noun senses in a tab file of the Open Multilingual Wordnet. `ids` are those of all the synsets."""
    rows = {key: row for row, key in enumerate(ids)}
    lines = (line.split("\t") for line in file.read_text(encoding="utf-8-sig").splitlines())
    fields = [(rows[line[0]], line[1], line[2:]) for line in lines if len(line) > 2 and line[0] in rows]
    glosses = {row: texts[-1] or None for row, kind, texts in fields if kind.endswith("def")}
    senses: dict[str, dict[int, None]] = {}
    for row, kind, (lemma, *_) in fields:
        if kind.endswith("lemma") and lemma.strip() not in _GAPS:
            senses.setdefault(lemma.strip(), {})[row] = None
    if not senses:
        raise InputError("no line has a noun synset's id, `lemma` and a word, with tabs between them", file)
    records = [
        (word.lower(), word, row, 0, glosses.get(row), name) for word in senses for row in senses[word]
    ]
    return pl.DataFrame(records, schema=_SENSES, orient="row")


def senses_of_file(file: Path) -> pl.DataFrame:
    """The noun senses of a WN-LMF file whose synsets have an ILI of WordNet 3.0."""
    with TemporaryDirectory() as folder, wn_folder(Path(folder)):
        try:
            wn.add(file, progress_handler=None)
        except Exception as error:  # wn passes on whatever its XML parser or its unpacker raises
            raise InputError(f"this is not a whole WN-LMF wordnet: {error}", file) from error
        table = _senses(wn.Wordnet(expand=""), file.name)
    if table.is_empty():
        raise InputError("no noun in this wordnet has the ILI of a WordNet 3.0 synset", file)
    return table


def credits_of_file(file: Path) -> pl.DataFrame:
    """The `id`, `label`, `version` and `license` of each wordnet in a WN-LMF file."""
    names = ("id", "label", "version", "license")
    rows = [
        [lexicon.get(name) for name in names]
        for package in wn.project.iterpackages(file)
        for lexicon in wn.lmf.load(package.resource_file(), progress_handler=None)["lexicons"]
    ]
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def _senses(source: wn.Wordnet, name: str) -> pl.DataFrame:
    rows = {f"i{ili}": row for row, ili in enumerate(NOUN_ILIS)}
    words, records = source.words(pos="n"), []
    with progress.task(f"Reading {name}", len(words)) as advance:
        for word in words:
            lemma = word.lemma()
            for sense in word.senses():
                synset = sense.synset()
                if (row := rows.get(synset.ili or "")) is not None:
                    gloss = None if name == ENGLISH else synset.definition()
                    records.append((lemma.lower(), lemma, row, sum(sense.counts()), gloss, name))
            advance(1)
    return pl.DataFrame(records, schema=_SENSES, orient="row")
