"""Makes the ranker of terms. One model learns from the fields of both languages, and each language gets a copy.

People marked the terms of one field, and a model labelled samples of the others. People keep to the heart of a field,
and mark under half of what the model calls terms. So two thirds of the networks learn from people, and the others,
which have seen many fields, from the model.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from lexicon.building.folder import Settings
from lexicon.building.shards import bracketed_occurrences, make_shards
from lexicon.building.workers import Workers
from lexicon.extraction.entries import with_one_reading
from lexicon.models.tabular import Features
from lexicon.resources.languages import Language, language
from lexicon.terms.evidence import gather_evidence
from lexicon.terms.usage import entry_usage, word_counts
from lexicon.text.passages import Passage
from training.fields import field_passages
from training.job import Job
from training.recipes import read_bytes
from training.tabular import Examples, Learner, rows_of

LANGUAGES = [language("it"), language("en")]
MARKED_BY_PEOPLE = "waste"
# A text is also read in this many pieces, since users bring corpora of every size.
_PIECES = 4
# The ranker knows a word only if this many fields have it, so that it is no field's own.
_LEAST_FIELDS = 4
_WORDS = ("head.word", "other.word")

Text = tuple[Features, pl.DataFrame]


def _plain(phrases: pl.Expr) -> pl.Expr:
    return phrases.str.to_lowercase().str.replace_all("['’] ?", "' ").str.strip_chars()


def entries_of(passages: list[Passage], lang: Language) -> Text:
    """The features of a text's entries, and each entry's `row` among them with each `phrase` that it is written as."""
    with TemporaryDirectory() as scratch:
        shards = make_shards([passages], Path(scratch), Settings.chosen(None, lang=lang.code), Workers(1))
        found = pl.concat(bracketed_occurrences(shards, lang, parts=True), how="vertical_relaxed")
        counts = word_counts(shard.scan("tokens") for shard in shards)
    found = with_one_reading(found.filter(pl.col("excluded").is_null()))
    usage = entry_usage(found)
    phrases = (
        found.select("key", _plain(pl.col("phrase")))
        .unique()
        .join(usage.select("key").with_row_index("row"), on="key")
    )
    return gather_evidence(usage, counts, lang), phrases.sort("row", "phrase")


def labelled_entries(job: Job) -> Iterator[Text]:
    """The features of each text's labelled entries, with their `term`, `field`, `piece` and `by_people`."""
    for lang in LANGUAGES:
        table = job.project.table(job.source(f"{lang.code}-spans")).drop_nulls("term")
        for (field,), labels in table.group_by("source", maintain_order=True):
            if job.trial and not job.source(field).table:
                continue
            passages, labels = (
                field_passages(job, field, lang),
                labels.select(_plain(pl.col("phrase")), "term"),
            )
            size = len(passages) // _PIECES + 1
            pieces = (
                []
                if job.source(field).table
                else [passages[at : at + size] for at in range(0, len(passages), size)]
            )
            for piece, text in enumerate([passages, *(pieces if field == MARKED_BY_PEOPLE else pieces[1:2])]):
                features, phrases = entries_of(text, lang)
                judged = {False: phrases.join(labels, on="phrase")}
                if field == MARKED_BY_PEOPLE:
                    terms = pl.Series(read_bytes(job.files("waste-terms")[0]).decode().splitlines())
                    is_term = pl.col("phrase").is_in(pl.select(_plain(pl.lit(terms))).to_series().implode())
                    judged[True] = phrases.with_columns(
                        term=pl.when(is_term).then(pl.lit("yes")).otherwise(pl.lit("no"))
                    )
                for by_people, rows in judged.items():
                    rows = rows.group_by("row").agg(pl.max("term")).sort("row")
                    rows = rows.with_columns(field=pl.lit(field), piece=piece, by_people=by_people)
                    yield rows_of(features, rows["row"].to_numpy()), rows


def as_examples(features: list[Features], rows: pl.DataFrame) -> Examples:
    """The rows as examples, without the words that few fields have."""
    examples = Examples.of(features, rows["term"], ("no", "yes"))
    table = examples.features.table.with_columns(rows["field"])
    general = (pl.when(pl.n_unique("field").over(name) >= _LEAST_FIELDS).then(name) for name in _WORDS)
    return replace(
        examples, features=examples.features._replace(table=table.with_columns(general).drop("field"))
    )


def make(job: Job) -> None:
    features, tables = zip(*labelled_entries(job), strict=True)
    rows = pl.concat(tables)
    examples = as_examples(list(features), rows)
    by_people, by_model = (np.flatnonzero(rows["by_people"] == flag) for flag in (True, False))
    shares = [share for share in (by_people, by_people, by_model) if len(share)]
    model = Learner(job, epochs=8, members=6, axes=0, least=6, decay=1).fit(examples, shares)
    for lang in LANGUAGES:
        job.save(model.weights, lang)
    print(f"learned from {len(examples.labels):,} entries")
