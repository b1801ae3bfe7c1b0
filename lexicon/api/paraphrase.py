"""`paraphrase`: spell out the relation inside a nominal."""

import polars as pl

from lexicon.errors import InputError
from lexicon.paraphrases.patterns import KINDS, PREPOSITION
from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table
from lexicon.text.results import gives_tables
from lexicon.views.paraphraser import Paraphraser
from lexicon.views.snapshot import LexiconLike

SCHEMA = pl.Schema(
    {"phrase": pl.String, "paraphrase": pl.String, "score": pl.Float64, "kind": pl.String}
    | {"pattern": pl.String, "occurrences": pl.Int64, "confidence": pl.Float64, "error": pl.String}
)
_ROWS_AT_ONCE = 5000


@gives_tables
def paraphrase(
    phrases: Phrases,
    *,
    lexicon: LexiconLike | None = None,
    k: int = 8,
    kind: str | None = None,
    lang: str | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Spell out the relation inside each nominal, with ranked prepositions and verbs.

    Args:
        phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
            DataFrame.
        lexicon: A lexicon or its folder, whose corpus and corrections are used too.
        k: How many paraphrases to give of each phrase.
        kind: Only those with a `verb`, or only those with a `preposition`.
        lang: The language's code. By default the lexicon's, or else `it`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each paraphrase, the best first. `score` is the probability of its `pattern` among those of
        its `kind`, and `confidence` the probability that it is grammatical and true. An unsure one is left
        out. A phrase that is not a nominal has one row, with the reason in `error`. One with no paraphrase,
        such as *principio attivo* or *luna di miele*, has one empty row.

    Raises:
        InputError: `k` is below 1, `kind` is unknown, or `lang` is not the lexicon's language.

    >>> paraphrase("statua di pietra", kind="verb")["paraphrase"][0]
    'statua fatta di pietra'
    """
    if k < 1:
        raise InputError(f"k must be 1 or more, not {k}")
    if kind not in (None, *KINDS):
        raise InputError(f"kind must be {' or '.join(KINDS)}, not {kind!r}")
    paraphraser, rows = Paraphraser(lexicon, lang), []
    for part in phrase_table(phrases, encoding).iter_slices(_ROWS_AT_ONCE):
        for nominal, patterns in paraphraser.ranked(part):
            itself = PREPOSITION, nominal["prep"]  # a nominal is not a paraphrase of itself
            wanted = [found for found in patterns if kind in (None, found["kind"])]
            wanted = [found for found in wanted if (found["kind"], found["pattern"]) != itself]
            worded = paraphraser.worded(nominal, wanted[:k]) if wanted else [{}]
            rows += [found | {"phrase": nominal["phrase"], "error": nominal["error"]} for found in worded]
    return pl.DataFrame(rows, SCHEMA).with_columns(pl.col("score").round(3))
