"""Finds a language's patterns in a run of written words, and describes what they match.

The words are a table with `sentence`, `form`, and `word`, which is the form in lower case.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.shapes import Pattern
from lexicon.extraction.word_classes import RULES, contractions, preposition_lemma, prepositions
from lexicon.resources.languages import Language

# For each class of a pattern's words, which words can stand for it.
Slots = Mapping[str, NDArray[np.bool_]]

_PLACES = ["first", "last", "at_adjective", "at_prep", "at_determiner"]


def long_rows(matches: pl.DataFrame) -> pl.DataFrame:
    """The `match` and the `row` of each noun in the matches that are three nouns or more in a row."""
    long = np.flatnonzero(matches["pattern"].str.starts_with("N+N+"))
    first, last = (matches[end].to_numpy()[long] for end in ("first", "last"))
    sizes = last - first + 1
    rows = np.arange(sizes.sum()) + np.repeat(last + 1 - sizes.cumsum(), sizes)
    return pl.DataFrame([pl.Series("match", np.repeat(long, sizes), pl.UInt32), pl.Series("row", rows)])


def with_nouns(matches: pl.DataFrame, nouns: pl.DataFrame) -> pl.DataFrame:
    """Give long compounds their `nouns`, from the `lemma` and `number` of each of their `long_rows`.

    Until one is bracketed, its N1 is the noun before its last.
    """
    if nouns.is_empty():
        return matches.with_columns(nouns=pl.lit(None, pl.String))
    lemma = pl.col("lemma").str.replace_all(" ", "_")
    long = nouns.group_by("match").agg(
        nouns=lemma.str.join(" "), n1=lemma.get(-2), number1=pl.col("number").get(-2)
    )
    rows = matches.with_row_index("match").with_columns(nouns=pl.lit(None, pl.String))
    return rows.update(long, on="match", maintain_order="left").drop("match")


def preposition_slots(words: pl.DataFrame, lang: Language) -> dict[str, NDArray[np.bool_]]:
    """The slots that spelling alone decides."""
    classes = {"P": list(prepositions(lang)), "Pdet": list(contractions(lang))}
    return {symbol: words["word"].is_in(listed).to_numpy() for symbol, listed in classes.items()}


def match(words: pl.DataFrame, slots: Slots, patterns: Sequence[Pattern], lang: Language) -> pl.DataFrame:
    """Each run of words in one sentence that fits a pattern, in text order. The first that fits counts.

    The columns are `pattern`, whether that is `optional`, and the rows of the words: `first`, `last`,
    `at_adjective`, `at_prep`, and `at_determiner` for the last determiner.
    """
    sentence, found = words["sentence"].to_numpy(), []
    for pattern in patterns:
        shape = pattern.classes
        room = max(len(words) - len(shape) + 1, 0)
        fits = sentence[:room] == sentence[len(shape) - 1 :]
        for offset, (symbol, word_class) in enumerate(zip(pattern.symbols, shape, strict=True)):
            fits &= slots[word_class][offset : offset + room]
            if symbol != word_class:
                written = words["word"].slice(offset, room).replace(prepositions(lang))
                fits &= (written == prepositions(lang).get(symbol, symbol)).to_numpy()
        at = {symbol: offset for offset, symbol in enumerate(shape)}
        offsets = np.array([0, at["N"], at.get("A", -1), at.get("P", at.get("Pdet", -1)), at.get("D", -1)])
        first = np.flatnonzero(fits)[:, None]
        found.append(np.where(offsets < 0, -1, first + offsets))
    rows, kinds = np.concatenate(found), np.repeat(np.arange(len(found)), list(map(len, found)))
    _, order = np.unique(rows[:, 0] * len(words) + rows[:, 1], return_index=True)
    places = (
        pl.Series(name, column, pl.Int64).scatter(np.flatnonzero(column < 0), None)
        for name, column in zip(_PLACES, rows[order].T, strict=True)
    )
    names = pl.Series("pattern", [pattern.name for pattern in patterns])
    optional = pl.Series("optional", [pattern.optional for pattern in patterns])
    return pl.DataFrame([*places, *(column.gather(kinds[order]) for column in (names, optional))])


def describe(matches: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The matches with their `form`, `prep` and `determiner`."""
    return with_links(matches.with_columns(form=_form(matches, words)), words, lang)


def with_links(matches: pl.DataFrame, words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The rows with the `prep` and the kind of `determiner` that stand `at_prep` and `at_determiner`."""

    def word(place: str) -> pl.Expr:
        return pl.lit(words["word"].gather(matches[place]))

    fused, determiner = word("at_prep").is_in(list(contractions(lang))), word("at_determiner")
    article = determiner.is_in(lang.rules(RULES)["articles"].split())
    kind = (
        pl.when(article | (fused & determiner.is_null()))
        .then(pl.lit("definite"))
        .when(determiner.is_null())
        .then(pl.lit("none"))
        .otherwise(pl.lit("other"))
    )
    return matches.with_columns(prep=preposition_lemma(word("at_prep"), lang), determiner=kind)


def collapsed(text: pl.Expr) -> pl.Expr:
    """The text with each run of white space as one space, and none at its ends."""
    return text.str.replace_all(r"\s{2,}|[\s--\x20]", " ").str.strip_chars()


def unaccented(text: pl.Expr) -> pl.Expr:
    """The text without its accents."""
    return text.str.normalize("NFKD").str.replace_all(r"\p{M}", "")


def _form(matches: pl.DataFrame, words: pl.DataFrame) -> pl.Expr:
    """The words in lower case. A word in capitals is an acronym unless all of the phrase is in capitals."""
    first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
    steps = range((last - first).max(initial=0) + 1)
    rows = [pl.Series(first + n).scatter(np.flatnonzero(first + n > last), None) for n in steps]
    forms = [pl.lit(words["form"].gather(row)) for row in rows]
    small = [pl.lit(words["word"].gather(row)) for row in rows]
    prose = pl.any_horizontal(form.str.contains(r"\p{Ll}") for form in forms)
    printed = (
        pl.when(prose & form.str.contains(r"^\p{Lu}{2,5}$")).then(form).otherwise(word)
        for form, word in zip(forms, small, strict=True)
    )
    return pl.concat_str(printed, separator=" ", ignore_nulls=True).str.replace_all("' ", "'", literal=True)
