"""Long nominals as trees: each has two parts, and each part is a word or a nominal in its turn."""

import numpy as np
import polars as pl

from lexicon.bracketing.counts import LONG
from lexicon.bracketing.models import Bracketer
from lexicon.extraction.keys import PARTS, entry_key
from lexicon.extraction.modifiers import ADJECTIVE, MOST_MEMBERS, NOUN
from lexicon.extraction.nominals import is_long
from lexicon.extraction.patterns import collapsed
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.spans import Spans
from lexicon.extraction.wholeness import FRAGMENT
from lexicon.resources.languages import Language

NO_SPLITS = pl.DataFrame(schema={"key": pl.String, "split": pl.Int64})
_SIZE, _PLACE = pl.col("members").list.len(), ["passage", "start", "end"]


def with_splits(long: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """Long nominals with `split`, the number of members in their first part, and its `split_confidence`."""
    split, confidence = bracketer.splits(_spans(long, bracketer.lang))
    return long.with_columns(split=pl.Series(split, dtype=pl.Int64), split_confidence=confidence)


def with_heads(nominals: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """The nominals, where each long one's N1 and N2 are now the heads of its two parts."""
    rows = nominals.with_row_index("_row")
    short, long = rows.filter(pl.col("members").is_null()), rows.drop_nulls("members")
    if long.is_empty():
        return nominals
    whole, _, _ = parted(with_splits(long, bracketer), bracketer.lang)
    return pl.concat([short, whole.select(rows.columns)]).sort("_row").drop("_row")


def as_pairs(nominals: pl.DataFrame) -> pl.DataFrame:
    """The nominals to interpret: a long one has the relation of the heads of its two parts."""
    lemmas, form = pl.col("nouns").cast(pl.String), pl.col("form")
    # A head that stands at an end keeps its written form.
    opens = lemmas.str.starts_with(pl.col("n1") + " ")
    closes = lemmas.str.strip_suffix(" pl").str.ends_with(" " + pl.col("n2"))
    first = pl.when(opens).then(form.str.extract(r"^(\S+)")).otherwise("n1")
    last = pl.when(closes).then(form.str.extract(r"([^ ']+)$")).otherwise("n2")
    return nominals.with_columns(form=pl.when(is_long()).then(first + " " + last).otherwise(form))


def parted(long: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Long nominals that have a `split`, with their heads and `PARTS`; and each one's two parts, as nominals.

    A part of one word has no `key`. A part's `start` and `end` are its own.
    """
    spans, split = _spans(long, lang), long["split"].to_numpy()
    first, second = (_as_nominals(part) for part in spans.parts(split))
    keys = {name: part["key"] for name, part in zip(PARTS, (first, second), strict=True)}
    return long.with_columns(spans.described(split), **keys), first, second


def tree_nodes(
    nominals: pl.DataFrame, bracketer: Bracketer, known: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Typed nominals with their `key`, heads and `PARTS`, then those parts, each bracketed as if alone.

    One whose key is among the `known` entries is split as that entry is.
    """
    nothing = {**dict.fromkeys(PARTS, pl.String), "split": pl.Int64, "split_confidence": pl.Float64}
    level, found = nominals.with_columns(entry_key()), [pl.DataFrame(schema=nothing)]
    while True:
        found.append(level.filter(pl.col("members").is_null()))
        if (long := level.drop_nulls("members")).is_empty():
            return pl.concat(found, how="diagonal_relaxed")
        long = with_splits(long, bracketer)
        whole, *halves = parted(
            long if known is None else _split_as(long, known, bracketer.lang), bracketer.lang
        )
        found.append(whole)
        level = pl.concat(halves).drop_nulls("key").filter(pl.col("key").is_first_distinct())


def _split_as(long: pl.DataFrame, known: pl.DataFrame, lang: Language) -> pl.DataFrame:
    wanted = known.join(long, on="key", how="semi").select("key", *PARTS)
    for split in range(1, MOST_MEMBERS if len(wanted) else 0):
        if len(rows := long.filter(split < _SIZE).with_columns(split=pl.lit(split, pl.Int64))):
            alike = parted(rows, lang)[0].join(wanted, on=wanted.columns, how="semi", nulls_equal=True)
            is_moved = pl.col("key").is_in(alike["key"].implode()) & (pl.col("split") != split)
            long = long.with_columns(
                split=pl.when(is_moved).then(split).otherwise("split"),
                split_confidence=pl.when(is_moved).then(1.0).otherwise("split_confidence"),
            )
    return long


def all_splits(long: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """The `split` of each `key` among these nominals and their long parts, so that an entry has one tree."""
    found, long = [NO_SPLITS], long.select(*LONG)
    for size in range(MOST_MEMBERS, 2, -1):
        now = long.filter(size == _SIZE).filter(pl.col("key").is_first_distinct())
        if len(now):
            now = with_splits(now, bracketer)
            found.append(now.select(NO_SPLITS.columns))
            parts = pl.concat(parted(now, bracketer.lang)[1:]).drop_nulls("members")
            long = pl.concat([long, parts.select(*LONG).sort("key", "form")])
    return pl.concat(found).unique("key", keep="first", maintain_order=True)


def nested(
    occurrences: pl.DataFrame, splits: pl.DataFrame, lang: Language, *, parts: bool = True
) -> pl.DataFrame:
    """The occurrences, where the long ones have their heads and `PARTS`.

    With `parts`, each part is an occurrence too, in the place of any candidate with the same words. It has
    the key of its whole in `part_of`.
    """
    rows = occurrences.with_columns(pl.lit(None, pl.String).alias(name) for name in (*PARTS, "part_of"))
    # Most rows need no bracketing, and wait aside so that each size need not copy them.
    is_open = pl.col("excluded").is_null() & pl.col("members").is_not_null()
    waiting, rows, bracketed = rows.filter(~is_open), rows.filter(is_open), []
    for size in range(rows.select(_SIZE.max()).item() or 0, 2, -1):
        is_next = pl.col("excluded").is_null() & _SIZE.eq_missing(size)
        long = rows.filter(is_next)
        if long.is_empty():
            continue
        # Two words of a name are one member, so a key's occurrences may differ in their sizes and parts.
        split = pl.col("key").replace_strict(splits["key"], splits["split"], default=1).clip(1, size - 1)
        bracketed.append(long := long.with_columns(split=split))
        whole, *halves = parted(long, lang)
        rows = pl.concat([rows.filter(~is_next), whole.select(rows.columns)], how="vertical_relaxed")
        if parts:
            inner = _as_occurrences(halves, whole, [waiting, rows])
            rows = pl.concat([_giving_way(rows, inner, long, lang), inner], how="vertical_relaxed")
    if parts and bracketed:
        wholes = pl.concat(bracketed, how="vertical_relaxed")
        waiting = _giving_way(waiting, rows.drop_nulls("part_of"), wholes, lang)
    return pl.concat([waiting, rows], how="vertical_relaxed").sort(_PLACE, maintain_order=True)


def _giving_way(rows: pl.DataFrame, inner: pl.DataFrame, long: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The rows, but for those in the place of an `inner` part. One that crosses a split is a fragment."""
    return _without_crossing(rows.join(inner, on=_PLACE, how="anti", maintain_order="left"), long, lang)


def _as_occurrences(
    halves: list[pl.DataFrame], whole: pl.DataFrame, found: list[pl.DataFrame]
) -> pl.DataFrame:
    """The parts that are nominals, once for each place. One that was `found` already keeps its wholeness."""
    parts = pl.concat(_in_context(whole, half) for half in halves).drop_nulls("key").select(found[0].columns)
    parts = parts.filter(pl.struct(_PLACE).is_first_distinct() | pl.col("start").is_null())
    own = pl.concat([rows.select(*_PLACE, "wholeness") for rows in found], how="vertical_relaxed")
    own = own.join(parts, on=_PLACE, how="semi", maintain_order="left").unique(_PLACE, keep="last")
    return parts.update(own, on=_PLACE, maintain_order="left")


def _spans(long: pl.DataFrame, lang: Language) -> Spans:
    return Spans.of(long, main_pattern(lang).head_first)


def _as_nominals(spans: Spans) -> pl.DataFrame:
    """An adjective with a modifier stands for its noun: left ventricular counts as left ventricle."""
    is_head = np.zeros(len(spans.members), np.bool_)
    is_head[spans.heads[spans.size > 1]] = True
    stands_in = pl.Series(is_head) & (pl.col("kind") == ADJECTIVE)
    as_noun = {"kind": pl.lit(NOUN), "word": pl.col("noun"), "lemma": pl.col("noun")}
    members = spans.members.with_columns(
        pl.when(stands_in).then(new).otherwise(name).alias(name) for name, new in as_noun.items()
    )
    spans = Spans(members, spans.first, spans.size, spans.head_first)
    # A single word is described as if it were split before itself, and only its form is of use.
    found = spans.described(np.where(spans.size > 1, spans.size - 1, 0))
    return found.with_columns(
        *members.select("start", token1="token")[spans.first],
        *members.select("end", token2="token")[spans.last],
        key=pl.when(pl.Series(spans.size > 1)).then(entry_key()),
        members=pl.when(pl.Series(spans.size > 2)).then(spans.lists()),
    )


def _in_context(whole: pl.DataFrame, part: pl.DataFrame) -> pl.DataFrame:
    """A part as it is written, with the rest of its whole in its context."""
    phrase, begin, finish = pl.col("phrase"), *(part[end] - pl.col("start") for end in ("start", "end"))
    # The offsets do not fit a phrase that has lost some white space, and a listed term has none.
    fits = (pl.col("end") - pl.col("start")).eq_missing(phrase.str.len_chars())
    around = phrase.str.splitn(part["form"], 2)
    before = pl.when(fits).then(phrase.str.head(begin)).otherwise(around.struct[0])
    after = pl.when(fits).then(phrase.str.slice(finish)).otherwise(around.struct[1])
    return whole.with_columns(
        part,
        part_of="key",
        **dict.fromkeys(PARTS, pl.lit(None, pl.String)),
        phrase=pl.when(fits).then(phrase.str.slice(begin, finish - begin)).otherwise(part["form"]),
        left=collapsed(pl.col("left") + " " + before),
        right=collapsed(after.fill_null("") + " " + pl.col("right")),
    )


def _without_crossing(rows: pl.DataFrame, long: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Where heads come last, what straddles the two parts of a compound is a fragment: long [term debt]."""
    if main_pattern(lang).head_first:
        return rows
    crosses = pl.struct(_PLACE).is_in(_crossing(long).implode())
    is_cut = crosses & pl.col("excluded").is_null() & pl.col("part_of").is_null()
    return rows.with_columns(excluded=pl.when(is_cut).then(pl.lit(FRAGMENT)).otherwise("excluded"))


def _crossing(long: pl.DataFrame) -> pl.Series:
    """The place of each shorter run that opens in a compound's first part and closes in its second."""
    wholes = long.select("passage", "split", "members", size=_SIZE, place=pl.int_ranges(_SIZE))
    members = wholes.with_row_index("whole").explode("members", "place", empty_as_null=False)
    members = members.unnest("members").filter(pl.col("link").is_null().all().over("whole"))
    in_first = pl.col("place") < pl.col("split")
    openings = members.filter(in_first).drop("end").drop_nulls("start")
    closings = members.filter(~in_first).select("whole", "end", to="place")
    runs = openings.join(closings, on="whole").filter(pl.col("to") - pl.col("place") + 1 < pl.col("size"))
    return runs.select(pl.struct(_PLACE)).to_series()
