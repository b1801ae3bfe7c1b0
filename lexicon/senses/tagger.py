"""Gives each noun a supersense and a synset, from its senses' priors and its context."""

from dataclasses import replace

import numpy as np
import polars as pl

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.vocabulary import indices
from lexicon.resources.wordnet import SUPERSENSES, Wordnet, synsets
from lexicon.senses.candidates import candidate_senses
from lexicon.senses.disambiguation import Options, Uses, disambiguator, weighed
from lexicon.senses.uses import pooled, uses_in_nominals, uses_in_text
from lexicon.text.distinct import factorize

SENSE = pl.Schema({"supersense": pl.String, "synset": pl.String, "synset_confidence": pl.Float64})
# What a given supersense adds to the scores of its senses, and the weight of a model's log-probabilities.
_CERTAIN, _OPINION = 100, 0.5
# A noun's neighbours say less of it than its partner in a nominal does. Chosen on a held-out tenth of SemCor.
_IN_TEXT = 0.6
_USES_AT_ONCE = 8192
# A confidence of 1 marks a synset that the user chose.
_SUREST = 0.99


class SenseTagger:
    """Chooses among the senses of a wordnet. A noun that it lacks gets a supersense and no synset.

    Args:
        wordnet: Gives the senses, and the language.
        use_table: Count how the language's labelled table has each noun. Turn it off to score on that table.
    """

    def __init__(self, wordnet: Wordnet, *, use_table: bool = True) -> None:
        self.wordnet, self._use_table = wordnet, use_table
        self._model = disambiguator(wordnet.lang)
        self._topics = self._model.topics if self._model else None

    def tag(self, tokens: pl.DataFrame) -> pl.DataFrame:
        """Choose each noun's sense, by its neighbours, its sentence and the paragraphs around it.

        Args:
            tokens: A table from `tag_passages`. An optional column `document` keeps documents apart.

        Returns:
            The tokens with `supersense`, `synset` and `synset_confidence`, which are null for all but nouns.
            The choice is forced, however unsure.
        """
        words = tokens.with_row_index("row").filter(pl.col("pos").cast(pl.String).ne_missing("DET"))
        nouns = (words["pos"].cast(pl.String) == "NOUN").arg_true().to_numpy().astype(np.intp)
        uses, rows = uses_in_text(words, nouns, self._topics), words["row"].gather(nouns)
        found = self.choose(replace(uses, contexts=_IN_TEXT * uses.contexts))
        return tokens.with_columns(column.clear(len(tokens)).scatter(rows, column) for column in found)

    def tag_nominals(
        self, nominals: pl.DataFrame, *, cases: Indices | None = None, opinions: Matrix | None = None
    ) -> pl.DataFrame:
        """Choose the senses of each nominal's nouns, by the other noun and any `left` and `right` context.

        Args:
            nominals: A table of nominals. A supersense that it has is kept, and the synset agrees with it
                where it can.
            cases: A number for each row, counted from 0 in order of appearance. Rows with one number are
                occurrences of one nominal, and get one choice from all their contexts.
            opinions: For each row, another model's probability of each supersense for N1, and then for N2.

        Returns:
            The nominals with `supersense1`, `synset1` and `synset_confidence1`, and the same for N2.
        """
        cases = np.arange(len(nominals)) if cases is None else cases
        uses = uses_in_nominals(nominals, cases, self.wordnet, self._topics)
        blank = nominals["n1"].cast(pl.String).clear(len(nominals))
        given = [nominals.get_column(f"supersense{slot}", default=blank).cast(pl.String) for slot in (1, 2)]
        is_given = [indices(side, SUPERSENSES)[:, None] == np.arange(len(SUPERSENSES)) for side in given]
        evidence = _CERTAIN * np.hstack(is_given, dtype=np.float32)
        if opinions is not None:
            evidence += _OPINION * np.log(opinions + 0.02)
        found = self.choose(replace(uses, supersenses=np.vstack(np.hsplit(pooled(evidence, cases), 2))))
        sides = (found[cases], found[cases + len(found) // 2])
        return nominals.with_columns(
            column.alias(f"{column.name}{slot}")
            for slot, side in enumerate(sides, 1)
            for column in side.with_columns(supersense=given[slot - 1].fill_null(side["supersense"]))
        )

    def choose(self, uses: Uses) -> pl.DataFrame:
        """Choose the sense of some uses of nouns.

        Args:
            uses: The nouns, with their contexts.

        Returns:
            The `supersense`, `synset` and `synset_confidence` of each.
        """
        lemmas, nouns = factorize(uses.lemmas.to_frame())
        senses = candidate_senses(self.wordnet, lemmas.to_series(), use_table=self._use_table)
        batches = (slice(start, start + _USES_AT_ONCE) for start in range(0, len(nouns), _USES_AT_ONCE))
        found = (self._chosen(uses[rows], Options.of(senses, nouns[rows])) for rows in batches)
        return pl.concat([SENSE.to_frame(), *found])

    def _chosen(self, uses: Uses, options: Options) -> pl.DataFrame:
        if self._model:
            best, confidence = self._model.choose(uses, options)
        else:
            best, probabilities = weighed(np.log(options.prior), uses, options)
            confidence = probabilities[best]
        rows = pl.Series(options.synset[best]).replace(-1, None)
        return pl.select(
            supersense=pl.Series(SUPERSENSES).gather(options.supersense[best]),
            synset=synsets()["id"].gather(rows),
            synset_confidence=pl.when(rows.is_not_null()).then(
                pl.Series(confidence, dtype=pl.Float64).round(2).clip(0, _SUREST)
            ),
        )
