"""Where two corpora translate each other, an entry and its translation occur in the same places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.terms.translation.sides import Side

# The length of a stretch of text, in characters, at each scale. A long document drifts from its translation.
SCALES = {"near": 400, "far": 4000, "document": 10**12}
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Incidence:
    """For each side, which stretches of text each of its entries or words occurs in."""

    ours: csr_array
    theirs: csr_array

    def dice(self, rows: Indices, others: Indices) -> Matrix:
        """Dice's coefficient of each pair, smoothed so that it is lower for those with few occurrences."""
        both = self.ours[rows].multiply(self.theirs[others]).sum(axis=1)
        return self._dice(both, rows, others)

    def closest(self, count: int) -> pl.DataFrame:
        """For each of our rows (`one`), that many of theirs (`other`) with the highest coefficient."""
        found = []
        for start in range(0, self.ours.shape[0], _ROWS_AT_ONCE):
            both = (self.ours[start : start + _ROWS_AT_ONCE] @ self.theirs.T).tocoo()
            rows, others = both.coords[0] + start, both.coords[1]
            pairs = pl.DataFrame({"one": rows, "other": others, "dice": self._dice(both.data, rows, others)})
            found.append(best_of_each(pairs.filter(pl.col("dice") > 0.2), "one", "dice", count))
        return pl.concat(found).select(pl.col("one", "other").cast(pl.Int64))

    def mirrored(self) -> "Incidence":
        return Incidence(self.theirs, self.ours)

    def of_words(self, ours: Side, theirs: Side) -> "Incidence":
        """The same for the words of the entries."""

        def of_side(side: Side, entries: csr_array) -> csr_array:
            shape = len(side.words.lemmas), entries.shape[0]
            return (_binary_matrix(side.members["word"], side.members["entry"], shape) @ entries).sign()

        return Incidence(of_side(ours, self.ours), of_side(theirs, self.theirs))

    def _dice(self, both: Matrix, rows: Indices, others: Indices) -> Matrix:
        sizes = np.diff(self.ours.indptr)[rows] + np.diff(self.theirs.indptr)[others]
        return (2 * both / (sizes + 1)).astype(np.float32)


def best_of_each(table: pl.DataFrame, group: str, score: str, count: int) -> pl.DataFrame:
    """The rows with the highest scores in each group. Of equals, the first."""
    return table.filter(pl.col(score).rank("ordinal", descending=True).over(group) <= count)


def alignments(ours: Side, theirs: Side) -> Iterator[dict[str, Incidence]]:
    """Each way to align the corpora, at each of the `SCALES`: by segments, then by documents."""
    sides = ours, theirs
    places = [_with_ids(side) for side in sides]
    if not (segments := _shared(places, "segment")).is_empty():
        unit = pl.col("segment").cast(pl.Enum(segments), strict=False).to_physical()
        yield dict.fromkeys(SCALES, _incidence(sides, [each.with_columns(unit=unit) for each in places]))
    if not (documents := _shared(places, "id")).is_empty():
        in_both = places[0].filter(pl.col("id").is_in(documents.implode()))
        lengths = in_both.group_by("id").agg(pl.max("length")).sort("id")
        yield {
            name: _incidence(sides, [_in_stretches(each, lengths, size) for each in places])
            for name, size in SCALES.items()
        }


def _with_ids(side: Side) -> pl.DataFrame:
    names = side.places["document"].unique().to_list()
    ids = [document_id(name, side.wordnet.lang.code) if len(names) > 1 else "" for name in names]
    return side.places.with_columns(id=pl.col("document").replace_strict(names, ids, return_dtype=pl.String))


def document_id(name: str, lang: str) -> str:
    """What a document's name may share with its translation's: a record's id, or else the file's own name.

    >>> document_id("manual-it.jsonl#layers", "it"), document_id("it/layers.it-IT.html", "it")
    ('layers', 'layers')
    """
    if "#" in name:
        return name.rpartition("#")[2]
    stem = re.sub(r"(\.(gz|bz2|xz|zst))?$", "", name.rpartition("/")[2].lower(), count=1).rsplit(".", 1)[0]
    return re.sub(rf"^{lang}[_.-]|[_. -]{lang}([_-][a-z]{{2}})?$", "", stem)


def _shared(places: list[pl.DataFrame], column: str) -> pl.Series:
    ours, theirs = (each[column].drop_nulls().unique() for each in places)
    return ours.filter(ours.is_in(theirs.implode())).sort()


def _in_stretches(places: pl.DataFrame, lengths: pl.DataFrame, size: int) -> pl.DataFrame:
    """Each document is cut twice, the second time half a stretch later, so that no pair is always cut."""
    cuts = lengths.select("id", cuts=pl.col("length") // size + 1)
    found = places.join(cuts.with_columns(first=(pl.col("cuts") + 1).cum_sum() - pl.col("cuts") - 1), on="id")
    within = pl.col("offset") / pl.col("length") * (pl.col("cuts") - 1)
    return pl.concat(
        found.with_columns(unit=2 * (pl.col("first") + (within + shift / 2).floor().cast(pl.Int64)) + shift)
        for shift in (0, 1)
    )


def _incidence(sides: tuple[Side, Side], places: list[pl.DataFrame]) -> Incidence:
    found = [
        each.drop_nulls("unit").join(side.entries.select("key").with_row_index("entry"), on="key")
        for side, each in zip(sides, places, strict=True)
    ]
    units = 1 + max(int(each["unit"].to_numpy().max(initial=0)) for each in found)
    ours, theirs = (
        _binary_matrix(each["entry"], each["unit"], (len(side.entries), units))
        for side, each in zip(sides, found, strict=True)
    )
    return Incidence(ours, theirs)


def _binary_matrix(rows: pl.Series, columns: pl.Series, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows.to_numpy(), columns.to_numpy())), shape).sign()
