"""A glossary: what a translator needs of each term, and what the user has written about it."""

from typing import NamedTuple

import polars as pl

from lexicon.frames.inventory import NONE
from lexicon.relations.inventories import inventory
from lexicon.resources.princeton import ENGLISH
from lexicon.resources.wordnet import Wordnet
from lexicon.views.articles import with_own_glosses, without_examples
from lexicon.views.catalogue import Catalogue
from lexicon.views.collection import Member
from lexicon.views.decisions import latest_notes
from lexicon.views.examples import quoted_examples
from lexicon.views.snapshot import Snapshot
from lexicon.views.terms import with_variants
from lexicon.views.translations import column_for


class Glossary(NamedTuple):
    """`terms` has a row for each term, and `own` the user's columns with a cell for each term.

    The user's `definition` is among the `terms`, in place of the wordnet's.
    An English glossary has no `english`.
    """

    terms: pl.DataFrame
    own: list[pl.Series]


def glossary(member: Member, senses: pl.DataFrame, quote: str | None) -> Glossary:
    """The glossary of these senses, in their order. A term is described by its first one."""
    snapshot = member.snapshot
    terms = with_variants(Catalogue(snapshot), senses.unique("key", keep="first", maintain_order=True))
    own = _own_columns(snapshot, terms["key"].to_list()) | translation_columns(member, terms["key"])
    defined = own.pop("definition", pl.lit(None, pl.String))
    for table, column in (
        (quoted_examples(snapshot, terms["key"], quote), "key"),
        (_definitions(terms["term_synset"], snapshot.build.wordnet), "term_synset"),
    ):
        terms = terms.join(table, on=column, how="left", maintain_order="left")
    labels = inventory(name).labels if (name := snapshot.manifest.inventory) else {}
    is_reviewed = pl.col("key").is_in(snapshot.revision.reviewed["key"].implode())
    is_own = pl.col("own_definition").is_not_null()
    terms = terms.with_columns(own_definition=defined).select(
        "key",
        term="phrase",
        forms=pl.col("forms").str.split("|"),
        variants="variants",
        acronyms="acronyms",
        definition=pl.coalesce("own_definition", "definition"),
        definition_source=pl.when(~is_own).then("definition_source"),
        definition_lang=pl.when(~is_own).then("definition_lang"),
        english="english",
        example="example",
        source=pl.coalesce(pl.format("{}, line {}", "document", "line"), "document"),
        frequency="frequency",
        termhood=pl.col("termhood").round(3),
        relation=pl.col("relation").replace(labels),
        status=pl.when(is_reviewed).then(pl.lit("reviewed")).otherwise(pl.lit("candidate")),
    )
    is_english = ENGLISH in snapshot.build.wordnet.lang.wordnets
    return Glossary(terms.drop("english") if is_english else terms, list(own.values()))


def translation_columns(member: Member, keys: pl.Series) -> dict[str, pl.Series]:
    """For each other language of the collection, these entries' `translation_LANG` and `confidence_LANG`."""
    columns: dict[str, pl.Series] = {}
    for other in member.foreign:
        found = keys.to_frame().join(member.translations(other), on="key", how="left", maintain_order="left")
        names = {"translation": column_for(other.snapshot), "confidence": f"confidence_{other.about.lang}"}
        columns = {name: found[column].alias(name) for column, name in names.items()} | columns
    return columns


def _definitions(ids: pl.Series, wordnet: Wordnet) -> pl.DataFrame:
    """Each synset's definition, in the wordnet's language if there is one, and its `english` words."""
    is_own = pl.col("own").is_not_null()
    return with_own_glosses(ids, wordnet).select(
        term_synset="id",
        definition=without_examples(pl.coalesce("own", "gloss")).str.strip_chars(),
        definition_source=pl.format(
            "{}, synset {}", pl.when(is_own).then("wordnet").otherwise(pl.lit("WordNet 3.0")), "id"
        ),
        definition_lang=pl.when(is_own).then(pl.lit(wordnet.lang.code)).otherwise(pl.lit("en")),
        english="english",
    )


def _own_columns(snapshot: Snapshot, keys: list[str]) -> dict[str, pl.Series]:
    """The latest value that the user gave each of these entries, in each of their own columns."""
    latest = latest_notes(snapshot)
    columns = {name: pl.Series(name, map(values.get, keys), pl.String) for name, values in latest.items()}
    return {
        name: cells.replace(NONE, None) if name.startswith("translation_") else cells
        for name, cells in columns.items()
    }
