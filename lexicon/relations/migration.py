"""Turns the arrays of a model that an earlier release trained into today's.

Format 1 has the context encoder in PyTorch's layout, and a row of zeros for no cue. In formats 1 and 2, an
English model reads the nouns' profiles along other axes.
"""

from pathlib import Path

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Matrix
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language, language
from lexicon.senses.network import ENCODER
from lexicon.senses.nouns import PROFILE_STEPS, PROFILES, Nouns

# From this format on, a model holds nothing that was learned from sources that forbid commercial use.
FREE_FORMAT = 3
# The profiles that release 0.1.0 gave to some of the nouns. They are never made again.
_FORMER_PROFILES = Path(__file__).with_name("profiles-0.1.0.npz")


def migrated(weights: Weights) -> dict[str, Matrix]:
    """A model's arrays as today's format has them."""
    arrays, lang = dict(weights.arrays), language(weights.settings["lang"])
    if weights.format < 2:
        arrays = _renamed(arrays)
    if weights.format < 3 and lang.has_model(PROFILES):
        arrays = _on_todays_profiles(arrays, lang)
    return arrays


def _renamed(arrays: dict[str, Matrix]) -> dict[str, Matrix]:
    found = {name: array for name, array in arrays.items() if "." not in name}
    for name in arrays.keys() - found:
        found[ENCODER + name.removesuffix(".weight").replace(".", "_")] = arrays[name].T
    found["context"], found["cues"] = found.pop("company"), found["cues"][:, 1:]
    return found


def _on_todays_profiles(arrays: dict[str, Matrix], lang: Language) -> dict[str, Matrix]:
    """A noun's features end in its profile, and the first layers are linear. So they take in the new axes."""
    change = _change_of_axes(lang)
    todays, former = change.shape
    rest, centre = np.split(arrays["centre"], [-former])
    found = arrays | {"centre": np.pad(rest, (0, todays))}
    for layer in ("first", "second"):
        of_rest, of_profile = np.split(arrays[layer], [-former], axis=1)
        found[layer] = np.concatenate([of_rest, change @ of_profile], axis=1)
        found["lower_bias"] = found["lower_bias"] - centre @ of_profile
    return found


def _change_of_axes(lang: Language) -> Matrix:
    """The matrix that takes a noun's profile to its former one, by least squares."""
    former = Weights.load(_FORMER_PROFILES)
    todays = Nouns(pl.Series(former.settings["nouns"]), lang).profiles()
    return np.linalg.lstsq(todays, former.arrays["matrix"] / PROFILE_STEPS)[0].astype(np.float32)
