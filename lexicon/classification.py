"""Interpret typed nominals, and learn from a labelled table."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as load_wordnet
from lexicon.text.tables import read_terms

_ROWS_AT_ONCE = 50_000
_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".xls", ".ods", ".gz")


def classify(
    phrases: str | Path | Iterable[str] | pl.DataFrame,
    *,
    lang: str = "it",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Interpret one phrase, several, or the `phrase` column of a table, with `left` and `right` as context.

    A table is a DataFrame or a file. There is one row for each phrase, in order, and one that is no nominal
    says why in `error`. `model` is a file from `train`, and `wordnet` a WN-LMF file that supplies the synsets.

    >>> classify("statua di pietra").select("relation", "phrase_type").row(0)
    ('OP', 'material')
    """
    settings = language(lang)
    table = _phrases(phrases, encoding)
    nouns = load_wordnet(settings, Path(wordnet)) if wordnet else None
    interpreter = Interpreter(settings, model=Path(model) if model else None, wordnet=nouns)
    parts = []
    with progress.task("Classifying", len(table)) as advance:
        for part in list(table.iter_slices(_ROWS_AT_ONCE)) or [table]:
            rows = parse_phrases(part, settings).with_row_index("row")
            found = interpreter.interpret(rows.filter(pl.col("error").is_null())).select(
                "row", *INTERPRETATION
            )
            parts.append(rows.join(found, on="row", how="left", maintain_order="left"))
            advance(len(part))
    return pl.concat(parts).select("phrase", "n1", "prep", "n2", *INTERPRETATION, "error")


def _phrases(phrases: str | Path | Iterable[str] | pl.DataFrame, encoding: str | None) -> pl.DataFrame:
    if isinstance(phrases, Path) or (isinstance(phrases, str) and phrases.lower().endswith(_TABLE_SUFFIXES)):
        phrases = read_terms(phrases, encoding)
    if not isinstance(phrases, pl.DataFrame):
        return pl.DataFrame(
            {"phrase": [phrases] if isinstance(phrases, str) else list(phrases)}, {"phrase": pl.String}
        )
    if "phrase" not in phrases.columns:
        raise InputError("the table has no column `phrase`")
    return phrases.select(name for name in ("phrase", "left", "right") if name in phrases.columns)
