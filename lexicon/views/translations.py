"""Each entry's translation in another lexicon: the pairs that were found, and what the user has said of them.

The user gives a translation in the column `translation_LANG` of either lexicon: a phrase, or `none`.
"""

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.phrases import parse_phrases
from lexicon.frames.inventory import NONE
from lexicon.resources.languages import language
from lexicon.terms.translation.pairing import PAIRS, chosen
from lexicon.views.decisions import latest_notes
from lexicon.views.pairing import built_pairs
from lexicon.views.readings import own_entries
from lexicon.views.snapshot import Snapshot

_KEY, _OTHER = pl.col("key"), pl.col("other")
_STATED = pl.Schema(dict.fromkeys(["key", "other", "translation"], pl.String()))


def column_for(snapshot: Snapshot) -> str:
    """The user's column for translations into this lexicon's language."""
    return f"translation_{snapshot.manifest.settings.lang}"


def translations(ours: Snapshot, theirs: Snapshot) -> pl.DataFrame:
    """A row for each of our `key`s that has a `translation`, with its `forms`, `confidence` and `other` key.

    One that the user gave has a confidence of 1. It has no `other` if their lexicon lacks it.
    """
    if ours.manifest.settings.lang == theirs.manifest.settings.lang:
        name = language(ours.manifest.settings.lang).name
        raise InputError(f"both lexicons are {name}: a translation needs a lexicon of another language")
    stated, reverse = _stated(ours, theirs), _stated(theirs, ours).select(key="other", other="key")
    found = built_pairs(ours, theirs).with_columns(
        _KEY.replace(ours.revision.moved), _OTHER.replace(theirs.revision.moved)
    )
    found = found.join(reverse, on="other", how="anti")
    vouched = reverse.drop_nulls().with_columns(confidence=1.0)
    pairs = pl.concat([vouched, found.join(vouched, on="key", how="anti")]).cast(PAIRS)
    present = ours.entries().select("key").collect()
    pairs = pairs.join(stated, on="key", how="anti").join(present, on="key", how="semi")
    senses = theirs.entries().filter(sense=1)
    entries = senses.select("frequency", "forms", other="key", translation="phrase").collect()
    given = stated.filter(pl.col("translation") != NONE).join(entries, on="other", how="left")
    given = given.with_columns(translation=pl.coalesce("translation_right", "translation"), confidence=1.0)
    columns = ("key", "other", "translation", pl.coalesce("forms", "translation"), "confidence")
    return pl.concat(table.select(columns) for table in (chosen(pairs.join(entries, on="other")), given))


def translated(phrases: pl.DataFrame, ours: Snapshot, known: pl.DataFrame) -> pl.DataFrame:
    """Each `phrase`, in any of its entry's forms, with what `translations` gave for that entry."""
    asked = phrases.select("phrase", key=_keys(phrases["phrase"], ours))
    return asked.join(known, on="key", how="left", maintain_order="left")


def _stated(ours: Snapshot, theirs: Snapshot) -> pl.DataFrame:
    """The `translation` that the user gave some of our `key`s, with the `other` entry that it names."""
    if not (texts := latest_notes(ours).get(column_for(theirs))):
        return _STATED.to_frame()
    typed = pl.Series("phrase", [NONE if text.lower() == NONE else text for text in texts.values()])
    stated = pl.DataFrame({"key": list(texts), "other": _keys(typed, theirs), "translation": typed})
    return stated.join(ours.entries().select("key").collect(), on="key", how="semi")


def _keys(phrases: pl.Series, snapshot: Snapshot) -> pl.Series:
    return own_entries(parse_phrases(phrases.to_frame(), language(snapshot.build.lang)), snapshot)["key"]
