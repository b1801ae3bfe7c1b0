"""The pairs of entries that may translate each other, and what speaks for and against each."""

import numpy as np
import polars as pl

from lexicon.models.tabular import FeatureTable
from lexicon.terms.translation.alignment import SCALES, Incidence, alignments, best_of_each
from lexicon.terms.translation.dictionary import MEASURES, PAIR, UNKNOWN, Dictionary
from lexicon.terms.translation.sides import Side

ENDS = ["one", "two"]
_CLOSEST, _RIVALS = 3, 6
# Two corpora are aligned if their surest pairs occur together more than others do, by this much of Dice.
_ALIGNED = 0.15
_PAIRS_AT_ONCE = 200_000


def gather_evidence(ours: Side, theirs: Side) -> tuple[pl.DataFrame, FeatureTable]:
    """The rows of `one` of our entries and of `two` of theirs, and what the judge reads of each pair.

    The feature `rough` is a guess at the pair's probability, from 0 to 1, that needs no judge.
    """
    dictionary = Dictionary.of(ours, theirs)
    if places := _alignment(dictionary):
        dictionary = dictionary.aligned(places["near"])
    dictionary = dictionary.with_learned_pairs()
    pairs = _candidates(dictionary, places)
    if pairs.is_empty():
        return pairs, _as_features(pairs)
    found = pl.concat(_by_words(part, dictionary) for part in pairs.iter_slices(_PAIRS_AT_ONCE))
    rows = [found[end].to_numpy() for end in ENDS]
    found = found.with_columns(
        pl.Series(name, places[name].dice(*rows) if places else np.zeros(len(found), np.float32))
        for name in SCALES
    )
    found = _with_rivals(found.hstack(_of_wholes(found, ours, theirs)), is_aligned=bool(places))
    table = found.drop(ENDS).with_columns(aligned=pl.lit(str(bool(places))))
    return found.select(ENDS), _as_features(table)


def _as_features(table: pl.DataFrame) -> FeatureTable:
    """The judge reads no word's vector, so that it suits any field and any two languages."""
    return FeatureTable(table, np.full((len(table), 1), -1), np.zeros((1, 1), np.float32))


