"""Long compounds as nominals of two parts, each a noun or a compound in its turn."""

import polars as pl

from lexicon.bracketing.chains import MOST_NOUNS
from lexicon.bracketing.models import Bracketer
from lexicon.extraction.keys import PARTS, entry_key
from lexicon.extraction.patterns import collapsed
from lexicon.extraction.shapes import sought

NO_SPLITS = pl.DataFrame(schema={"key": pl.String, "split": pl.Int64, "head_first": pl.Boolean})
_NOUNS, _SPLIT = pl.col("nouns").cast(pl.String).str.split(" "), pl.col("split")
_SPANS = ((0, _SPLIT), (_SPLIT, _NOUNS.list.len() - _SPLIT))


def with_splits(long: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """Long compounds with `head_first`, and `split`: how many nouns the first part of their `form` has."""
    words = long["form"].str.split(" ")
    size = words.list.len()
    long = long.with_columns(head_first=any(run.head_first for run in sought(bracketer.lang, has_link=False)))
    chains = long.select("head_first", noun=words).explode("noun").with_columns(piece="noun")
    spans = pl.DataFrame({"first": size.cum_sum() - size, "size": size})
    return long.with_columns(bracketer.splits(chains, spans)["split"])


def with_heads(nominals: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """The nominals, where each long compound's N1 and N2 are now the heads of its two parts."""
    long = nominals.with_row_index("_row").drop_nulls("nouns")
    if long.is_empty():
        return nominals
    heads = with_splits(long, bracketer).select("_row", **_heads())
    return nominals.with_row_index("_row").update(heads, on="_row", maintain_order="left").drop("_row")


def as_pairs(nominals: pl.DataFrame) -> pl.DataFrame:
    """The nominals to interpret: a long compound has the relation of the heads of its two parts."""
    last = pl.when(_NOUNS.list.last() == pl.col("n2")).then(pl.col("form").str.extract(r"(\S+)$"))
    heads = pl.col("n1") + " " + last.otherwise("n2")
    form = pl.when(pl.col("nouns").is_null()).then("form").otherwise(heads)
    return nominals.with_columns(form=form, nouns=pl.lit(None, pl.String))


def all_splits(long: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """The `split` of each `key` among these compounds and their long parts, so that an entry has one tree."""
    found = [NO_SPLITS]
    for size in range(MOST_NOUNS, 2, -1):
        now = long.filter(_NOUNS.list.len() == size).unique("key", keep="first", maintain_order=True)
        if len(now):
            now = with_splits(now, bracketer)
            found.append(now.select(NO_SPLITS.columns))
            parts = pl.concat(_part(now.select("nouns", "form", "split"), slot) for slot in (0, 1))
            long = pl.concat([long, parts.drop_nulls("nouns").select(long.columns).sort("key", "form")])
    return pl.concat(found)


def nested(occurrences: pl.DataFrame, splits: pl.DataFrame, *, parts: bool = True) -> pl.DataFrame:
    """The occurrences with the heads and `PARTS` of the long ones, followed by those of their `parts`."""
    rows = occurrences.with_columns(pl.lit(None, pl.String).alias(name) for name in PARTS)
    rows = rows.with_row_index("_row").with_columns(
        _long=pl.col("excluded").is_null() & pl.col("nouns").is_not_null()
    )
    long = rows.filter("_long").join(splits, on="key", maintain_order="left")
    if long.is_empty():
        return rows.drop("_row", "_long")
    halves = [_part(long, slot) for slot in (0, 1)]
    keys = {name: half["key"] for name, half in zip(PARTS, halves, strict=True)}
    whole = long.with_columns(**_heads(), **keys).drop("split", "head_first")
    rows = pl.concat([rows.filter(~pl.col("_long")), whole]).sort("_row").drop("_row", "_long")
    if not parts:
        return rows
    inner = pl.concat(_in_context(long, half, slot) for slot, half in enumerate(halves)).drop_nulls("key")
    return pl.concat([rows, nested(inner.select(occurrences.columns), splits)], how="vertical_relaxed")


def _heads() -> dict[str, pl.Expr]:
    """The lemma and number of each part's head."""
    first = pl.when("head_first").then(0).otherwise(_SPLIT - 1)
    second = pl.when("head_first").then(_SPLIT).otherwise(_NOUNS.list.len() - 1)
    return {
        "n1": _NOUNS.list.get(first),
        "number1": _number(first),
        "n2": _NOUNS.list.get(second),
        "number2": pl.when(second == _NOUNS.list.len() - 1).then("number2").otherwise(_number(second)),
    }


def _number(place: pl.Expr) -> pl.Expr:
    word = pl.col("form").str.to_lowercase().str.split(" ").list.get(place)
    return pl.when(word == _NOUNS.list.get(place)).then(pl.lit("Sing")).otherwise(pl.lit("Plur"))


def _part(long: pl.DataFrame, slot: int) -> pl.DataFrame:
    """The first or the second part of each compound, as a nominal. A single noun has no `key`."""
    start, size = _SPANS[slot]
    lemmas, before = _NOUNS.list.slice(start, size), (start + size - 2).clip(0)
    part = long.with_columns(
        form=pl.col("form").str.split(" ").list.slice(start, size).list.join(" "),
        nouns=pl.when(size > 2).then(lemmas.list.join(" ")),
        n1=_NOUNS.list.get(before),
        n2=lemmas.list.last(),
        number1=_number(before),
        number2=_number(start + size - 1),
        pattern=pl.lit("N").repeat_by(size).list.join("+"),
        determiner=pl.lit("none"),
        **dict.fromkeys(["adjective", "prep"], pl.lit(None, pl.String)),
    )
    return part.with_columns(key=pl.when(pl.col("pattern") != "N").then(entry_key()))


def _in_context(long: pl.DataFrame, part: pl.DataFrame, slot: int) -> pl.DataFrame:
    """A part as it is written, with the other part in its context."""
    written, form = (pl.col(name).str.split(" ") for name in ("phrase", "form"))
    # A word that a line's end broke is two in `phrase`.
    words = pl.when(written.list.len() == form.list.len()).then(written).otherwise(form)
    first, second = (words.list.slice(*span).list.join(" ") for span in _SPANS)
    if slot == 0:
        changes = long.select(phrase=first, right=collapsed(second + " " + pl.col("right")))
    else:
        start = pl.col("start") + first.str.len_chars() + 1
        changes = long.select(phrase=second, left=collapsed(pl.col("left") + " " + first), start=start)
    return part.with_columns(changes.cast({name: part.schema[name] for name in changes.columns}))
