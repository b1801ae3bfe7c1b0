"""FrameNet 1.7 as tables. Its 850 MB of XML are read once into the cache, from which they load at once."""

from functools import cache
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.files import read_arrow
from lexicon.resources.cache import cached
from lexicon.resources.packages import nltk_corpus

CORPUS = "framenet_v17"


def _table(name: str) -> pl.DataFrame:
    def make(draft: Path) -> None:
        from lexicon.resources.framenet_xml import read_frames  # imports lxml, which later runs do without

        folder = nltk_corpus(CORPUS)
        with progress.task("Reading FrameNet"):
            for table, rows in read_frames(folder).items():
                rows.write_ipc(draft / f"{table}.arrow")

    return read_arrow(cached("framenet-1.7-v1", make) / f"{name}.arrow")


@cache
def frames() -> pl.DataFrame:
    """The 1,221 frames in alphabetical order: `frame`, `definition` and `semantic_types`."""
    return _table("frames")


@cache
def elements() -> pl.DataFrame:
    """The elements of each frame in turn: `frame`, `role`, `core_type`, `semantic_type` and `definition`."""
    return _table("elements")


@cache
def relations() -> pl.DataFrame:
    """One row for each pair of elements that a relation between frames binds.

    Columns: `kind` (`Inheritance`, `Using`, ...), `frame`, `role`, `parent` and `parent_role`. A relation
    that binds none has one row, with no roles.
    """
    return _table("relations")


@cache
def lexical_units() -> pl.DataFrame:
    """`lemma` (lower case), `pos` (`N`, `V`, `A`, ...), `frame`, `definition` and `incorporated` role."""
    return _table("units")


@cache
def fillers() -> pl.DataFrame:
    """The annotated phrases that fill a role and are headed by a noun.

    Columns: the target's `lemma`, `pos` and `frame`; `role`; the phrase's head `word`, in lower case;
    `phrase_type` (`N`, `NP`, `PP` or `Poss`), `function` (`Ext`, `Obj`, `Dep`, ...) and `preposition`.
    """

    def make(draft: Path) -> None:
        from lexicon.resources.framenet_xml import read_fillers

        read_fillers(nltk_corpus(CORPUS)).write_ipc(draft / "fillers.arrow")

    return read_arrow(cached("framenet-fillers-1.7-v1", make) / "fillers.arrow")
