"""`extract` and `tag`: what a build would find in a text, without building."""

import pickle
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from lexicon import progress
from lexicon.folder import Settings
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as open_wordnet
from lexicon.shards import batches, bracketed_occurrences, counted_words, followed, make_shards
from lexicon.text.ambiguity import settle_lemmas
from lexicon.text.conllu import conllu_lines
from lexicon.text.passages import Passage
from lexicon.text.readers import find_sources, read_source
from lexicon.text.readers.sources import Paths
from lexicon.text.tagging import tag_passages
from lexicon.workers import Workers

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
        texts = _texts(paths, lang=lang, encoding=encoding, format=input_format, column=column)
        shards = make_shards(texts, Path(scratch), settings, Workers(jobs))
        counted_words(shards, language(lang))
        if not shards:
            yield pl.DataFrame(schema=dict.fromkeys(EXTRACTED, pl.String))
        for found in bracketed_occurrences(shards, language(lang), parts=False):
            yield found.filter(keep_excluded | pl.col("excluded").is_null()).select(EXTRACTED)


def tag(
    paths: Paths,
    *,
    lang: str = "it",
    tagger: str = "fast",
    wordnet: str | Path | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    column: str | None = None,
    jobs: int | None = None,
) -> Iterator[str]:
    """The lines of the texts in CoNLL-U, with lemmas, parts of speech, and each noun's supersense and synset.

    What annotated input already says is kept.
    """
    from lexicon.senses.tagger import SenseTagger

    senses = SenseTagger(open_wordnet(language(lang), Path(wordnet) if wordnet else None))
    texts = _texts(paths, lang=lang, encoding=encoding, format=input_format, column=column)
    shards = ([passage for _, passage in batch] for batch in batches(texts))
    with TemporaryDirectory() as scratch:
        files: list[Path] = []
        for tokens, passages in Workers(jobs).map(partial(_tagged, lang, tagger), shards):
            files.append(Path(scratch, f"{len(files)}.parquet"))
            tokens.write_parquet(files[-1])
            files[-1].with_suffix(".passages").write_bytes(pickle.dumps(passages))

        first_id, scans = 1, [pl.scan_parquet(file, glob=False) for file in files]
        before = None
        for file, scan, changes in zip(files, scans, settle_lemmas(scans, language(lang)), strict=True):
            tokens = scan.collect()
            tokens = tokens.with_columns(tokens["lemma"].scatter(changes["token"], changes["lemma"]))
            passages = pickle.loads(file.with_suffix(".passages").read_bytes())
            yield from conllu_lines(senses.tag(tokens), passages, first_id=first_id, before=before)
            before = passages[tokens["passage"][-1]] if len(tokens) else before
            first_id += tokens["sentence"].n_unique()


def _tagged(lang: str, tagger: str, passages: list[Passage]) -> tuple[pl.DataFrame, list[Passage]]:
    return tag_passages(passages, language(lang), tagger=tagger), passages


def _texts(paths: Paths, **reading: Any) -> Iterator[Iterator[Passage]]:
    sources = find_sources(paths, encoding=reading["encoding"])
    with progress.task("Tagging", sum(source.size for source in sources) or None) as advance:
        for source in sources:
            yield followed(read_source(source, **reading), source.size, advance)
