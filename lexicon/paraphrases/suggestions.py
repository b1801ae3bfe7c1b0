"""The patterns that may spell out each nominal's own reading, learned from the paraphrases of others."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from lexicon.extraction.nominals import in_main_order
from lexicon.models.arithmetic import Matrix
from lexicon.models.vocabulary import indices
from lexicon.models.weights import Weights
from lexicon.paraphrases.patterns import KINDS, PREPOSITION, READING, VERB, labelled, of_reading
from lexicon.relations.model import Model
from lexicon.resources.languages import Language
from lexicon.text.distinct import factorize

MODEL = "paraphrases"
# The layer of the verbs that people gave. They are more general than our table's, and weigh this much.
PEOPLE, PEOPLE_WEIGHT = "people", 0.25
# The layer that says whether any pattern is true of a nominal, and the prefix of the layers of forms.
LITERAL, FORM_AFTER = "literal", "form after a "
# What a nominal's own labelled paraphrases weigh against the network's, and what the list's order does.
_OWN_WEIGHT, _LIST_WEIGHT = 0.6, 0.05
# The probability of a reading's first listed pattern. Each later one is this much less likely.
_FIRST, _DECAY = 0.45, 0.55
# What a network gives a pattern that it is fairly sure of. A user's correction makes a reading that sure.
_SURE = 0.7
_NONE = ""
SUGGESTIONS = pl.Schema(
    {"row": pl.UInt32(), "kind": pl.String(), "pattern": pl.String(), "score": pl.Float64()}
    | {"support": pl.Float64(), "literal": pl.Float64(), "form": pl.String(), "form_score": pl.Float64()}
)


@dataclass(frozen=True)
class Suggester:
    """A language's patterns. With no `weights`, they go by the order of its list alone."""

    lang: Language
    weights: Weights | None

    @cached_property
    def _model(self) -> Model | None:
        return Model.from_weights(self.weights) if self.weights else None

    def suggestions(
        self, found: pl.DataFrame, kinds: tuple[str, ...] = KINDS, least: float = 0.002
    ) -> pl.DataFrame:
        """The patterns of each `row` of some interpretations, which have a `score` of at least `least`.

        Returns:
            The columns of `SUGGESTIONS`. `score` is a pattern's probability among those of its `kind` that
            express the reading. `support` is the probability that the network gives all of those, and
            `literal` that any pattern is true. `form` is how the modifier is written, if a model says so.
        """
        probabilities = self._model.layer_probabilities(found) if self._model else None
        readings, reading = factorize(in_main_order(found, self.lang).select(READING))
        parts = [SUGGESTIONS.to_frame()]
        for kind in kinds:
            lists = [of_reading(row, self.lang, kind) for row in readings.iter_rows(named=True)]
            patterns = sorted({_NONE}.union(*lists))
            ranked = np.zeros((len(lists), len(patterns)), np.float32)
            for row, names in zip(ranked, lists, strict=True):
                row[np.searchsorted(patterns, names)] = _FIRST * _DECAY ** np.arange(len(names))
            scores, support = ranked[reading], np.ones(len(found), np.float32)
            if probabilities is not None:
                learned = self._learned(found, probabilities, kind, patterns) * (scores > 0)
                support = learned.sum(axis=1)
                scores = learned + _LIST_WEIGHT * scores
                scores /= np.maximum(scores.sum(axis=1, keepdims=True), 1e-9)
            rows, columns = np.nonzero(scores >= least)
            support = np.where(found["source"].eq_missing("corrected"), np.maximum(support, _SURE), support)
            part = pl.select(
                row=rows,
                kind=pl.lit(kind),
                pattern=pl.Series(patterns).gather(columns),
                score=scores[rows, columns],
                support=support[rows],
            )
            if probabilities is not None:
                part = self._with_forms(part, found, probabilities, kind)
            parts.append(part)
        return pl.concat(parts, how="diagonal_relaxed").cast(SUGGESTIONS)

    def prepositions(self, nominals: pl.DataFrame, names: list[str]) -> Matrix | None:
        """Each nominal's probability of some prepositions, whatever its reading. None if one is unknown."""
        if not self._model or not set(names) <= set(self._model.layers.classes[PREPOSITION]):
            return None
        return self._learned(nominals, self._model.layer_probabilities(nominals), PREPOSITION, names)

    def _layer(self, probabilities: Matrix, layer: str, names: list[str]) -> Matrix:
        """The columns of some classes of a layer. One that it lacks is all zeros."""
        assert self._model
        places = indices(pl.Series(names), self._model.layers.classes[layer])
        return probabilities[:, self._model.layers.spans[layer].start + places] * (places >= 0)

    def _learned(
        self, nominals: pl.DataFrame, probabilities: Matrix, kind: str, patterns: list[str]
    ) -> Matrix:
        """The probability of each pattern, by the network and by the nominal's own labels."""
        assert self._model
        found = self._layer(probabilities, kind, patterns)
        if kind == VERB and PEOPLE in self._model.layers.classes:
            found += PEOPLE_WEIGHT * (self._layer(probabilities, PEOPLE, patterns) - found)
        pairs = in_main_order(nominals, self.lang).select(pl.col("n1", "n2").cast(pl.String))
        own = pairs.with_row_index("row").join(labelled(self.lang).filter(kind=kind), on=["n1", "n2"])
        rows, columns = own["row"].to_numpy(), indices(own["pattern"], patterns)
        found[np.unique(rows)] *= 1 - _OWN_WEIGHT
        np.add.at(found, (rows, columns), _OWN_WEIGHT * own["share"].to_numpy() * (columns >= 0))
        return found

    def _with_forms(
        self, part: pl.DataFrame, found: pl.DataFrame, probabilities: Matrix, kind: str
    ) -> pl.DataFrame:
        """The nominal makes some forms likelier than they usually are, and so does the pattern."""
        assert self._model and self.weights
        rows, forms = part["row"].to_numpy(), self._model.layers.classes[FORM_AFTER + kind]
        lifts = self.weights.settings["forms"][kind]
        cases = indices(form_cases(part["pattern"], found["prep"].gather(rows)), list(lifts))
        scores = self._layer(probabilities, FORM_AFTER + kind, forms)[rows]
        scores *= np.array([*lifts.values(), [1] * len(forms)], np.float32)[cases]
        return part.with_columns(
            literal=self._layer(probabilities, LITERAL, ["yes"])[rows, 0],
            form=pl.Series(forms).gather(scores.argmax(axis=1)),
            form_score=scores.max(axis=1) / scores.sum(axis=1),
        )


def form_cases(patterns: pl.Series, prepositions: pl.Series) -> pl.Series:
    """What a modifier's form depends on: the pattern, and whether that ends in the nominal's own link."""
    repeats = patterns.str.extract(r"(\S+)$").eq_missing(prepositions.cast(pl.String))
    return patterns + repeats.replace_strict({True: " again", False: ""}, return_dtype=pl.String)


@cache
def suggester(lang: Language) -> Suggester:
    """The language's own, loaded once in a process."""
    return Suggester(lang, lang.weights(MODEL) if lang.has_model(MODEL) else None)
