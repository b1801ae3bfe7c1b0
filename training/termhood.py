"""Makes each language's ranker of terms, from texts whose terms were marked by reading them through.

People marked one Italian field, and a model the others. People keep to the heart of a field, and mark fewer
terms. Where there are both, each teaches networks of its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

from lexicon.building.corpus import bracketed_occurrences
from lexicon.building.folder import Settings
from lexicon.building.shards import make_shards
from lexicon.building.workers import Workers
from lexicon.extraction.entries import with_one_reading
from lexicon.models.tabular import FeatureTable
from lexicon.resources.languages import Language
from lexicon.terms.evidence import WORDS, gather_evidence
from lexicon.terms.usage import entry_usage, word_counts
from lexicon.text.passages import Passage
from training.fields import field_passages
from training.job import Job
from training.recipes import read_bytes
from training.tabular import Examples, Learner, rows_of

MARKED_BY_PEOPLE, THEIR_TERMS = "waste", "waste-terms"
# The model read this many words of each text.
_MARKED_WORDS = 30_000
# People's text is also read in this many pieces.
_PIECES = 4
# The weights of people's and of the model's log-odds for two judges. The second is there to strike out what
# the model would never call a term, and so is lenient by some log-odds.
_JUDGES, _LENIENCY = ((0.75, 0.15), (0, 1)), 1.5
# The ranker knows a word by name only if this many fields have it, so that it is no field's own.
_LEAST_FIELDS = 4


class MarkedText(NamedTuple):
    """A text of a field, and the terms that were marked in its first `marked` passages."""

    field: str
    passages: list[Passage]
    marked: int
    terms: pl.Series


def marked_texts(job: Job) -> Iterator[MarkedText]:
    """Each text in several sizes, since users bring corpora of every size. A trial reads only our own."""
    table = job.project.table(job.source(f"{job.lang.code}-terms"))
    for (field,), terms in table.group_by("source", maintain_order=True):
        if job.source(field).table or not job.trial:
            passages = field_passages(job, field, job.lang)
            words = np.cumsum([len(passage.text.split()) for passage in passages])
            marked = int(np.searchsorted(words, _MARKED_WORDS))
            yield MarkedText(field, passages[:marked], marked, terms["phrase"])
            if words[-1] > 2 * _MARKED_WORDS:
                yield MarkedText(field, passages, marked, terms["phrase"])
    if THEIR_TERMS in job.recipe.inputs and not job.trial:
        passages = field_passages(job, MARKED_BY_PEOPLE, job.lang)
        terms = pl.Series(read_bytes(job.files(THEIR_TERMS)[0]).decode().splitlines())
        size = len(passages) // _PIECES + 1
        for text in (passages, *(passages[start : start + size] for start in range(0, len(passages), size))):
            yield MarkedText(MARKED_BY_PEOPLE, text, len(text), terms)


def labelled_entries(text: MarkedText, lang: Language) -> tuple[FeatureTable, pl.Series]:
    """The features of the entries that the marked passages have, and whether each is written as a term."""
    with TemporaryDirectory() as scratch:
        settings = Settings.chosen(None, lang=lang.code)
        shards = make_shards([text.passages], Path(scratch), settings, Workers(1))
        found = pl.concat(bracketed_occurrences(shards, lang, parts=True), how="vertical_relaxed")
        counts = word_counts(shard.scan("tokens") for shard in shards)
    found = with_one_reading(found.filter(pl.col("excluded").is_null()))
    usage, read = entry_usage(found), found.filter(pl.col("place") < text.marked)
    rows = usage["key"].is_in(read["key"].implode()).arg_true().to_numpy()
    terms = read.filter(_plain(read["phrase"]).is_in(_plain(text.terms).implode()))["key"]
    return rows_of(gather_evidence(usage, counts, lang), rows), usage["key"][rows].is_in(terms.implode())


def _plain(phrases: pl.Series) -> pl.Series:
    return phrases.str.to_lowercase().str.replace_all("['’] ?", "' ").str.strip_chars()


def training_set(job: Job) -> tuple[Examples, pl.Series]:
    """The examples, and the field of each."""
    features, labels, fields = [], [], []
    for text in marked_texts(job):
        evidence, is_term = labelled_entries(text, job.lang)
        features.append(evidence)
        labels.append(is_term.cast(pl.String))
        fields += [text.field] * len(is_term)
    examples = Examples.of(features, pl.concat(labels), ("false", "true"))
    general = (pl.when(pl.n_unique("field").over(name) >= _LEAST_FIELDS).then(name) for name in WORDS)
    table = examples.features.table.with_columns(field=pl.Series(fields)).with_columns(general)
    return replace(examples, features=examples.features._replace(table=table.drop("field"))), table["field"]


def make(job: Job) -> None:
    examples, fields = training_set(job)
    by_people = (fields == MARKED_BY_PEOPLE).to_numpy()
    learner = Learner(job, epochs=8, members=3, least=6, decay=1)
    if by_people.any():
        shares = np.flatnonzero(by_people), np.flatnonzero(~by_people)
        model = learner.fit_unanimous(examples, shares, np.array(_JUDGES))
        model.weights.arrays["output_bias"][-1] -= _LENIENCY
    else:
        model = learner.fit_unanimous(examples, [np.arange(len(fields))], np.ones((1, 1)))
    job.save(model.weights)
    print(f"learned from {len(fields):,} entries of {fields.n_unique()} fields")
