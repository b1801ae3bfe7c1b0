"""The one record of a nominal: a head, a modifier, and the link between them.

A nominal is a row with the columns of `NOMINAL`. Its two sides are numbered in text order (`n1`, `n2`), the
link is `prep` and `determiner`, and its `pattern` says which side is the head. A side that is a nominal in
its turn is named by its key, in `part1` or `part2`, and its head is that side's noun. Where the modifier is
an `adjective`, the noun that it stands for takes its place, or else the adjective itself does. `nouns` has
the lemmas and links of a nominal that two nouns do not name.
Code asks `of_head` and `of_modifier` for a side.
"""

from typing import TypeVar

import polars as pl

from lexicon.extraction.modifiers import KINDS, declared_modifiers
from lexicon.extraction.shapes import declared_patterns, main_pattern
from lexicon.extraction.word_spelling import is_code
from lexicon.resources.languages import Language

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)

NOMINAL = (
    *("phrase", "form", "n1", "prep", "n2", "determiner", "number1", "number2"),
    *("pattern", "adjective", "left", "right", "nouns"),
)
# What is said of each side, in a column that ends in 1 and in one that ends in 2.
_OF_A_SIDE = ("n", "number", "supersense", "synset", "synset_confidence", "type")
# The columns with a letter for each side: TL or LT, HM or MH.
_OF_BOTH_SIDES = ("order", "head")


def head_is_first(lang: Language) -> pl.Expr:
    """Whether each nominal's pattern has its head first. An unknown pattern counts as the main one."""
    return _is_mirrored(lang) != main_pattern(lang).head_first


def of_head(column: str, lang: Language) -> pl.Expr:
    """The head's value in a pair of columns, where `{}` stands for the side's number.

    >>> from lexicon.resources.languages import language
    >>> nominal = pl.DataFrame({"n1": ["oil"], "n2": ["price"], "pattern": ["N+N"]})
    >>> nominal.select(of_head("n{}", language("en"))).item()
    'price'
    """
    return pl.when(head_is_first(lang)).then(column.format(1)).otherwise(column.format(2))


def of_modifier(column: str, lang: Language) -> pl.Expr:
    """The modifier's value in a pair of columns, as in `of_head`."""
    return pl.when(head_is_first(lang)).then(column.format(2)).otherwise(column.format(1))


def is_long() -> pl.Expr:
    """Whether a nominal has three members or more, so that one of its sides is a nominal too."""
    members = pl.col("pattern").cast(pl.String).str.count_matches(rf"\b({'|'.join(KINDS)})\b")
    return (members > 2) & pl.col("nouns").is_not_null()


def has_no_noun(side: int) -> pl.Expr:
    """Whether this side is a code, or an adjective that stands for no noun: vitamina C, principio attivo."""
    word = pl.col(f"n{side}").cast(pl.String)
    is_classifier = (word == pl.col("adjective").cast(pl.String)).fill_null(False) | is_code(word)
    return (is_classifier & pl.col("prep").is_null()).fill_null(False)


def sides_with_nouns(nominals: pl.DataFrame) -> pl.DataFrame:
    """The columns `1` and `2`: whether each side has a noun."""
    return nominals.select((~has_no_noun(side)).alias(str(side)) for side in (1, 2))


def with_nouns_only(nominals: Frame) -> Frame:
    """The nominals for a user to read, where N1 or N2 is null if that side `has_no_noun`."""
    return nominals.with_columns(pl.when(~has_no_noun(side)).then(f"n{side}") for side in (1, 2))


def in_main_order(nominals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The nominals as models read them, with the head on the main pattern's side: price of oil as oil price.

    `swap_sides` with the original nominals' `mirrored` puts a model's answers back in text order.
    """
    if not (rows := mirrored(nominals, lang)).any():
        return nominals
    changes = {
        "pattern": pl.lit(main_pattern(lang).name),
        "form": pl.col("form").str.replace(r"^(\S+).*[ ']([^ ']+)$", "$2 $1"),
    }
    return _changed(swap_sides(nominals, rows), rows, changes)


def mirrored(nominals: pl.DataFrame, lang: Language) -> pl.Series:
    """Which nominals have their head on the side opposite to the main pattern's."""
    patterns = nominals.get_column("pattern", default=pl.Series("pattern").clear(len(nominals)))
    return patterns.to_frame().select(_is_mirrored(lang)).to_series()


def swap_sides(table: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """The table where, in the marked rows, all that is said of one side is said of the other."""
    sides = [(f"{name}{one}", f"{name}{3 - one}") for name in _OF_A_SIDE for one in (1, 2)]
    changes = {name: pl.col(other) for name, other in sides if other in table.columns}
    changes |= {name: pl.col(name).cast(pl.String).str.reverse() for name in _OF_BOTH_SIDES}
    return _changed(table, rows, changes) if rows.any() else table


def _changed(table: pl.DataFrame, rows: pl.Series, changes: dict[str, pl.Expr]) -> pl.DataFrame:
    present = (name for name in changes if name in table.columns)
    return table.with_columns(
        pl.when(rows).then(changes[name]).otherwise(name).alias(name) for name in present
    )


def _is_mirrored(lang: Language) -> pl.Expr:
    side = main_pattern(lang).head_first
    names = [pattern.name for pattern in declared_patterns(lang) if pattern.head_first != side]
    pattern = pl.col("pattern").cast(pl.String)
    return (pattern.is_in(names) | pattern.str.contains(declared_modifiers(lang).mirrored)).fill_null(False)
