"""The relation classifier as a scikit-learn estimator. Our model and a user's are both made by it."""

from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lexicon import progress
from lexicon.extraction.nominals import in_main_order
from lexicon.models.arithmetic import Matrix
from lexicon.models.network import Network
from lexicon.relations.features import Features
from lexicon.relations.labels import by_entry, inventory_of
from lexicon.relations.layers import LAYERS, NOUN_LAYERS, READING, Layers
from lexicon.relations.learning import TrainingSet, learn, smoothed, temperature, with_new_outputs
from lexicon.relations.model import MODEL, Model, shipped_model
from lexicon.relations.network import initial_weights, pair_scores
from lexicon.relations.unlinked import as_main_pattern
from lexicon.resources.languages import Language, language
from lexicon.text.dataframes import DataFrame, as_polars

# Each member leaves out its own few rows, which then calibrate the confidences.
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.08, 500


class RelationClassifier(ClassifierMixin, BaseEstimator):
    """Our learner of relations, as a scikit-learn estimator: an ensemble of small networks.

    After `fit`, `model_` is the model that `train` saves.

    Args:
        lang: The language's code, such as `it` or `en`.
        members: The number of networks.
        epochs: How often each sees the table.
        pretrained: On a table smaller than ours, start from our model. It has seen our table, so leave this
            off to cross-validate on that.
        random_state: The seed.
    """

    def __init__(
        self,
        lang: str = "it",
        *,
        members: int = 4,
        epochs: int = 16,
        pretrained: bool = False,
        random_state: int = 0,
    ) -> None:
        self.lang = lang
        self.members = members
        self.epochs = epochs
        self.pretrained = pretrained
        self.random_state = random_state

    def fit(self, X: DataFrame, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the relations of nominals.

        Args:
            X: A table of nominals, as `labelled_nominals` gives it. Its other layers (`order`, `phrase_type`,
                `supersense1` and so on) are learned too, and help. `predict` never reads them.
            y: The relation of each row.
            groups: The text that each row is from. Small texts are then held out whole, so that the
                confidences are calibrated for a new kind of text.

        Returns:
            The estimator.
        """
        lang, random = language(self.lang), np.random.default_rng(self.random_state)
        X = in_main_order(as_polars(X), lang)
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        names = pl.Series([str(label) for label in self.classes_])
        others = [name for name in LAYERS if name != "relation" and name in X.columns]
        labels = X.with_columns(pl.col(others).cast(pl.String), relation=names.gather(codes))
        layers, inventory = Layers.fit(labels), inventory_of(names, lang)
        self._columns = [layers.relations.index(name) for name in names]

        parent = shipped_model(lang) if self.pretrained and lang.has_model(MODEL) else None
        parent = parent if parent and len(X) < parent.rows else None
        features = parent.features if parent else Features.fit(X, lang)
        targets, relations = layers.targets(labels), layers.spans["relation"]
        data = TrainingSet.of(X, features, layers, smoothed(targets, layers))
        if parent:
            members = _pretrained(parent, layers, inventory, self.members)
        else:
            sizes = len(features.cues), targets.shape[1]
            members = [initial_weights(data.pairs, *sizes, random) for _ in range(self.members)]

        scores, held = [], _held_groups(groups, self.members) or _held_rows(codes, self.members, random)
        with progress.task("Training", self.members) as advance:
            train = partial(learn, epochs=self.epochs, pretrained=bool(parent), random=random)
            for weights, rows in zip(members, held, strict=True):
                train(weights, data, np.setdiff1d(np.arange(len(X)), rows), advance=advance)
                scores.append(pair_scores(Network(weights), features.encode(X[rows]))[:, relations])
        calibration = temperature(np.concatenate(scores), targets[np.concatenate(held), relations])
        networks = _averaged(members, len(parent.networks) if parent else self.members)
        self.model_ = Model(features, layers, networks, calibration, rows=len(X), inventory=inventory)
        return self

    def predict_proba(self, X: DataFrame) -> NDArray[np.float64]:
        """Weigh the relations.

        Args:
            X: A table of nominals, as `labelled_nominals` gives it.

        Returns:
            For each nominal, the probability of each of `classes_`.
        """
        check_is_fitted(self)
        probabilities = self.model_.probabilities(as_polars(X))[:, self._columns].astype(np.float64)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def predict(self, X: DataFrame) -> NDArray[np.generic]:
        """Label each nominal.

        Args:
            X: A table of nominals, as `labelled_nominals` gives it.

        Returns:
            Its likeliest relation.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def trained_model(labelled: pl.DataFrame, lang: Language) -> Model:
    """What `lexicon train` makes of labelled nominals: it starts from our model, and keeps their labels."""
    model = RelationClassifier(lang.code, pretrained=True).fit(labelled, labelled["relation"]).model_
    return replace(model, table=by_entry(labelled), unlinked_rows=len(as_main_pattern(labelled, lang)[1]))


def _pretrained(
    parent: Model, layers: Layers, inventory: str | None, members: int
) -> list[dict[str, Matrix]]:
    """Copies of the parent's networks. An output keeps its weights where it means what it meant there."""
    shared = (*NOUN_LAYERS, *(READING if inventory == parent.inventory else ()))
    places = {output: place for place, output in enumerate(parent.layers.outputs) if output[0] in shared}
    sources = [places.get(output, -1) for output in layers.outputs]
    return [with_new_outputs(net.weights, sources) for net in islice(cycle(parent.networks), members)]


def _averaged(members: list[dict[str, Matrix]], starts: int) -> list[Network]:
    """One network for each starting point: those that start alike can be averaged (Wortsman et al. 2022)."""
    groups = (members[place::starts] for place in range(min(starts, len(members))))
    return [
        Network({name: np.mean([each[name] for each in group], axis=0) for name in group[0]})
        for group in groups
    ]


def _held_groups(groups: ArrayLike | None, members: int) -> list[NDArray[np.intp]]:
    """The small groups, shared out among the members by size. Nothing, if there are too few to go round."""
    if groups is None:
        return []
    _, codes, sizes = np.unique(np.asarray(groups), return_inverse=True, return_counts=True)
    by_size = np.argsort(sizes, kind="stable")
    small = by_size[sizes[by_size] <= _HELD_OUT_SHARE * len(codes)]
    if len(small) < members:
        return []
    return [np.flatnonzero(np.isin(codes, small[member::members])) for member in range(members)]


def _held_rows(codes: NDArray[np.intp], members: int, random: np.random.Generator) -> list[NDArray[np.intp]]:
    """Different rows for each member. A class with only a couple of rows cannot spare one."""
    spare = random.permutation(np.flatnonzero(np.bincount(codes)[codes] > 2))
    size = min(int(_HELD_OUT_SHARE * len(spare)), _MOST_HELD_OUT)
    return [spare[member * size : (member + 1) * size] for member in range(members)]
