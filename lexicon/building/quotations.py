"""Chooses the attestations whose text may leave the folder, so that no lexicon gives its corpus away."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from lexicon.building.folder import Manifest
from lexicon.extraction.examples import is_whole_sentence, length_in_words

# A corpus of at most this many words is quoted freely.
SMALL_CORPUS = 5000
# A tenth, less a margin for those who count words in another way.
SHARE = 0.09
# An entry's second sentence is worth as much as the first of an entry that is this many times rarer.
_NEXT_SENTENCE = 10
_SET_TERM_WEIGHT = 3
# A footer that is on every page must not use up the quota.
FEWEST_SENTENCES = 10
# Two occurrences are in the same words if they share this many characters on one side.
_SAME_WORDS = 25


def quoting_rule(manifest: Manifest, quote: str | None = None) -> str:
    """How much may be quoted: `quote`, or else as it was built. A small corpus's `tenth` is `all`."""
    quote = replace(manifest.settings, quote=quote or manifest.settings.quote).quote  # this checks it
    return "all" if quote == "tenth" and manifest.words <= SMALL_CORPUS else quote


def chosen_quotations(entries: pl.LazyFrame, occurrences: pl.LazyFrame, words: int) -> pl.DataFrame:
    """The `key` and `text` of the whole sentences to quote, within a tenth of a corpus of `words` words.

    Set terms and frequent entries come first. Every repetition of a sentence counts against the quota.
    """
    text = pl.col("text")
    columns = ("key", "sense", "frequency", "log_dice", "set_term", "attestations")
    attested = _attestations(entries.select(columns)).with_columns(hash=text.hash())
    sentences = attested.filter(is_whole_sentence(text)).with_columns(length=length_in_words(text))
    repeats = repetitions(occurrences)
    # The texts of a large corpus do not fit in memory, so the choice is made on their hashes.
    candidates = (
        sentences.drop("text").join(repeats, on=["key", "hash"], how="left").collect(engine="streaming")
    )
    importance = pl.col("frequency") * pl.when(pl.col("set_term").is_null()).then(1).otherwise(
        _SET_TERM_WEIGHT
    )
    rank = pl.int_range(pl.len()).over("key", "sense") + pl.col("sense") - 1
    cost = pl.col("length").cast(pl.Int64) * pl.col("repeats").fill_null(1)
    ranked = (
        candidates.filter(cost <= SHARE * words / FEWEST_SENTENCES)
        .sort("key", "sense", "place")
        .sort(importance / pl.lit(_NEXT_SENTENCE).pow(rank), "log_dice", descending=True, maintain_order=True)
    )
    chosen = ranked.filter(cost.cum_sum() <= SHARE * words).lazy()
    return (
        attested.join(chosen, on=["key", "hash"], how="semi")
        .select("key", "text")
        .collect(engine="streaming")
    )


def repetitions(occurrences: pl.LazyFrame) -> pl.LazyFrame:
    """How often each entry occurs in each sentence, or in nearly the same words, as in leaflets."""
    sentence, left, right = pl.col("quotation"), pl.col("left"), pl.col("right")
    wordings = {
        "hash": sentence,
        "left": pl.when(left.str.len_chars() >= _SAME_WORDS)
        .then(left.str.tail(_SAME_WORDS))
        .otherwise(sentence),
        "right": pl.when(right.str.len_chars() >= _SAME_WORDS)
        .then(right.str.head(_SAME_WORDS))
        .otherwise(sentence),
    }
    hashed = occurrences.select("key", **{name: text.hash() for name, text in wordings.items()})
    alike = pl.max_horizontal(pl.len().over("key", name) for name in wordings)
    return hashed.with_columns(repeats=alike).group_by("key", "hash").agg(pl.max("repeats"))


def quoting(entries: pl.DataFrame, chosen: pl.DataFrame, moved: Mapping[str, str]) -> pl.DataFrame:
    """The entries, in which an attestation that was not `chosen` keeps its place and has no text.

    `moved` gives the new key of each entry whose lemma was corrected.
    """
    chosen = chosen.with_columns(pl.col("key").replace(dict(moved)), quoted=pl.col("text"))
    chosen = chosen.filter(pl.col("key").is_in(entries["key"].implode())).unique()
    rows = entries.with_row_index("row")
    attestations = (
        _attestations(rows.lazy().select("row", "key", "attestations"))
        .join(chosen.lazy(), on=["key", "text"], how="left", maintain_order="left")
        .group_by("row")
        .agg(attestations=pl.struct(pl.col("quoted").alias("text"), "document", "line"))
    )
    return rows.update(attestations.collect(), on="row").drop("row")


def _attestations(entries: pl.LazyFrame) -> pl.LazyFrame:
    count = pl.col("attestations").list.len()
    attested = entries.filter(count > 0).with_columns(place=pl.int_ranges(count))
    return attested.explode("attestations", "place").unnest("attestations")
