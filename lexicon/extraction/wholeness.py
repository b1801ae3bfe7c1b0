"""Judges whether a candidate is a whole nominal, by its sentence in pass 1 and by the corpus in pass 2.

One model, which `training/wholeness.py` trains, gives both. The corpus's share of a score is a sum of its own, so
a shard keeps only the sentence's share.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl

from lexicon.extraction.exclusions import KEPT
from lexicon.extraction.members import MEMBERS
from lexicon.extraction.nested import UNMATCHED, NestedCandidates
from lexicon.extraction.shapes import sought
from lexicon.extraction.wholeness_evidence import gather_evidence
from lexicon.models.arithmetic import Matrix, product, softmax
from lexicon.models.tabular import TabularModel
from lexicon.resources.languages import Language

MODEL = "wholeness"
WHOLE, FRAGMENT = "whole", "fragment"
JUDGEMENTS = (WHOLE, FRAGMENT, "not-classifying", "attachment", "proper-noun", "not-noun")
# The lemma at each end of a candidate, and those of the members that touch it. `linked` follows a link.
_ENDS = {"preceding": "opening", "following": "closing", "linked": "closing"}
UNSCORED = pl.Schema(
    {
        "members": MEMBERS,
        "scores": pl.Array(pl.Float32, len(JUDGEMENTS)),
        "matched": pl.Int8(),
        **dict.fromkeys([*_ENDS.values(), *_ENDS], pl.String()),
    }
)
# The least probability of being whole: for a shape that no pattern has, for what a pattern's own model took for a
# name, and for a long candidate to be listed at all. Then the least for overruling a pattern with `fragment`.
# All were chosen on held-out rows.
_WHOLE, _NO_NAME, _WORTH_LISTING, _FRAGMENT = 0.4, 0.8, 0.04, 0.6


@cache
def _model(lang: Language) -> TabularModel:
    return TabularModel(lang.weights(MODEL))


def scored(candidates: NestedCandidates) -> pl.DataFrame:
    """The patterns' matches and the other candidates, with the columns of `UNSCORED`.

    With no model, a candidate is whole unless a pattern's verdict says otherwise.
    """
    rows, lang = with_neighbours(candidates), candidates.lang
    scores = np.tile(np.eye(len(JUDGEMENTS), dtype=np.float32)[0] * 9, (len(rows), 1))
    if lang.has_model(MODEL) and len(rows):
        scores = _model(lang).scores(gather_evidence(candidates))
    is_long = candidates.spans.size > 2
    listed = ~is_long | (softmax(scores)[:, 0] >= _WORTH_LISTING) | (rows["matched"] == KEPT).to_numpy()
    rows = rows.with_columns(scores=pl.Series(scores, dtype=UNSCORED["scores"]))
    lists = (
        rows.filter(listed & is_long)
        .select("first", "last")
        .with_columns(candidates.spans[listed & is_long].lists())
    )
    rows = rows.filter(listed).join(lists, on=["first", "last"], how="left")
    # A pattern's match keeps its own reading of its nouns.
    plain = rows.filter("is_plain").select("first", "last", *UNSCORED)
    others = rows.filter(~pl.col("is_plain")).with_columns(excluded=pl.lit(None, pl.String))
    matches = candidates.matches.join(plain, on=["first", "last"], how="left")
    matches = matches.filter(
        pl.col("excluded").is_not_null()
        | ~pl.struct("first", "last").is_in(others.select(pl.struct("first", "last")).to_series().implode())
    )
    return pl.concat([matches, others], how="diagonal_relaxed")


def with_neighbours(candidates: NestedCandidates) -> pl.DataFrame:
    """The candidates' rows, with the lemmas at their ends and beside them."""
    spans, lemma = candidates.spans, pl.col("lemma")
    touches, links = pl.col("joined") & pl.col("link").is_null(), pl.col("link").is_not_null()
    first = spans.members.select(opening=lemma, preceding=pl.when(touches).then(lemma.shift()))
    last = spans.members.select(
        closing=lemma,
        following=pl.when(touches).then(lemma).shift(-1),
        linked=pl.when(links).then(pl.col("prep") + " " + lemma).shift(-1),
    )
    return candidates.rows.hstack(first[spans.first]).hstack(last[spans.last])


