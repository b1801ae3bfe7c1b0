"""A lexicon's own reading of the typed phrases that it has."""

import polars as pl

from lexicon.building.builds import written_forms
from lexicon.extraction.keys import entry_key
from lexicon.extraction.nominals import with_nouns_only
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.views.snapshot import Snapshot


def own_entries(typed: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """For each parsed phrase, the first sense of its entry, or a row of nulls.

    The entry is the one with that canonical form, or that the phrase reads as, or that is written so.
    """
    spelling, key = pl.col("phrase").str.to_lowercase(), entry_key().replace(snapshot.revision.moved)
    asked = typed.select(spelling=spelling, key=pl.when(pl.col("error").is_null()).then(key))
    senses, texts = snapshot.entries().filter(sense=1), asked["spelling"].implode()
    is_asked = spelling.is_in(texts) | pl.col("key").is_in(asked["key"].drop_nulls().implode())
    is_asked |= pl.col("forms").str.contains_any(
        pl.lit(asked["spelling"].unique()).implode(), ascii_case_insensitive=True
    )
    entries = senses.filter(is_asked).drop("attestations", "continues").sort("frequency", "key").collect()

    def named(names: pl.Expr) -> pl.Expr:
        found = entries.select("key", name=names).explode("name").unique("name", keep="last")
        return pl.col("spelling").replace_strict(
            found["name"], found["key"], default=None, return_dtype=pl.String
        )

    is_entry = pl.col("key").is_in(entries["key"].implode())
    keys = pl.coalesce(named(pl.concat_list(spelling)), pl.when(is_entry).then("key"), named(written_forms()))
    return asked.select(key=keys).join(entries, on="key", how="left", maintain_order="left")


def with_own_readings(classified: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """The rows of `classify`, where each phrase that the lexicon has is read as its entry is."""
    typed = parse_phrases(classified.select("phrase"), language(snapshot.build.lang))
    own = with_nouns_only(own_entries(typed, snapshot))
    has_entry = own["key"].is_not_null() & classified["error"].is_null()
    names = [name for name in classified.columns if name in own.columns and name != "phrase"]
    return classified.with_columns(own[name].zip_with(has_entry, classified[name]) for name in names)
