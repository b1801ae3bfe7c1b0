"""A lexicon's entries as the neighbours of a nominal."""

from functools import lru_cache

import polars as pl

from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.members import MEMBERS
from lexicon.resources.languages import language
from lexicon.similarity.neighbourhood import COLUMNS, KNOWN, Neighbourhood
from lexicon.views.snapshot import Snapshot
from lexicon.views.typed_text import nominal_of


def headed_nominal(phrase: str, lang: str) -> dict[str, str]:
    """The nominal that a typed phrase reads as. A long one's nouns are the heads of its two parts."""
    nominal = nominal_of(phrase, lang)
    if not nominal["members"]:
        return nominal
    from lexicon.bracketing.models import Bracketer  # two nouns need none of its models
    from lexicon.bracketing.parts import with_heads

    long = pl.DataFrame([nominal], dict.fromkeys(nominal, pl.String) | {"members": MEMBERS})
    return with_heads(long, Bracketer(language(lang))).row(0, named=True)


@lru_cache(maxsize=2)
def neighbourhood(snapshot: Snapshot, measure: str) -> Neighbourhood:
    """A lexicon's entries, ready to search. It is made once for each build and state of the corrections."""
    lang = language(snapshot.manifest.settings.lang)
    # An entry is listed once: with a known label if it has one, and else with its commonest sense.
    senses = snapshot.entries().select(*COLUMNS, "sense").sort("key", ~KNOWN, "sense").collect()
    entries = senses.filter(pl.col("key").is_first_distinct())
    has_our_relations = snapshot.manifest.inventory == lang.inventory
    if not has_our_relations or len(entries.filter(KNOWN)) >= len(table := labelled_nominals(lang)):
        return Neighbourhood(entries, lang, measure)
    # What the user has corrected or rejected must not come back from our table.
    outsiders = table.join(entries, on="key", how="anti", maintain_order="left")
    return Neighbourhood(
        entries, lang, measure, outsiders.filter(~pl.col("key").is_in(snapshot.revision.replaced.implode()))
    )
