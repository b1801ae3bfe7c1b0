"""The triples that link entries: kinds, variants, acronyms and translations."""

from collections.abc import Mapping

import polars as pl

from lexicon.extraction.nominals import head_is_first
from lexicon.rdf import names
from lexicon.rdf.about import About
from lexicon.rdf.syntax import Text, block, decimal, joined, literal, name, rendered
from lexicon.terms.kinds import is_kind


def hypernym(about: About) -> pl.Expr:
    """The sense that a sense is a kind of: that of a shorter nominal, or else that of its head."""
    lang = about.wordnet.lang
    head = pl.when(head_is_first(lang)).then(names.noun_sense(1)).otherwise(names.noun_sense(2))
    return pl.when(is_kind(lang)).then(pl.coalesce(names.first_sense(pl.col("kind_of")), head))


def variant() -> pl.Expr:
    """The relation from a preferred entry to its variant. Null for an entry that is not a variant."""
    key, preferred = pl.col("key"), pl.col("variant_of")
    statements = {
        "vartrans:source": names.first_sense(preferred),
        "vartrans:target": names.first_sense(key),
        "vartrans:category": joined("variation:", pl.col("variant_type")),
        **_judgement(pl.col("variant_confidence")),
    }
    text = block(joined("variant:", name(key)), "vartrans:TerminologicalRelation", statements)
    return pl.when(preferred.is_not_null()).then(text)


def acronym(about: About) -> pl.Expr:
    """An entry's acronym, as an entry of its own. Null for one that has none."""
    key, label = pl.col("key"), literal(pl.col("acronym"), about.lang)
    subject, form = joined("acronym:", name(key)), joined("acronymform:", name(key))
    statements: dict[str, Text] = {
        "rdfs:label": label,
        "ontolex:canonicalForm": form,
        "lexinfo:termType": "lexinfo:acronym",
        "lexinfo:acronymFor": names.entry(key),
    }
    text = joined(
        joined(":lexicon lime:entry ", subject, " .\n"),
        block(subject, "ontolex:LexicalEntry", statements),
        block(form, "ontolex:Form", {"ontolex:writtenRep": label}, one_line=True),
    )
    return pl.when(label.is_not_null()).then(text)


def translations(pairs: pl.DataFrame, ours: About, theirs: About) -> bytes:
    """The Turtle of each `key` of one lexicon and `other` of another, with its `confidence`."""
    key, other = name(pl.col("key")), name(pl.col("other"))
    statements = {
        "vartrans:source": joined("<", ours.prefixes["sense"], key, "-1>"),
        "vartrans:target": joined("<", theirs.prefixes["sense"], other, "-1>"),
        **_judgement(pl.col("confidence")),
    }
    subject = joined("translation", ours.name, key, theirs.name, other, separator=":")
    return rendered(pairs.sort("key", "other"), block(subject, "vartrans:Translation", statements))


def _judgement(confidence: pl.Expr) -> Mapping[str, pl.Expr]:
    """A link's confidence and source. Only a link that the user made has a confidence of 1."""
    source = pl.when(confidence == 1).then(pl.lit("source:corrected")).otherwise(pl.lit("source:predicted"))
    return {"nl:confidence": decimal(confidence, 3), "prov:wasAttributedTo": source}
