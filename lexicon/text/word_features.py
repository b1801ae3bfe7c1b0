"""What the fast tagger knows of a word before it looks at the words around it."""

import re
from os.path import commonprefix

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language
from lexicon.resources.morphit import INFLECTS, FullForms, full_forms
from lexicon.resources.vectors import VECTORS, vector_table
from lexicon.text.distinct import factorize

# A capital says little at a sentence's start, and nothing in a headline.
SMALL, CAPITAL, CAPITALS, INITIAL, HEADLINE = range(5)
_OPENERS = ["«", "“", '"', "'", "-", "–", "—", ":", "•"]
_FUNCTION_WORDS = {"ADP", "DET", "X"}
_DIGIT = re.compile(r"\d")


def word_types(words: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    """The distinct pairs of lower-case `word` and `case`, and the place of each `form` among them."""
    distinct, places = factorize(words.select("form"))
    form, lexicon = pl.col("form"), full_forms(lang)
    distinct = distinct.select(
        word=form.str.to_lowercase(),
        case=pl.when(form.str.contains(r"^\p{Lu}[^\p{Ll}]*\p{Lu}[^\p{Ll}]*$"))
        .then(CAPITALS)
        .when(form.str.contains(r"^\p{Lu}"))
        .then(CAPITAL)
        .otherwise(SMALL),
        opener=form.is_in(_OPENERS),
        prose=form.str.contains(r"^\p{Ll}"),
    )
    prose = distinct["prose"].to_numpy().copy()
    # A headline may leave its function words, which are short, in lower case.
    short = distinct.with_row_index().filter("prose", pl.col("word").str.len_chars() <= 5)
    prose[short["index"]] = [_FUNCTION_WORDS.isdisjoint(lexicon.readings(word)) for word in short["word"]]
    case = _cases(
        distinct["case"].to_numpy()[places],
        words["sentence"].to_numpy(),
        prose[places],
        distinct["opener"].to_numpy()[places],
    )
    keys, places = factorize(pl.DataFrame({"key": places * (HEADLINE + 1) + case}))
    forms, cases = np.divmod(keys["key"].to_numpy(), HEADLINE + 1)
    return pl.DataFrame({"word": distinct["word"].gather(forms), "case": cases}), places


def _cases(
    written: NDArray[np.int32],
    sentence: NDArray[np.int32],
    prose: NDArray[np.bool_],
    opener: NDArray[np.bool_],
) -> NDArray[np.int32]:
    """What each word's capitals mean where it stands."""
    first = np.diff(sentence, prepend=-1) != 0
    capital, shouted = written != SMALL, written == CAPITALS
    headline = (np.bincount(sentence, prose) == 0) & (np.bincount(sentence, capital) > 1)
    # A run of capitals inside a sentence; it may hold a word of one letter, as in BARCA A VELA.
    after = ~first & capital & np.roll(capital, 1)
    pair = after & shouted & np.roll(shouted, 1)
    triple = after & np.roll(after, 1) & shouted & np.roll(shouted, 2)
    run = pair | np.roll(pair, -1) | triple | np.roll(triple, -1) | np.roll(triple, -2)
    case = np.where((written == CAPITAL) & (first | np.roll(opener, 1)), INITIAL, written)
    return np.where(capital & (headline[sentence] | run), HEADLINE, case)


def features(word: str, case: int, lexicon: FullForms) -> tuple[str, ...]:
    """The names of a lower-case word's features: always as many, and the word's own first."""
    readings = lexicon.readings(word)
    classes = " ".join(readings)
    noun, verb = readings.get("NOUN"), readings.get("VERB", "")
    ending = max(len(verb) - lexicon.verb_ending_letters, 0)
    stem = len(commonprefix([word, verb[:ending]])) if verb else 0  # noqa: RUF071
    if not word.isalpha():
        word = _DIGIT.sub("0", word)
    return (
        f"word {word}",
        f"last {word[-1:]}",
        f"end2 {word[-2:]}",
        f"end3 {word[-3:]}",
        f"end4 {word[-4:]}",
        f"shape {case} {min(len(word), 5)} {word[:1].isalpha()} {'0' in word} {'-' in word} {'.' in word}",
        f"classes {classes}",
        f"cased {case} {classes}",
        f"noun {noun and noun == word} {INFLECTS in readings} {'ADJ' in readings} {word[-1:]}",
        f"verb {verb and word[stem:]} {verb[ending:]}",
    )


def vector_rows(types: pl.DataFrame, lang: Language) -> NDArray[np.int32]:
    """Two rows of the vectors for each type: in lower case, and with its capital if it has one.

    A language with no table of vectors has none.
    """
    if not lang.has_model(VECTORS):
        return np.empty((len(types), 0), dtype=np.int32)
    known = vector_table(lang)
    rows = np.full((len(types), 2), known.unknown, dtype=np.int32)
    rows[:, 0] = known.rows(types["word"])
    capitalized = (types["case"] != SMALL).to_numpy()
    rows[capitalized, 1] = known.rows(types["word"].filter(capitalized).str.to_titlecase())
    return rows
