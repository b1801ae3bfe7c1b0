"""From nominals to interpretations: look each up, predict the rest, and pick the synsets."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.extraction.labelled import labelled_nominals
from lexicon.extraction.nominals import in_main_order, mirrored, sides_with_nouns, swap_sides
from lexicon.extraction.shapes import main_pattern
from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.vocabulary import indices
from lexicon.relations import unlinked
from lexicon.relations.layers import NOUN_LAYERS, READING
from lexicon.relations.mappings import orders
from lexicon.relations.model import MODEL, Model, load_model, shipped_model
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SUPERSENSES, Wordnet
from lexicon.resources.wordnet import wordnet as own_wordnet
from lexicon.senses.candidates import labelled_uses
from lexicon.senses.tagger import SENSE, SenseTagger
from lexicon.text.distinct import factorize

GIVEN = "given_relation"
INTERPRETATION = pl.Schema(
    {"relation": pl.String, "confidence": pl.Float64, "relation2": pl.String}
    | dict.fromkeys(["source", "order", "head", "phrase_type", "supersense1", "supersense2"], pl.String)
    | dict.fromkeys(["synset1", "synset2", "type1", "type2"], pl.String)
    | dict.fromkeys(["synset_confidence1", "synset_confidence2"], pl.Float64)
)
# The table's weight in the supersense of a noun that it has often. Chosen on held-out rows.
_TABLE_SHARE = 0.5
_ROWS_AT_ONCE = 50_000


class Interpreter:
    """Interprets the nominals of a language, by our model or by one from `lexicon train`.

    `wordnet` supplies the synsets. The relation does not depend on it. Without `use_table` no label is
    looked up, so that every nominal is labelled by the model alone.
    """

    def __init__(
        self,
        lang: Language,
        *,
        model: str | Path | Model | None = None,
        wordnet: Wordnet | None = None,
        use_table: bool = True,
    ) -> None:
        self.lang, self._use_table = lang, use_table
        if model is None and not lang.has_model(MODEL):
            raise InputError(
                f"{lang.name} has no {MODEL} model: make one with `lexicon train`, and give --model"
            )
        self._ours = shipped_model(lang) if lang.has_model(MODEL) else None
        given = load_model(Path(model)) if isinstance(model, str | Path) else model
        self._model = given or shipped_model(lang)
        if self._model.lang != lang:
            other = self._model.lang
            raise InputError(
                f"this model is for {other.name}, not {lang.name}: add --lang {other.code}",
                None if isinstance(model, Model) else model,
            )
        self._tagger = SenseTagger(wordnet or own_wordnet(lang), use_table=use_table)
        # The semantic head is the pattern's, unless the language's model knows better: migliaia di uomini.
        is_predicted = self._ours and "head" in self._ours.layers.classes
        self._head = None if is_predicted else "HM" if main_pattern(lang).head_first else "MH"
        poles = orders(self.inventory, lang) if self.inventory else {}
        self._orders = [pl.Series(list(column), dtype=pl.String) for column in (poles, poles.values())]

    @property
    def inventory(self) -> str | None:
        """The name of the shipped inventory that the relations come from; None for a user's own."""
        return self._model.inventory

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that can be predicted."""
        return tuple(self._model.layers.relations)

    def probabilities(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """The classifier's probability of each of `labels`, a column for each. No table is looked up."""
        return pl.DataFrame(self._model.probabilities(nominals), schema=self.labels, orient="row")

    def readings(self, found: pl.DataFrame) -> tuple[pl.DataFrame, Matrix]:
        """The readings that there are, and each one's probability for each of these interpretations.

        A label that was looked up or corrected gets its confidence, and the classifier shares out the rest.
        """
        found = in_main_order(found, self.lang)
        # A user's table in our inventory may lack the order and the phrase type, which ours then gives.
        model = self._ours if self._ours and self._ours.inventory == self.inventory else self._model
        model = max(self._model, model, key=lambda rival: len(rival.layers.paired))
        readings, probabilities = model.layers.reading_table, self._layer_probabilities(model, found)
        relations = readings["relation"].to_numpy()
        within = np.exp(model.layers.reading_scores(probabilities, found.select()).astype(np.float64))
        within /= within @ (relations[:, None] == relations)
        is_of = np.array(self.labels, object)[:, None] == relations
        predicted = within * (
            self._layer_probabilities(self._model, found)[:, self._model.layers.spans["relation"]] @ is_of
        )

        exact = np.isfinite(model.layers.reading_scores(probabilities, found))
        same_relation = found["relation"].to_numpy()[:, None] == relations
        given = within * np.where(exact.any(axis=1, keepdims=True), exact, same_relation)
        given /= np.maximum(given.sum(axis=1, keepdims=True), 1e-300)
        trust = found.select(pl.col("confidence") * (pl.col("source") != "predicted")).to_numpy()
        return readings, (trust * given + (1 - trust) * predicted).astype(np.float32)

    def interpret(self, nominals: pl.DataFrame, *, pool: bool = False, synsets: bool = True) -> pl.DataFrame:
        """The nominals with the columns of `INTERPRETATION`.

        A value in the optional column `given_relation` is taken as the user's correction: it fixes the
        relation, and the other layers are chosen under it. With `pool`, the rows that have one `key` and
        one relation get their synsets together. Without `synsets` none is chosen, which is quicker.
        """
        slices = nominals.iter_slices(max(len(nominals), 1) if pool else _ROWS_AT_ONCE)
        parts = [self._interpret(part, pool, synsets) for part in slices]
        found = pl.concat([INTERPRETATION.to_frame(), *parts])
        return nominals.drop(*INTERPRETATION, strict=False).hstack(found)

    def _interpret(self, written: pl.DataFrame, pool: bool, synsets: bool) -> pl.DataFrame:
        turned, nominals = mirrored(written, self.lang), in_main_order(written, self.lang)
        known = swap_sides(self._looked_up(written), turned)
        predicted, opinions = self._predicted(self._model, nominals, known)
        # A label that was looked up has the second relation that its table gives, or none.
        second = pl.when(known["relation"].is_null()).then("relation2")
        found = _filled(known, predicted.with_columns(relation2=second))
        if self._ours and self._ours is not self._model:
            # What a user's table does not teach comes from ours. Order and the like belong to an inventory.
            shared = (*NOUN_LAYERS, *(READING if self.inventory == self._ours.inventory else ()))
            taught = [name for name in shared if name in self._ours.layers.classes]
            if untaught := [name for name in taught if found[name].has_nulls()]:
                predicted, ours = self._predicted(self._ours, nominals, found)
                found, opinions = _filled(found, predicted.select(untaught)), ours | opinions
        found = found.with_columns(
            pl.col("source").fill_null("predicted"),
            pl.col("confidence").round(3),
            pl.col("order").fill_null(pl.col("relation").replace_strict(*self._orders, default=None)),
            pl.col("head").fill_null(pl.lit(self._head, pl.String)),
        )
        found = swap_sides(found, turned)
        if synsets:
            cases = factorize(pl.DataFrame([written["key"], found["relation"]]))[1] if pool else None
            # The supersenses of a user's own table stand.
            own = pl.when(pl.col("source") == "user-labelled").then(pl.col("supersense1", "supersense2"))
            asked = written.with_columns(swap_sides(known, turned).select(own))
            found = self._with_senses(found, asked, cases, _side_by_side(opinions, turned))
        return found.with_columns(
            pl.when(side).then(name + side.name)
            for side in sides_with_nouns(written)
            for name in ("supersense", "synset", "synset_confidence", "type")
        ).select(*INTERPRETATION)

    def _with_senses(
        self, found: pl.DataFrame, nominals: pl.DataFrame, cases: Indices | None, opinions: Matrix | None
    ) -> pl.DataFrame:
        """A synset that is sure enough brings its supersense. Otherwise the classifier's stays."""
        senses = self._tagger.tag_nominals(nominals, cases=cases, opinions=opinions)
        for slot in (1, 2):
            supersense, synset, confidence = (senses[f"{name}{slot}"] for name in SENSE)
            is_sure = confidence >= self.lang.least_confidence("synset")
            found = found.with_columns(
                pl.coalesce(pl.when(is_sure).then(supersense), supersense.name, supersense),
                *(pl.when(is_sure).then(column) for column in (synset, confidence)),
            )
        return found

    def _layer_probabilities(self, model: Model, nominals: pl.DataFrame) -> Matrix:
        """Our model was not trained on adjectives, so the small model of `unlinked` reads those."""
        ours = self._ours if self.lang.has_model(unlinked.MODEL) else None
        if model is ours:
            return unlinked.layer_probabilities(model, nominals)
        if ours and model.inventory == ours.inventory:
            return unlinked.blended_probabilities(model, ours, nominals)
        return model.layer_probabilities(nominals)

    def _predicted(
        self, model: Model, nominals: pl.DataFrame, known: pl.DataFrame
    ) -> tuple[pl.DataFrame, dict[int, Matrix]]:
        """The best labels, and for each side that the model has one for, each supersense's probability.

        Our network knows a noun by what it is like. Our table knows how that very noun was labelled.
        """
        probabilities, layers, opinions = self._layer_probabilities(model, nominals), model.layers, {}
        for slot in (1, 2):
            if (name := f"supersense{slot}") not in layers.classes:
                continue
            places, span = indices(pl.Series(layers.classes[name]), SUPERSENSES), layers.spans[name]
            if model is self._ours and self._use_table:
                uses = labelled_uses(nominals[f"n{slot}"].cast(pl.String), self.lang)[:, places]
                shares = _TABLE_SHARE * uses / (uses.sum(axis=1, keepdims=True) + 1)
                probabilities[:, span] *= 1 - shares.sum(axis=1, keepdims=True)
                probabilities[:, span] += shares
            opinions[slot] = np.zeros((len(nominals), len(SUPERSENSES)), np.float32)
            opinions[slot][:, places] = probabilities[:, span]
            given = indices(known[name], SUPERSENSES)
            opinions[slot][given >= 0] = np.eye(len(SUPERSENSES))[given[given >= 0]]
        return layers.decode(probabilities, known), opinions

    def _looked_up(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """What the table and the corrections say of each nominal; null where they say nothing."""
        if not self._use_table:
            return INTERPRETATION.to_frame().clear(len(nominals))
        table = self._model.table
        if table is None:
            table = labelled_nominals(self.lang).with_columns(confidence=self._model.agreement)
        table = table.select("key", *(name for name in INTERPRETATION if name in table.columns))
        # A long nominal that the table lacks goes by the heads of its parts.
        whole, pair = (
            rows.select(entry_key()).to_series() for rows in (nominals, nominals.drop("nouns", strict=False))
        )
        keys = whole.zip_with(whole.is_in(table["key"].implode()), pair).to_frame()
        known = keys.join(table, on="key", how="left", maintain_order="left")
        known = pl.concat([INTERPRETATION.to_frame(), known.drop("key")], how="diagonal")
        if GIVEN not in nominals.columns:
            return known
        given = pl.lit(nominals[GIVEN].cast(pl.String))
        return known.with_columns(
            pl.when(given.is_null() | (given == pl.col("relation"))).then(pl.col(READING[1:])),
            relation2=pl.when(given.is_null()).then("relation2"),
            relation=given.fill_null(pl.col("relation")),
            confidence=pl.when(given.is_null()).then("confidence").otherwise(1.0),
            source=pl.when(given.is_null()).then("source").otherwise(pl.lit("corrected")),
        )


def _filled(known: pl.DataFrame, predicted: pl.DataFrame) -> pl.DataFrame:
    return known.with_columns(known[column.name].fill_null(column) for column in predicted)


def _side_by_side(opinions: dict[int, Matrix], turned: pl.Series) -> Matrix | None:
    """The probabilities of N1's supersenses and then of N2's, in text order. None unless both are given."""
    if len(opinions) < 2:
        return None
    first, second = opinions[1], opinions[2]
    return np.where(turned.to_numpy()[:, None], np.hstack([second, first]), np.hstack([first, second]))


def kept_interpreter(wordnet: Wordnet, model: Path | None, *, use_table: bool = True) -> Interpreter:
    """An interpreter that is kept between calls, until its model's file changes."""
    changed = model.stat().st_mtime_ns if model and model.exists() else 0
    return _kept_interpreter(wordnet, model, use_table, changed)


@lru_cache(maxsize=8)
def _kept_interpreter(wordnet: Wordnet, model: Path | None, use_table: bool, changed: int) -> Interpreter:
    return Interpreter(wordnet.lang, model=model, wordnet=wordnet, use_table=use_table)
