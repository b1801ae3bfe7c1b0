"""Interpret typed nominals, and learn from a labelled table."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads
from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.labelling import FRAMING, with_frames
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.relations.labels import by_entry, read_labelled
from lexicon.relations.model import is_model
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as load_wordnet
from lexicon.text.dataframes import Phrases, Table, as_polars, as_strings, file_of, is_frame
from lexicon.text.tables import LINE, read_terms
from lexicon.translation import TRANSLATION, translated

_ROWS_AT_ONCE = 50_000
_TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx", ".xls", ".ods", ".gz")


def classify(
    phrases: Phrases,
    *,
    lang: str = "it",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    inventory: str | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Interpret one phrase, several, or the `phrase` column of a table, with `left` and `right` as context.

    A table is a file, or a DataFrame of Polars or pandas. There is one row for each phrase, in order. One
    that is no nominal says why in `error`.
    `model` is a file from `train`, and `wordnet` a WN-LMF file for the synsets.
    `inventory` names another shipped inventory to answer in, and adds `mapped_from` and `note`.

    >>> classify("statua di pietra").select("relation", "phrase_type").row(0)
    ('OP', 'material')
    """
    settings = language(lang)
    table = phrase_table(phrases, encoding)
    nouns = load_wordnet(settings, Path(wordnet)) if wordnet else None
    interpreter = Interpreter(settings, model=Path(model) if model else None, wordnet=nouns)
    answers = [*INTERPRETATION, *FRAMING, *(TRANSLATION if inventory else ())]
    parts = []
    with progress.task("Classifying", len(table)) as advance:
        for part in list(table.iter_slices(_ROWS_AT_ONCE)) or [table]:
            rows = with_heads(parse_phrases(part, settings), Bracketer(settings)).with_row_index("row")
            found = with_frames(
                interpreter.interpret(as_pairs(rows.filter(pl.col("error").is_null()))), settings
            )
            found = translated(found, interpreter, inventory.lower()) if inventory else found
            parts.append(
                rows.join(found.select("row", *answers), on="row", how="left", maintain_order="left")
            )
            advance(len(part))
    return pl.concat(parts).select("phrase", "n1", "prep", "n2", *answers, "error")


@dataclass(frozen=True)
class Training:
    """What `train` learned from: the rows of each relation, and the line and fault of each skipped row.

    `inventory` names the shipped inventory that the relations belong to, if there is one.
    """

    model: Path
    inventory: str | None
    relations: dict[str, int]
    skipped: list[tuple[int, str]]


def train(table: Table, output: str | Path, *, lang: str = "it", encoding: str | None = None) -> Training:
    """Learn from a table with the columns `phrase` and `relation`, and write the model to the file `output`.

    The relations may be any. Context and the other layers are used where the table has them. Rows with no
    relation, or with `X`, are passed over.
    """
    settings, output = language(lang), Path(output)
    file = file_of(table)
    _check_output(output)
    rows = read_labelled(table, settings, encoding=encoding)
    skipped = rows.drop_nulls("error").select(LINE, "error").rows()
    rows = rows.filter(pl.col("error").is_null())
    if rows.is_empty() and skipped:
        raise InputError(
            f"no labelled phrase is a nominal of {settings.name}: {skipped[0][1]}", file, skipped[0][0]
        )
    if (count := rows["relation"].n_unique()) < 2:
        raise InputError(f"training needs rows of two relations at least, and `relation` has {count}", file)

    from lexicon.relations.estimator import RelationClassifier  # imports scikit-learn

    model = RelationClassifier(lang, pretrained=True).fit(rows, rows["relation"]).model_
    replace(model, table=by_entry(rows)).to_weights().save(output)
    return Training(
        output, model.inventory, dict(rows["relation"].value_counts().sort("relation").rows()), skipped
    )


def _check_output(output: Path) -> None:
    """Refuse now what would fail, or do harm, once the training is over."""
    if output.is_dir():
        raise InputError("this is a folder, and a model is a file: choose another name", output)
    if not output.parent.is_dir():
        raise InputError("no such folder", output.parent)
    if output.is_file() and output.stat().st_size and not is_model(output):
        raise InputError("this file is no model, and would be lost: choose another name", output)


def phrase_table(phrases: Phrases, encoding: str | None) -> pl.DataFrame:
    """The `phrase` column, and any context, of what a caller gave: one phrase, several, a table or a file."""
    if isinstance(phrases, Path) or (isinstance(phrases, str) and phrases.lower().endswith(_TABLE_SUFFIXES)):
        phrases = read_terms(phrases, encoding)
    if not is_frame(phrases):
        return as_strings(phrases, "phrase").to_frame()
    table = as_polars(phrases)
    context = (table[name] for name in ("left", "right") if name in table.columns)
    return pl.DataFrame([as_strings(table, "phrase"), *context])
