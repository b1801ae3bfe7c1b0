"""Nearest neighbours: of a nominal, in our table or in a lexicon, and of a noun."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.labelled import labelled_nominals
from lexicon.lexicons import Lexicon
from lexicon.resources.languages import Language, language
from lexicon.selection import nominal_of
from lexicon.similarity.neighbourhood import COLUMNS, KNOWN, Neighbourhood, Neighbours
from lexicon.similarity.nouns import Nouns
from lexicon.similarity.search import ALPHA, MEASURE, K
from lexicon.similarity.words import comparison
from lexicon.snapshots import Snapshot
from lexicon.text.dataframes import Strings, as_strings


def neighbours(
    phrase: str,
    *,
    lexicon: str | Path | Lexicon | None = None,
    k: int = K,
    measure: str = MEASURE,
    alpha: float = ALPHA,
    link: bool = True,
    lang: str | None = None,
) -> Neighbours:
    """The `k` nominals that are most like a phrase, and their vote on its relation.

    They come from our labelled table, or from a `lexicon`, whose language then holds. `alpha` is the weight
    of the first noun. Without `link`, the preposition and the determiner are ignored, as in the paper.

    >>> neighbours("busto di granito").relation
    'OP'
    """
    if lexicon is None:
        lang = lang or "it"
        around = _of_table(language(lang), measure.lower())
    else:
        snapshot = (lexicon if isinstance(lexicon, Lexicon) else Lexicon(lexicon)).snapshot()
        lang, around = snapshot.check_language(lang), neighbourhood(snapshot, measure.lower())
    nominal = around.entry(" ".join(phrase.lower().split())) or headed_nominal(phrase, lang)
    return around.around(nominal, k, alpha=alpha, link=link)


def headed_nominal(phrase: str, lang: str) -> dict[str, str]:
    """The nominal that a typed phrase reads as. A long compound's nouns are the heads of its two parts."""
    nominal = nominal_of(phrase, lang)
    if not nominal["nouns"]:
        return nominal
    from lexicon.bracketing.models import Bracketer  # two nouns need none of its models
    from lexicon.bracketing.parts import with_heads

    return with_heads(pl.DataFrame([nominal]), Bracketer(language(lang))).row(0, named=True)


def word_similarity(word: str, others: Strings, *, measure: str = MEASURE, lang: str = "it") -> pl.DataFrame:
    """The `similarity` of a noun's lemma to each other `word`, in order, on the measure's own scale.

    >>> word_similarity("cane", ["gatto", "tavolo"], measure="wup")["similarity"].arg_max()
    0
    """
    words = as_strings(others, "word")
    if words.is_empty():
        raise InputError("give at least one word to compare with")
    compare = comparison(measure.lower(), Nouns.of(words, language(lang)))
    return words.to_frame().with_columns(similarity=compare(Nouns.of(pl.Series([word]), language(lang)))[0])


def neighbourhood(snapshot: Snapshot, measure: str = MEASURE) -> Neighbourhood:
    """A lexicon's entries, ready to search. It is made once for each build and state of the corrections."""
    return _of_lexicon(
        _State(snapshot.folder.build(snapshot.manifest.build).resolve(), snapshot.corrections, snapshot),
        measure,
    )


@dataclass(frozen=True)
class _State:
    build: Path
    corrections: bytes
    snapshot: Snapshot = field(compare=False)


@cache
def _of_table(lang: Language, measure: str) -> Neighbourhood:
    return Neighbourhood(labelled_nominals(lang), lang, measure)


@lru_cache(maxsize=2)
def _of_lexicon(state: _State, measure: str) -> Neighbourhood:
    snapshot, lang = state.snapshot, language(state.snapshot.manifest.settings.lang)
    # An entry stands once: with a known label if it has one, and else with its commonest sense.
    senses = snapshot.entries().select(*COLUMNS, "sense").sort("key", ~KNOWN, "sense").collect()
    entries = senses.filter(pl.col("key").is_first_distinct())
    if snapshot.manifest.inventory != lang.inventory:
        return Neighbourhood(entries, lang, measure)
    table = labelled_nominals(lang)
    if len(entries.filter(KNOWN)) >= len(table):
        return Neighbourhood(entries, lang, measure)
    # What the user has corrected or rejected must not come back from our table.
    outsiders = table.join(entries, on="key", how="anti", maintain_order="left")
    return Neighbourhood(
        entries, lang, measure, outsiders.filter(~pl.col("key").is_in(list(snapshot.revision.replaced)))
    )
