"""Cuts typed phrases into their nouns, and reads any two of those as a nominal.

A table of chains has a row for each noun: `chain`, the number of its phrase; `piece`, the noun with the
words that link it to the one before (del lavoro); `noun`, the same without them; and `head_first`, the
side of the head in the chain's patterns. Only acronyms have capitals.
"""

import polars as pl

from lexicon.extraction.nominals import head_is_first
from lexicon.extraction.phrases import parse_phrases, typed_words
from lexicon.extraction.shapes import sought
from lexicon.extraction.word_classes import determiners, preposition_lemma
from lexicon.resources.languages import Language

# Eight nouns have 429 trees, and each noun more has over three times as many.
MOST_NOUNS = 8
_MIXED = "its patterns have their heads on different sides"


def read_chains(phrases: pl.Series, lang: Language) -> tuple[pl.DataFrame, pl.Series]:
    """The chains of the phrases that can be read, and for each phrase the reason why it cannot, or null."""
    word, chain = pl.col("word"), pl.col("chain")
    words = typed_words(phrases, lang).rename({"sentence": "chain"})
    linking = preposition_lemma(word, lang).is_not_null()
    closed = linking | word.is_in(list(determiners(lang)))
    in_link = pl.when(linking | ~closed).then(linking).forward_fill().shift().fill_null(False)
    opens = chain.is_first_distinct() | linking | (~in_link & bool(sought(lang, has_link=False)))
    last = opens.shift(-1).fill_null(True)
    words = words.with_columns(word=pl.coalesce("acronym", word), bare=~closed | last, place=opens.cum_sum())
    grouped = words.group_by("place", maintain_order=True)
    pieces = grouped.agg(chain.first(), piece=word.str.join(" "), noun=word.filter("bare").str.join(" "))
    chains = pieces.select("chain", pl.col("piece", "noun").str.replace_all("' ", "'", literal=True))

    sizes = chains.group_by("chain").len()
    chains = chains.join(
        sizes.filter(pl.col("len").is_between(2, MOST_NOUNS)), on="chain", how="semi", maintain_order="left"
    )
    following = chains.with_row_index("row").filter(~chain.is_first_distinct())["row"]
    pairs = pairs_of(chains, following - 1, following, lang)
    pairs = pairs.select("error", chain=chains["chain"].gather(following), head_first=head_is_first(lang))
    sides = pairs.group_by("chain").agg(
        pl.first("head_first"),
        error=pl.col("error")
        .drop_nulls()
        .first()
        .fill_null(pl.when(pl.n_unique("head_first") > 1).then(pl.lit(_MIXED))),
    )
    faults = sides.select("error", "chain").drop_nulls()
    rows = phrases.alias("phrase").to_frame().with_row_index("chain").cast({"chain": pl.Int32})
    rows = rows.join(sizes, on="chain", how="left", maintain_order="left")
    # Why the whole is not a nominal is the best reason for what is not a chain either.
    whole = rows.filter(pl.col("len").fill_null(0) < 2)
    whole = parse_phrases(whole, lang).select(pl.col("error").fill_null("fewer than two nouns"), "chain")
    rows = rows.join(pl.concat([faults, whole]), on="chain", how="left", maintain_order="left")
    error = (
        pl.when(pl.col("len") > MOST_NOUNS).then(pl.lit(f"more than {MOST_NOUNS} nouns")).otherwise("error")
    )
    sound = sides.filter(pl.col("error").is_null()).drop("error")
    chains = chains.join(sound, on="chain", maintain_order="left")
    return chains, rows.select(error.alias("error")).to_series()


def pairs_of(chains: pl.DataFrame, first: pl.Series, second: pl.Series, lang: Language) -> pl.DataFrame:
    """The nominal that each two rows of the chains make, as `parse_phrases` gives it."""
    return parse_phrases(pair_phrases(chains, first, second).to_frame(), lang, cut=True)


def pair_phrases(chains: pl.DataFrame, first: pl.Series, second: pl.Series) -> pl.Series:
    """Each two rows as a phrase of their own: riforma del lavoro, from riforma del mercato del lavoro."""
    return (chains["noun"].gather(first) + " " + chains["piece"].gather(second)).alias("phrase")
