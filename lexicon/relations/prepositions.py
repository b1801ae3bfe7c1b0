"""The second task of Celli & Nissim (2009, section 4): which preposition joins two nouns in a relation.

The model is a logistic regression. Each trait of a noun counts twice: alone, and paired with the relation.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.files import replacing
from lexicon.models.arithmetic import Matrix, softmax
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import described_nouns, sense_priors
from lexicon.text.distinct import factorize

WEIGHTS = "prepositions.npz"


@dataclass(frozen=True)
class PrepositionModel:
    """A row of `weights` for each of `features`, and a column for each of `prepositions`."""

    prepositions: list[str]
    features: pl.Series
    weights: Matrix

    def probabilities(self, pairs: pl.DataFrame, lang: Language) -> Matrix:
        """The chance of each preposition, for each row's `n1`, `n2` and `relation`."""
        places = self.features.to_frame("feature").with_row_index("place")
        found = features(pairs, lang).join(places, on="feature").sort("row", "place")
        scores = np.zeros((len(pairs), len(self.prepositions)), np.float32)
        np.add.at(scores, found["row"].to_numpy(), self.weights[found["place"].to_numpy()])
        return softmax(scores)

    def save(self, path: Path) -> None:
        names = np.frombuffer("\n".join(self.features).encode(), np.uint8)
        with replacing(path) as draft:
            np.savez_compressed(
                draft, prepositions=self.prepositions, features=names, weights=self.weights.astype(np.float16)
            )


@cache
def preposition_model(lang: Language) -> PrepositionModel:
    """The language's own model, loaded once in a process."""
    if not lang.file(WEIGHTS).exists():
        raise InputError(f"no preposition joins the nouns of a nominal in {lang.name}")
    with np.load(lang.file(WEIGHTS)) as arrays:
        names = pl.Series(arrays["features"].tobytes().decode().split("\n"))
        return PrepositionModel(arrays["prepositions"].tolist(), names, arrays["weights"].astype(np.float32))


def features(pairs: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """Each `row` of the pairs, with each `feature` that it has."""
    rows = pairs.select("relation").with_row_index("row")
    parts = [rows.select("row", feature="relation")]
    for slot in ("n1", "n2"):
        lemmas, places = factorize(pairs.select(slot))
        traits = _traits(lemmas.to_series(), lang).with_columns(trait=f"{slot} " + pl.col("trait"))
        found = rows.with_columns(noun=pl.Series(places, dtype=pl.UInt32)).join(traits, on="noun")
        parts.append(found.select("row", feature="trait"))
        parts.append(found.select("row", feature=pl.concat_str("trait", "relation", separator=" ")))
    return pl.concat(parts)


def _traits(lemmas: pl.Series, lang: Language) -> pl.DataFrame:
    """Each `noun`'s lemma, kinds and endings, and the supersense and hypernyms of its likeliest sense."""
    nouns = lemmas.to_frame("lemma").with_row_index("noun")
    likeliest = sense_priors(wordnet(lang), lemmas).unique("noun", keep="first").select("noun", "synset")
    senses = likeliest.join(synsets().select("synset", "supersense", "ancestors"), on="synset")
    above = senses.select("noun", "ancestors").explode("ancestors")
    kinds = nouns.join(described_nouns(lang), on="lemma").select("noun", "kinds").explode("kinds")
    parts = [
        nouns.select("noun", trait="lemma"),
        kinds.select("noun", trait="kind:" + pl.col("kinds")),
        Nouns(lemmas, lang).endings().drop("weight"),
        senses.select("noun", trait="supersense:" + pl.col("supersense").cast(pl.String)),
        above.select("noun", trait=synsets()["id"].gather(above["ancestors"])),
    ]
    return pl.concat(parts).drop_nulls().unique()
