"""The network that scores frames and roles, in PyTorch. `lexicon.frames.network` runs what it exports.

It first learns to label the roles of FrameNet's annotated phrases, some of them put into the other language
word for word, and then the labelled nominals. A role is the sum of what it shares with others: its name, its
semantic type, the roles that it inherits from. So a role that no annotation shows still has a meaning.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from lexicon.frames.features import hypernyms
from lexicon.frames.inventory import inventory
from lexicon.resources.framenet import elements, relations
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, wordnet
from lexicon.senses.priors import sense_priors
from training.frames_data import ENGLISH, PAIR

_MEANING, _HIDDEN, _ROLE, _FRAME = 128, 384, 96, 48
_CONCEPTS, _CUE_ROWS, _DROPOUT = 7000, 8, 0.23
_KINSHIP = ["Inheritance", "Using", "Perspective_on", "Causative_of", "Inchoative_of", "Subframe"]
# How each language says what English says with a preposition. `""` stands for every other construction.
_LINKS = {
    "it": {"": "di", "to": "a", "at": "a", "in": "in", "into": "in", "for": "per", "with": "con"}
    | {"on": "su", "about": "su", "over": "su", "from": "da", "between": "tra", "among": "tra"}
}


class Bags(NamedTuple):
    """Weighted lists of numbers, end to end."""

    items: Tensor
    weights: Tensor
    starts: Tensor

    @classmethod
    def of(cls, owners: object, items: object, weights: object, size: int) -> "Bags":
        starts = np.searchsorted(np.asarray(owners), np.arange(size + 1))
        return cls(_whole(items), torch.tensor(np.asarray(weights, np.float32)), _whole(starts))

    def summed(self, table: Tensor, rows: Tensor) -> Tensor:
        _, places, offsets = spans(self.starts, rows)
        weights = self.weights[places]
        return functional.embedding_bag(
            self.items[places], table, offsets, mode="sum", per_sample_weights=weights
        )


def spans(starts: Tensor, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For all the items of these rows: whose each is, and its place. Then where each row's begin."""
    sizes = starts[rows + 1] - starts[rows]
    owners, offsets = torch.repeat_interleave(sizes), sizes.cumsum(0) - sizes
    return owners, torch.arange(len(owners)) + (starts[rows] - offsets)[owners], offsets


def _whole(values: object) -> Tensor:
    return torch.tensor(np.asarray(values, np.int64))


def _places(values: pl.Series, known: pl.Series) -> pl.Series:
    return values.cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int64)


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
    """The words, concepts and cues of the training rows, and the parts of each role and frame."""

    def __init__(self, rows: pl.DataFrame) -> None:
        uses = pl.concat(
            rows.select(lang=at, lemma=name, weight="weight")
            for at, name in (("evoker_lang", "evoker"), ("lang", "filler"))
        )
        words = uses.group_by("lang", "lemma").agg(pl.sum("weight").sqrt()).sort("lang", "lemma")
        self.words = words["lang"] + " " + words["lemma"]
        self.vectors, above, start = {}, [], 0
        for (code,), part in words.group_by("lang", maintain_order=True):
            raw = torch.tensor(vectors(language(code))(part["lemma"]))
            self.vectors[code] = start, raw
            above.append(hypernyms(part["lemma"], language(code)).with_columns(pl.col("noun") + start))
            start += len(part)
        found = pl.concat(above)
        use = found.group_by("concept").agg(
            use=(pl.col("weight") * pl.lit(words["weight"]).gather("noun")).sum().round(3)
        )
        self.concepts = use.sort("use", "concept").tail(_CONCEPTS)["concept"].sort().to_numpy()
        numbers = np.full(SIZE, -1)
        numbers[self.concepts] = np.arange(len(self.concepts))
        found = found.with_columns(concept=numbers[found["concept"]]).filter(pl.col("concept") >= 0)
        self.above = Bags.of(*found, len(words))
        self.cue_columns = sorted(name for name in rows.columns if name.startswith("cue_"))
        cues = pl.concat(rows[name].rename("cue") for name in self.cue_columns).drop_nulls().value_counts()
        self.cues = cues.filter(pl.col("count") >= _CUE_ROWS)["cue"].sort()
        self.roles, self.frames = _role_parts(), _frame_parts()

    def encode(self, rows: pl.DataFrame) -> Tensor:
        """Evoker, filler, frame (or -1), role, whether it is `annotated`, and the cues (0 for none)."""
        options = inventory().roles.with_row_index("option")
        option = rows.join(
            options, on=["frame", "role"], how="left", nulls_equal=True, maintain_order="left"
        )["option"]
        columns = [
            _places(rows["evoker_lang"] + " " + rows["evoker"], self.words),
            _places(rows["lang"] + " " + rows["filler"], self.words),
            inventory().numbers(rows["frame"]),
            option.fill_null(0),
            rows["annotated"],
            *(
                (_places(rows.get_column(name, default=rows["lang"]), self.cues) + 1).fill_null(0)
                for name in self.cue_columns
            ),
        ]
        return torch.stack([_whole(column) for column in columns], dim=1)


def _bags(parts: list[pl.DataFrame], size: int) -> Bags:
    table = (
        pl.concat(part.cast({"weight": pl.Float32}) for part in parts)
        .drop_nulls()
        .unique(["owner", "part"], keep="first")
        .sort("owner", "part")
    )
    return Bags.of(table["owner"], table["part"].rank("dense") - 1, table["weight"], size)


