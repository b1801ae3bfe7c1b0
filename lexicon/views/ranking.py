"""How a catalogue ranks entries: as terms, and by their need of review."""

import polars as pl

from lexicon.extraction.keys import PARTS
from lexicon.extraction.nominals import of_head
from lexicon.resources.languages import Language

# Each order sorts descending. Entries with no termhood go by logDice. Two rare nouns that meet once have a
# high one by chance, so those that recur lead.
BY_TERMHOOD = (pl.col("termhood"), pl.col("frequency") > 1, pl.col("log_dice"), pl.col("frequency"))
# An entry needs review by the chance that it gets into a glossary, times the chance that it is not a term
# with that relation. Among those with no termhood, a wrong one does more harm the more often it occurs.
BY_DOUBT = (
    pl.col("termhood") * (1 - pl.col("termhood") * pl.col("confidence")),
    (1 - pl.col("confidence")) * (pl.col("frequency") + 2).log(2),
)
_KEY, _TERMHOOD = pl.col("key"), pl.col("termhood")


def preferred_terms(senses: pl.LazyFrame, variants: pl.DataFrame) -> pl.LazyFrame:
    """The senses without the `variants`. A concept is as likely a term as the likeliest of its names."""
    best = senses.join(variants.lazy(), on="key").group_by(key="preferred").agg(_TERMHOOD.max()).collect()
    preferred = senses.filter(~_KEY.is_in(variants["key"].implode()))
    of_variants = _KEY.replace_strict(best["key"], best["termhood"], default=None)
    return preferred.with_columns(termhood=pl.max_horizontal(_TERMHOOD, of_variants))


def with_learned_termhood(
    entries: pl.LazyFrame, built: pl.LazyFrame, decisions: dict[str, bool], lang: Language
) -> pl.LazyFrame:
    """The corrected entries, with the termhood learned from the user's `decisions` on which are terms."""
    from lexicon.terms.learning import learned_termhoods

    # A rejected entry is only among the built ones, and one with a new lemma only among the others.
    known = pl.concat([entries, built]).filter(_KEY.is_first_distinct())
    described = known.select("key", "pattern", *PARTS, "termhood", head=of_head("n{}", lang)).collect()
    learned = learned_termhoods(described.sort("key"), decisions, lang)
    termhood = _KEY.replace_strict(learned["key"], learned["termhood"], default=_TERMHOOD)
    return entries.with_columns(termhood=termhood)
