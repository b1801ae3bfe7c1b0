"""The classifier's reading of every occurrence, each in its own context.

An entry's label may come from a table or from the user, and tables cover some texts better than others.
These labels come from one instrument, so counts of them can be compared.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.parts import as_pairs
from lexicon.building.builds import Build
from lexicon.building.fields import with_fields
from lexicon.building.reuse import occurrence_digests
from lexicon.building.workers import Workers
from lexicon.extraction.entries import with_one_reading
from lexicon.frames.labelling import FRAMING, with_frames
from lexicon.relations.interpreter import INTERPRETATION, kept_interpreter
from lexicon.relations.layers import NOUN_LAYERS, READING
from lexicon.seals import damaged_files

CLASSIFIED = (*READING, *NOUN_LAYERS, "confidence")
# These take several times as long, and are made only for one who asks.
DISAMBIGUATED = ("synset1", "synset2", "frame", "role")


def labels_folder(layers: tuple[str, ...]) -> str:
    """The name of the folder, in a build, that has these labels."""
    return f"token-{layers[0]}"


def write_token_labels(
    build: Build, layers: tuple[str, ...], workers: Workers, earlier: Build | None, folder: Path
) -> None:
    """For each file of the build's occurrences, one of the same name with their `layers`, row for row.

    An `earlier` build lends the labels of the occurrences that it has too.
    """
    files, fields = build.parts("occurrences"), build.fields() if layers == DISAMBIGUATED else None
    known, waiting = _known(earlier, layers), deque[pl.Series]()

    def jobs() -> Iterator[pl.DataFrame]:
        for file in files:
            found = with_one_reading(pl.read_parquet(file, glob=False))
            waiting.append(digests := occurrence_digests(found))
            new = found.with_columns(digests).join(known, on="digest", how="anti").unique("digest")
            yield with_fields(as_pairs(new), fields)

    with progress.task("Classifying each occurrence", len(files)) as advance:
        for file, new in zip(files, workers.map(partial(_labels, build, layers), jobs()), strict=True):
            digests = waiting.popleft().to_frame()
            labels = pl.concat([known.join(digests, on="digest", how="semi"), new]).unique("digest")
            digests.join(labels, on="digest", maintain_order="left").write_parquet(folder / file.name)
            advance(1)


def _known(earlier: Build | None, layers: tuple[str, ...]) -> pl.DataFrame:
    if earlier and not damaged_files(folder := earlier.folder / labels_folder(layers)):
        return pl.read_parquet(list(folder.glob("*.parquet")), glob=False)
    kinds = INTERPRETATION | FRAMING
    return pl.DataFrame(schema={"digest": pl.UInt64, **{name: kinds[name] for name in layers}})


def _labels(build: Build, layers: tuple[str, ...], nominals: pl.DataFrame) -> pl.DataFrame:
    interpreter = kept_interpreter(build.wordnet, build.model, use_table=False)
    found = interpreter.interpret(nominals, synsets=layers == DISAMBIGUATED)
    if layers == DISAMBIGUATED:
        found = with_frames(found, interpreter.lang, use_table=False)
    return found.select("digest", *layers)
