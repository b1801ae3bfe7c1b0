"""From occurrences to entries: counts, a canonical form, senses by vote, and attestations."""

from dataclasses import dataclass

import polars as pl

from lexicon.extraction.citation import cited_forms
from lexicon.extraction.examples import example_penalty
from lexicon.extraction.keys import IDENTITY, PARTS
from lexicon.extraction.listed import listed_synsets
from lexicon.resources.wordnet import Wordnet, synsets

# How many of an entry's occurrences are interpreted, and so vote. More change few votes, and cost time.
VOTERS = 7
ATTESTATIONS = 3
# A minority reading is a sense of its own when this many voters, and this share of them, give it.
_SENSE_VOTES, _SENSE_SHARE = 2, 0.25
# A set term recurs, is bound more tightly than chance would bind it, and takes no free determiner.
_TERM_FREQUENCY, _TERM_LOG_DICE = 5, 9.0

_PLACE = ["document", "line", "place", "start"]
_ATTESTED = pl.col("document").is_not_null()


@dataclass(frozen=True)
class Marginals:
    """How often each noun occurs first (`n1`, `count1`) and last (`n2`, `count2`) in a nominal."""

    first: pl.DataFrame
    last: pl.DataFrame


def with_one_reading(occurrences: pl.DataFrame) -> pl.DataFrame:
    """The occurrences, where all of an entry's have its commonest pattern, and the nouns that go with that.

    A tagger may take plastic for a noun in one sentence, and for an adjective in the next.
    """
    reading = ["pattern", "n1", "adjective", "n2", "nouns", *PARTS]
    mixed = occurrences.filter(pl.struct(reading).n_unique().over("key") > 1)
    if mixed.is_empty():
        return occurrences
    counted = mixed.group_by("key", *reading).len().sort(-pl.col("len").cast(pl.Int64), *reading)
    # Articles make other patterns of one entry, and each form keeps its own.
    commonest = counted.unique("key", keep="first").select("key", *reading[1:], shape="pattern")
    found = occurrences.update(commonest.drop("shape"), on="key", include_nulls=True, maintain_order="left")
    shape = pl.col("key").replace_strict(commonest["key"], commonest["shape"], default=None)
    return found.with_columns(
        pattern=pl.when(pl.col("prep").is_null()).then(shape).otherwise(None).fill_null(pl.col("pattern"))
    )


def voters(occurrences: pl.DataFrame) -> pl.DataFrame:
    """A few occurrences of each entry, evenly spread through the corpus, whatever order it was read in."""
    place, size = pl.int_range(pl.len()).over("key"), pl.len().over("key")
    ordered = occurrences.sort("key", *_PLACE, "quotation", "phrase", "left", "right", nulls_last=True)
    return ordered.filter(place * VOTERS % size < VOTERS)


