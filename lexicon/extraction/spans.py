"""Runs of members, and the nominal that each makes when it is split into two parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexicon.extraction.members import MEMBER
from lexicon.extraction.modifiers import ADJECTIVE, NOUN, Modifiers
from lexicon.extraction.words import Mask, Rows


@dataclass(frozen=True)
class Spans:
    """Each span has `size` rows of `members`, from the row `first` on. `head_first` is the language's."""

    members: pl.DataFrame
    first: Rows
    size: Rows
    head_first: bool

    @classmethod
    def of(cls, nominals: pl.DataFrame, head_first: bool) -> "Spans":
        """The spans of nominals that all have their `members`."""
        size = nominals["members"].list.len().to_numpy().astype(np.intp)
        members = nominals["members"].explode(empty_as_null=False).struct.unnest()
        return cls(members, size.cumsum() - size, size, head_first)

    @classmethod
    def allowed(cls, members: pl.DataFrame, modifiers: Modifiers) -> "Spans":
        """Every run of joined members that has one of the shapes."""
        run = (~members["joined"].to_numpy()).cumsum()
        sizes = range(2, modifiers.longest + 1)
        starts = [np.flatnonzero(run[size - 1 :] == run[: max(len(run) - size + 1, 0)]) for size in sizes]
        first, size = np.concatenate(starts), np.repeat(sizes, list(map(len, starts)))
        spans = cls(members, first, size, modifiers.head_first)
        return spans[spans.fit(modifiers)]

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Rows | Mask) -> "Spans":
        return Spans(self.members, self.first[rows], self.size[rows], self.head_first)

    @property
    def last(self) -> Rows:
        return self.first + self.size - 1

    @cached_property
    def places(self) -> tuple[Rows, Rows]:
        """For each member of each span in turn, the span's number and the member's row."""
        owners = np.repeat(np.arange(len(self)), self.size)
        return owners, np.arange(len(owners)) + (self.first + self.size - self.size.cumsum())[owners]

    def fit(self, modifiers: Modifiers) -> Mask:
        """Which spans have one of the shapes that the modifiers make."""
        is_noun, leans = (self.members["kind"] == NOUN).to_numpy(), self.members["leans"].to_numpy()
        # The head's end has a noun or what leans on it, and the other end has nothing that leans outwards.
        near, far = (self.first, self.last) if self.head_first else (self.last, self.first)
        return (is_noun | leans)[near] & ~leans[far] & self.pattern.str.contains(modifiers.shape).to_numpy()

    def parts(self, split: Rows) -> tuple["Spans", "Spans"]:
        """The first `split` members of each span, and the others."""
        return (
            Spans(self.members, self.first, split, self.head_first),
            Spans(self.members, self.first + split, self.size - split, self.head_first),
        )

    def count(self, marked: pl.Series) -> Rows:
        """How many members of each span are marked."""
        before = np.append(0, marked.to_numpy().cumsum())
        return before[self.first + self.size] - before[self.first]

    def earliest(self, marked: Mask) -> Rows:
        """How many members of each span come before its first marked one. The very first is not looked at."""
        rows = np.append(np.flatnonzero(marked), len(marked))
        return np.minimum(rows[np.searchsorted(rows, self.first, "right")] - self.first, self.size)

    @property
    def heads(self) -> Rows:
        """The row of each span's head."""
        leans = self.members["leans"].to_numpy()
        if self.head_first:
            return self.first + (leans[self.first] & (self.size > 1))
        size = self.earliest(self.members["link"].is_not_null().to_numpy())
        last = self.first + size - 1
        return last - (leans[last] & (size > 1))

    @cached_property
    def pattern(self) -> pl.Series:
        """The symbols of the words, as in N+Pdet+N+A."""
        return self._joined(
            pl.col("kind"), pl.concat_str("symbols", "kind", separator="+", ignore_nulls=True), "+"
        )

    @property
    def form(self) -> pl.Series:
        """The words, in lower case but for names and acronyms."""
        linked = pl.concat_str("link", "word", separator=" ", ignore_nulls=True)
        return self._joined(pl.col("word"), linked, " ").str.replace_all("' ", "'", literal=True)

    @property
    def lemmas(self) -> pl.Series:
        """What the key is made of: the lemmas, with the marks of each link and of the number after it."""
        lemma = pl.when(kind=NOUN).then(pl.col("lemma").str.replace_all(" ", "_")).otherwise("lemma")
        # The link of a noun stands before the adjective that leans on it: a lungo termine.
        has_link = pl.col("prep").is_not_null() | (pl.col("leans") & pl.col("prep").is_not_null()).shift()
        marks = (
            pl.col("prep"),
            pl.col("determiner").replace_strict({"definite": "def", "other": "det"}, default=None),
            lemma,
            pl.when(has_link, pl.col("number") == "Plur").then(pl.lit("pl")),
        )
        whole = self._joined(lemma, pl.concat_str(marks, separator=" ", ignore_nulls=True), " ")
        opens_with_adjective = pl.Series(self.members["leans"].to_numpy()[self.first])
        return whole.zip_with(~opens_with_adjective, whole.str.replace(r"^(\S+ \S+) pl\b", "$1"))

    def lists(self) -> pl.Series:
        """The `members` of each span."""
        owners, rows = self.places
        members = self.members.select(*MEMBER)[rows].select(members=pl.struct(pl.all()))
        members = members.with_columns(span=pl.Series(owners).set_sorted())
        return members.group_by("span", maintain_order=True).agg("members")["members"]

    def described(self, split: Rows | None = None) -> pl.DataFrame:
        """The columns of a nominal that its members decide. N1 and N2 are the heads of its two parts.

        An adjective's noun takes its place, or else the adjective itself does. Until a long nominal is
        bracketed, its last member counts as its second part.
        """
        split = self.size - 1 if split is None else split
        one, two = (self.members[part.heads] for part in self.parts(split))
        link = self.members.select("prep", "determiner")[self.first + split]
        adjectives = (side.select(pl.when(kind=ADJECTIVE).then("lemma")).to_series() for side in (one, two))
        found = link.with_columns(
            form=self.form,
            pattern=self.pattern,
            n1=one["noun"],
            n2=two["noun"],
            number1=one["number"],
            number2=two["number"],
            adjective=pl.coalesce(*adjectives),
            nouns=self.lemmas,
        )
        # Two words that are their own N1 and N2 need no other name.
        is_pair = (
            pl.Series(self.size == 2)
            & pl.col("adjective").is_null()
            & ~(pl.col("n1") + pl.col("n2")).str.contains(" ")
        )
        return found.with_columns(pl.when(~is_pair).then("nouns"))

    def _steps(self) -> Iterator[pl.Series]:
        for step in range(1, self.size.max(initial=1)):
            yield pl.Series(self.first + step).scatter(np.flatnonzero(self.size <= step), None)

    def _joined(self, opening: pl.Expr, following: pl.Expr, separator: str) -> pl.Series:
        texts = self.members.select(opening=opening, following=following)
        pieces = [texts["opening"].gather(self.first), *map(texts["following"].gather, self._steps())]
        columns = pl.DataFrame({str(place): piece for place, piece in enumerate(pieces)})
        return columns.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True)).to_series()
