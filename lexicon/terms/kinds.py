"""What a nominal is a kind of: a shorter nominal, or else its head's sense in the wordnet."""

import polars as pl

from lexicon.extraction.nominals import head_is_first, of_head, of_modifier
from lexicon.paraphrases.idioms import are_idioms
from lexicon.resources.languages import Language
from lexicon.terms.content_words import as_text

RULES = "kinds.toml"
# A shorter nominal that is not a part is only trusted if it also occurs without the words that it lacks.
_LEAST_FREQUENCY = 2
# The wholeness that one occurrence must reach. A part needs less: it scores lower inside a longer nominal.
_LEAST_WHOLENESS, _LEAST_OF_A_PART = 0.6, 0.2


def with_kinds(entries: pl.DataFrame, occurrences: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The entries with `is_hyponym`, and with `kind_of`: the key of the part that holds the head, if any.

    An idiom is not a hyponym of its head. Nor is a measure phrase, a nominal with a privative modifier such
    as *fake*, or a likely fragment.
    """
    rules, head = lang.rules(RULES), of_head("n{}", lang)
    is_measure = head.is_in(rules["measures"]) & pl.col("prep").is_in(rules["partitives"])
    is_privative = pl.coalesce("adjective", of_modifier("n{}", lang)).is_in(rules["privatives"])
    listed = entries["term_synset"].is_not_null().arg_true()
    wholes = entries[listed].with_columns(form="phrase")
    is_idiom = pl.repeat(False, len(entries), eager=True).scatter(listed, are_idioms(wholes, lang))
    least = pl.when(pl.col("part_of").is_null()).then(_LEAST_WHOLENESS).otherwise(_LEAST_OF_A_PART)
    sure = occurrences.filter(pl.col("wholeness").fill_null(1) >= least)["key"]
    is_whole = pl.col("key").is_in(sure.implode()) | pl.col("term_synset").is_not_null()
    return entries.with_columns(
        is_hyponym=is_whole & ~(is_measure.fill_null(False) | is_privative.fill_null(False) | is_idiom),
        kind_of=of_head("part{}", lang),
    )


def is_kind(lang: Language) -> pl.Expr:
    """Whether a sense is a kind of its `kind_of`, or where that is null, of its head's sense.

    *Migliaia di uomini* is not: its head in meaning is the other noun.
    """
    agrees = (pl.col("head") == "HM") == head_is_first(lang)
    return pl.col("is_hyponym").fill_null(False) & agrees.fill_null(True)


def nearer_kinds(words: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `key` and `kind_of` of the entries that the lexicon also has with a shorter modifier.

    *Raccolta dei rifiuti urbani* is a kind of *raccolta dei rifiuti*, and *oil price increase* of *price
    increase*. `words` are the `content_words` of the entries' first senses.
    """
    kinds = words.filter(is_kind(lang))
    modifiers = kinds.select(modifier_part="key", dropped=pl.col("lemmas").list.len() - 1)
    kept = pl.col("lemmas").list.head(pl.col("lemmas").list.len() - pl.col("dropped"))
    long = kinds.join(modifiers, on="modifier_part").select("key", "prep", "relation", words=as_text(kept))
    short = kinds.filter(pl.col("frequency") >= _LEAST_FREQUENCY).sort("frequency", "key", descending=True)
    short = short.select("prep", "relation", kind_of="key", words=as_text(pl.col("lemmas")))
    short = short.unique(["prep", "relation", "words"], keep="first")
    return long.join(short, on=["prep", "relation", "words"], nulls_equal=True).select("key", "kind_of")
