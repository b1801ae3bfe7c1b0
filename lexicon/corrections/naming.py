"""Finds the entry that a decision's phrase names."""

from collections.abc import Collection

import polars as pl

from lexicon.building.builds import Build, written_forms
from lexicon.corrections.revision import BUILT
from lexicon.corrections.versions import Versions
from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language


def keys_named(
    texts: Collection[str], build: Build, versions: Versions, applied: int
) -> tuple[dict[str, str], set[str]]:
    """The key that each text names, and the texts that name no entry, not even a rejected one.

    A text is a key, or else an entry's phrase as it was built, or it reads as an entry, or it is a written
    form. A canonical form that the user gave comes last, so that it takes no other entry's name.
    """
    built, keys = build.scan("entries"), dict[str, str]()

    def left() -> dict[str, str]:
        return {text: " ".join(text.lower().split()) for text in texts if text not in keys}

    def take_existing(guesses: dict[str, str]) -> None:
        if not (asked := list(set(guesses.values()))):
            return
        known = set(built.select("key").filter(pl.col("key").is_in(asked)).collect()["key"])
        revised = versions.revision(applied, keys=set(asked) - known).fates
        known |= set(revised.filter(pl.col("fate") != BUILT)["key"])
        keys.update({text: key for text, key in guesses.items() if key in known})

    def take_named(names: pl.Expr) -> None:
        if not (asked := left()):
            return
        found = built.select("frequency", "key", name=names).explode("name", empty_as_null=False)
        found = found.filter(pl.col("name").is_in(list(asked.values()))).sort("frequency", "key")
        commonest = dict(found.select("name", "key").collect().rows())
        keys.update({text: commonest[lower] for text, lower in asked.items() if lower in commonest})

    take_existing({text: text for text in texts})
    take_existing({text: text.lower() for text in left()})
    take_named(pl.concat_list(pl.col("phrase").str.to_lowercase()))
    if not (read := left()):
        return keys, set()
    nominals = parse_phrases(pl.DataFrame({"phrase": list(read)}), language(build.lang))
    parsed = nominals.select(pl.when(pl.col("error").is_null()).then(entry_key())).to_series()
    read = {text: key or read[text] for text, key in zip(read, parsed, strict=True)}
    take_existing(read)
    take_named(written_forms())
    cited = versions.keys_cited_as(left().values())
    take_existing({text: cited[lower] for text, lower in left().items() if lower in cited})
    return read | keys, read.keys() - keys.keys()
