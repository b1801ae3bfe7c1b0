"""The experiments of Kim & Baldwin (2013), each in the paper's setting and in ours."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np
import polars as pl

from lexicon import progress
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in
from lexicon.similarity.search import ALPHA, MEASURE, K, NominalIndex, best
from lexicon.similarity.voting import vote
from lexicon.similarity.words import MEASURES

_KS = (1, 2, 3, 5, 10, 15, 25, 50)
_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Setting:
    """A classifier, which learns from the first `training` rows."""

    system: str
    measure: str
    k: int
    alpha: float
    link: bool
    training: int


def run_experiments(train: pl.DataFrame, test: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """One row for each `experiment` and setting, with its `accuracy` on the `tested` rows of a `relation`.

    Where `relation` is null, that is all of them. The learning curve takes `train` from the top.
    """
    trials = list(_trials(len(train)))
    predicted: dict[Setting, pl.Series] = {}
    with progress.task("Running the experiments", len(MEASURES) * len(test)) as advance:
        for measure in MEASURES:
            settings = list(dict.fromkeys(setting for _, setting in trials if setting.measure == measure))
            predicted |= _predictions(
                NominalIndex(train, lang, measure), train["relation"], test, settings, advance
            )
    majority = Setting("baseline", "majority", len(train), 0, False, len(train))
    predicted[majority] = pl.repeat(train["relation"].mode().min(), len(test), eager=True)
    rows = []
    for experiment, setting in [("measure", majority), *trials]:
        marks = test.select("relation", right=pl.col("relation") == predicted[setting])
        scores = {"accuracy": pl.mean("right").round(4), "tested": pl.len()}
        found = marks.select(relation=None, **scores).to_dicts()
        if experiment == "alpha":
            found += marks.group_by("relation").agg(**scores).sort("relation").to_dicts()
        blank = dict.fromkeys(["k", "alpha", "link"] if setting is majority else [])
        rows += [{"experiment": experiment, **asdict(setting), **blank, **score} for score in found]
    return pl.DataFrame(rows, infer_schema_length=None)


def _trials(rows: int) -> Iterator[tuple[str, Setting]]:
    sizes = sorted({max(round(share * rows), 1) for share in _SHARES})
    for base in (
        Setting("paper", "wup", 1, 0.5, False, rows),
        Setting("ours", MEASURE, K, ALPHA, True, rows),
    ):
        yield from (("measure", replace(base, measure=measure)) for measure in MEASURES)
        yield from (("k", replace(base, k=k)) for k in _KS)
        yield from (("training", replace(base, training=size)) for size in sizes)
        yield from (("alpha", replace(base, alpha=tenths / 10)) for tenths in range(11))


def _predictions(
    index: NominalIndex,
    relations: pl.Series,
    test: pl.DataFrame,
    settings: list[Setting],
    advance: progress.Advance,
) -> dict[Setting, pl.Series]:
    """The relation of each test row under each setting. The nouns are compared once for all of them."""
    classes = relations.unique().sort()
    labels = places_in(classes, relations)
    similarity = {setting: np.full((len(test), setting.k), -1, np.float32) for setting in settings}
    voters = {setting: np.zeros((len(test), setting.k), np.intp) for setting in settings}
    weighings = {(setting.alpha, setting.link) for setting in settings}
    for query in index.compared(test):
        scores = {
            (alpha, link): index.scores(query if link else replace(query, link=None), alpha)
            for alpha, link in weighings
        }
        for setting in settings:
            own = scores[setting.alpha, setting.link]
            rows = best(own[: setting.training], setting.k)
            similarity[setting][query.place, : len(rows)] = own[rows]
            voters[setting][query.place, : len(rows)] = labels[rows]
        advance(1)
    return {
        setting: classes.gather(vote(similarity[setting], voters[setting], len(classes)).argmax(axis=1))
        for setting in settings
    }
