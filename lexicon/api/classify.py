"""`classify`: interpret typed nominals."""

from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads
from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.labelling import FRAMING, with_frames
from lexicon.paraphrases.other_inventories import TRANSLATION, translated
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as load_wordnet
from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table

_ROWS_AT_ONCE = 50_000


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
