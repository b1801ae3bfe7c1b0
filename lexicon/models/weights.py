"""The file of every trained model, ours or a user's: a zip of NumPy arrays and a JSON header, with no pickle.

A float32 or float64 array is stored in 8 bits, as whole numbers beside the array NAME.step that multiplies
them. Any other array is stored as it is.
"""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from lexicon.errors import InputError
from lexicon.files import replacing

# `relations/migration.py` says how the earlier formats differ.
FORMAT = 3
SUFFIX = ".npz"
DAMAGED = "not a model from `lexicon train`, or a damaged one"
# Each row is quantized with its own step, unless the rows are shorter than this.
_SHORTEST_ROW = 16
# What unzipping a damaged file raises, and what reading the header of another program's file does.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError)
_HEADER_ERRORS = (LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class Weights:
    """A trained model.

    Attributes:
        arrays: Its arrays by name. Once loaded, those of real numbers are float32.
        settings: All else that running it takes, such as vocabularies, as JSON can hold it.
        inputs: The digest of each table, corpus and model that a shipped model learned from.
        format: The format of the file that it was loaded from.
    """

    arrays: dict[str, NDArray[Any]]
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    def save(self, path: Path) -> None:
        """Write the model to exactly this path, whole or not at all."""
        header = json.dumps(self.settings | {"format": FORMAT, "inputs": self.inputs})
        stored: dict[str, Any] = {"header": np.frombuffer(header.encode(), np.uint8), **self.arrays}
        for name, array in self.arrays.items():
            if array.dtype in (np.float32, np.float64):
                axis = -1 if array.shape[-1] >= _SHORTEST_ROW else None
                step = np.abs(array).max(axis, keepdims=True, initial=1e-10).astype(np.float32) / 127
                stored |= {name: (array / step).round().astype(np.int8), f"{name}.step": step}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **stored)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        """Read what `save` wrote, in this release or an earlier one.

        Raises:
            InputError: The file cannot be read, is not a model, is damaged, or is of a later format.
        """
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as zipped:
                stored = dict(zipped)
            settings = json.loads(stored.pop("header").tobytes())
            if (version := settings.pop("format")) > FORMAT:
                reason = f"a later release wrote this model, in format {version}: train it again"
                raise InputError(reason, path)
        except OSError as error:
            raise InputError(error.strerror or DAMAGED, path) from error
        except _ZIP_ERRORS + _HEADER_ERRORS as error:
            raise InputError(DAMAGED, path) from error
        arrays = {}
        for name, array in stored.items():
            if f"{name}.step" in stored:
                arrays[name] = array * stored[f"{name}.step"]
            elif not name.endswith(".step"):
                arrays[name] = array.astype(np.float32) if array.dtype.kind == "f" else array
        return cls(arrays, settings, settings.pop("inputs", {}), version)
