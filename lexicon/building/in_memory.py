"""Both passes over texts that are in memory. Each text is its own corpus, whatever it is batched with."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from lexicon.bracketing.counts import count_pairs
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import NO_SPLITS, all_splits, nested
from lexicon.extraction.keys import entry_key
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.recurrence import NeighbourCounts
from lexicon.extraction.usual_fragments import UsualFragments
from lexicon.extraction.wholeness import judged
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage
from lexicon.text.readers.layout import paragraph_spans

_BATCH_CHARACTERS = 400_000
# What a corpus's counts go by.
_COUNTED = ("key", "opening", "closing")


class Stretch(NamedTuple):
    """A passage of the text with the number `document`, where it starts at `offset`."""

    document: int
    offset: int
    passage: Passage


def stretch_batches(texts: Iterable[str], lang: Language) -> Iterator[list[Stretch]]:
    """The texts' paragraphs, in batches. Only a text that fills a batch by itself is cut."""
    batch: list[Stretch] = []
    size = 0
    for number, text in enumerate(texts):
        if batch and size + len(text) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        for start, end in paragraph_spans(text, lang.code):
            batch.append(Stretch(number, start, Passage(str(number), "", None, 1, text[start:end])))
            if (size := size + end - start) > _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
        if batch and len(text) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def nominals_among(
    tokens: pl.DataFrame, passages: Sequence[Passage], lang: Language, foreign: pl.Series
) -> pl.DataFrame:
    """The nominals of tagged passages and their parts, in text order, outside the `foreign` sentences."""
    found = find_occurrences(tokens, passages, lang, modifiers=True, adjectives=True)
    found = found.filter(~pl.col("sentence").is_in(foreign.implode())).with_columns(entry_key())
    documents = pl.Series([f"{passage.document}\t" for passage in passages], dtype=pl.String)
    apart = found.with_columns(
        pl.concat_str(documents.gather(found["passage"]), name).alias(name) for name in _COUNTED
    )
    fragments = UsualFragments()
    verdicts = fragments.excluded(fragments.counted(judged(apart, NeighbourCounts([apart]), lang)))
    found = found.with_columns(verdicts["excluded"], verdicts["wholeness"])
    has_long = found.select((pl.col("excluded").is_null() & pl.col("members").is_not_null()).any()).item()
    splits = all_splits(count_pairs([found])[1], Bracketer(lang)) if has_long else NO_SPLITS
    return nested(found, splits, lang).filter(pl.col("excluded").is_null())
