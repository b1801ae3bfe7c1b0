"""What makes two nominals the same entry."""

import polars as pl

# Giochi di parole is gioco di parole; gioco di parola and gioco delle parole are other entries.
# Only the number of a noun after a link makes a new entry. So oil prices is oil price, and paesi membri is
# paese membro. A key reads no pattern, so that no change to a language's patterns can move an entry.
IDENTITY = ("n1", "adjective", "prep", "determiner", "n2", "number2", "nouns")
# The keys of the entries that are a long compound's first and second part. A single noun has none.
PARTS = ("part1", "part2")


def entry_key() -> pl.Expr:
    """The readable name of a nominal's entry. Different entries never share one.

    >>> row = dict(n1="gioco", adjective=None, prep="di", determiner="definite", n2="parola", number2="Plur")
    >>> pl.DataFrame([row]).select(entry_key()).item()
    'gioco-di-def-parola-pl'
    """
    # A nominal of another shape is named by all its lemmas and links. A table may lack that column.
    long = _escaped(pl.col("^nouns$").cast(pl.String), space="-")
    pair = pl.concat_str(
        _word("n1"),
        _word("adjective"),
        pl.col("prep").cast(pl.String),
        pl.when(pl.col("determiner") == "definite")
        .then(pl.lit("def"))
        .when(pl.col("determiner") == "other")
        .then(pl.lit("det")),
        _word("n2"),
        pl.when(pl.col("number2") == "Plur", pl.col("prep").is_not_null()).then(pl.lit("pl")),
        separator="-",
        ignore_nulls=True,
    )
    return pl.coalesce(long, pair).alias("key")


def initial() -> pl.Expr:
    """The first lemma of each `key`, by which a lexicon is ordered and partitioned."""
    return pl.col("key").str.extract("^([^-]*)").alias("initial")


def _word(column: str) -> pl.Expr:
    """A lemma with no hyphen of its own, and not spelt like one of the key's marks."""
    return _escaped(pl.col(column).cast(pl.String), space="~s").str.replace("^(def|det|pl)$", "$1~")


def _escaped(text: pl.Expr, *, space: str) -> pl.Expr:
    return text.str.replace_many({"~": "~~", "_": "~_", " ": space, "-": "_"})
