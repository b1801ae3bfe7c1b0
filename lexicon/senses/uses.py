"""Gathers the contexts of nouns, from running text or from nominals."""

import numpy as np
import polars as pl

from lexicon.extraction.listed import listed_synsets
from lexicon.models.arithmetic import Indices, Matrix
from lexicon.resources.wordnet import SUPERSENSES, Wordnet
from lexicon.senses.disambiguation import Uses
from lexicon.senses.topics import STRETCH, Topics, fields, mean
from lexicon.text.distinct import factorize

# The optional column of nominals that has the vector of the field where each occurs.
FIELD = "field"
# In running text, the words this near a noun stand in for its partner. Determiners do not count.
_NEAR = (-2, -1, 1, 2)
_PLACE = ("document", "passage")


def uses_in_text(words: pl.DataFrame, nouns: Indices, topics: Topics | None) -> Uses:
    """The uses in the rows `nouns` of a text's words, which have a `lemma` and a `sentence`.

    Their `passage` and `document`, if given, say where one field gives way to another.
    """
    lemmas, contexts = words["lemma"].cast(pl.String), _no_contexts(len(nouns))
    if topics:
        given = {name: words.get_column(name, default=pl.zeros(len(words), eager=True)) for name in _PLACE}
        place = pl.DataFrame(given).with_columns(
            (pl.col("passage") - pl.min("passage").over("document")) // STRETCH
        )
        (sentences, sentence), (stretches, stretch) = factorize(words.select("sentence")), factorize(place)
        wanted = nouns[:, None] + np.array(_NEAR)
        near = wanted.clip(0, len(words) - 1)
        owners, columns = np.nonzero((near == wanted) & (sentence[near] == sentence[nouns, None]))
        parts = [
            mean(topics.bags(lemmas.gather(near[owners, columns]), owners, len(nouns)), "partner"),
            mean(topics.bags(lemmas, sentence, len(sentences)), "sentence")[sentence[nouns]],
            fields(topics.bags(lemmas, stretch, len(stretches)))[stretch[nouns]],
        ]
        # A noun mostly keeps one sense through a stretch (Gale, Church & Yarowsky 1992).
        alike = factorize(pl.DataFrame({"lemma": lemmas.gather(nouns), "stretch": stretch[nouns]}))[1]
        contexts = np.hstack(parts)
        contexts = (contexts + pooled(contexts, alike)[alike]) / 2
    return _uses(lemmas.gather(nouns), contexts, np.full(len(nouns), -1))


def uses_in_nominals(nominals: pl.DataFrame, cases: Indices, wordnet: Wordnet, topics: Topics | None) -> Uses:
    """The use of N1 in each case, and then that of N2. The rows of one case pool their contexts.

    `cases` numbers them in order of appearance. Only `n1` and `n2` must be among the columns.
    """
    first = nominals[np.unique(cases, return_index=True)[1]]
    lemmas, size = pl.concat([first[name].cast(pl.String) for name in ("n1", "n2")]), len(first)
    contexts = _no_contexts(2 * size)
    if topics:
        partners = mean(topics.of_texts(lemmas, np.roll(np.arange(2 * size), size), 2 * size), "partner")
        texts = [name for name in nominals.columns if name in ("left", "phrase", "right")] or ["n1", "n2"]
        said = nominals.select(pl.concat_str(texts, separator=" ", ignore_nulls=True)).to_series()
        sentences = mean(topics.of_texts(said, cases, size), "sentence")
        field = pooled(nominals[FIELD].to_numpy(), cases) if FIELD in nominals else np.zeros_like(sentences)
        contexts = np.hstack([partners, np.tile(np.hstack([sentences, field]), (2, 1))])
    wholes = listed_synsets(first, wordnet).fill_null(-1).to_numpy()
    return _uses(lemmas, contexts, np.tile(wholes, 2))


def pooled(rows: Matrix, cases: Indices) -> Matrix:
    """The mean of each case's rows."""
    order = np.argsort(cases, kind="stable")
    sizes = np.bincount(cases)
    return (np.add.reduceat(rows[order], sizes.cumsum() - sizes) / sizes[:, None]).astype(np.float32)


def _no_contexts(size: int) -> Matrix:
    return np.zeros((size, 0), np.float32)


def _uses(lemmas: pl.Series, contexts: Matrix, wholes: Indices) -> Uses:
    evidence = np.zeros((len(lemmas), len(SUPERSENSES)), np.float32)
    return Uses(lemmas.str.to_lowercase().fill_null(""), contexts, wholes, evidence)