class NeighbourCounts:
    """How often each candidate, and each word at the end of one, has each neighbour in a corpus."""

    def __init__(self, occurrences: Iterable[pl.DataFrame]) -> None:
        self._counts = pl.DataFrame(schema={"event": pl.UInt64, "count": pl.UInt32})
        for found in occurrences:
            found = found.filter(pl.col("scores").is_not_null())
            # A word ends several candidates at once, and is counted once.
            once = {"opening": pl.col("start"), "closing": pl.col("end")}
            events = [
                found.filter(pl.struct("passage", once[names[0]]).is_first_distinct())
                if names[0] in once
                else found
                for names in _EVENTS
            ]
            hashes = pl.concat(
                rows.select(event=_event(names)) for rows, names in zip(events, _EVENTS, strict=True)
            )
            counted = hashes.drop_nulls()["event"].value_counts()
            self._counts = pl.concat([self._counts, counted]).group_by("event").sum()
        self._counts = self._counts.sort("event")

    def evidence(self, candidates: pl.DataFrame) -> Matrix:
        """For each candidate: how often it recurs, and how bound it and its end are to what stands beside it."""
        events, counts = self._counts["event"].to_numpy(), self._counts["count"].to_numpy()

        def count(*names: str) -> Matrix:
            event = candidates.select(_event(names)).to_series()
            places = np.searchsorted(events, event.fill_null(0).to_numpy()).clip(max=len(events) - 1)
            return np.where(event.is_null().to_numpy(), 0, counts[places]).astype(np.float32)

        total = count("key")
        columns = [np.log(total), total > 1]
        for side, end in _ENDS.items():
            together, has_side = count("key", side), candidates[side].is_not_null().to_numpy()
            columns += [
                (together - 1).clip(0) / total,
                has_side * np.log1p(total - together),
                (count(end, side) - 1).clip(0) / count(end),
                np.log(count(end, side).clip(1)) / 2,
            ]
        return np.column_stack(columns).astype(np.float32)


_EVENTS = [
    ("key",),
    ("opening",),
    ("closing",),
    *((one, side) for side, end in _ENDS.items() for one in ("key", end)),
]


def _event(names: tuple[str, ...]) -> pl.Expr:
    said = pl.concat_str(pl.lit(" ".join(names)), *names, separator="\t")
    return pl.when(said.is_not_null()).then(said.hash())


def judged(occurrences: pl.DataFrame, counts: NeighbourCounts, lang: Language) -> pl.DataFrame:
    """The occurrences, where `excluded` is now final for each that has `scores`, and `wholeness` is its probability."""
    occurrences = occurrences.with_columns(wholeness=pl.lit(None, pl.Float32))
    rows = occurrences["scores"].is_not_null().arg_true()
    if rows.is_empty():
        return occurrences
    found = occurrences[rows]
    scores = found["scores"].to_numpy()
    if lang.has_model(MODEL):
        scores = scores + product(counts.evidence(found), lang.weights(MODEL).arrays["linear"])
    probabilities = softmax(scores)
    whole, fragment = (
        pl.lit(pl.Series(probabilities[:, JUDGEMENTS.index(name)])) for name in (WHOLE, FRAGMENT)
    )
    fault, matched = pl.Series(JUDGEMENTS).gather(1 + probabilities[:, 1:].argmax(axis=1)), pl.col("matched")
    has_pattern = pl.col("pattern").is_in(
        [each.name for each in sought(lang, has_link=True, adjectives=False)]
    )
    verdicts = found.select(
        pl.when(has_pattern, matched == KEPT)
        .then(pl.when(fragment >= _FRAGMENT).then(pl.lit(FRAGMENT)))
        .when(has_pattern, matched != UNMATCHED)
        .then(pl.when(whole < _NO_NAME).then("excluded"))
        .when(whole < _WHOLE)
        .then(fault)
    ).to_series()
    changes = {"excluded": verdicts, "wholeness": pl.Series(probabilities[:, 0])}
    return occurrences.with_columns(
        occurrences[name].clone().scatter(rows, new) for name, new in changes.items()
    )
