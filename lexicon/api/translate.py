"""`translate`: an entry's equivalent in a lexicon of another language."""

import polars as pl

from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table
from lexicon.text.results import gives_tables
from lexicon.views.catalogue import Catalogue
from lexicon.views.snapshot import LexiconLike, snapshot_of
from lexicon.views.terms import term_rows
from lexicon.views.translations import translated, translations

COLUMNS = ("phrase", "translation", "forms", "confidence")


@gives_tables
def translate(
    lexicon: LexiconLike, phrases: Phrases | None = None, *, other: LexiconLike, encoding: str | None = None
) -> pl.DataFrame:
    """Give each nominal's equivalent in another lexicon, or none where that is unsure.

    The two lexicons are paired at the first call, and the pairs are kept.

    Args:
        lexicon: The lexicon that has the nominals, or its folder.
        phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
            DataFrame. Each may be in any of its forms. None takes each of the lexicon's terms, best first.
        other: A lexicon of another language, or its folder.
        encoding: The file's encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each `phrase`, in order: its `translation`, the translation's written `forms` joined by |,
        and the `confidence` that it is right. These three are null where there is none.

    Raises:
        InputError: The two lexicons have one language, or the table has no `phrase` column.
    """
    ours = snapshot_of(lexicon)
    asked = None if phrases is None else phrase_table(phrases, encoding)
    known = translations(ours, snapshot_of(other))
    if asked is not None:
        return translated(asked, ours, known).select(COLUMNS)
    catalogue = Catalogue(ours)
    # A lexicon that was built from a list of terms has nothing else.
    terms = term_rows(catalogue) if ours.manifest.words else catalogue.rows(pl.col("sense") == 1)
    found = terms.select("key", "phrase").join(known, on="key", how="left", maintain_order="left")
    return found.select(COLUMNS)
