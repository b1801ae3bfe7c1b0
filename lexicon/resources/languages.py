"""A language is a folder of data, so shared code never asks which language it has.

See docs/reference/languages.md.

A file is sought in the user's folder for the language, then in the package's, and last in `defaults`.
"""

import os
import tomllib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexicon.errors import InputError, ResourceError
from lexicon.models.weights import SUFFIX, Weights

if TYPE_CHECKING:
    import polars as pl

VARIABLE = "LEXICON_LANGUAGES"
_SETTINGS = "language.toml"
_SHIPPED = Path(__file__).parent
_DEFAULTS = _SHIPPED / "defaults"


@dataclass(frozen=True)
class Language:
    """The settings of `language.toml`, and the way to the language's other files."""

    code: str
    # The user's folder, if there is one, before the package's.
    folders: tuple[Path, ...]
    name: str
    wordnets: tuple[str, ...]
    inventory: str
    prepositions: tuple[str, ...] = ()
    spacy_model: str = ""
    # The model on the hub that embeds its words, in place of a table of vectors.
    encoder: str | None = None

    def file(self, name: str) -> Path:
        """The path of one of the language's files, or where it would belong."""
        return next(iter(self._versions(name)), self.folders[0] / name)

    def files(self) -> list[Path]:
        """All the files that the language is made of."""
        found = (file for folder in (*self.folders, _DEFAULTS) for file in sorted(folder.iterdir()))
        return list(filter(Path.is_file, found))

    def users_files(self) -> list[str]:
        """The names of the files that come from a folder outside the package."""
        return sorted({file.name for file in self.files() if self.is_users(file.name)})

    def is_users(self, name: str) -> bool:
        """Whether this file comes from a folder outside the package."""
        return _SHIPPED not in self.file(name).parents

    def _versions(self, name: str) -> list[Path]:
        return [folder / name for folder in (*self.folders, _DEFAULTS) if (folder / name).exists()]

    def table(self, name: str) -> "pl.DataFrame":
        """One of the language's TSV files, as text columns. Lines that start with # are comments."""
        return _table(self.file(name))

    def rules(self, name: str) -> dict[str, Any]:
        """One of the language's TOML files. A setting that it lacks comes from the next folder.

        Raises:
            InputError: The file is not TOML, or has an unknown setting or one of the wrong type.
        """
        return _rules(self.folders, name)

    def least_confidence(self, layer: str) -> float:
        """The confidence below which a `synset`, a `frame` or a `paraphrase` is left out."""
        return self.rules("confidences.toml")[layer]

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
def _table(path: Path) -> "pl.DataFrame":
    import polars as pl  # reading plain text needs a language's rules, and no table

    return pl.read_csv(
        path, glob=False, separator="\t", quote_char=None, comment_prefix="#", infer_schema=False
    )


@cache
def _rules(folders: tuple[Path, ...], name: str) -> dict[str, Any]:
    defaults = rules = _toml(_DEFAULTS / name)
    for file in (folder / name for folder in reversed(folders)):
        given = _toml(file)
        for key, value in given.items() if defaults else ():
            if key not in defaults:
                raise InputError(f"there is no setting {key!r}: choose among {', '.join(defaults)}", file)
            if type(value) is not type(defaults[key]):
                raise InputError(f"write {key!r} as it is written in {_DEFAULTS / name}", file)
        rules = _merged(rules, given)
    return rules


def _toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
    except ValueError as error:
        raise InputError(f"this is not TOML in UTF-8: {error}", file) from error


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


def _roots() -> tuple[Path, ...]:
    """The folders that hold languages' folders: the user's, and then the package's."""
    own = [Path(path).expanduser().resolve() for path in os.getenv(VARIABLE, "").split(os.pathsep) if path]
    for root in own:
        if not root.is_dir() or (root / _SETTINGS).exists() or (root / "patterns.toml").exists():
            raise InputError(f"{VARIABLE} must name a folder that holds languages' folders, such as es", root)
    return (*own, _SHIPPED)


def known_languages() -> list[str]:
    """The codes of the languages that have a folder."""
    return sorted({path.parent.name for root in _roots() for path in root.glob(f"*/{_SETTINGS}")})


def language(code: str) -> Language:
    """Open a language's folder of rules, tables and weights.

    Args:
        code: Its ISO 639-1 code.

    Returns:
        The language.

    Raises:
        InputError: No folder has this name, or its `language.toml` is faulty.

    >>> language("it").name
    'Italian'
    """
    return _language(code.lower(), os.getenv(VARIABLE))


@cache
def _language(code: str, _variable: str | None) -> Language:
    if code not in known_languages():
        cure = f"choose {' or '.join(known_languages())}, or set {VARIABLE} to where its folder is"
        raise InputError(f"unknown language {code!r}: {cure}")
    folders = tuple(root / code for root in _roots() if (root / code).is_dir())
    settings = _rules(folders, _SETTINGS)
    names = [field.name for field in fields(Language)][2:]
    match {"prepositions": []} | settings:
        case {"name": str(), "inventory": str(), "prepositions": list(), "wordnets": dict(wordnets)} if (
            wordnets and settings.keys() <= set(names)
        ):
            given: dict[str, Any] = {
                k: tuple(v) if isinstance(v, list | dict) else v for k, v in settings.items()
            }
            return Language(code, folders, **given)
    needed = 'name = "…", inventory = "…", prepositions = ["…"], and a file under [wordnets]'
    raise InputError(f"write {needed}. Its only settings are {', '.join(names)}", folders[0] / _SETTINGS)
