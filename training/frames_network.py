"""Trains the network of `lexicon.frames.network`, for all languages at once.

It first learns to label the roles of FrameNet's annotated phrases, some of them put into the other language
word for word, and then the labelled nominals. A role is the sum of what it shares with others: its name, its
semantic type, the roles that it inherits from. So a role that no annotation shows still has a meaning.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from lexicon.frames.inventory import inventory
from lexicon.frames.network import (
    IMPOSSIBLE,
    FrameNetwork,
    noun_embeddings,
    option_scores,
    role_options,
    trait_weights,
)
from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.vocabulary import bags, indices
from lexicon.relations.network import Pairs, initial_weights, pair_scores
from lexicon.resources.framenet import elements, relations
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import wordnet
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import sense_priors
from training.frames_data import ENGLISH, PAIR
from training.network import Parameters, Trainable, arrays

_EMBEDDING, _LOWER, _UPPER, _ROLE, _FRAME = 128, 384, 96, 96, 48
_TRAITS, _CUE_ROWS = 7000, 8
# The networks' own dropout rates are multiplied by `_NOISE`.
_NOISE, _EMBEDDING_DROPOUT, _CUE_DROPOUT = 1.5, 0.15, 0.2
# Unit vectors have small coordinates, and a cue is one input among hundreds: both would learn slowly.
_VECTOR_SCALE, _CUE_SCALE = 4, 3
_FRAME_LOSS = 0.15
_KINSHIP = ["Inheritance", "Using", "Perspective_on", "Causative_of", "Inchoative_of", "Subframe"]
# How each language says what English says with a preposition. `""` stands for every other construction.
_LINKS = {
    "it": {"": "di", "to": "a", "at": "a", "in": "in", "into": "in", "for": "per", "with": "con"}
    | {"on": "su", "about": "su", "over": "su", "from": "da", "between": "tra", "among": "tra"}
}


def _lines(matrix: csr_array, rows: Indices) -> tuple[Indices, Matrix]:
    """Some rows of a sparse matrix, for `Network.bag`."""
    cells = matrix[rows].tocoo()
    return bags(cells.row, cells.col, len(rows), cells.data)


def examples(annotations: pl.DataFrame, others: list[Language]) -> pl.DataFrame:
    """The annotations in English and in the other languages, with a `weight` that favours nominals."""
    link = pl.col("link")
    kind = pl.when(link == "compound").then(3.0).when(pl.col("pos") == "N").then(1.5).otherwise(0.35)
    rows = annotations.with_columns(weight=kind * pl.col("len").sqrt(), annotated=True)
    found = [
        rows.with_columns(
            lang=pl.lit(ENGLISH.code), evoker_lang=pl.lit(ENGLISH.code), cue_link="link=" + link
        )
    ]
    for lang in others:
        words, links = _translations(pl.concat(rows[PAIR]).unique().sort(), lang), _LINKS[lang.code]
        evoker = pl.when(pl.col("pos") == "N").then(pl.col("evoker").replace_strict(words, default=None))
        translated = rows.with_columns(
            pl.col("filler").replace_strict(words, default=None),
            pl.coalesce(evoker, "evoker").alias("evoker"),
            weight=pl.col("weight") * 0.6,
            lang=pl.lit(lang.code),
            evoker_lang=pl.when(evoker.is_null()).then(pl.lit(ENGLISH.code)).otherwise(pl.lit(lang.code)),
            cue_link="link=" + link.replace_strict(links, default=links[""]),
            cue_article="original=" + link,
        )
        found.append(translated.drop_nulls("filler"))
    return pl.concat(found, how="diagonal")


def _translations(lemmas: pl.Series, lang: Language) -> dict[str, str]:
    known = wordnet(lang).senses["lemma"].unique().sort()
    known = known.filter(vectors(lang)(known).any(axis=1))
    both = sense_priors(wordnet(ENGLISH), lemmas).join(sense_priors(wordnet(lang), known), on="synset")
    both = both.group_by("noun", "noun_right").agg(fit=(pl.col("prior") * pl.col("prior_right").sqrt()).sum())
    best = both.filter(pl.col("fit") > 0.15).sort("fit", "noun_right").unique("noun", keep="last")
    return dict(zip(lemmas.gather(best["noun"]), known.gather(best["noun_right"]), strict=True))


class Vocabulary:
    """The words, traits and cues of the training rows, and the parts of each role and frame."""

    def __init__(self, rows: pl.DataFrame) -> None:
        uses = pl.concat(
            rows.select(lang=at, lemma=name, weight="weight")
            for at, name in (("evoker_lang", "evoker"), ("lang", "filler"))
        )
        words = uses.group_by("lang", "lemma").agg(pl.sum("weight").sqrt()).sort("lang", "lemma")
        self.words = words["lang"] + " " + words["lemma"]
        self.vectors, traits, start = {}, [], 0
        for (code,), part in words.group_by("lang", maintain_order=True):
            nouns = Nouns(part["lemma"], language(code))
            self.vectors[code] = start, nouns.vectors()
            traits.append(trait_weights(nouns).with_columns(pl.col("noun") + start))
            start += len(part)
        self.centres = {code: raw.mean(axis=0) for code, (_, raw) in self.vectors.items()}
        found = pl.concat(traits)
        use = found.group_by("trait").agg(
            use=(pl.col("weight") * pl.lit(words["weight"]).gather("noun")).sum().round(3)
        )
        self.traits = use.sort("use", "trait").tail(_TRAITS)["trait"].sort()
        nouns, columns, weights = found.with_columns(trait=indices(found["trait"], self.traits)).filter(
            pl.col("trait") >= 0
        )
        self.of_words = csr_array((weights, (nouns, columns)), (len(words), len(self.traits)))
        self.cue_columns = sorted(name for name in rows.columns if name.startswith("cue_"))
        cues = pl.concat(rows[name].rename("cue") for name in self.cue_columns).drop_nulls().value_counts()
        self.cues = cues.filter(pl.col("count") >= _CUE_ROWS)["cue"].sort()
        self.roles, self.frames = _role_parts(), _frame_parts()

    def encode(self, rows: pl.DataFrame) -> Indices:
        """Evoker, filler, frame (or -1), role, whether it is `annotated`, and the cues (-1 for none)."""
        options = inventory().roles.with_row_index("option")
        option = rows.join(
            options, on=["frame", "role"], how="left", nulls_equal=True, maintain_order="left"
        )["option"]
        columns = [
            indices(rows["evoker_lang"] + " " + rows["evoker"], self.words),
            indices(rows["lang"] + " " + rows["filler"], self.words),
            inventory().numbers(rows["frame"]),
            option.fill_null(0),
            rows["annotated"],
            *(indices(rows.get_column(name, default=rows["lang"]), self.cues) for name in self.cue_columns),
        ]
        return np.column_stack([np.asarray(column, np.int64) for column in columns])


def _composition(parts: list[pl.DataFrame], size: int) -> csr_array:
    table = (
        pl.concat(part.cast({"weight": pl.Float32}) for part in parts)
        .drop_nulls()
        .unique(["owner", "part"], keep="first")
        .sort("owner", "part")
    )
    parts_of = table["part"].rank("dense") - 1
    return csr_array((table["weight"], (table["owner"], parts_of)), (size, parts_of.to_numpy().max() + 1))


def _role_parts() -> csr_array:
    roles = (
        inventory()
        .roles.with_row_index("owner")
        .join(elements(), on=["frame", "role"], how="left", maintain_order="left")
    )
    name, core = pl.col("role").fill_null("-"), pl.col("core_type")
    place = pl.int_range(pl.len()).over("frame", "core_type").clip(0, 3)
    own = [
        pl.format("{}@{}", "frame", name),
        name,
        pl.format("type {}", "semantic_type"),
        pl.format("is {}", core),
        pl.format("{} {}", core, place),
    ]
    parts = [roles.select("owner", part=part, weight=1) for part in own]
    kin = relations().filter(pl.col("kind").is_in(_KINSHIP)).drop_nulls("role")
    for weight in (0.7, 0.5, 0.4):
        roles = (
            roles.select("owner", "frame", "role")
            .join(kin, on=["frame", "role"])
            .select("owner", frame="parent", role="parent_role")
        )
        parts += [
            roles.select("owner", part=own[0], weight=weight),
            roles.select("owner", part=name, weight=weight / 2),
        ]
    return _composition(parts, len(inventory().roles))


def _frame_parts() -> csr_array:
    frames = inventory().frames.to_frame().with_row_index("owner")
    kin = frames.join(relations().filter(pl.col("kind").is_in(_KINSHIP)), on="frame")
    parts = [frames.select("owner", part="frame", weight=1), kin.select("owner", part="parent", weight=0.5)]
    return _composition(parts, len(frames))


def initial_parameters(known: Vocabulary) -> Parameters:
    """Each language has its own `projection`, and `role` and `frame` have a row for each part."""
    none = np.zeros(0, np.intp)
    widths = Pairs(np.zeros((0, _EMBEDDING)), none, none, none, none, np.zeros((0, 0), np.float32))
    shared = initial_weights(
        widths, len(known.cues), _ROLE + _FRAME, np.random.default_rng(0), lower=_LOWER, upper=_UPPER
    )
    return {
        **{name: torch.from_numpy(array) for name, array in shared.items()},
        **{
            f"projection {code}": 0.04 * torch.randn(raw.shape[1], _EMBEDDING)
            for code, (_, raw) in known.vectors.items()
        },
        "traits": 0.01 * torch.randn(len(known.traits), _EMBEDDING),
        "role": 0.01 * torch.randn(known.roles.shape[1], _ROLE),
        "frame": 0.05 * torch.randn(known.frames.shape[1], _FRAME),
    }


def _network(parameters: Parameters, known: Vocabulary, options: Indices) -> Trainable:
    """The network that the parameters make, but for its `projection`, with only these rows of `role`."""
    net = Trainable({name: value for name, value in parameters.items() if " " not in name}, _NOISE)
    composed = {
        "cues": _CUE_SCALE * parameters["cues"],
        "role": net.bag(parameters["role"], *_lines(known.roles, options)),
        "frame": net.bag(parameters["frame"], *_lines(known.frames, np.arange(known.frames.shape[0]))),
    }
    return Trainable({**net.weights, **composed}, _NOISE)


def _projection(parameters: Parameters, known: Vocabulary, code: str) -> Parameters:
    """A language's `projection`, which takes the mean vector to zero."""
    matrix = _VECTOR_SCALE * parameters[f"projection {code}"]
    return {"projection": matrix, "projection_bias": -torch.from_numpy(known.centres[code]) @ matrix}