def _alignment(dictionary: Dictionary) -> dict[str, Incidence]:
    """The first alignment in which the surest pairs occur together. Empty if there is none.

    Shared ids are not enough: they may be the same by chance, as where two corpora number their records.
    """
    sure = dictionary.half_matched().filter(pl.col("likeness0") > 0.5, pl.col("likeness1") > 0.5)
    rows = [sure.sort(pl.col("one") + pl.col("two"), "one").head(200)[end].to_numpy() for end in ENDS]
    for places in alignments(dictionary.ours, dictionary.theirs) if len(sure) else ():
        for scale in places.values():
            by_chance = scale.dice(rows[0], np.roll(rows[1], len(rows[1]) // 2)).mean() * (len(sure) > 1)
            if scale.dice(*rows).mean() - by_chance > _ALIGNED:
                return places
    return {}


def _candidates(dictionary: Dictionary, places: dict[str, Incidence]) -> pl.DataFrame:
    ours, theirs, likely = dictionary.ours, dictionary.theirs, dictionary.likeliest().select(PAIR)
    half = dictionary.half_matched()
    wholes = [
        side.entries.select("term_synset").with_row_index(end)
        for side, end in zip((ours, theirs), ENDS, strict=True)
    ]
    found = [
        _with_like_words(ours, theirs, likely),
        *(best_of_each(half, end, "score", _CLOSEST) for end in ENDS),
        wholes[0].join(wholes[1], on="term_synset"),
    ]
    for scale in [places["near"], places["far"]] if places else ():
        found.append(scale.closest(_CLOSEST).rename({"other": "two"}))
        found.append(scale.mirrored().closest(_CLOSEST).rename({"one": "two", "other": "one"}))
    return pl.concat(each.select(pl.col(ENDS).cast(pl.UInt32)) for each in found).unique().sort(ENDS)


def _with_like_words(ours: Side, theirs: Side, likely: pl.DataFrame) -> pl.DataFrame:
    """The entries that are about as long, with like heads and a like word besides."""

    def with_heads(side: Side, end: str, name: str) -> pl.DataFrame:
        members = side.members.rename({"entry": end, "word": name})
        heads = members.filter(position=0).select(end, pl.col(name).name.prefix("head_"))
        others = members.with_columns(pl.max("position").over(end).alias(f"size_{end}"))
        return others.filter(pl.col("position") > 0).drop("position").join(heads, on=end)

    wanted = with_heads(theirs, "two", "other")
    found = with_heads(ours, "one", "word").join(likely.select(pl.all().name.prefix("head_")), on="head_word")
    found = found.join(likely, on="word").join(wanted, on=["head_other", "other"])
    return found.filter((pl.col("size_one") - pl.col("size_two")).abs() <= 1)


def _by_words(pairs: pl.DataFrame, dictionary: Dictionary) -> pl.DataFrame:
    """Each measure of the heads, and of the other word that is worst matched on either side."""
    theirs = dictionary.theirs.members.rename({"entry": "two", "position": "place", "word": "other"})
    words = pairs.join(dictionary.ours.members.rename({"entry": "one"}), on="one").join(theirs, on="two")
    words = words.join(dictionary.measured(words.select(PAIR).unique()), on=PAIR)
    heads = words.filter(position=0, place=0).group_by(ENDS).agg(pl.max(*MEASURES).name.prefix("head."))

    def best_matches(table: pl.DataFrame) -> pl.DataFrame:
        sides = (table.group_by(*ENDS, at).agg(pl.max(*MEASURES)).drop(at) for at in ("position", "place"))
        return pl.concat(sides)

    others = best_matches(words.filter(pl.col("position") > 0, pl.col("place") > 0)).group_by(ENDS)
    anywhere = best_matches(words).group_by(ENDS)
    found = heads.join(others.agg(pl.min(*MEASURES), most=pl.max("likeness")), on=ENDS)
    return found.join(anywhere.agg(anywhere=pl.min("likeness")), on=ENDS).sort(ENDS)


def _of_wholes(pairs: pl.DataFrame, ours: Side, theirs: Side) -> pl.DataFrame:
    def described(side: Side, rows: pl.Series) -> pl.DataFrame:
        found = side.entries.select(
            "relation", "term_synset", "termhood", size=pl.col("lemmas").list.len(), count="frequency"
        )
        return found.with_columns(rate=side.rates)[rows]

    one, two = described(ours, pairs["one"]), described(theirs, pairs["two"])
    both = one.hstack(two.select(pl.all().name.suffix("2")))
    return both.select(
        gap=(pl.col("rate") - pl.col("rate2")).abs(),
        least_count=pl.min_horizontal("count", "count2").log1p(),
        most_count=pl.max_horizontal("count", "count2").log1p(),
        least_termhood=pl.min_horizontal("termhood", "termhood2"),
        size=pl.max_horizontal("size", "size2"),
        same_size=pl.col("size") == pl.col("size2"),
        same_relation=(pl.col("relation") == pl.col("relation2")).fill_null(False),
        same_whole=(pl.col("term_synset") == pl.col("term_synset2")).fill_null(False),
    )


def _with_rivals(pairs: pl.DataFrame, *, is_aligned: bool) -> pl.DataFrame:
    """The best few pairs of each entry, and how each stands beside the others of its two entries."""
    words = pl.col("head.likeness").clip(UNKNOWN) * pl.col("likeness").clip(UNKNOWN)
    places = 0.02 + (pl.col("near") + pl.col("far") + pl.col("document")) / 3 if is_aligned else 1
    score = pl.max_horizontal(words, "same_whole") * (-pl.col("gap") / 2).exp() * places
    pairs = pairs.with_columns(score=score)
    pairs = pl.concat(best_of_each(pairs, end, "score", _RIVALS) for end in ENDS).unique(ENDS).sort(ENDS)
    pairs = pairs.with_columns(words=words)
    rivalry: dict[str, pl.Expr] = {}
    for name in ("score", "words", "near", "far"):
        shares = [pl.col(name) / (pl.max(name).over(end) + 1e-6) for end in ENDS]
        rivalry |= {f"{name}.worse": pl.min_horizontal(shares), f"{name}.better": pl.max_horizontal(shares)}
    shares = [pl.col("score") / (pl.sum("score").over(end) + 0.05) for end in ENDS]
    return pairs.with_columns(
        **rivalry,
        rough=pl.min_horizontal(shares),
        lead=pl.max_horizontal(shares),
        score=pl.col("score").log(),
    )
