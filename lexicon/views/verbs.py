"""The best verb pattern of each of a build's senses. Every writing of its triples reads them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.building.builds import Build
from lexicon.building.workers import Workers
from lexicon.files import read_arrow
from lexicon.paraphrases.verbs import VERBS, best_verbs, with_best_verb, with_digests
from lexicon.resources.languages import language
from lexicon.seals import damaged_files
from lexicon.views.snapshot import Snapshot

_FOLDER, _FILE = "verbs", "verbs.arrow"
_SENSES_AT_ONCE = 20_000


def keep_verbs(snapshot: Snapshot, workers: Workers, earlier: Build | None) -> None:
    """Work out the built senses' verbs. An `earlier` build lends those of the senses that it has too."""
    known, lent, files = kept_verbs(earlier), [], snapshot.build.parts("entries")

    def jobs() -> Iterator[pl.DataFrame]:
        waiting: list[pl.DataFrame] = []
        for file in files:
            senses = with_digests(pl.read_parquet(file, glob=False))
            lent.append(known.join(senses, on="digest", how="semi"))
            waiting.append(senses.join(lent[-1], on="digest", how="anti"))
            if sum(map(len, waiting)) >= _SENSES_AT_ONCE or file == files[-1]:
                yield pl.concat(waiting)
                waiting = []

    def write(draft: Path) -> None:
        with progress.task("Paraphrasing"):
            new = list(workers.map(partial(_best_verbs, snapshot.build.lang), jobs()))
        pl.concat([*lent, *new]).write_ipc(draft / _FILE, compression="lz4")

    if _has_verbs(snapshot):
        snapshot.derived(_FOLDER, write)


def kept_verbs(build: Build | None) -> pl.DataFrame:
    """The `VERBS` that a build has kept, if it has and they are whole."""
    if build is None or damaged_files(build.folder / _FOLDER):
        return VERBS.to_frame()
    return read_arrow(build.folder / _FOLDER / _FILE)


def with_verbs(entries: pl.DataFrame, snapshot: Snapshot, kept: pl.DataFrame) -> pl.DataFrame:
    """Some of the snapshot's entries, with their `paraphrase`."""
    return with_best_verb(entries, language(snapshot.build.lang), kept) if _has_verbs(snapshot) else entries


def _has_verbs(snapshot: Snapshot) -> bool:
    """A language lists patterns only for the relations of its own inventory."""
    return snapshot.manifest.inventory == language(snapshot.build.lang).inventory


def _best_verbs(lang: str, senses: pl.DataFrame) -> pl.DataFrame:
    return best_verbs(senses, language(lang))
