"""The triples that let a sense be read in other terms: its paraphrase, and the five relations."""

import polars as pl

from lexicon.rdf.about import About
from lexicon.rdf.syntax import block, joined, literal, name, rendered
from lexicon.relations.mappings import FIVE, broader

_PATTERN = pl.col("paraphrase")


def pattern_name() -> pl.Expr:
    """`pattern:be_made_of`, which all the senses with that `paraphrase` share."""
    return joined("pattern:", name(_PATTERN.str.replace_all(" ", "_")))


def patterns(table: pl.DataFrame, about: About) -> bytes:
    """The Turtle of each distinct `paraphrase`."""
    label = {"rdfs:label": literal(_PATTERN, about.lang)}
    return rendered(table, block(pattern_name(), "nl:ParaphrasePattern", label, one_line=True))


def relation_mappings(about: About) -> bytes:
    """Which of the five relations each of the lexicon's falls under, so that one query serves any lexicon."""
    matches = broader(about.inventory).items() if about.inventory else ()
    lines = [f"{about.inventory}:{code} skos:broadMatch {FIVE}:{match} .\n" for code, match in matches]
    return "".join([*lines, "\n"]).encode() if lines else b""
