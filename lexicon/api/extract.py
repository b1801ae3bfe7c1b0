"""`extract`: what a build would find in a text, without building."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from lexicon.building.corpus import bracketed_occurrences, counted_words
from lexicon.building.folder import PAPER, Settings
from lexicon.building.shards import make_shards
from lexicon.building.texts import read_texts
from lexicon.building.workers import Workers
from lexicon.extraction.nominals import with_nouns_only
from lexicon.resources.languages import language
from lexicon.text.readers.sources import Paths
from lexicon.text.results import gives_tables

EXTRACTED = (
    *("phrase", "n1", "prep", "n2", "pattern", "left", "right", "excluded"),
    *("adjective", "key", "document", "line", "subcorpus", "year", "start", "end", "part_of"),
)


@gives_tables
def extract(paths: Paths, **options: Any) -> pl.DataFrame:
    """List the nominals of a text, in text order and in context.

    Args:
        paths: Files and folders of text. `-` is standard input.
        **options: Those of `extract_batches`.

    Returns:
        A row for each occurrence, with its lemmas, pattern, context, document and line. `start` and `end` are
        offsets in its paragraph. A part of a longer nominal has that one's key in `part_of`.

    Raises:
        InputError: A file cannot be read, or most of the text is in another language.

    >>> extract("corpus.txt").select("n1", "prep", "n2").row(0)
    ('casa', 'in', 'montagna')
    """
    return pl.concat(extract_batches(paths, **options))


@gives_tables
def extract_batches(
    paths: Paths,
    *,
    lang: str = "it",
    keep_excluded: bool = False,
    patterns: str = "all",
    adjectives: bool | None = None,
    tagger: str = "fast",
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Iterator[pl.DataFrame]:
    """List the nominals of a text in batches, which fit in memory whatever the size of the corpus.

    Args:
        paths: Files and folders of text. `-` is standard input.
        lang: The language's code, such as `it` or `en`.
        keep_excluded: Also list the candidates that are left out, with the reason in `excluded`.
        patterns: `all` shapes of nominal, or only the `paper`'s.
        adjectives: Take nominals with an adjective, such as *insufficienza renale*. By default true with
            `all` patterns, and false with the paper's.
        tagger: `fast`, or `spacy` for spaCy's own model.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.
        input_format: The files' format, if neither their names nor their openings show it.
        column: The column of a table, or the field of a JSON record, that holds the text.
        jobs: The number of processes. By default, one for each core.

    Yields:
        Tables with the columns of `extract`.

    Raises:
        InputError: A file cannot be read, or most of the text is in another language.
    """
    settings = Settings.chosen(
        None, lang=language(lang).code, patterns=patterns, adjectives=adjectives, tagger=tagger
    )
    with TemporaryDirectory() as scratch:
        texts = read_texts(paths, lang=lang, encoding=encoding, format=input_format, column=column)
        shards = make_shards(texts, Path(scratch), settings, Workers(jobs))
        counted_words(shards, language(lang))  # warns of text in another language, or refuses it
        if not shards:
            yield pl.DataFrame(schema=dict.fromkeys(EXTRACTED, pl.String))
        for found in bracketed_occurrences(shards, language(lang), parts=patterns != PAPER):
            listed = found.filter(keep_excluded | pl.col("excluded").is_null())
            yield (listed if patterns == PAPER else with_nouns_only(listed)).select(EXTRACTED)
