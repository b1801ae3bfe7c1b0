"""Makes each language's judge of whole nominals, from candidates that a model labelled in context."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.nested import NestedCandidates
from lexicon.extraction.occurrences import pattern_matches
from lexicon.extraction.recurrence import NeighbourCounts, with_neighbours
from lexicon.extraction.wholeness import JUDGEMENTS
from lexicon.extraction.wholeness_evidence import gather_evidence
from lexicon.models.arithmetic import Matrix
from lexicon.models.tabular import FeatureTable
from lexicon.text.tagging import tag_passages
from training.fields import PLACE, labelled_texts
from training.job import Job
from training.tabular import Examples, Learner, rows_of


def labelled_candidates(job: Job) -> Iterator[tuple[pl.DataFrame, FeatureTable, Matrix]]:
    """Each text's labelled candidates, their features, and what the corpus says of them."""
    for passages, labels in labelled_texts(job, f"{job.lang.code}-spans"):
        words, matches = pattern_matches(
            tag_passages(passages, job.lang), passages, job.lang, adjectives=True
        )
        candidates = NestedCandidates(matches, words, passages, job.lang, adjectives=True)
        rows = with_neighbours(candidates).with_columns(entry_key(), scores=0)
        found = rows.with_row_index("row").join(labels, on=PLACE, maintain_order="left")
        features = rows_of(gather_evidence(candidates), found["row"].to_numpy())
        yield found, features, NeighbourCounts([rows]).evidence(found)


def make(job: Job) -> None:
    tables, features, corpus = zip(*labelled_candidates(job), strict=True)
    rows = pl.concat(tables, how="vertical_relaxed")
    examples, learner = (
        Examples.of(features, rows["verdict"], JUDGEMENTS, np.concatenate(corpus)),
        Learner(job, members=2),
    )
    if job.hold_out and not job.trial:
        whole = learner.held_out(examples)[:, 0]
        right = pl.Series((whole >= 0.5) == examples.labels[:, 0])
        print(
            rows.with_columns(right=right).group_by("source").agg(pl.len(), pl.mean("right")).sort("source")
        )
    job.save(learner.fit(examples).weights)
    print(f"learned from {len(rows):,} candidates")
