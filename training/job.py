"""What a training script is given: its recipe's inputs, and the place for its models."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from lexicon.models.weights import SUFFIX, Weights
from lexicon.resources.cache import cached
from lexicon.resources.languages import Language, language
from training.overlap import unscored_lines
from training.recipes import RESOURCES, ROOT, Project, Recipe, Source, digest

Rows = TypeVar("Rows", list, pl.Series, pl.DataFrame)
_TRIAL_ROWS, _TRIAL_STEPS = 400, 10


@dataclass(frozen=True)
class Job:
    """One run of a recipe. A script has the function `make(job)`, which ends by calling `save`.

    Attributes:
        output: The folder that gets a folder for each language.
        hold_out: Keep some data back and print the accuracy on it, where a script does not always do so.
        trial: Only try the script: few rows and few steps.
    """

    project: Project
    recipe: Recipe
    output: Path = ROOT / RESOURCES
    hold_out: bool = False
    trial: bool = False
    digests: dict[str, str] = field(default_factory=dict)

    def run(self) -> None:
        """Run the script. The digests are taken first, so that an edit made meanwhile shows as a change."""
        self.digests.update({name: self.project.digest(name) or "" for name in self.recipe.inputs})
        start = time.monotonic()
        import_module(f"training.{self.recipe.script}").make(self)
        print(f"{self.recipe.name}: made in {time.monotonic() - start:.0f} s", flush=True)

    @cached_property
    def lang(self) -> Language:
        """The language of the recipe's first model."""
        return language(self.recipe.name.partition("/")[0])

    def files(self, *names: str) -> list[Path]:
        """The files of some of the recipe's sources."""
        return [file for name in names for file in self.project.files(self.source(name))]

    def lines(self, name: str) -> list[str]:
        """The lines of a corpus, with a blank for any that holds a scored sentence."""
        return unscored_lines(self.project, self.source(name))

    def table(self, name: str) -> pl.DataFrame:
        """One of the recipe's tables, as text columns."""
        table = self.project.table(self.source(name))
        # A trial's corpus does not have the lines that the rows point to.
        return self.few(table.filter(pl.col("line").is_null()) if self.trial and "line" in table else table)

    def few(self, rows: Rows, most: int = _TRIAL_ROWS) -> Rows:
        """All the rows, or in a trial about `most` of them, evenly spread."""
        return rows[:: max(len(rows) // most, 1)] if self.trial else rows

    def steps(self, count: int) -> int:
        """This number of training steps, or in a trial a few."""
        return _TRIAL_STEPS if self.trial else count

    def path(self, lang: Language, name: str) -> Path:
        """Where to write one of a language's files."""
        (self.output / lang.code).mkdir(parents=True, exist_ok=True)
        return self.output / lang.code / name

    def save(self, weights: Weights, lang: Language | None = None) -> None:
        """Write the recipe's model for a language, with the digests of its inputs, and its credits."""
        lang, name = lang or self.lang, self.recipe.name.partition("/")[2]
        if broken := [array for array, values in weights.arrays.items() if np.isnan(np.sum(values))]:
            raise ValueError(f"{self.recipe.name} has diverged: {broken[0]} is not a number")
        replace(weights, inputs=self.digests).save(self.path(lang, name + SUFFIX))
        credits = self.project.credits(f"{lang.code}/{name}")
        self.path(lang, f"{name}.credits.md").write_text(credits, encoding="utf-8")

    def kept(
        self, name: str, inputs: Iterable[str], texts: Iterable[str], make: Callable[[], pl.DataFrame]
    ) -> pl.DataFrame:
        """A table that is slow to make. It is kept in the user's cache, by the digest of inputs and texts."""
        if self.trial:
            return make()
        key = digest([*(self.digests[each].encode() for each in inputs), "\n".join(texts).encode()])
        folder = cached(f"teacher-{name}-{key}", lambda draft: make().write_parquet(draft / "table.parquet"))
        return pl.read_parquet(folder / "table.parquet")

    def source(self, name: str) -> Source:
        """One of the recipe's sources."""
        if name not in self.recipe.inputs:
            raise LookupError(f"{self.recipe.name} reads {name}: add it to its inputs in recipes.toml")
        return self.project.sources[name]
