"""Each entry's content words, the head first, so that nominals of any shape and language can be compared."""

import polars as pl

from lexicon.extraction.nominals import of_head, of_modifier
from lexicon.resources.languages import Language

_LISTS = ("nouns", "lemmas")


def content_words(entries: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The entries, one row for each, with two lists. Both go from the head outward, through the parts.

    `lemmas` has each word's lemma. `nouns` is the same, but has the noun that an adjective stands for.
    So *insufficienza renale acuta* has the nouns insufficienza, rene, acuto. An entry is left out if one of
    its parts is missing.
    """
    is_flat = pl.col("prep").is_not_null() & pl.col("adjective").is_not_null()
    modifier = of_modifier("n{}", lang)
    waiting = entries.drop(_LISTS, strict=False).with_columns(
        head_part=of_head("part{}", lang),
        modifier_part=of_modifier("part{}", lang),
        # In a flat N+A+P+N the adjective belongs to the head.
        own_head=pl.concat_list(of_head("n{}", lang), pl.when(is_flat).then("adjective")).list.drop_nulls(),
        own_nouns=pl.concat_list(modifier),
        own_lemmas=pl.concat_list(pl.coalesce(pl.when(~is_flat).then("adjective"), modifier)),
    )
    done = [waiting.clear().with_columns(pl.col("own_head").alias(name) for name in _LISTS)]
    while len(ready := _with_known_parts(waiting, pl.concat(done))):
        done.append(ready)
        waiting = waiting.join(ready, on="key", how="anti")
    return pl.concat(done).drop("^own_.*$").sort("key")


def _with_known_parts(entries: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The entries whose parts are all `known`, each with the lists that its parts make up."""
    found = entries
    for side in ("head", "modifier"):
        words = known.select(pl.col("key").alias(f"{side}_part"), pl.col(_LISTS).name.prefix(f"{side}_"))
        found = found.join(words, on=f"{side}_part", how="left")
        found = found.filter(pl.col(f"{side}_part").is_null() | pl.col(f"{side}_nouns").is_not_null())
    lists = (
        pl.concat_list(
            pl.coalesce(f"head_{name}", "own_head"), pl.coalesce(f"modifier_{name}", f"own_{name}")
        ).alias(name)
        for name in _LISTS
    )
    return found.select(*entries.columns, *lists)


def as_text(words: pl.Expr) -> pl.Expr:
    """A list of words as one text, to join and to group by."""
    return words.list.join("|")
