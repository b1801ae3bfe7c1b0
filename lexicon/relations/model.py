"""A trained classifier of nominals: its features, its networks and the names of its outputs."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.nominals import in_main_order
from lexicon.models.arithmetic import Matrix, softmax
from lexicon.models.network import Network
from lexicon.models.weights import DAMAGED, Weights
from lexicon.relations.features import Features
from lexicon.relations.layers import Layers
from lexicon.relations.migration import migrated
from lexicon.relations.network import pair_scores
from lexicon.resources.languages import Language, language
from lexicon.senses.network import ENCODER

MODEL = "relations"
_KIND = "nominal-lexicon relation model"
_SETTINGS = ("temperature", "rows", "inventory", "agreement")
_VOCABULARIES, _AXES = ("kinds", "traits", "cues"), ("vector_axes", "trait_axes", "centre")


@dataclass(frozen=True)
class Model:
    """An ensemble of networks, with what it needs to read nominals and to name its outputs.

    `rows` is the size of its training table, and `table` holds a user's labels by entry. Our model
    has none: it goes with the package's table, which a second reading confirms at the rate `agreement`.
    `unlinked_rows` counts the rows of a user's table that have an adjective or lack the usual link.
    """

    features: Features
    layers: Layers
    networks: list[Network]
    temperature: float
    rows: int
    inventory: str | None
    table: pl.DataFrame | None = None
    agreement: float = 1.0
    unlinked_rows: int = 0

    @property
    def lang(self) -> Language:
        return self.features.lang

    def layer_probabilities(self, nominals: pl.DataFrame) -> Matrix:
        """For each nominal, the probability of each class of each layer, as `layers.spans` lays them out."""
        pairs = self.features.encode(in_main_order(nominals, self.lang))
        scores = np.mean([pair_scores(net, pairs) for net in self.networks], axis=0) / self.temperature
        return np.hstack([softmax(scores[:, span]) for span in self.layers.spans.values()])

    def probabilities(self, nominals: pl.DataFrame) -> Matrix:
        """For each nominal, the probability of each of `layers.relations`."""
        return self.layer_probabilities(nominals)[:, self.layers.spans["relation"]]

    def to_weights(self) -> Weights:
        """The model as its file holds it. The members of the ensemble are stacked."""
        features, members = self.features, [net.weights for net in self.networks]
        settings = {name: getattr(self, name) for name in _SETTINGS} | {
            "kind": _KIND,
            "lang": self.lang.code,
            "features": {name: getattr(features, name) for name in _VOCABULARIES},
            "layers": asdict(self.layers),
            "table": None if self.table is None else self.table.to_dict(as_series=False),
        }
        settings |= {"unlinked_rows": self.unlinked_rows} if self.unlinked_rows else {}
        arrays = {name: np.stack([member[name] for member in members]) for name in members[0]}
        axes = {name: getattr(features, name) for name in _AXES}
        return Weights({**arrays, **axes, **features.encoder.weights}, settings)

    @classmethod
    def from_weights(cls, weights: Weights) -> "Model":
        """The model that `to_weights` gave these weights for."""
        settings = weights.settings
        arrays = migrated(weights)
        axes: dict[str, Any] = {name: arrays.pop(name) for name in _AXES}
        encoder = Network({name: arrays.pop(name) for name in list(arrays) if name.startswith(ENCODER)})
        features = Features(language(settings["lang"]), **settings["features"], **axes, encoder=encoder)
        networks = [
            Network(dict(zip(arrays, member, strict=True))) for member in zip(*arrays.values(), strict=True)
        ]
        if table := settings["table"]:
            table = pl.DataFrame(table, schema=dict.fromkeys(table, pl.String) | {"confidence": pl.Float64})
        others = {name: settings[name] for name in _SETTINGS}
        others["unlinked_rows"] = settings.get("unlinked_rows", 0)
        return cls(features, Layers(**settings["layers"]), networks, table=table, **others)


def load_model(path: Path) -> Model:
    """Read a model that `lexicon train` wrote.

    Raises:
        InputError: The file cannot be read, is no such model, or is from a later release.
    """
    weights = Weights.load(path)
    try:
        return Model.from_weights(weights)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(DAMAGED, path) from error


def is_model(path: Path) -> bool:
    """Whether the file is a model that `lexicon train` wrote."""
    try:
        return Weights.load(path).settings.get("kind") == _KIND
    except InputError:
        return False


@cache
def shipped_model(lang: Language, name: str = MODEL) -> Model:
    """One of the language's own models of nominals, loaded once in a process.

    Raises:
        ResourceError: The language has no such model.
    """
    return Model.from_weights(lang.weights(name))
