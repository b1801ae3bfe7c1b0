"""`neighbours`: those of a nominal, in our table or in a lexicon, and those of a noun."""

from functools import cache

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.labelled import labelled_nominals
from lexicon.resources.languages import Language, language
from lexicon.similarity.neighbourhood import Neighbourhood, Neighbours
from lexicon.similarity.nouns import NounSenses
from lexicon.similarity.search import ALPHA, MEASURE, K
from lexicon.similarity.words import comparison
from lexicon.text.dataframes import Strings, as_strings
from lexicon.text.results import gives_tables
from lexicon.views.neighbours import headed_nominal, neighbourhood
from lexicon.views.snapshot import LexiconLike, snapshot_and_language


@gives_tables
def neighbours(
    phrase: str,
    *,
    lexicon: LexiconLike | None = None,
    k: int = K,
    measure: str = MEASURE,
    alpha: float = ALPHA,
    link: bool = True,
    lang: str | None = None,
) -> Neighbours:
    """Find the nominals that are most like a phrase, and their vote on its relation.

    Args:
        phrase: A nominal, in any of its forms.
        lexicon: A lexicon or its folder to search. By default, our model-labelled table.
        k: The number of neighbours.
        measure: How nouns are compared: `blend`, `wup`, `lch`, `path`, `jcn`, `lin`, `lesk`, `vectors` or
            `random`.
        alpha: The weight of the first noun, from 0 to 1.
        link: Prefer the same preposition and determiner. The paper does not.
        lang: The language's code. By default the lexicon's, or else `it`.

    Returns:
        The neighbours and the vote.

    Raises:
        InputError: The phrase is not a nominal, or an option is out of range.

    >>> neighbours("busto di granito").relation
    'OP'
    """
    snapshot, settings = snapshot_and_language(lexicon, lang)
    around = neighbourhood(snapshot, measure.lower()) if snapshot else _of_table(settings, measure.lower())
    nominal = around.entry(" ".join(phrase.lower().split())) or headed_nominal(phrase, settings.code)
    return around.around(nominal, k, alpha=alpha, link=link)


@gives_tables
def word_similarity(word: str, others: Strings, *, measure: str = MEASURE, lang: str = "it") -> pl.DataFrame:
    """Compare a noun with others.

    Args:
        word: A noun's lemma.
        others: The lemmas to compare it with.
        measure: As in `neighbours`.
        lang: The language's code, such as `it` or `en`.

    Returns:
        Each other `word` with its `similarity`, on the measure's own scale.

    Raises:
        InputError: The measure is unknown, or `others` is empty.

    >>> word_similarity("cane", ["gatto", "tavolo"], measure="wup")["similarity"].arg_max()
    0
    """
    words = as_strings(others, "word")
    if words.is_empty():
        raise InputError("give at least one word to compare with")
    compare = comparison(measure.lower(), NounSenses.of(words, language(lang)))
    return words.to_frame().with_columns(
        similarity=compare(NounSenses.of(pl.Series([word]), language(lang)))[0]
    )


@cache
def _of_table(lang: Language, measure: str) -> Neighbourhood:
    if labelled_nominals(lang).is_empty():
        raise InputError(f"{lang.name} has no labelled nominals to search: give a lexicon with --lexicon")
    return Neighbourhood(labelled_nominals(lang), lang, measure)
