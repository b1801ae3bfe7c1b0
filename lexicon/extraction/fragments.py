"""Finds the candidates that are a piece of a longer phrase, or an adverbial as a whole."""

from collections.abc import Mapping

import polars as pl

from lexicon.extraction.fixed_phrases import listed_phrases, role_column, standard_spellings
from lexicon.extraction.word_classes import RULES
from lexicon.extraction.words import Mask, Rows, Words
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms


def fragments(around: Mapping[str, Rows], words: Words, lang: Language) -> Mask:
    """Which candidates are like fulmine a ciel (sereno), sorta di par (condicio) or volta al giorno."""
    listed, rules = listed_phrases(lang), lang.rules(RULES)
    word = {role: role_column(around[role], words) for role in ("left1", "n1", "prep", "n2", "right1")}
    prep, n2, following = word["prep"].replace(standard_spellings(lang)), word["n2"], word["right1"]
    lemma, tag = role_column(around["n2"], words, "lemma"), role_column(around["right1"], words, "pos")
    clipped = n2.str.contains(rules["clipped_ending"]) & (lemma != n2) & lemma.str.starts_with(n2)
    is_continued = tag.is_in(["ADJ", "NOUN", "PROPN"]) | following.is_in(rules["after_clipped"].split())
    title = n2.is_in(rules["titles"].split()) & (tag == "PROPN")
    unknown = [
        pl.lit(pl.Series(~words.each_of(around[role], full_forms(lang).knows))) for role in ("n2", "right1")
    ]
    foreign = (n2 + following).str.contains(r"^\p{L}+$") & n2.str.contains(rules["foreign_ending"])
    found = pl.any_horizontal(
        clipped & is_continued,
        title,
        pl.all_horizontal(*unknown, foreign, tag.is_in(["NOUN", "X"])),
        *(
            pl.concat_str(pair, separator=" ").is_in(listed["loans"])
            for pair in ((word["left1"], word["n1"]), (prep, n2), (n2, following))
        ),
        pl.concat_str(word["n1"], prep, n2, separator=" ").is_in(listed["frequencies"]),
    )
    return pl.select(found.fill_null(False)).to_series().to_numpy()
