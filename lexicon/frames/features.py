"""What the network sees of a nominal: its head, its modifier, and cues to how they are joined."""

import polars as pl

from lexicon.extraction.nominals import in_main_order, of_head, of_modifier
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.priors import sense_priors

# A sense less likely than this tells little of its noun, and most senses are.
_RARE_SENSE = 0.03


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


def hypernyms(lemmas: pl.Series, lang: Language) -> pl.DataFrame:
    """Each `noun`'s synsets and all above them. A `concept`'s `weight` grows with its senses' priors."""
    senses = sense_priors(wordnet(lang), lemmas).filter(pl.col("prior") > _RARE_SENSE)
    above = senses.select("noun", "prior", concept=synsets()["ancestors"].gather(senses["synset"]))
    weights = above.explode("concept").group_by("noun", "concept").agg(weight=pl.sum("prior").sqrt())
    return weights.sort("noun", "concept")
