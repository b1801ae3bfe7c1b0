"""The classifier's reading of every occurrence, each in its own context.

An entry's label may come from a table or from the user, and tables cover some texts better than others.
These labels come from one instrument, so counts of them can be compared.
"""

from functools import cache, partial
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.parts import as_pairs
from lexicon.building.entries import Build
from lexicon.building.fields import with_fields
from lexicon.building.workers import Workers
from lexicon.extraction.entries import with_one_reading
from lexicon.frames.labelling import with_frames
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.layers import NOUN_LAYERS, READING

CLASSIFIED = (*READING, *NOUN_LAYERS, "confidence")
# These take several times as long, and are made only for one who asks.
DISAMBIGUATED = ("synset1", "synset2", "frame", "role")


def write_token_labels(build: Build, layers: tuple[str, ...], workers: Workers, folder: Path) -> None:
    """For each file of the build's occurrences, one of the same name with their `layers`, row for row."""
    files = build.parts("occurrences")
    with progress.task("Classifying each occurrence", len(files)) as advance:
        for file, labels in zip(files, workers.map(partial(_labels, build, layers), files), strict=True):
            labels.write_parquet(folder / file.name, compression_level=1)
            advance(1)


def _labels(build: Build, layers: tuple[str, ...], file: Path) -> pl.DataFrame:
    nominals, interpreter = as_pairs(with_one_reading(pl.read_parquet(file, glob=False))), _interpreter(build)
    if layers == CLASSIFIED:
        return interpreter.interpret(nominals, synsets=False).select(layers)
    found = interpreter.interpret(with_fields(nominals, build.fields()))
    return with_frames(found, interpreter.lang, use_table=False).select(layers)


@cache
def _interpreter(build: Build) -> Interpreter:
    return Interpreter(build.wordnet.lang, model=build.model, wordnet=build.wordnet, use_table=False)
