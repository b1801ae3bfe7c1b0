"""Draws the rows of a sheet to label, and says in the sheet how they were drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.text.conditions import Condition

DRAWN = "drawn"
LEAST_SURE, RANDOM, STRATIFIED = SAMPLES = ("least-sure", "random", "stratified")
TYPES, TOKENS = UNITS = ("types", "tokens")
_AND = "; where "


@dataclass(frozen=True)
class Design:
    """How a sheet is drawn. Only a stratified sample has `strata`."""

    sample: str
    unit: str
    strata: tuple[str, ...]
    seed: int
    filters: Sequence[Condition]

    def __post_init__(self) -> None:
        for name, value, choices in (("sample", self.sample, SAMPLES), ("unit", self.unit, UNITS)):
            if value not in choices:
                raise InputError(f"the {name} must be {' or '.join(choices)}, not {value!r}")
        if self.strata and self.sample != STRATIFIED:
            raise InputError(f"only a stratified sample has strata, and this one is {self.sample}")
        if self.seed < 0:
            raise InputError(f"a seed must be 0 or more, not {self.seed}")

    def __str__(self) -> str:
        strata = f" by {', '.join(self.strata)}" * bool(self.strata)
        seed = f", seed {self.seed}" * (self.sample != LEAST_SURE)
        return _AND.join([f"{self.sample} {self.unit}{strata}{seed}", *(each.text for each in self.filters)])

    def draw(self, batches: Iterable[pl.DataFrame], rows: int | None) -> pl.DataFrame:
        """At most so many rows, as evenly from each stratum as its size allows, in a random order.

        `weight` is how many rows of the whole each stands for. Only those drawn so far are held in memory.
        """
        random, strata = np.random.default_rng(self.seed), [*self.strata, "_all"]
        rank = pl.int_range(pl.len()).over(strata)
        kept: list[pl.DataFrame] = []
        for batch in batches:
            numbered = batch.with_columns(_all=0, _lot=random.random(len(batch)), _size=pl.lit(1.0))
            found = pl.concat([*kept, numbered]).sort("_lot")
            # A stratum's first row carries the count of all that it has had.
            found = found.with_columns(_size=(rank == 0) * pl.sum("_size").over(strata))
            kept = [found.filter(rank < (rows or len(found)))]
        if rows and (count := kept[0].n_unique(strata)) > rows:
            raise InputError(f"there are {count:,} strata, and each needs a row: ask for more than {rows:,}")
        drawn = kept[0].sort(rank, "_lot").slice(0, rows).sort("_lot")
        weight = (pl.sum("_size") / pl.len()).over(strata).round(3)
        return drawn.with_columns(weight=weight).drop("_all", "_lot", "_size")


def check_drawn(drawn: str, filters: Sequence[Condition], file: str | Path | None, line: int) -> None:
    """Refuse a sheet that is not a random sample of the tokens that pass the filters, or of more tokens."""
    design, *own = drawn.split(_AND)
    if design and design.replace(",", "").split()[:2] not in ([RANDOM, TOKENS], [STRATIFIED, TOKENS]):
        cure = "draw one with `lexicon extract --sheet FILE --sample random --unit tokens`"
        raise InputError(
            f"these are {design}, and only a random sample of tokens can correct counts: {cure}", file, line
        )
    if narrower := [text for text in own if text not in [each.text for each in filters]]:
        raise InputError(f"this sample is only of tokens with {narrower[0]}: add that filter", file, line)
