"""`extract`: what a build would find in a text, without building."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from lexicon.building.folder import Settings
from lexicon.building.shards import bracketed_occurrences, counted_words, make_shards
from lexicon.building.texts import read_texts
from lexicon.building.workers import Workers
from lexicon.resources.languages import language
from lexicon.text.readers.sources import Paths

EXTRACTED = (
    *("phrase", "n1", "prep", "n2", "pattern", "left", "right", "excluded"),
    *("adjective", "key", "document", "line", "subcorpus", "year"),
)


def extract(paths: Paths, **options: Any) -> pl.DataFrame:
    """The occurrences of nominals in texts, in text order. The options are those of `extract_batches`.

    >>> extract("corpus.txt").select("n1", "prep", "n2").row(0)  # doctest: +SKIP
    ('forchetta', 'da', 'dessert')
    """
    return pl.concat(extract_batches(paths, **options))


def extract_batches(
    paths: Paths,
    *,
    lang: str = "it",
    keep_excluded: bool = False,
    adjectives: bool = False,
    tagger: str = "fast",
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Iterator[pl.DataFrame]:
    """`extract`, in batches that fit in memory whatever the corpus."""
    settings = Settings(lang=language(lang).code, adjectives=adjectives, tagger=tagger)
    with TemporaryDirectory() as scratch:
        texts = read_texts(paths, lang=lang, encoding=encoding, format=input_format, column=column)
        shards = make_shards(texts, Path(scratch), settings, Workers(jobs))
        counted_words(shards, language(lang))
        if not shards:
            yield pl.DataFrame(schema=dict.fromkeys(EXTRACTED, pl.String))
        for found in bracketed_occurrences(shards, language(lang), parts=False):
            yield found.filter(keep_excluded | pl.col("excluded").is_null()).select(EXTRACTED)
