"""Counts the pairs of words of the English texts, and of WordNet's glosses."""

import numpy as np
import polars as pl

from lexicon.models.weights import Weights
from training.corpora import ENGLISH, at_hand, texts_of
from training.job import Job

# Other models learn from these same texts. With a lower bar, a pair's own occurrence would give it away.
FEWEST = 3


def make(job: Job) -> None:
    texts = pl.Series([text for name in at_hand(job, [*ENGLISH, "wordnet"]) for text in texts_of(job, name)])
    words = (texts.unique().str.to_lowercase() + " .").str.extract_all(r"\p{L}+(?:-\p{L}+)*|\S").explode()
    pairs = (words + " " + words.shift(-1)).alias("pair")
    counted = pairs.filter(pairs.str.contains(r"^\p{L}\S* \p{L}")).value_counts()
    counted = counted.filter(pl.col("count") >= FEWEST).sort("pair")
    arrays = {
        "pairs": np.frombuffer("\n".join(counted["pair"]).encode(), np.uint8),
        "counts": counted["count"].to_numpy(),
    }
    job.save(Weights(arrays, {"words": len(words)}))
    print(f"counted {len(counted):,} pairs in {len(words):,} words")
