"""The senses that a noun may have, each weighed by all that is known of the noun out of context."""

from functools import cache

import numpy as np
import polars as pl

from lexicon.extraction.labelled import TABLE
from lexicon.models.arithmetic import Matrix
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SUPERSENSES, Wordnet
from lexicon.senses.network import sense_model
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import described_nouns, sense_priors, supersense_priors, usual_senses

_SUPERSENSE = pl.Enum(SUPERSENSES)
# Celli & Nissim's default (section 4.2): the commonest supersense of their data.
DEFAULT_SUPERSENSE = "act"
# The exponent of the guessed supersense's probability, for a noun whose senses nobody has ranked.
_GUESS_POWER = 0.7
# The priors count as this many of the labelled table's uses, whose number is damped: they share few topics.
_PRIOR_USES = 4.0


def candidate_senses(wordnet: Wordnet, lemmas: pl.Series, *, use_table: bool = True) -> pl.DataFrame:
    """The columns of `sense_priors`, by noun. One with no known sense has bare supersenses, with no `synset`.

    With `use_table`, the supersenses that each noun has in the language's labelled table count too.
    """
    lang, senses = wordnet.lang, sense_priors(wordnet, lemmas)
    nouns, classes, priors = (senses[name].to_numpy() for name in ("noun", "supersense", "prior"))
    guesses = np.tile(np.equal(SUPERSENSES, DEFAULT_SUPERSENSE).astype(np.float32), (len(lemmas), 1))
    if model := sense_model(lang):
        guesses = model.guess(Nouns(lemmas, lang))
        unranked = ~lemmas.is_in(described_nouns(lang)["lemma"].implode()).to_numpy()
        priors = priors * guesses[nouns, classes] ** (_GUESS_POWER * unranked[nouns])
    known = supersense_priors(senses.with_columns(prior=priors.astype(np.float32)), len(lemmas))
    totals = known.sum(axis=1, keepdims=True)
    weights = _PRIOR_USES * np.where(totals > 0, known / np.maximum(totals, 1e-30), guesses)
    if use_table:
        uses = labelled_uses(lemmas, lang)
        weights += uses / np.sqrt(np.maximum(uses.sum(axis=1, keepdims=True), 1))
    priors = priors / np.maximum(known[nouns, classes], 1e-30) * weights[nouns, classes]
    senses = usual_senses(wordnet, lemmas, senses.with_columns(prior=priors.astype(np.float32)))

    weights[senses["noun"].to_numpy()] = 0
    unknown, bare = np.nonzero(weights > 0.02 * weights.max(axis=1, keepdims=True))
    guessed = pl.DataFrame({"noun": unknown, "supersense": bare, "prior": weights[unknown, bare]})
    return pl.concat([senses, guessed], how="diagonal_relaxed").sort("noun", maintain_order=True)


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
    code = pl.col("supersense").cast(_SUPERSENSE, strict=False).to_physical()
    found = found.with_columns(code).drop_nulls()
    return found.group_by("lemma", "supersense").agg(prior=pl.len().cast(pl.Float32))
