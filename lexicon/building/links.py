"""The last step of pass 2: links each entry to what it is a kind of, and to its preferred term."""

import polars as pl

from lexicon.resources.wordnet import Wordnet
from lexicon.terms.content_words import content_words
from lexicon.terms.kinds import nearer_kinds
from lexicon.terms.variants import variants

# What comparing entries has no use for.
_UNREAD = ("attestations", "continues", "forms", "^(frame|role|type|supersense).*$")


def first_senses(entries: pl.LazyFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The `content_words` of each entry's first sense."""
    return content_words(entries.filter(sense=1).drop(_UNREAD).collect(), wordnet.lang)


def links(entries: pl.LazyFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The `key` of each entry that has a nearer `kind_of` or is a variant, with those columns."""
    words = first_senses(entries, wordnet)
    return nearer_kinds(words, wordnet.lang).join(
        variants(words, wordnet), on="key", how="full", coalesce=True
    )
