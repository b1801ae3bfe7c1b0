"""Reads `recipes.toml`, and tells which shipped models are older than what they learned from."""

import gzip
import hashlib
import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.models.weights import SUFFIX, Weights
from lexicon.resources.downloads import release

ROOT = Path(__file__).parents[1]
RESOURCES = Path("lexicon", "resources")


@dataclass(frozen=True)
class Source:
    """Something that models learn from, or are scored on. `recipes.toml` explains the fields."""

    name: str
    table: str | None = None
    data: str | None = None
    release: str | None = None
    debian: str | None = None
    paths: str = ""
    phrases_only: bool = False
    column: str = "phrase"
    phrases: str | None = None
    sentences: str | None = None
    corpus: str | None = None
    only: list[str] | None = field(default=None, hash=False)
    held_out: bool = False
    what: str = ""
    credit: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Recipe:
    """A training script, with the `models` that it makes as LANG/NAME, and the names of its `inputs`."""

    models: list[str]
    script: str
    purpose: str
    inputs: list[str]

    @property
    def name(self) -> str:
        return self.models[0]


@dataclass(frozen=True)
class Project:
    """The recipes of a checkout at `root`, with the folder DATA of other people's files, if it is at hand."""

    root: Path = ROOT
    data: Path | None = None

    @property
    def recipes(self) -> list[Recipe]:
        """In the order in which they run."""
        return [Recipe(**fields) for fields in _settings(self.root)["recipes"]]

    @property
    def sources(self) -> dict[str, Source]:
        return {name: Source(name, **fields) for name, fields in _settings(self.root)["sources"].items()}

    @property
    def scoring_sets(self) -> list[Source]:
        return [Source(name, **fields) for name, fields in _settings(self.root)["scoring"].items()]

    def recipe(self, model: str) -> Recipe:
        """The recipe that makes a model.

        Raises:
            InputError: None does.
        """
        known = {name: recipe for recipe in self.recipes for name in recipe.models}
        if model not in known:
            raise InputError(f"no recipe makes {model!r}: choose from {', '.join(known)}")
        return known[model]

    def model_file(self, model: str) -> Path:
        return self.root / RESOURCES / (model + SUFFIX)

    def files(self, source: Source) -> list[Path]:
        """The files of a source. A download has none, nor has one under DATA without that folder.

        Raises:
            InputError: DATA lacks them.
        """
        if source.table:
            return [self.root / source.table]
        if not (source.data and self.data):
            return []
        if not (found := sorted(self.data.glob(source.data))):
            raise InputError("no such file: docs/models.md says what DATA holds", self.data / source.data)
        return found

    def table(self, source: Source) -> pl.DataFrame:
        """The cells of a source's tables, as text."""
        table = pl.concat(map(read_table, self.files(source))).rename({source.column: "phrase"}, strict=False)
        return table.filter(pl.col("relation") != "X").select("phrase") if source.phrases_only else table

    def digest(self, name: str) -> str | None:
        """The digest of a model or a source as it is now. None if it is under DATA, and that is not at hand.

        It follows the content: a table's comments, a file's compression and a model's own record do not
        count.
        """
        if name not in self.sources:
            if not self.model_file(name).exists():
                return "missing"
            model = Weights.load(self.model_file(name))
            arrays = (key.encode() + model.arrays[key].tobytes() for key in sorted(model.arrays))
            return digest([json.dumps(model.settings, sort_keys=True).encode(), *arrays])
        source = self.sources[name]
        if source.table:
            return digest([json.dumps(self.table(source).to_dict(as_series=False)).encode()])
        if source.debian:
            return digest([source.debian.encode(), source.paths.encode()])
        if source.release:
            return digest(sorted(checksum.encode() for checksum in release(source.release).files.values()))
        return digest(map(read_bytes, self.files(source))) if self.data or not source.data else None

    def changes(self, recipe: Recipe) -> list[str]:
        """The inputs that are not what the recipe's models learned from. Empty if they are up to date."""
        now, changed = {name: self.digest(name) for name in recipe.inputs}, set()
        for file in map(self.model_file, recipe.models):
            then = Weights.load(file).inputs if file.exists() else {}
            changed |= then.keys() ^ now.keys()
            changed |= {name for name in then.keys() & now.keys() if now[name] not in (None, then[name])}
        return sorted(changed)

    def credits(self, model: str) -> str:
        """The text of the file NAME.credits.md that stands beside a model."""
        recipe, lines = self.recipe(model), []
        for source in (self.sources[name] for name in recipe.inputs if name in self.sources):
            lines += [] if source.held_out else [f"| {source.what} | {source.credit} | {source.licence} |"]
        if models := [f"`{name}`" for name in recipe.inputs if name not in self.sources]:
            lines.append(f"| Our models {', '.join(models)} | See their credits | See their credits |")
        return (
            f"# {self.model_file(model).name}\n\n{recipe.purpose}. It holds no sentence.\n"
            f"`make models` writes it and this file, by `training/{recipe.script}.py`, from:\n\n"
            "| Material | Credit | Licence |\n|---|---|---|\n" + "\n".join(lines) + "\n"
        )


@cache
def _settings(root: Path) -> dict:
    return tomllib.loads((root / "training" / "recipes.toml").read_text(encoding="utf-8"))


def digest(parts: Iterable[bytes]) -> str:
    """The first 16 hexadecimal digits of a SHA-256 of the parts."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def read_bytes(file: Path) -> bytes:
    """A file's content, decompressed if its name ends in .gz."""
    return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()


def read_table(file: Path) -> pl.DataFrame:
    """A TSV file as text columns. Lines that start with # are comments."""
    return pl.read_csv(file, separator="\t", quote_char=None, comment_prefix="#", infer_schema=False)
