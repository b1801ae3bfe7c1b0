"""What the network sees of a nominal: its head, its modifier, and cues to how they are joined."""

import polars as pl

from lexicon.extraction.nominals import in_main_order, of_head, of_modifier
from lexicon.resources.languages import Language


def pairs(interpreted: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `evoker` and `filler` of each interpretation, the evoker's sense, and a column for each cue.

    A noun that only counts the other, as in *migliaia di uomini*, is no semantic head. Yet FrameNet makes it
    evoke a frame of quantity, in which what is counted has a role. So the pattern's head always evokes.
    """
    text = interpreted.select(pl.col(pl.String, pl.Categorical, pl.Enum, pl.Null).cast(pl.String))
    text = in_main_order(text, lang)
    link = pl.col("prep").fill_null("compound")
    cues = {
        "link": link,
        "article": pl.concat_str(link, "determiner", separator=" "),
        "reference": pl.concat_str("determiner", of_modifier("number{}", lang), separator=" "),
        "number": of_head("number{}", lang),
        "relation": pl.concat_str("relation", "order", separator=" ", ignore_nulls=True),
        "phrase_type": pl.col("phrase_type"),
        "semantic_head": pl.col("head"),
        "evoker_class": of_head("supersense{}", lang),
        "filler_class": of_modifier("supersense{}", lang),
    }
    return text.select(
        *((f"{name}=" + cue).alias(f"cue_{name}") for name, cue in cues.items()),
        evoker=of_head("n{}", lang).str.to_lowercase(),
        filler=of_modifier("n{}", lang).str.to_lowercase(),
        synset=of_head("synset{}", lang),
        supersense=of_head("supersense{}", lang),
    )
