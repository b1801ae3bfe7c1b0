"""A language is a folder of data beside this file, so shared code never asks which language it has."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.errors import InputError, ResourceError
from lexicon.models.weights import SUFFIX, Weights

_FOLDERS = Path(__file__).parent


@dataclass(frozen=True)
class Language:
    """The settings of `language.toml`, and the way to the language's other files."""

    code: str
    name: str
    spacy_model: str
    wordnets: tuple[str, ...]
    inventory: str
    prepositions: tuple[str, ...]
    # Whether the spaCy model has word vectors. The tagger reads no others.
    spacy_vectors: bool = True
    # The model on the hub that embeds its words, in place of the spaCy model's vectors.
    encoder: str | None = None
    # The package that has open counts of its words and pairs of words, if there is one.
    ngrams: str | None = None

    def file(self, name: str) -> Path:
        """The path of one of the language's files."""
        return _FOLDERS / self.code / name

    def table(self, name: str) -> pl.DataFrame:
        """One of the language's TSV files, as text columns. Lines that start with # are comments."""
        return _table(self.file(name))

    def rules(self, name: str) -> dict[str, Any]:
        """One of the language's TOML files."""
        return _rules(self.file(name))

    def has_model(self, name: str) -> bool:
        """Whether the language's folder has the trained model of this name, such as `tagger`."""
        return self.file(name + SUFFIX).exists()

    def weights(self, name: str) -> Weights:
        """One of the language's trained models, loaded once in a process.

        Raises:
            ResourceError: The language has no such model. Where it is optional, ask `has_model` first.
        """
        if not self.has_model(name):
            raise ResourceError(f"{self.name} has no {name} model: this needs {self.file(name + SUFFIX)}")
        return _weights(self.file(name + SUFFIX))


_weights = cache(Weights.load)


@cache
def _table(path: Path) -> pl.DataFrame:
    return pl.read_csv(
        path, glob=False, separator="\t", quote_char=None, comment_prefix="#", infer_schema=False
    )


@cache
def _rules(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def known_languages() -> list[str]:
    """The codes of the languages that have a folder."""
    return sorted(path.parent.name for path in _FOLDERS.glob("*/language.toml"))


@cache
def language(code: str) -> Language:
    """Open a language's folder of rules, tables and weights.

    Args:
        code: Its ISO 639-1 code.

    Returns:
        The language.

    Raises:
        InputError: No folder has this code.

    >>> language("it").name
    'Italian'
    """
    if (code := code.lower()) not in known_languages():
        raise InputError(f"unknown language {code!r}: choose {' or '.join(known_languages())}")
    settings = _rules(_FOLDERS / code / "language.toml").items()
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in settings}
    return Language(code, **fields)
