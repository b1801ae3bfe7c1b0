"""Makes the judge of translations, from model-labelled entries of manuals in two languages.

Each pair of manuals is read twice: with the ids that align its documents, and without them.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from lexicon.models.tabular import FeatureTable
from lexicon.resources.languages import language
from lexicon.terms.translation.evidence import gather_evidence
from lexicon.terms.translation.pairing import MODEL
from lexicon.terms.translation.sides import Side
from lexicon.views.pairing import side_of
from training.fields import field_lexicon
from training.job import Job
from training.tabular import Examples, Learner, rows_of

LANGS = ("en", "it")
CLASSES = ("false", "true")
# A trial pairs these two short texts, which are on one subject.
_TRIAL_FIELD = "clinic"


def labelled_pairs(ours: Side, theirs: Side, labels: pl.DataFrame) -> tuple[FeatureTable, pl.DataFrame]:
    """The features of each candidate for a labelled `phrase`, and whether it `is_right`."""
    pairs, evidence = gather_evidence(ours, theirs)
    named = pl.DataFrame(
        {"phrase": ours.entries["phrase"][pairs["one"]], "other": theirs.entries["phrase"][pairs["two"]]}
    )
    named = named.with_row_index("row").join(labels, on="phrase", maintain_order="left")
    is_right = pl.col("translations").str.split("|").list.contains(pl.col("other")).fill_null(False)
    return rows_of(evidence, named["row"].to_numpy()), named.with_columns(is_right=is_right)


def readings(job: Job) -> Iterator[tuple[FeatureTable, pl.DataFrame]]:
    """Each field's labelled pairs, as they are found with alignment and then without."""
    table = job.project.table(job.source("translations"))
    for field in [_TRIAL_FIELD] if job.trial else table["source"].unique(maintain_order=True):
        with TemporaryDirectory() as scratch:
            ours, theirs = (
                side_of(field_lexicon(job, f"{field}-{code}", language(code), Path(scratch)))
                for code in LANGS
            )
        labels = table.filter(source=field)
        if job.trial:
            labels = ours.entries.select("phrase", source=pl.lit(field), translations="phrase")
        for side in theirs, replace(theirs, places=theirs.places.clear()):
            yield labelled_pairs(ours, side, labels)


def make(job: Job) -> None:
    features, tables = zip(*readings(job), strict=True)
    pairs = pl.concat(tables)
    examples = Examples.of(features, pairs["is_right"].cast(pl.String), CLASSES)
    learner = Learner(job, epochs=8, axes=1, decay=0.1)
    if not job.trial:
        held_out = learner.held_out(examples, pairs["source"].rank("dense").to_numpy())[:, 1]
        report(pairs.with_columns(examples.features.table["aligned"], confidence=held_out), job)
    weights = learner.fit(examples).weights
    for code in LANGS:
        job.save(weights, language(code))
    print(f"learned from {len(pairs):,} pairs, {np.mean(examples.labels[:, 1]):.2f} of them right")


def report(pairs: pl.DataFrame, job: Job) -> None:
    """How often an entry's likeliest pair is given, and is right, in a field that the judge has not seen."""
    best = pairs.sort("confidence").unique(["source", "phrase", "aligned"], keep="last")
    is_given = pl.col("confidence") >= job.lang.least_confidence(MODEL)
    right = pl.col("is_right").filter(is_given)
    scores = best.group_by("aligned").agg(right=right.mean(), found=right.sum() / pl.count("translations"))
    for aligned, precision, recall in scores.sort("aligned").rows():
        print(f"aligned {aligned}: {precision:.3f} right, {recall:.3f} found")
