"""Makes each language's judge of variants, from model-labelled pairs of entries of several fields."""

from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lexicon.building.links import first_senses
from lexicon.models.tabular import FeatureTable
from lexicon.terms.variant_pairs import candidate_pairs, pair_evidence
from lexicon.terms.variants import MODEL, in_order_of_preference
from training.fields import field_lexicon
from training.job import Job
from training.tabular import Examples, Learner

CLASSES = ("no", "yes")


def labelled_pairs(job: Job, field: str, labels: pl.DataFrame) -> tuple[FeatureTable, pl.Series]:
    """The features and the label of each of a field's candidates that has one."""
    with TemporaryDirectory() as scratch:
        build = field_lexicon(job, field, job.lang, Path(scratch)).build
        words = in_order_of_preference(first_senses(build.scan("entries"), build.wordnet))
        pairs, phrases = candidate_pairs(words, build.wordnet), words["phrase"]
        pairs = pairs.with_columns(phrase=phrases[pairs["first"]], other=phrases[pairs["second"]])
        both_ways = pl.concat([labels, labels.rename({"phrase": "other", "other": "phrase"})], how="diagonal")
        pairs = pairs.join(both_ways, on=["phrase", "other"], maintain_order="left")
        return pair_evidence(pairs, words, build.wordnet), pairs["variant"]


def make(job: Job) -> None:
    table = job.project.table(job.source(f"{job.lang.code}-variants"))
    found = [
        labelled_pairs(job, field, labels)
        for (field,), labels in table.group_by("source", maintain_order=True)
        if job.source(field).table or field == "waste" or not job.trial
    ]
    examples = Examples.of([features for features, _ in found], pl.concat(each for _, each in found), CLASSES)
    learner = Learner(job, epochs=12, axes=16, least=3, decay=1)
    if not job.trial:
        fields = pl.concat(
            pl.repeat(place % 5, len(each), eager=True) for place, (_, each) in enumerate(found)
        )
        linked = learner.held_out(examples, fields.to_numpy())[:, 1] >= job.lang.least_confidence("variant")
        right = examples.labels[:, 1]
        print(f"in held-out fields: {right[linked].mean():.3f} right, {linked[right].mean():.3f} found")
    job.save(learner.fit(examples).weights)
    print(f"learned {MODEL} from {len(examples.labels):,} pairs")
