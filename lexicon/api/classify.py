"""`classify`: interpret typed nominals."""

from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads
from lexicon.extraction.nominals import with_nouns_only
from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.labelling import FRAMING, with_frames
from lexicon.paraphrases.other_inventories import TRANSLATION, translated
from lexicon.relations.interpreter import INTERPRETATION, Interpreter
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet as load_wordnet
from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table
from lexicon.text.results import gives_tables

_ROWS_AT_ONCE = 50_000


@gives_tables
def classify(
    phrases: Phrases,
    *,
    lang: str = "it",
    model: str | Path | None = None,
    wordnet: str | Path | None = None,
    inventory: str | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Say what relation holds inside each nominal, and what its nouns mean.

    Args:
        phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
            DataFrame. Its `left` and `right` columns, if any, are read as context.
        lang: The language's code, such as `it` or `en`.
        model: A model from `train`, in place of ours.
        wordnet: A WN-LMF wordnet, linked by ILI, to take the synsets from.
        inventory: Another inventory of relations to answer in, such as `levi`. This adds `mapped_from` and
            `note`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each phrase, in order, with its relation, confidence, synsets and frame. A phrase that is
        not a nominal has the reason in `error`. For an adjective, `n2` (English: `n1`) is the noun that it
        stands for, or null.

    Raises:
        InputError: The table has no `phrase` column, or the language, model, wordnet or inventory cannot be
            used.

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
            nominals = as_pairs(rows.filter(pl.col("error").is_null()))
            found = with_frames(interpreter.interpret(nominals), settings)
            found = translated(found, interpreter, inventory.lower()) if inventory else found
            parts.append(
                rows.join(found.select("row", *answers), on="row", how="left", maintain_order="left")
            )
            advance(len(part))
    return with_nouns_only(pl.concat(parts)).select("phrase", "n1", "prep", "n2", *answers, "error")