def _role_parts() -> Bags:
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
    return _bags(parts, len(inventory().roles))


def _frame_parts() -> Bags:
    frames = inventory().frames.to_frame().with_row_index("owner")
    kin = frames.join(relations().filter(pl.col("kind").is_in(_KINSHIP)), on="frame")
    parts = [frames.select("owner", part="frame", weight=1), kin.select("owner", part="parent", weight=0.5)]
    return _bags(parts, len(frames))


def _table(rows: int, columns: int, scale: float) -> nn.Parameter:
    return nn.Parameter(scale * torch.randn(rows, columns))


class Network(nn.Module):
    """See `lexicon.frames.network`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary, self.starts = vocabulary, _whole(inventory().starts)
        self.centres = {code: raw.mean(0) for code, (_, raw) in vocabulary.vectors.items()}
        self.reading = nn.ParameterDict(
            {code: _table(len(centre), _MEANING, 0.04) for code, centre in self.centres.items()}
        )
        self.concept = _table(len(vocabulary.concepts), _MEANING, 0.01)
        self.cue = _table(len(vocabulary.cues) + 1, _MEANING, 0.02)
        self.hidden = nn.Linear(3 * _MEANING, _HIDDEN)
        self.output = nn.Linear(_HIDDEN + 3 * _MEANING, _ROLE + _FRAME)
        self.role = _table(int(vocabulary.roles.items.max()) + 1, _ROLE, 0.01)
        self.frame = _table(int(vocabulary.frames.items.max()) + 1, _FRAME, 0.05)

    def meanings(self, words: Tensor) -> Tensor:
        distinct, places = words.unique(return_inverse=True)
        read = []
        for code, (start, raw) in self.vocabulary.vectors.items():
            own = raw[distinct[(distinct >= start) & (distinct < start + len(raw))] - start]
            read.append(self._dropped(4 * (own - self.centres[code]), _DROPOUT) @ self.reading[code])
        above = self.vocabulary.above
        if self.training:
            above = above._replace(weights=above.weights * (torch.rand(len(above.weights)) > 0.25) / 0.75)
        return (torch.cat(read) + above.summed(self.concept, distinct))[places]

    def _dropped(self, values: Tensor, rate: float) -> Tensor:
        return values * (torch.rand_like(values) > rate) / (1 - rate) if self.training else values

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's question to the roles, and its score for each frame."""
        cues = rows[:, 5:] * (torch.rand(rows[:, 5:].shape) > 0.2 * self.training)
        joined = functional.embedding_bag(cues, self.cue, mode="sum", padding_idx=0)
        inputs = self._dropped(torch.cat([self.meanings(rows[:, :2]).flatten(1), 2 * joined], 1), _DROPOUT)
        output = self.output(torch.cat([self._dropped(self.hidden(inputs).relu(), _DROPOUT), inputs], 1))
        frames = self.vocabulary.frames.summed(self.frame, torch.arange(len(self.starts) - 1))
        return output[:, :_ROLE], output[:, _ROLE:] @ frames.T

    def role_scores(self, questions: Tensor, frames: Tensor) -> Tensor:
        """The score of each option of each row's frame, padded with a very low one."""
        owners, options, offsets = spans(self.starts, frames)
        distinct, places = options.unique(return_inverse=True)
        roles = self.vocabulary.roles.summed(self.role, distinct).index_select(0, places)
        scores = torch.full((len(frames), int(self.starts.diff().max())), -1e4)
        return scores.index_put(
            (owners, torch.arange(len(owners)) - offsets[owners]),
            (questions.index_select(0, owners) * roles).sum(1),
        )

    def loss(self, rows: Tensor) -> Tensor:
        questions, frames = self(rows)
        scores = self.role_scores(questions, rows[:, 2])
        # FrameNet annotates only what has a role, and so is no evidence against having none.
        scores = torch.cat([scores[:, :1] - 1e4 * rows[:, 4:5], scores[:, 1:]], 1)
        roles = functional.cross_entropy(scores, rows[:, 3] - self.starts[rows[:, 2]])
        return roles + 0.15 * functional.cross_entropy(frames, rows[:, 2])

    @torch.no_grad()
    def exported(self, lang: Language) -> dict[str, NDArray[np.float32]]:
        """The arrays that `lexicon.frames.network.Network` takes."""
        known, reading = self.vocabulary, 4 * self.reading[lang.code]
        arrays = {
            "reading": reading,
            "reading_bias": -self.centres[lang.code] @ reading,
            "concept": self.concept,
            "cue": 2 * self.cue[1:],
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
            "role": known.roles.summed(self.role, torch.arange(len(inventory().roles))),
            "frame": known.frames.summed(self.frame, torch.arange(len(inventory().frames))),
        }
        return {name: array.detach().numpy().copy() for name, array in arrays.items()}


def batches(*sources: tuple[Tensor, Tensor, int]) -> Iterator[Tensor]:
    """Endless batches. Each source has its rows, their weights, and how many of them a batch takes."""
    while True:
        drawn = [
            rows[torch.multinomial(weights, 200 * size, True)].split(size) for rows, weights, size in sources
        ]
        yield from (torch.cat(parts) for parts in zip(*drawn, strict=True))
