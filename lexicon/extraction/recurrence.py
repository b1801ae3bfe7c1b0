"""What a corpus shows of a candidate: whether it recurs, and whether the same word always follows it.

If *filtrazione* is followed by *glomerulare* 22 times of 22, then *velocità di filtrazione* is a fragment.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np
import polars as pl

from lexicon.extraction.nested import NestedCandidates
from lexicon.extraction.words import Mask
from lexicon.models.arithmetic import Matrix
from lexicon.text.totals import Totals

# The column with the lemma of each member that touches a candidate, and the one with the candidate's own
# lemma at that end. `linked` comes after a link.
_ENDS = {"preceding": "opening", "following": "closing", "linked": "closing"}
NEIGHBOURS = dict.fromkeys([*_ENDS.values(), *_ENDS], pl.String())
# Stands for any member that follows.
_GOES_ON = "goes_on"
_OFTEN, _NEARLY_ALWAYS = 5, 0.9
# The columns whose values are counted together.
_EVENTS = [
    ("key",),
    ("key", _GOES_ON),
    ("opening",),
    ("closing",),
    *((one, side) for side, end in _ENDS.items() for one in ("key", end)),
]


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
        totals = Totals.by(pl.DataFrame(schema={"event": pl.UInt64, "count": pl.UInt32}), "event")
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
            totals.add(hashes.drop_nulls()["event"].value_counts())
        self._counts = totals.table().sort("event")

    def evidence(self, candidates: pl.DataFrame) -> Matrix:
        """How often each candidate recurs, and how bound it and its ends are to their neighbours."""
        count = partial(self._count, candidates)
        total = count("key")
        columns = [np.log(total), total > 1]
        for side, end in _ENDS.items():
            with_word = count(end, side)
            together, has_side = count("key", side), candidates[side].is_not_null().to_numpy()
            columns += [
                (together - 1).clip(0) / total,
                has_side * np.log1p(total - together),
                (with_word - 1).clip(0) / count(end),
                np.log(with_word.clip(1)) / 2,
            ]
        return np.column_stack(columns).astype(np.float32)

    def always_goes_on(self, candidates: pl.DataFrame) -> tuple[Mask, Mask]:
        """Two signs that a candidate with a link and a final noun is a fragment.

        The first is that one word nearly always follows that noun. The second is that some modifier nearly
        always follows the candidate itself.
        """
        is_linked = candidates.select(pl.col("prep").is_not_null() & pl.col("pattern").str.ends_with("+N"))

        def nearly_always(end: str, side: str) -> Mask:
            together = self._count(candidates, end, side)
            is_bound = (together >= _OFTEN) & (together >= _NEARLY_ALWAYS * self._count(candidates, end))
            return is_bound & is_linked.to_series().to_numpy()

        return nearly_always("closing", "following"), nearly_always("key", _GOES_ON)

    def _count(self, candidates: pl.DataFrame, *names: str) -> Matrix:
        events, event = self._counts["event"].to_numpy(), candidates.select(_event(names)).to_series()
        rows, counts = event.is_not_null().arg_true().to_numpy(), np.zeros(len(event), np.float32)
        asked = event.drop_nulls().to_numpy()
        order = asked.argsort()  # searches in order stay in the processor's cache
        places = np.searchsorted(events, asked[order]).clip(max=len(events) - 1)
        counts[rows[order]] = self._counts["count"].to_numpy()[places]
        return counts


def _event(names: tuple[str, ...]) -> pl.Expr:
    values = (pl.col("following").str.head(0) if name == _GOES_ON else name for name in names)
    said = pl.concat_str(pl.lit(" ".join(names)), *values, separator="\t")
    return pl.when(said.is_not_null()).then(said.hash())
