"""Gives each noun a supersense and a synset, from its senses' priors and its context."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.labelled import TABLE
from lexicon.models.arithmetic import Matrix
from lexicon.models.vocabulary import indices
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SUPERSENSES, Wordnet, synsets
from lexicon.senses.network import Contexts, sense_model
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import described_nouns, sense_priors, supersense_priors
from lexicon.text.distinct import factorize

_SUPERSENSE = pl.Enum(SUPERSENSES)
# Celli & Nissim's default, for a language with no weights to guess by.
_DEFAULT = "act"
# Powers of the evidence: of the context, and of the guess for a noun whose senses nobody has ranked.
_CONTEXT, _GUESS = 0.5, 0.7
# The priors count as this many of the labelled table's uses, whose number is damped: they share few topics.
_PRIOR_USES = 4.0
_NOUNS_AT_ONCE = 2000


class SenseTagger:
    """Chooses among the senses of a wordnet. A noun that it lacks gets a supersense and no synset.

    Args:
        wordnet: Gives the senses, and the language.
        use_table: Count how the language's labelled table has each noun. Turn it off to score on that table.
    """

    def __init__(self, wordnet: Wordnet, *, use_table: bool = True) -> None:
        self.wordnet, self._use_table = wordnet, use_table
        self._model = sense_model(wordnet.lang)

    def tag(self, tokens: pl.DataFrame) -> pl.DataFrame:
        """Choose each noun's sense in its sentence.

        Args:
            tokens: A table from `tag_passages`.

        Returns:
            The tokens with `supersense` and `synset`, which are null for all but nouns.
        """
        words = tokens.select("sentence", "lemma", pl.col("pos").cast(pl.String)).with_row_index("row")
        words = words.filter(pl.col("pos").ne_missing("DET"))
        nouns = (words["pos"] == "NOUN").arg_true()
        found = self._choose(words, nouns.to_numpy(), np.full(len(nouns), -1))
        rows, empty = words["row"].gather(nouns), pl.Series([], dtype=pl.String)
        return tokens.with_columns(
            empty.clear(len(tokens)).scatter(rows, column).alias(column.name) for column in found
        )

    def tag_nominals(self, nominals: pl.DataFrame) -> pl.DataFrame:
        """Choose the senses of each nominal's nouns, each with the other as its context.

        Args:
            nominals: A table of nominals. A supersense that it has is kept, and the synset agrees with it
                where it can.

        Returns:
            The nominals with `supersense1`, `synset1`, `supersense2` and `synset2`.
        """
        size = len(nominals)
        lemmas = pl.concat([nominals[name].cast(pl.String) for name in ("n1", "prep", "n2")])
        in_order = np.arange(3 * size).reshape(3, size).T.ravel()
        words = pl.DataFrame({"lemma": lemmas.gather(in_order), "sentence": in_order % max(size, 1)})
        words = words.with_columns(slot=in_order // max(size, 1))
        words = words.filter((pl.col("slot") != 1) | (pl.col("lemma") != ""))
        nouns = pl.concat([(words["slot"] == slot).arg_true() for slot in (0, 2)])
        blank = nominals["n1"].cast(pl.String).clear(size)
        given = pl.concat([nominals.get_column(f"supersense{slot}", default=blank) for slot in (1, 2)])
        found = self._choose(words, nouns.to_numpy(), indices(given, SUPERSENSES))
        found = found.with_columns(supersense=given.fill_null(found["supersense"]))
        return nominals.with_columns(
            *found.head(size).select(pl.all().name.suffix("1")),
            *found.tail(size).select(pl.all().name.suffix("2")),
        )

    def _choose(
        self, words: pl.DataFrame, nouns: NDArray[np.integer], given: NDArray[np.intp]
    ) -> pl.DataFrame:
        """The `supersense` and `synset` of the rows `nouns` of the words. -1 in `given` is no constraint."""
        lemmas, places = factorize(words["lemma"].cast(pl.String).gather(nouns).str.to_lowercase().to_frame())
        senses = self._candidates(lemmas.to_series().fill_null(""))
        counts = np.bincount(senses["noun"].to_numpy(), minlength=len(lemmas))
        priors, classes = senses["prior"].to_numpy(), senses["supersense"].to_numpy()
        best = counts.cumsum()[places] - counts[places]
        ambiguous = np.flatnonzero(counts[places] > 1)
        if self._model:
            meanings = self._model.sense_vectors(senses)
            contexts = Contexts.of(
                words["lemma"], words["sentence"].to_numpy(), nouns[ambiguous].astype(np.intp)
            )
            encoded = contexts.encode(self._model.net, self.wordnet.lang)
        for start in range(0, len(ambiguous), _NOUNS_AT_ONCE):
            rows = ambiguous[start : start + _NOUNS_AT_ONCE]
            sizes = counts[places[rows]]
            owners = np.repeat(np.arange(len(rows)), sizes)
            candidates = np.arange(len(owners)) + (best[rows] - sizes.cumsum() + sizes)[owners]
            weights = priors[candidates]
            if self._model:
                fit = np.einsum("ij,ij->i", encoded[start + owners], meanings[candidates])
                weights = weights * np.exp(_CONTEXT * fit.clip(-20, 20))
            best[rows] = candidates[_winners(weights, owners, classes[candidates], given[rows])]
        return pl.DataFrame(
            {
                "supersense": pl.Series(SUPERSENSES).gather(classes[best]),
                "synset": synsets()["id"].gather(senses["synset"].gather(best)),
            }
        )

    def _candidates(self, lemmas: pl.Series) -> pl.DataFrame:
        """The senses of `sense_priors`, weighed by all but context. Unknown nouns get bare supersenses."""
        lang = self.wordnet.lang
        senses = sense_priors(self.wordnet, lemmas)
        nouns, classes = senses["noun"].to_numpy(), senses["supersense"].to_numpy()
        guesses = self._guess(lemmas)
        priors = senses["prior"].to_numpy()
        if self._model:
            unranked = ~lemmas.is_in(described_nouns(lang)["lemma"].implode()).to_numpy()
            priors = priors * guesses[nouns, classes] ** (_GUESS * unranked[nouns])
        senses = senses.with_columns(prior=priors.astype(np.float32))
        known = supersense_priors(senses, len(lemmas))
        totals = known.sum(axis=1, keepdims=True)
        probabilities = np.where(totals > 0, known / np.maximum(totals, 1e-30), guesses)
        uses = labelled_uses(lemmas, lang) if self._use_table else np.zeros_like(probabilities)
        probabilities = _PRIOR_USES * probabilities + uses / np.sqrt(
            np.maximum(uses.sum(axis=1, keepdims=True), 1)
        )
        within = priors / np.maximum(known[nouns, classes], 1e-30)
        senses = senses.with_columns(prior=(within * probabilities[nouns, classes]).astype(np.float32))
        unknown, bare = np.nonzero(
            (totals == 0) & (probabilities >= 0.02 * probabilities.max(axis=1, keepdims=True))
        )
        guessed = pl.DataFrame({"noun": unknown, "supersense": bare, "prior": probabilities[unknown, bare]})
        return pl.concat([senses, guessed], how="diagonal_relaxed").sort("noun", maintain_order=True)

    def _guess(self, lemmas: pl.Series) -> Matrix:
        if self._model:
            return self._model.guess(Nouns(lemmas, self.wordnet.lang))
        return np.tile(np.equal(SUPERSENSES, _DEFAULT).astype(np.float32), (len(lemmas), 1))


def _winners(
    weights: Matrix, owners: NDArray[np.intp], classes: NDArray[np.intp], given: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Each owner's heaviest candidate, within the given supersense or else within its heaviest one."""
    cells = owners * len(SUPERSENSES) + classes
    totals = np.bincount(cells, weights, len(given) * len(SUPERSENSES)).reshape(len(given), -1)
    possible = (given >= 0) & (totals[np.arange(len(given)), given] > 0)
    chosen = np.where(possible, given, totals.argmax(axis=1))
    weights = np.where(classes == chosen[owners], weights, -1)
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    top = np.flatnonzero(weights == np.maximum.reduceat(weights, starts)[owners])
    return top[np.diff(owners[top], prepend=-1) > 0]


def labelled_uses(lemmas: pl.Series, lang: Language) -> Matrix:
    """How often the labelled table has each lemma in each of `SUPERSENSES`."""
    found = lemmas.to_frame("lemma").with_row_index("noun").join(_labelled_uses(lang), on="lemma")
    return supersense_priors(found, len(lemmas))


@cache
def _labelled_uses(lang: Language) -> pl.DataFrame:
    table = lang.table(TABLE)
    uses = [
        table.select(lemma=f"n{slot}", supersense=f"supersense{slot}")
        for slot in (1, 2)
        if f"supersense{slot}" in table.columns
    ]
    found = pl.concat([pl.DataFrame(schema={"lemma": pl.String, "supersense": pl.String}), *uses])
    found = found.with_columns(
        pl.col("supersense").cast(_SUPERSENSE, strict=False).to_physical()
    ).drop_nulls()
    return found.group_by("lemma", "supersense").agg(prior=pl.len().cast(pl.Float32))
