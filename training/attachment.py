"""Makes each language's model of which noun an adjective or a name depends on.

Each labelled triple is seen twice, with its text's counts and without, since a user may have no corpus.
"""

import numpy as np
import polars as pl

from lexicon.bracketing.attachment import gather_evidence
from lexicon.bracketing.counts import count_pairs
from lexicon.extraction.keys import entry_key
from lexicon.extraction.modifiers import NOUN
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.recurrence import NeighbourCounts
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.spans import Spans
from lexicon.extraction.wholeness import judged
from lexicon.text.tagging import tag_passages
from training.fields import PLACE, labelled_texts
from training.job import Job
from training.tabular import Examples, Learner


def make(job: Job) -> None:
    lang, head_first = job.lang, main_pattern(job.lang).head_first
    features, labels, phrases = [], [], []
    for passages, rows in labelled_texts(job, f"{lang.code}-spans"):
        found = find_occurrences(
            tag_passages(passages, lang), passages, lang, modifiers=True, adjectives=True
        )
        found = found.with_columns(entry_key())
        counts, _ = count_pairs([judged(found, NeighbourCounts([found]), lang)])
        rows = rows.drop_nulls("bracketing").join(
            found.filter(pl.col("members").list.len() == 3), on=PLACE, maintain_order="left"
        )
        spans = Spans.of(rows, head_first)
        a, b, c = (spans.members[spans.first + step] for step in range(3)[:: -1 if head_first else 1])
        is_open = (a["kind"] != NOUN) & (b["kind"] == NOUN) & (c["kind"] == NOUN)
        is_open &= pl.Series(
            spans.count(spans.members["leans"] | (spans.members["link"].is_not_null() & (not head_first)))
            == 0
        )
        words = {"a": a.filter(is_open), "b": b.filter(is_open), "c": c.filter(is_open)}
        for known in (None, counts):
            features.append(gather_evidence(words, lang, known))
            labels.append(rows["bracketing"].filter(is_open))
            phrases.append(rows["phrase"].filter(is_open))
    # The second class is that a depends on b.
    examples = Examples.of(features, pl.concat(labels), ("right", "left")[:: -1 if head_first else 1])
    learner = Learner(job, epochs=12, axes=24, least=4, decay=1)
    if job.hold_out and not job.trial:
        said = learner.held_out(examples, pl.concat(phrases).rank("dense").to_numpy() % 5).argmax(axis=1)
        right = examples.labels[np.arange(len(said)), said]
        print(f"held out: {right.mean():.3f}; the commoner tree: {examples.labels.mean(axis=0).max():.3f}")
    job.save(learner.fit(examples).weights)
    print(f"learned from {len(examples.labels) // 2:,} triples")
