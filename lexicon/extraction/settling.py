"""Gives occurrences the lemmas that the whole corpus has chosen for their nouns."""

import polars as pl

from lexicon.extraction.modifiers import NOUN
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.spans import Spans
from lexicon.resources.languages import Language


def with_lemmas(occurrences: pl.DataFrame, changes: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The occurrences, where each noun whose `token` is among the changes has that `lemma`."""

    def changed(token: str, lemma: str) -> pl.Expr:
        return pl.col(token).replace_strict(
            changes["token"], changes["lemma"].cast(pl.String), default=pl.col(lemma)
        )

    if changes.is_empty():
        return occurrences
    rows = occurrences.with_row_index("_row")
    is_pair = pl.col("members").is_null()
    sides = {
        side: pl.when(pl.col("pattern").str.contains(noun))
        .then(changed(f"token{side}", f"n{side}"))
        .otherwise(f"n{side}")
        for side, noun in ((1, r"^N\b"), (2, r"\bN$"))
    }
    pairs = rows.filter(is_pair).with_columns(new1=sides[1], new2=sides[2])
    named = pl.col("nouns").cast(pl.String)
    named = (
        pl.when(pl.col("new1") != pl.col("n1"))
        .then(pl.col("new1") + named.str.strip_prefix(pl.col("n1")))
        .when(pl.col("new2") != pl.col("n2"))
        .then(named.str.strip_suffix(pl.col("n2")) + pl.col("new2"))
        .otherwise(named)
    )
    pairs = pairs.with_columns(nouns=named, n1="new1", n2="new2").drop("new1", "new2")
    long = rows.filter(~is_pair)
    spans = Spans.of(long, main_pattern(lang).head_first)
    is_noun = pl.col("kind") == NOUN
    members = spans.members.with_columns(
        pl.when(is_noun).then(changed("token", name)).otherwise(name).alias(name)
        for name in ("lemma", "noun")
    )
    spans = Spans(members, spans.first, spans.size, spans.head_first)
    long = long.with_columns(nouns=spans.lemmas, members=spans.lists())
    return pl.concat([pairs, long], how="vertical_relaxed").sort("_row").drop("_row")
