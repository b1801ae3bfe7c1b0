"""`analogy`: how alike the relations inside two nominals are."""

import polars as pl

from lexicon.errors import InputError
from lexicon.text.dataframes import Strings, as_strings
from lexicon.text.phrase_tables import phrase_table
from lexicon.text.results import gives_tables
from lexicon.views.paraphraser import Paraphraser
from lexicon.views.snapshot import LexiconLike


@gives_tables
def relational_similarity(
    phrase: str, others: Strings, *, lexicon: LexiconLike | None = None, lang: str | None = None
) -> pl.DataFrame:
    """Say how alike the relations inside nominals are, by the cosine of their pattern vectors (Turney 2006).

    Args:
        phrase: A nominal, in any of its forms.
        others: The nominals to compare it with.
        lexicon: A lexicon or its folder, whose corpus and corrections are used too.
        lang: The language's code. By default the lexicon's, or else `it`.

    Returns:
        Each other `phrase` with its `similarity`, from 0 to 1, and the `shared` patterns that add most to it.

    Raises:
        InputError: A phrase is not a nominal or has no paraphrase, or `others` is empty.

    >>> relational_similarity("statua di pietra", "tavolo di legno")["similarity"][0] > 0.9
    True
    """
    phrases = [phrase, *as_strings(others, "phrase")]
    if len(phrases) < 2:
        raise InputError("give at least one nominal to compare with")
    vectors = []
    for nominal, patterns in Paraphraser(lexicon, lang).ranked(phrase_table(phrases, None), judge=False):
        if nominal["error"]:
            raise InputError(f"{nominal['phrase'][:80]!r} is not a nominal: {nominal['error']}")
        if not patterns:
            raise InputError(
                f"{nominal['phrase'][:80]!r} has no paraphrases to compare: its modifier stands for no noun"
            )
        total = sum(found["score"] for found in patterns)
        # Square roots, so that one common preposition does not drown the verbs.
        vectors.append({found["pattern"]: (found["score"] / total) ** 0.5 for found in patterns})
    rows = []
    for text, vector in zip(phrases[1:], vectors[1:], strict=True):
        terms = {name: weight * vector[name] for name, weight in vectors[0].items() if name in vector}
        shared = sorted(terms, key=lambda name: -terms[name])[:3]
        rows.append((text, round(float(sum(terms.values())), 3), "; ".join(shared)))
    return pl.DataFrame(rows, ["phrase", "similarity", "shared"], orient="row")
