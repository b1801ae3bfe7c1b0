"""The relation in a shape that the relation model has not learned: insufficienza renale, treno merci.

That model reads the nominal as if it had the main pattern, with an adjective's noun in its place:
insufficienza del rene. A small model then weighs that reading with what it knows of the words themselves.
"""

from functools import cache

import numpy as np
import polars as pl

from lexicon.extraction.adjectives import adjective_uses
from lexicon.extraction.modifiers import NAME, NOUN, declared_modifiers
from lexicon.extraction.nominals import has_no_noun, in_main_order
from lexicon.extraction.shapes import main_pattern
from lexicon.models.arithmetic import Matrix, softmax
from lexicon.models.tabular import FeatureTable, TabularModel
from lexicon.relations.model import Model
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.text.distinct import factorize

MODEL = "unlinked"
# Beside a user's model, ours counts for as much as this many of the user's rows.
_WORTH_ROWS = 200
_COLUMNS = ("form", "n1", "n2", "prep", "determiner", "adjective", "pattern")


def layer_probabilities(model: Model, nominals: pl.DataFrame) -> Matrix:
    """`Model.layer_probabilities`, where the small model gives such nominals' relation and order."""
    nominals, rows = as_main_pattern(nominals, model.lang)
    probabilities = model.layer_probabilities(nominals)
    if len(rows):
        small = _model(model.lang)
        found = softmax(small.scores(gather_evidence(nominals[rows], probabilities[rows], model)))
        # A class is a relation, or a relation with its order. It counts for each output that it implies.
        for layer in {"relation", taught_layer(model)}:
            names, span = model.layers.classes[layer], model.layers.spans[layer]
            implies = [[f"{one}\t".startswith(f"{name}\t") for name in names] for one in small.classes]
            probabilities[rows, span] = (found[:, :, None] * np.array(implies)).sum(axis=1)
    return probabilities


def blended_probabilities(users: Model, ours: Model, nominals: pl.DataFrame) -> Matrix:
    """A user's model of our relations, which leans on ours for such nominals if it has seen few."""
    probabilities, rows = users.layer_probabilities(nominals), as_main_pattern(nominals, ours.lang)[1]
    if not len(rows):
        return probabilities
    places = {output: place for place, output in enumerate(ours.layers.outputs)}
    padded = np.pad(layer_probabilities(ours, nominals[rows]), ((0, 0), (0, 1)))
    from_ours = padded[:, [places.get(output, -1) for output in users.layers.outputs]]
    blend = users.unlinked_rows * probabilities[rows] + _WORTH_ROWS * from_ours + 1e-6
    for span in users.layers.spans.values():
        probabilities[rows, span] = blend[:, span] / blend[:, span].sum(axis=1, keepdims=True)
    return probabilities


def taught_layer(model: Model) -> str:
    """The layer whose classes the small model has. Those of the order name the relation too."""
    return "order" if "order" in model.layers.classes else "relation"


def as_main_pattern(nominals: pl.DataFrame, lang: Language) -> tuple[pl.DataFrame, np.ndarray]:
    """The nominals as the relation model is to read them, and the rows of those that have another shape."""
    absent = (pl.lit(None).alias(name) for name in _COLUMNS if name not in nominals.columns)
    nominals = in_main_order(nominals.with_columns(absent).cast(dict.fromkeys(_COLUMNS, pl.String)), lang)
    main, has_adjective = main_pattern(lang), pl.col("adjective").is_not_null()
    modifier = 2 if main.head_first else 1
    link = declared_modifiers(lang).implied_link
    # A name after that link only says which kind, as a classifier does: malattia di Crohn.
    is_eponym = pl.col("pattern").eq_missing(f"{NOUN}+P+{NAME}") & pl.col("prep").eq_missing(link)
    is_unlinked = pl.col("prep").is_null() & (has_adjective | has_no_noun(modifier) | main.has_link)
    is_unlinked |= is_eponym
    if main.head_first:
        form = pl.col("form").str.replace(r"[^ ']+$", pl.col("n2"))
    else:
        form = pl.col("n1") + pl.col("form").str.replace(r"^\S+", "")
    changes = {"form": pl.when(has_adjective).then(form).otherwise("form")}
    if main.has_link:
        changes["prep"] = pl.lit(link)
        changes["determiner"] = pl.when(has_adjective).then(pl.lit("definite")).otherwise("determiner")
    rows = nominals.select(is_unlinked.arg_true()).to_series().to_numpy()
    changed = (pl.when(is_unlinked).then(new).otherwise(name).alias(name) for name, new in changes.items())
    return nominals.with_columns(*changed, has_noun=~has_no_noun(modifier) & ~is_eponym), rows


def gather_evidence(nominals: pl.DataFrame, probabilities: Matrix, model: Model) -> FeatureTable:
    """The features of nominals from `as_main_pattern`, with the relation model's probabilities for them."""
    lang, layers = model.lang, model.layers
    head, modifier = (1, 2) if main_pattern(lang).head_first else (2, 1)
    words = nominals.select(
        head=f"n{head}", modifier=pl.coalesce("adjective", f"n{modifier}"), noun=f"n{modifier}"
    )
    uses = adjective_uses(nominals["adjective"], lang).fill_null("")
    table = words.with_columns(uses, nominals["has_noun"])
    taught = probabilities[:, layers.spans[taught_layer(model)]]
    read_as = pl.DataFrame(np.hstack([probabilities, np.log(taught + 1e-3)]))
    table = table.hstack(read_as.select(pl.all() * table["has_noun"]))
    for name in (f"supersense{head}", f"supersense{modifier}"):
        if name in layers.classes:
            likeliest = probabilities[:, layers.spans[name]].argmax(axis=1)
            table = table.with_columns(pl.Series(name, layers.classes[name]).gather(likeliest))
    distinct, places = factorize(pl.concat(words.get_columns()).to_frame("word"))
    return FeatureTable(table, places.reshape(words.width, -1).T, vectors(lang)(distinct["word"]))


@cache
def _model(lang: Language) -> TabularModel:
    return TabularModel(lang.weights(MODEL))
