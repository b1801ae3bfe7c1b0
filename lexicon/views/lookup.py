"""Finding entries in a lexicon: by what a person types, and by filters."""

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.extraction.patterns import is_compounding
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from lexicon.views.snapshot import Snapshot


def selected(snapshot: Snapshot, min_confidence: float, min_frequency: int, reviewed: bool) -> pl.Expr:
    """The senses that pass the filters."""
    if not 0 <= min_confidence <= 1:
        raise InputError(f"a confidence must be between 0 and 1, not {min_confidence:g}")
    enough = (pl.col("confidence") >= min_confidence) & (pl.col("frequency") >= min_frequency)
    if not reviewed:
        return enough
    # A sense's `source` speaks only of its relation, and a correction may be of anything.
    acted_on = [f"{key} {sense}" for key, sense in snapshot.revision.reviewed]
    return enough & ((pl.col("source") == "corrected") | pl.format("{} {}", "key", "sense").is_in(acted_on))


def ranked(entries: pl.LazyFrame) -> pl.DataFrame:
    """Terms first. Two rare nouns that meet once have a high logDice by chance, so those that recur lead."""
    order = (pl.col("frequency") > 1, "log_dice", "frequency", "key", "sense")
    return entries.sort(order, descending=[True, True, True, False, False], nulls_last=True).collect()


def senses_of(snapshot: Snapshot, phrase: str, *, rejected: bool = False) -> pl.DataFrame:
    """The senses of the entry with this key or canonical form, or of the one that the phrase reads as."""
    entries = snapshot.entries()
    if rejected:
        entries = pl.concat([entries, snapshot.build.scan("entries")])
    typed = " ".join(phrase.lower().split())
    found = entries.filter(
        (pl.col("key") == typed) | (pl.col("phrase").str.to_lowercase() == typed)
    ).collect()
    if found.is_empty() and (nominal := _read(snapshot, phrase)):
        key = snapshot.revision.moved.get(nominal["key"], nominal["key"])
        found = entries.filter(pl.col("key") == key).collect()
    return found.sort("key", "sense")


def look_up(snapshot: Snapshot, text: str) -> pl.DataFrame:
    """A phrase's entry; failing that, the entries with its two nouns; for one noun, those that hold it."""
    if len(found := senses_of(snapshot, text)):
        return found
    if nominal := _read(snapshot, text):
        return ranked(snapshot.entries().filter(n1=nominal["n1"], n2=nominal["n2"]))
    for noun in (text.strip().lower(), lemma_of(text, snapshot.build.lang)):
        if len(found := ranked(snapshot.entries().filter((pl.col("n1") == noun) | (pl.col("n2") == noun)))):
            break
    return found


def lemma_of(word: str, lang: str) -> str:
    """The lemma of a noun as a person types it: Case, cani or citta'."""
    joiner = "" if is_compounding(language(lang)) else language(lang).prepositions[0]
    return (
        parse_phrases(pl.DataFrame({"phrase": [f"{word} {joiner} {word}"]}), language(lang))["n2"][0] or word
    )


def occurrences_of(snapshot: Snapshot, phrase: str) -> pl.DataFrame:
    """An entry's occurrences in text order, with those of the entries that corrections merged into it."""
    keys = set(senses_of(snapshot, phrase)["key"])
    keys |= {old for old, new in snapshot.revision.moved.items() if new in keys}
    found = (
        snapshot.build.scan("occurrences").filter(pl.col("key").is_in(sorted(keys))).drop_nulls("document")
    )
    columns = ("left", "phrase", "right", "document", "line", "subcorpus", "year")
    return found.sort("document", "line", "place", "start").select(columns).collect()


def nominal_of(phrase: str, lang: str) -> dict[str, str]:
    """The nominal that a typed phrase reads as, with its `key`."""
    parsed = parse_phrases(pl.DataFrame({"phrase": [phrase]}), language(lang))
    if error := parsed["error"][0]:
        raise InputError(f"{phrase!r} is not a nominal: {error}")
    return parsed.with_columns(entry_key()).row(0, named=True)


def _read(snapshot: Snapshot, phrase: str) -> dict[str, str] | None:
    try:
        return nominal_of(phrase, snapshot.build.lang)
    except InputError:
        return None
