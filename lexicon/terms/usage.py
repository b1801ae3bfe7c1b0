"""How a corpus uses its words and its nominals. A sentence that it repeats counts once."""

from collections.abc import Iterable

import polars as pl

from lexicon.extraction.keys import PARTS
from lexicon.text.totals import Totals

_WORDS = pl.Schema({"word": pl.String, "count": pl.Int64, "content": pl.Int64, "passages": pl.Int64})
_CONTENT = ["NOUN", "ADJ"]


def word_counts(shards: Iterable[pl.LazyFrame]) -> pl.DataFrame:
    """From tables of tokens: each `word`'s `count`, its count as noun or adjective, and its `passages`."""
    seen, counts = pl.Series("sentence", [], pl.UInt64), Totals.by(_WORDS.to_frame(), "word")
    word = pl.col("form").cast(pl.String).str.to_lowercase().alias("word")
    wording = pl.col("word").str.join(" ").hash()
    for tokens in shards:
        words = tokens.filter(pl.col("pos") != "PUNCT").select("passage", "sentence", "pos", word).collect()
        sentences = words.group_by("sentence", maintain_order=True).agg(wording.alias("wording"))
        is_new = pl.col("wording").is_first_distinct() & ~pl.col("wording").is_in(seen.implode())
        new = sentences.filter(is_new)
        seen = pl.concat([seen, new["wording"].alias("sentence")])
        counted = (
            words.join(new, on="sentence", how="semi")
            .group_by("word")
            .agg(count=pl.len(), content=pl.col("pos").is_in(_CONTENT).sum(), passages=pl.n_unique("passage"))
        )
        counts.add(counted.cast(_WORDS))
    return counts.table().sort("word")


def entry_usage(occurrences: pl.DataFrame) -> pl.DataFrame:
    """From all their occurrences, each attested entry's commonest `form`, and how it is used."""
    left, right, phrase = pl.col("left"), pl.col("right"), pl.col("phrase")
    wording = pl.concat_str(left.str.tail(30), pl.col("form"), right.str.head(30)).str.to_lowercase()
    found = occurrences.drop_nulls("document").with_columns(
        wording=wording.hash(), times=pl.len().over("key", "form")
    )
    found = found.sort("key", -pl.col("times").cast(pl.Int64), "form", "document", "line", "place", "start")
    opens, closes = left.str.contains(r"(^|[.:;•–(-])$"), right.str.contains(r"^([.:;,)]|$)")
    shares = {
        "nested": pl.col("part_of").is_not_null(),
        "capitals": phrase.str.contains(r"\s\p{Lu}\p{Ll}"),
        "shouted": ~phrase.str.contains(r"\p{Ll}"),
        "opens": opens,
        "closes": closes,
        "stands_alone": opens & closes,
        "listed": left.str.ends_with(",") & right.str.starts_with(","),
        "quoted": left.str.contains('["“«‘]$'),
        "glossed": right.str.starts_with("("),
        "abbreviated": right.str.contains(r"^\(\p{Lu}{2}"),
        "near_figures": right.str.contains(r"^.{0,12}\d"),
        "plural": pl.col("number1").eq_missing("Plur") | pl.col("number2").eq_missing("Plur"),
        "wholeness": pl.col("wholeness"),
    }
    found = found.with_columns(**shares, repeats=pl.len().over("key"))
    once = found.filter(pl.struct("key", "wording").is_first_distinct())
    return once.group_by("key", maintain_order=True).agg(
        pl.first("form", "pattern", "n1", "n2", "adjective", "prep", "determiner", "repeats", *PARTS),
        pl.col(list(shares)).cast(pl.Float64).mean().round(4),
        count=pl.len(),
        documents=pl.n_unique("document"),
        passages=pl.struct("document", "place").n_unique(),
        forms=pl.col("form").str.to_lowercase().n_unique(),
        wholes=pl.col("part_of").drop_nulls().n_unique(),
        before=left.str.extract(r"(\S+)$").str.to_lowercase().n_unique(),
        after=right.str.extract(r"^(\S+)").str.to_lowercase().n_unique(),
        surest=pl.max("wholeness"),
    )
