"""Texts of several fields, and the place in them of each labelled phrase.

A table names a phrase's place by its `source` and `occurrence`: how many times those very characters come
before it there. So the tables hold no one else's sentences.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.api.build import build
from lexicon.resources.languages import Language, language
from lexicon.text.passages import Passage
from lexicon.views.snapshot import Snapshot
from training.corpora import field_passages
from training.job import Job

PLACE = ["passage", "start", "end"]
# Of a longer text, only the passages with a label and about this many others are read.
_PASSAGES = 12_000


def labelled_texts(job: Job, name: str) -> Iterator[tuple[list[Passage], pl.DataFrame]]:
    """The passages of each source in a table of labels, and its rows with their `passage`, `start` and `end`.

    A trial reads only the texts that are in the repository.
    """
    placed = job.project.table(job.source(name)).drop_nulls("occurrence")
    for (source,), rows in placed.group_by("source", maintain_order=True):
        if job.source(source).table or not job.trial:
            passages = field_passages(job, source, language(job.source(name).phrases))
            rows = rows.hstack(places_of(rows, [passage.text for passage in passages]))
            read = np.union1d(rows["passage"], np.arange(0, len(passages), len(passages) // _PASSAGES + 1))
            rows = rows.with_columns(
                passage=np.searchsorted(read, rows["passage"]),
                end=pl.col("start") + pl.col("phrase").str.len_chars(),
            )
            yield [passages[number] for number in read], rows.cast(dict.fromkeys(PLACE, pl.Int32))


def places_of(rows: pl.DataFrame, texts: Sequence[str]) -> pl.DataFrame:
    """The `passage` and `start` of each row's `occurrence` of its `phrase`."""
    text, offsets = "\n".join(texts), []
    for phrase, occurrence in rows.select("phrase", pl.col("occurrence").cast(pl.Int64)).iter_rows():
        offset = -1
        for _ in range(occurrence + 1):
            offset = text.index(phrase, offset + 1)
        offsets.append(offset)
    starts = np.cumsum([0, *(len(each) + 1 for each in texts)])
    passage = np.searchsorted(starts, offsets, "right") - 1
    return pl.DataFrame({"passage": passage, "start": offsets - starts[passage]})


def field_lexicon(job: Job, name: str, lang: Language, folder: Path) -> Snapshot:
    """A lexicon of one of the recipe's sources. A document has the id that its translation has."""
    documents: dict[str, list[str]] = {}
    for passage in field_passages(job, name, lang):
        documents.setdefault(re.sub(r".*text-\d+-", "", passage.document), []).append(passage.text)
    folder.mkdir(parents=True, exist_ok=True)
    records = pl.DataFrame(
        {"id": list(documents), "text": ["\n\n".join(texts) for texts in documents.values()]}
    )
    records.write_ndjson(text := folder / f"{name}.jsonl")
    return build(text, folder / name, lang=lang.code, store=False, jobs=1).snapshot()
