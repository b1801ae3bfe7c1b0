"""From nominals to interpretations: look each up, predict the rest, and pick the synsets."""

from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.layers import NOUN_LAYERS, READING
from lexicon.relations.model import WEIGHTS, load_model, shipped_model
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import Wordnet
from lexicon.resources.wordnet import wordnet as own_wordnet
from lexicon.senses.tagger import SenseTagger

GIVEN = "given_relation"
INTERPRETATION = pl.Schema(
    {"relation": pl.String, "confidence": pl.Float64}
    | dict.fromkeys(["source", "order", "head", "phrase_type", "supersense1", "supersense2"], pl.String)
    | dict.fromkeys(["synset1", "synset2", "type1", "type2", "frame", "role"], pl.String)
)
_ROWS_AT_ONCE = 50_000


class Interpreter:
    """Interprets the nominals of a language, by our model or by one from `lexicon train`.

    `wordnet` supplies the synsets. The relation does not depend on it.
    """

    def __init__(self, lang: Language, *, model: Path | None = None, wordnet: Wordnet | None = None) -> None:
        self.lang = lang
        self._ours = shipped_model(lang) if model is None or lang.file(WEIGHTS).exists() else None
        self._model = load_model(Path(model)) if model else shipped_model(lang)
        if self._model.lang != lang:
            other = self._model.lang
            raise InputError(
                f"this model is for {other.name}, not {lang.name}: add --lang {other.code}", model
            )
        self._tagger = SenseTagger(wordnet or own_wordnet(lang))

    @property
    def inventory(self) -> str | None:
        """The name of the shipped inventory that the relations come from; None for a user's own."""
        return self._model.inventory

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that can be predicted."""
        return tuple(self._model.layers.relations)

    def probabilities(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """The classifier's chance of each of `labels`, a column for each. No table is looked up."""
        return pl.DataFrame(self._model.probabilities(nominals), schema=self.labels, orient="row")

    def interpret(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """The nominals with the columns of `INTERPRETATION`.

        A value in the optional column `given_relation` is taken as the user's correction: it fixes the
        relation, and the other layers are chosen under it.
        """
        parts = [self._interpret(part) for part in nominals.iter_slices(_ROWS_AT_ONCE)]
        found = pl.concat([INTERPRETATION.to_frame(), *parts])
        return nominals.drop(*INTERPRETATION, strict=False).hstack(found)

    def _interpret(self, nominals: pl.DataFrame) -> pl.DataFrame:
        known = self._looked_up(nominals)
        found = _filled(known, self._model.predict(nominals, known))
        if self._ours and self._ours is not self._model:
            # What a user's table does not teach comes from ours. Order and the like belong to an inventory.
            shared = (*NOUN_LAYERS, *(READING if self.inventory == self._ours.inventory else ()))
            if untaught := [name for name in shared if found[name].has_nulls()]:
                found = _filled(found, self._ours.predict(nominals, found).select(untaught))
        found = self._tagger.tag_nominals(found.hstack(nominals.select("n1", "prep", "n2")))
        found = found.with_columns(
            pl.col("source").fill_null("predicted"),
            pl.col("confidence").round(3),
        )
        return found.select(*INTERPRETATION)

    def _looked_up(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """What the table and the corrections say of each nominal; null where they say nothing."""
        table = self._model.table
        if table is None:
            table = labelled_nominals(self.lang).with_columns(confidence=self._model.agreement)
        table = table.select("key", *(name for name in INTERPRETATION if name in table.columns))
        known = nominals.select(entry_key()).join(table, on="key", how="left", maintain_order="left")
        known = pl.concat([INTERPRETATION.to_frame(), known.drop("key")], how="diagonal")
        if GIVEN not in nominals.columns:
            return known
        given = pl.lit(nominals[GIVEN].cast(pl.String))
        return known.with_columns(
            pl.when(given.is_null() | (given == pl.col("relation"))).then(pl.col(READING[1:])),
            relation=given.fill_null(pl.col("relation")),
            confidence=pl.when(given.is_null()).then("confidence").otherwise(1.0),
            source=pl.when(given.is_null()).then("source").otherwise(pl.lit("corrected")),
        )


def _filled(known: pl.DataFrame, predicted: pl.DataFrame) -> pl.DataFrame:
    return known.with_columns(known[column.name].fill_null(column) for column in predicted)
