"""The triples of the senses that were induced from the corpus, with their collocates and nominals."""

import polars as pl

from lexicon.rdf import names
from lexicon.rdf.about import About
from lexicon.rdf.syntax import block, decimal, joined, literal, name, rendered, several


def induced_senses(about: About) -> bytes:
    """Each row of `about.induced`, and then its collocates."""
    if about.induced is None:
        return b""
    sense = joined("wordsense:", name(pl.col("lemma")), "-induced-", pl.col("sense"))
    ranks = pl.int_ranges(1, pl.col("collocates").list.len() + 1)
    senses = about.induced.with_columns(subject=sense, rank=ranks)
    collocates = senses.explode("collocates", "ratios", "rank").drop_nulls("collocates")
    collocates = collocates.with_columns(collocate=joined(pl.col("subject"), "-", pl.col("rank")))
    named = collocates.group_by("subject").agg("collocate")
    senses = senses.join(named, on="subject", how="left", maintain_order="left")
    statements = {
        "ontolex:isSenseOf": names.word(pl.col("lemma"), "noun"),
        "rdfs:label": literal(pl.col("label")),
        "nl:occurrences": pl.col("occurrences"),
        "nl:share": decimal(pl.col("share"), 3),
        "nl:supersense": names.concept(pl.col("supersense"), "supersense", about),
        "ontolex:isLexicalizedSenseOf": names.synset(pl.col("synset")),
        "nl:inWordnet": pl.col("in_wordnet"),
        "nl:fixedString": literal(pl.col("fixed"), about.lang),
        "nl:collocate": several(pl.col("collocate")),
        "nl:usedIn": several(pl.col("keys").list.eval(names.entry(pl.element()))),
    }
    strength = {
        "rdfs:label": literal(pl.col("collocates"), about.lang),
        "nl:logLikelihood": decimal(pl.col("ratios"), 1),
    }
    of_sense = block(pl.col("subject"), "nl:InducedSense, ontolex:LexicalSense", statements)
    of_collocate = block(pl.col("collocate"), "nl:Collocate", strength, one_line=True)
    return rendered(senses, of_sense) + rendered(collocates, of_collocate)