def make_entries(occurrences: pl.DataFrame, votes: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """One row for each sense of each entry. `with_association` fills its `log_dice` and `set_term`.

    `occurrences` holds every occurrence of its entries, and `votes` the interpretations of their `voters`.
    """
    forms = cited_forms(occurrences, wordnet)
    counted = _counted(occurrences).update(forms, on="key", include_nulls=True)
    counted = counted.join(forms.drop("number2"), on="key")
    counted = counted.join(_written_forms(occurrences), on="key", how="left")
    senses = _senses(votes, [name for name in votes.columns if name not in occurrences.columns])
    entries = counted.join(_listed(occurrences, forms, wordnet), on="key", how="left").join(senses, on="key")
    return entries.with_columns(set_term=pl.lit(None, pl.String)).sort("key", "sense")


def with_association(entries: pl.DataFrame, marginals: Marginals) -> pl.DataFrame:
    """The entries with what depends on their nouns' other nominals: `log_dice`, and so `set_term`."""
    counts = entries.join(marginals.first, on="n1", how="left", maintain_order="left")
    counts = counts.join(marginals.last, on="n2", how="left", maintain_order="left")
    # Rychlý (2008), with the nouns counted in their slots, as a word sketch counts them.
    together = pl.col("frequency")
    apart = pl.max_horizontal("count1", together) + pl.max_horizontal("count2", together)
    log_dice = pl.when(together > 0).then((14 + (2 * together / apart).log(2)).round(2))
    is_bound = (
        (together >= _TERM_FREQUENCY) & (log_dice >= _TERM_LOG_DICE) & (pl.col("determiner") != "other")
    )
    listed = pl.when(pl.col("term_synset").is_not_null()).then(pl.lit("wordnet"))
    set_term = listed.when(is_bound).then(pl.lit("counts"))
    return counts.with_columns(log_dice=log_dice, set_term=set_term).drop("count1", "count2")


def _counted(occurrences: pl.DataFrame) -> pl.DataFrame:
    counts = occurrences.group_by("key").agg(
        *(pl.col(name).first() for name in (*IDENTITY, *PARTS)),
        frequency=_ATTESTED.sum(),
        documents=pl.col("document").drop_nulls().n_unique(),
        continues=pl.col("next").drop_nulls().unique().sort(),
    )
    return counts.with_columns(log_dice=pl.lit(None, pl.Float64))


def _written_forms(occurrences: pl.DataFrame) -> pl.DataFrame:
    """Each entry's `forms` in the corpus, commonest first and joined by |. Case makes no new form."""
    form, phrase = pl.col("form"), pl.col("phrase").str.to_lowercase().str.replace_all("’", "'")
    # The form of a part may name the noun that an adjective stands for.
    written = pl.when(form.str.to_lowercase().str.tail(3) == phrase.str.tail(3)).then(form).otherwise(phrase)
    counted = occurrences.filter(_ATTESTED).group_by("key", form=written).len()
    ranked = counted.sort("key", "len", "form", descending=[False, True, True])
    distinct = ranked.filter(pl.struct("key", form.str.to_lowercase()).is_first_distinct())
    return distinct.group_by("key").agg(forms=form.str.join("|"))


def _listed(occurrences: pl.DataFrame, phrases: pl.DataFrame, wordnet: Wordnet) -> pl.DataFrame:
    """The synset of each entry that the wordnet lists whole: as written or cited, or by its head's lemma."""
    forms = occurrences.select("key", "n1", "pattern", "n2", "form").unique()
    cited = (
        forms.sort(pl.all())
        .unique("key", keep="first")
        .drop("form")
        .join(phrases.select("key", form="phrase"), on="key")
    )
    spelt = pl.concat([forms, cited])
    found = spelt.with_columns(listed_synsets(spelt, wordnet)).select("key", "synset")
    found = found.join(synsets().select("synset", "id", "count"), on="synset")
    ranked = found.sort("count", "synset", descending=[True, False])
    return ranked.unique("key", keep="first").select("key", term_synset="id")


def _senses(votes: pl.DataFrame, interpretation: list[str]) -> pl.DataFrame:
    """Voters that agree on the relation make a sense. Those of a stray reading only lower the confidence."""
    # A sense is described by its most confident voter.
    votes = votes.sort("confidence", descending=True, maintain_order=True)
    senses = votes.group_by("key", "relation").agg(
        *(pl.col(name).first() for name in interpretation if name not in ("relation", "confidence")),
        weight=pl.col("confidence").sum().round(6),
        votes=pl.len(),
    )
    senses = senses.sort("key", "weight", "relation", descending=[False, True, False])
    first = pl.int_range(pl.len()).over("key") == 0
    share = pl.col("votes") / pl.col("votes").sum().over("key")
    senses = senses.with_columns(kept=first | ((pl.col("votes") >= _SENSE_VOTES) & (share >= _SENSE_SHARE)))
    # A stray voter gave its own reading about its confidence, and this sense at most the rest.
    strays = pl.col("votes").filter(~pl.col("kept")).sum().over("key")
    rest = (pl.col("votes") - pl.col("weight")).filter(~pl.col("kept")).sum().over("key")
    confidence = pl.when(first).then((pl.col("weight") + rest) / (pl.col("votes") + strays))
    senses = senses.with_columns(confidence=confidence.otherwise(pl.col("weight") / pl.col("votes")).round(3))
    senses = senses.filter("kept").with_columns(
        sense=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("key")
    )
    senses = senses.join(_attestations(votes), on=["key", "relation"], how="left")
    return senses.select("key", "sense", *interpretation, pl.col("attestations").fill_null([]))


def _attestations(votes: pl.DataFrame) -> pl.DataFrame:
    """The voters that make the best examples, each text once."""
    quoted = (
        votes.filter(_ATTESTED)
        .rename({"quotation": "text"})
        .unique(["key", "text"], keep="first", maintain_order=True)
    )
    among_several = pl.when(pl.len().over("key") > 1).then("text")  # most entries leave no choice
    quoted = quoted.with_columns(candidate=among_several).sort(
        example_penalty(pl.col("candidate")), maintain_order=True
    )
    return quoted.group_by("key", "relation").agg(
        attestations=pl.struct("text", "document", "line").head(ATTESTATIONS)
    )
