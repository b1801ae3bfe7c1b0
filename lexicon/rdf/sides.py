"""The word and the noun on each side of a nominal, which differ where that side is not a common noun."""

import polars as pl

from lexicon.extraction import modifiers
from lexicon.extraction.nominals import has_no_noun

# LexInfo's parts of speech, which also end a word's name.
NOUN, ADJECTIVE, NAME, CODE = "noun", "adjective", "properNoun", "symbol"
_OF_SYMBOL = {modifiers.ADJECTIVE: ADJECTIVE, modifiers.NAME: NAME, modifiers.CODE: CODE}
_PATTERN, _PHRASE = pl.col("pattern"), pl.col("phrase")


def with_sides(entries: pl.DataFrame) -> pl.DataFrame:
    """The entries with these columns for each side, ending in 1 or 2.

    `word` and `pos` are the lemma and part of speech of a side that is one word, and null for a part.
    `n` and `n_pos` are those of the noun that the side is, stands for or has as its head. If it has none,
    they are null, with its `supersense` and `synset`. A name or a code has the capitals of the phrase.
    """
    for side in (1, 2):
        noun, pos = pl.col(f"n{side}"), pl.col(f"pos{side}")
        is_word = pl.col(f"part{side}").is_null()
        has_noun = pl.when(pl.col(f"n_pos{side}").is_not_null())
        written = _as_written(side, pos.is_in([NAME, CODE]), is_word)
        lacks_noun = (pos == CODE) | (pos == ADJECTIVE) & has_no_noun(side)
        entries = (
            entries.with_columns(
                pl.when(is_word).then(_of_word(side)).otherwise(_of_part(side)).alias(f"pos{side}")
            )
            .with_columns(
                written.alias(f"n{side}"),
                pl.when(~lacks_noun).then(pos.replace(ADJECTIVE, NOUN)).alias(f"n_pos{side}"),
            )
            .with_columns(
                pl.when(is_word)
                .then(pl.when(pos == ADJECTIVE).then("adjective").otherwise(noun))
                .alias(f"word{side}"),
                pl.when(is_word).then(pos),
                has_noun.then(pl.col(f"^(n|supersense|synset|type){side}$")).name.keep(),
            )
        )
    return entries


def _of_word(side: int) -> pl.Expr:
    """A side of one word has the pattern's first symbol, or its last."""
    symbol = _PATTERN.str.extract(r"^(\w+)" if side == 1 else r"(\w+)$")
    return symbol.replace_strict(_OF_SYMBOL, default=NOUN, return_dtype=pl.String).fill_null(NOUN)


def _of_part(side: int) -> pl.Expr:
    """The head of a part is nearly always a common noun, and the record does not give its symbol."""
    lemma = pl.col(f"n{side}")
    is_written = _PHRASE.str.to_lowercase().str.contains(lemma, literal=True)
    has_capitals = is_written & ~_PHRASE.str.contains(lemma, literal=True)
    return (
        pl.when(lemma == pl.col("adjective"))
        .then(pl.lit(ADJECTIVE))
        .when(_PATTERN.str.contains(modifiers.CODE), has_no_noun(side))
        .then(pl.lit(CODE))
        .when(_PATTERN.str.contains(modifiers.NAME), has_capitals)
        .then(pl.lit(NAME))
        .otherwise(pl.lit(NOUN))
    )


def _as_written(side: int, wanted: pl.Expr, is_word: pl.Expr) -> pl.Expr:
    """The side's lemma, which in the `wanted` rows has the letter case of the phrase."""
    lemma = pl.col(f"n{side}")
    whole_word = pl.when(wanted).then(lemma).str.escape_regex()
    at_edge = pl.format("(?i)^({})" if side == 1 else "(?i)({})$", whole_word)
    found = pl.when(is_word).then(at_edge).otherwise(pl.format(r"(?i)\b({})\b", whole_word))
    return _PHRASE.str.extract(found).fill_null(lemma)
