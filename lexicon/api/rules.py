"""`rules`: readable rules that a labelled table teaches."""

import polars as pl

from lexicon.papers.rows import HELD_OUT, held_out, shuffled_rows
from lexicon.relations.rules import learn_rules
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table


def rules(
    table: Table | None = None,
    *,
    min_precision: float = 0.75,
    conditions: int = 3,
    verbnet: bool = False,
    lang: str = "it",
    encoding: str | None = None,
) -> pl.DataFrame:
    """Rules such as "N2 is a substance, the preposition is di" → OP, from a labelled table or from ours.

    They are learned from three quarters of the rows, and `precision` is measured on the rest. With `verbnet`,
    a condition may name the VerbNet class of a verb that a noun is related to.
    """
    nominals = shuffled_rows(table, language(lang), encoding)
    train, test = held_out(nominals, int(HELD_OUT * len(nominals)))
    return learn_rules(
        train, test, language(lang), min_precision=min_precision, conditions=conditions, verbnet=verbnet
    )
