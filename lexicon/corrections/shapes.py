"""Nominals that a decision spells out: an added one, one of another extent, or one with another tree."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import NO_SPLITS, all_splits, nested, parted
from lexicon.building.builds import OCCURRENCE, Build
from lexicon.building.term_lists import as_occurrences
from lexicon.extraction.keys import PARTS
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language

# An occurrence that no document holds, and then one for each nominal inside it.
Shape = list[dict[str, Any]]
_SIZE = pl.col("members").list.len().cast(pl.Int64)


def shapes_of(phrases: Sequence[str], build: Build, bracketing: str | None = None) -> dict[str, Shape]:
    """The shape of each phrase that is a nominal, and that can have this `bracketing`."""
    if not phrases:
        return {}
    lang = language(build.lang)
    parsed = parse_phrases(pl.DataFrame({"phrase": sorted(set(phrases))}), lang)
    wholes, splits = as_occurrences(parsed.filter(pl.col("error").is_null())), [NO_SPLITS]
    long = wholes.drop_nulls("members")
    if bracketing:
        split = _SIZE - 1 if bracketing == "left" else pl.lit(1 if bracketing == "right" else int(bracketing))
        wholes = wholes.filter(split < _SIZE)
        if wholes.is_empty():
            return {}
        long = wholes.with_columns(split=split.cast(pl.Int64))
        splits.append(long.select(NO_SPLITS.columns))
        long = pl.concat(parted(long, lang)[1:]).drop_nulls("members")
    if len(long):
        splits.append(all_splits(long, Bracketer(lang, build.pairs())))
    wholes = wholes.with_columns(next=pl.lit(None, pl.String), wholeness=pl.lit(None, pl.Float32))
    nodes = nested(wholes, pl.concat(splits).unique("key", keep="first"), lang).select(OCCURRENCE).to_dicts()
    parts = {node["key"]: node for node in nodes if node["part_of"]}

    def with_parts(node: dict[str, Any]) -> Shape:
        return [node, *(inner for name in PARTS if node[name] for inner in with_parts(parts[node[name]]))]

    return {node["phrase"]: with_parts(node) for node in nodes if not node["part_of"]}


def with_extent(occurrences: pl.DataFrame, phrase: str) -> pl.DataFrame:
    """The occurrences around which the text has this phrase, in any inflection, each now with that extent."""
    words = phrase.replace("’", "'").replace("'", " ").split()
    stems = (pl.escape_regex(word[: max(len(word) - 2, min(len(word) - 1, 3), 1)]) for word in words)
    pattern = r"(?i)\b" + r"\W+".join(rf"{stem}\w{{0,3}}" for stem in stems) + r"\b"
    left, own, right = (pl.col(name).fill_null("") for name in ("left", "phrase", "right"))
    # The phrase must overlap the occurrence, so it has at least one word fewer on either side of it.
    reach = len(words) - 1
    before = left.str.extract(rf"((?:\w+\W*){{0,{reach}}})$").fill_null("")
    after = right.str.extract(rf"^((?:\W*\w+){{0,{reach}}})").fill_null("")
    window = pl.concat_str(before, own, after, separator=" ")
    found = occurrences.with_columns(found=window.str.extract(pattern, 0)).drop_nulls("found")
    around = window.str.splitn(pl.col("found"), 2)
    return found.with_columns(
        left=(left.str.strip_suffix(before) + around.struct[0]).str.strip_chars(),
        right=(around.struct[1] + right.str.strip_prefix(after)).str.strip_chars(),
        phrase="found",
        form=pl.col("found").str.to_lowercase(),
    ).drop("found")


def once_each(occurrences: pl.DataFrame) -> pl.DataFrame:
    """Without the occurrences that a new extent has made the same as an earlier one."""
    following = pl.col("right").str.replace_all(r"\W", "").str.head(12)
    place = pl.struct("key", "document", "line", "place", "quotation", following)
    return occurrences.filter(place.is_first_distinct() | pl.col("extent").is_null())
