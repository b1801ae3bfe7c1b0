"""`terms`: the entries that are terms of a corpus's field."""

import polars as pl

from lexicon.views.catalogue import Catalogue
from lexicon.views.snapshot import LexiconLike, snapshot_of
from lexicon.views.terms import term_table


def terms(lexicon: LexiconLike, *, top: int | None = None) -> pl.DataFrame:
    """List the entries that a lexicon takes for terms of its corpus's field, best first.

    The ranking learns from the entries that you have confirmed and rejected.

    Args:
        lexicon: A lexicon or its folder.
        top: The most terms to list. None gives all.

    Returns:
        A row for each term: its `phrase`, its written `forms` joined by |, its `termhood` from 0 to 1, its
        `frequency`, its `relation` and an `example`.

    Raises:
        InputError: The lexicon has no text, or an earlier release built it.

    >>> terms("out", top=10).columns[:3]
    ['phrase', 'forms', 'termhood']
    """
    return term_table(Catalogue(snapshot_of(lexicon)), top)
