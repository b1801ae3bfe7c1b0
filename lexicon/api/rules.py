"""`rules`: readable rules that a labelled table teaches."""

import polars as pl

from lexicon.papers.rows import HELD_OUT, held_out, shuffled_rows
from lexicon.relations.rules import learn_rules
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table
from lexicon.text.results import gives_tables


@gives_tables
def rules(
    table: Table | None = None,
    *,
    min_precision: float = 0.75,
    conditions: int = 3,
    verbnet: bool = False,
    lang: str = "it",
    encoding: str | None = None,
) -> pl.DataFrame:
    """Learn readable rules, such as "N2 is a substance, the preposition is di" → OP.

    They are learned from three quarters of the rows, and tested on the rest.

    Args:
        table: A file or DataFrame with the columns `phrase` and `relation`. By default, our model-labelled
            table.
        min_precision: Learn no rule that is right less often than this.
        conditions: The most conditions in a rule, from 1 to 6.
        verbnet: Let a condition name the VerbNet class of a verb that a noun is related to.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each `rule`, with its `relation`, `coverage`, held-out `precision` and `examples`.

    Raises:
        InputError: There are fewer than ten labelled nominals, or an option is out of range.
    """
    nominals = shuffled_rows(table, language(lang), encoding)
    train, test = held_out(nominals, int(HELD_OUT * len(nominals)))
    return learn_rules(
        train, test, language(lang), min_precision=min_precision, conditions=conditions, verbnet=verbnet
    )
