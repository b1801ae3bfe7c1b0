"""The accuracy of k-NN beside the paper's, its rate beside NLTK's, and the time of a lookup.

    python benchmarks/neighbours.py SHARED [LEXICON]

SHARED holds italian/dev.tsv. LEXICON is a large lexicon's folder.
"""

import sys
import warnings
from pathlib import Path
from statistics import median

import nltk
import polars as pl
from nltk.corpus.reader import WordNetCorpusReader
from timing import command, seconds

import lexicon
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.labels import read_labelled
from lexicon.resources.languages import language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.wordnet import synsets
from lexicon.similarity.nouns import NounSenses
from lexicon.similarity.synsets import Synsets

ITALIAN = language("it")
PAPER = {"k": 1, "alpha": 0.5, "measure": "wup", "link": False}
PHRASES = (
    "busto di granito",
    "morte per stenti",
    "tatuatore di smartphone",
    "cane da caccia",
    "gita in canoa",
)


def accuracy(dev: pl.DataFrame) -> None:
    """A row that cannot be read counts as wrong."""
    read = dev.filter(pl.col("error").is_null())
    train = labelled_nominals(ITALIAN).join(read, on=["n1", "prep", "n2"], how="anti", maintain_order="left")
    for name, setting in {"ours": {}, "1-NN with Wu-Palmer": PAPER}.items():
        model = lexicon.NeighboursClassifier(**setting).fit(train, train["relation"])
        right = (model.predict(read) == read["relation"].to_numpy()).sum()
        print(f"{name:22} {right / len(dev):.3f} of {len(dev)} rows, from {len(train):,} labelled")


def rate() -> None:
    """Both compare the same pairs of synsets: NLTK a sample of them, with its synsets already loaded."""
    table = labelled_nominals(ITALIAN)
    rows = (
        pl.Series(NounSenses.of(pl.concat([table["n1"], table["n2"]]), ITALIAN).senses.columns)
        .unique()
        .sort()
    )
    asked, sample = rows.sample(500, seed=0), rows.sample(200, seed=1)
    nltk.data.path.append(str(nltk_corpus("wordnet").parents[1]))
    with warnings.catch_warnings(action="ignore"):
        reader = WordNetCorpusReader(str(nltk_corpus("wordnet")), None)
    firsts, others = (
        [reader.synset_from_pos_and_offset("n", int(name[:8])) for name in synsets()["id"].gather(some)]
        for some in (asked[:30], sample)
    )

    def loop() -> list[float]:
        return [first.wup_similarity(other) for first in firsts for other in others]

    loop()
    theirs = len(firsts) * len(others) / seconds(loop)
    ours = len(asked) * len(rows) / seconds(lambda: list(map(Synsets(rows).wup, asked)))
    print(
        f"Wu-Palmer              {ours:,.0f} pairs a second; NLTK {theirs:,.0f}; {ours / theirs:,.0f} times"
    )


def lookup(folder: str | None) -> None:
    opened = lexicon.Lexicon(folder) if folder else None
    size = opened.manifest.entries if opened else len(labelled_nominals(ITALIAN))
    times = [
        seconds(lambda phrase=phrase: lexicon.neighbours(phrase, lexicon=opened)) for phrase in PHRASES * 6
    ]
    times = times[len(PHRASES) :]
    whole = seconds(
        lambda: command("neighbours", PHRASES[0], *(["--lexicon", folder] if folder else [])), tries=3
    )
    loaded = f"median {median(times) * 1000:.1f} ms, slowest {max(times) * 1000:.1f} ms"
    print(f"Lookup among {size:<9,} {loaded}; the command {whole:.2f} s")


if __name__ == "__main__":
    accuracy(read_labelled(Path(sys.argv[1], "italian", "dev.tsv"), ITALIAN))
    rate()
    for place in [None, *sys.argv[2:3]]:
        lookup(place)
