"""A trained classifier, and its file: a zip of NumPy arrays and one JSON header, with no pickle."""

import json
import zlib
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import polars as pl

from lexicon.drafts import replacing
from lexicon.errors import InputError
from lexicon.relations.features import Features
from lexicon.relations.layers import Layers
from lexicon.relations.network import Network
from lexicon.resources.languages import Language, language
from lexicon.senses.arithmetic import Matrix, softmax
from lexicon.senses.evidence import CONTEXT_LAYERS

FORMAT = 1
WEIGHTS = "relations.npz"
_KIND = "nominal-lexicon relation model"
_FEATURE_ARRAYS = ("vector_axes", "trait_axes", "centre")


@dataclass(frozen=True)
class Model:
    """An ensemble of networks, with what it needs to read nominals and to name its outputs.

    `rows` is the size of its training table, and `table` holds a user's labels by entry. Our model
    has none: it goes with the package's table, which a second reading confirms at the rate `agreement`.
    """

    features: Features
    layers: Layers
    networks: list[Network]
    temperature: float
    rows: int
    inventory: str | None
    table: pl.DataFrame | None = None
    agreement: float = 1.0

    @property
    def lang(self) -> Language:
        return self.features.lang

    def chances(self, nominals: pl.DataFrame) -> Matrix:
        """The probability of each class of each layer."""
        encoded = self.features.encode(nominals)
        scores = np.mean([network.scores(encoded) for network in self.networks], axis=0) / self.temperature
        return np.hstack([softmax(scores[:, span]) for span in self.layers.spans.values()])

    def probabilities(self, nominals: pl.DataFrame) -> Matrix:
        """The probability of each relation."""
        return self.chances(nominals)[:, self.layers.spans["relation"]]

    def predict(self, nominals: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
        """A class in each of the model's layers, in agreement with the values that are `known`."""
        return self.layers.decode(self.chances(nominals), known)

    def save(self, path: Path) -> None:
        """Write the model to exactly this path, whole or not at all."""
        features = self.features
        header = {
            "kind": _KIND,
            "format": FORMAT,
            "lang": self.lang.code,
            "features": {"kinds": features.kinds, "traits": features.traits, "cues": features.cues},
            "layers": asdict(self.layers),
            "temperature": self.temperature,
            "rows": self.rows,
            "inventory": self.inventory,
            "table": None if self.table is None else self.table.to_dict(as_series=False),
            "agreement": self.agreement,
        }
        arrays: dict[str, Any] = {
            name: getattr(features, name).astype(np.float16) for name in _FEATURE_ARRAYS
        }
        arrays |= {name: weights.astype(np.float16) for name, weights in features.reader.items()}
        for name, members in zip(Network._fields, zip(*self.networks, strict=True), strict=True):
            # 255 steps lose no accuracy, and halve the file.
            weights = np.stack(members)
            step = np.abs(weights).max(axis=-1, keepdims=True, initial=0) / 127 + 1e-12
            arrays |= {name: (weights / step).round().astype(np.int8), f"{name}.step": step}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def is_model(path: Path) -> bool:
    """Whether `Model.save` wrote the file, in this release or another."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            return bool(json.loads(arrays["header"].tobytes())["kind"] == _KIND)
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, AttributeError):
        return False


def load_model(path: Path) -> Model:
    """Read what `Model.save` wrote."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["kind"] != _KIND:
                raise ValueError(header["kind"])
            if header["format"] != FORMAT:
                raise InputError(
                    f"another release wrote this model, in format {header['format']}: train it again", path
                )
            return _model(
                header, {name: arrays[name].astype(np.float32) for name in arrays if name != "header"}
            )
    except OSError as error:
        raise InputError(error.strerror or "this model is damaged", path) from error
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError("not a model from `lexicon train`, or a damaged one", path) from error


def _model(header: dict[str, Any], weights: dict[str, Matrix]) -> Model:
    arrays: dict[str, Any] = {name: weights[name] for name in _FEATURE_ARRAYS}
    reader = {name: weights[name] for name in CONTEXT_LAYERS if name in weights}
    features = Features(language(header["lang"]), **header["features"], **arrays, reader=reader)
    members = zip(*(weights[name] * weights[f"{name}.step"] for name in Network._fields), strict=True)
    table = header["table"]
    return Model(
        features,
        Layers(**header["layers"]),
        [Network(*member) for member in members],
        header["temperature"],
        header["rows"],
        header["inventory"],
        table and pl.DataFrame(table, schema=dict.fromkeys(table, pl.String) | {"confidence": pl.Float64}),
        header["agreement"],
    )


@cache
def shipped_model(lang: Language) -> Model:
    """The language's own model, loaded once in a process."""
    return load_model(lang.file(WEIGHTS))