def loss(parameters: Parameters, known: Vocabulary, random: np.random.Generator, rows: Indices) -> Tensor:
    """The cross-entropy of the roles and of the frames, for some rows of `Vocabulary.encode`."""
    nouns, (frames, roles, annotated), cues = rows[:, :2], rows[:, 2:5].T, rows[:, 5:]
    owners, places, options = role_options(frames)
    used, options = np.unique(options, return_inverse=True)
    net, (words, nouns), embeddings = (
        _network(parameters, known, used),
        np.unique(nouns, return_inverse=True),
        [],
    )
    for code, (start, raw) in known.vectors.items():
        own = words[(words >= start) & (words < start + len(raw))]
        own_net = Trainable({**net.weights, **_projection(parameters, known, code)}, _NOISE)
        embeddings.append(noun_embeddings(own_net, raw[own - start], *_lines(known.of_words, own)))
    # Each row has its own two nouns, so that it has its own dropout.
    embedded, order = net.take(net.join(embeddings, axis=0), nouns.T.ravel()), np.arange(len(rows))
    cues, no_context = (
        np.where(random.random(cues.shape) > _CUE_DROPOUT, cues, -1),
        np.zeros((len(rows), 0), np.float32),
    )
    queries = pair_scores(
        net,
        Pairs(net.dropout(embedded, _EMBEDDING_DROPOUT), order, order + len(rows), cues, order, no_context),
    )

    scores = torch.full((len(rows), places.max() + 1), IMPOSSIBLE)
    scores[owners, places] = option_scores(net, queries, "role", owners, options)
    # FrameNet annotates only what has a role, and so is no evidence against having none.
    scores[:, 0] += IMPOSSIBLE * torch.from_numpy(annotated)
    of_roles = functional.cross_entropy(scores, torch.from_numpy(roles - inventory().starts[frames]))
    # Every frame is an option here, which one product scores at once.
    of_frames = functional.cross_entropy(queries[:, _ROLE:] @ net.weights["frame"].T, torch.tensor(frames))
    return of_roles + _FRAME_LOSS * of_frames


@torch.no_grad()
def exported(parameters: Parameters, known: Vocabulary, lang: Language) -> FrameNetwork:
    """One language's network."""
    net = _network(parameters, known, np.arange(known.roles.shape[0]))
    weights = arrays({**net.weights, **_projection(parameters, known, lang.code)})
    return FrameNetwork(weights, lang, known.traits.to_list(), known.cues.to_list())


def batches(
    random: np.random.Generator, *sources: tuple[Indices, NDArray[np.floating], int]
) -> Iterator[Indices]:
    """Endless batches. Each source has its rows, their weights, and how many of them a batch takes."""
    while True:
        drawn = [
            rows[random.choice(len(rows), (200, size), p=weights / weights.sum())]
            for rows, weights, size in sources
        ]
        yield from np.concatenate(drawn, axis=1)
