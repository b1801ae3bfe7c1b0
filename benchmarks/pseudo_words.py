"""The words that tune and measure sense induction: python -m benchmarks.pseudo_words LEXICON [NOUN...]

That draws them by seed, and prints the table that `data/induction-words-LANG.tsv` keeps. It is kept because a
change in the tagger would change the draw, and the shipped network was kept from these very occurrences.
The NOUNs are examples with several real senses, which the benchmark prints.
"""

import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexicon import Lexicon
from lexicon.resources.wordnet import Wordnet
from lexicon.senses.induction.index import Index, Numbers
from lexicon.senses.priors import sense_priors
from lexicon.views.snapshot import Snapshot

DATA = Path(__file__).with_name("data")
FEWEST, MOST = 100, 1000
# The commoner noun of a pair is at most this many times as frequent as the other.
LIKE = 1.25

Draw = tuple[str | None, str]


class Case(NamedTuple):
    """Some nouns as one word. `truth` says which of them stands at each position.

    `use` is `tuning`, `development` (more words to tune on), `apart` (only to report on) or `example`.
    """

    use: str
    lemmas: list[str]
    positions: Numbers
    truth: Numbers


def drawn_cases(snapshot: Snapshot) -> list[Case]:
    """The words of the language's table, as they stand in this lexicon."""
    table = pl.read_csv(DATA / f"induction-words-{snapshot.build.lang}.tsv", separator="\t")
    return cases_of(table, snapshot.index)


def cases_of(table: pl.DataFrame, index: Index, *, strict: bool = True) -> list[Case]:
    """The words of a table in an indexed text. Unless `strict`, those that the text lacks are left out."""
    cases = []
    for use, subcorpus, lemmas in table.iter_rows():
        found = [index.rows_of(lemma).filter(pos="NOUN")["word"] for lemma in lemmas.split()]
        if not (strict or all(map(len, found))):
            continue
        words = [word.item() for word in found]
        positions = index.positions(words)
        if subcorpus:
            positions = positions[(index.origins(positions)["subcorpus"] == subcorpus).to_numpy()]
        cases.append(
            Case(use, lemmas.split(), positions, (index.words[positions] != words[0]).astype(np.int64))
        )
    return cases


def nouns(index: Index, wordnet: Wordnet) -> pl.DataFrame:
    """The wordnet's nouns that are frequent enough, with their likeliest `supersense` and their `synsets`."""
    found = index.vocabulary.with_row_index("word").filter(pl.col("count") >= FEWEST, pos="NOUN")
    found = found.filter(pl.col("lemma").str.len_chars() > 2).with_row_index("noun")
    senses = (
        sense_priors(wordnet, found["lemma"]).group_by("noun").agg(pl.first("supersense"), synsets="synset")
    )
    return found.join(senses, on="noun").sort("lemma")


def pseudo_words(index: Index, table: pl.DataFrame, count: int, seed: int) -> list[Draw]:
    """Pairs of like frequency in one subcorpus, with no synset or likeliest supersense in common.

    The subcorpora take turns, and no noun is drawn twice.
    """
    random, used = np.random.default_rng(seed), set[str]()
    places = index.positions(table["word"].to_list())
    found = index.origins(places).select("subcorpus", word=index.words[places])
    found = found.group_by("subcorpus", "word").len("size").join(table, on="word")
    found = found.filter(pl.col("size").is_between(FEWEST, MOST)).sort("subcorpus", "lemma")

    def pairs(rows: list[dict[str, Any]]) -> Iterator[Draw]:
        rows = [rows[place] for place in random.permutation(len(rows))]
        for first, second in ((first, second) for first in rows for second in rows):
            if not {first["lemma"], second["lemma"]} & used and _are_fit(first, second):
                used.update([first["lemma"], second["lemma"]])
                yield first["subcorpus"], f"{first['lemma']} {second['lemma']}"

    turns = cycle([pairs(part.to_dicts()) for part in found.partition_by("subcorpus")])
    return list(islice(filter(None, (next(source, None) for source in islice(turns, 10 * count))), count))


def _are_fit(first: dict[str, Any], second: dict[str, Any]) -> bool:
    return (
        1 / LIKE <= first["size"] / second["size"] <= LIKE
        and first["supersense"] != second["supersense"]
        and not set(first["synsets"]) & set(second["synsets"])
    )


def monosemous(table: pl.DataFrame, wordnet: Wordnet, count: int, seed: int) -> list[Draw]:
    """Nouns with one sense in the wordnet. They are taken in the whole corpus."""
    lemmas = [
        lemma
        for lemma in table.filter(pl.col("count") <= MOST)["lemma"]
        if len(wordnet.synsets_of(lemma)) == 1
    ]
    return [(None, lemmas[place]) for place in np.random.default_rng(seed).permutation(len(lemmas))[:count]]


def _without(table: pl.DataFrame, draws: list[Draw]) -> pl.DataFrame:
    return table.filter(~pl.col("lemma").is_in(" ".join(lemmas for _, lemmas in draws).split()))


def main() -> None:
    snapshot = Lexicon(sys.argv[1]).snapshot()
    index, wordnet = snapshot.index, snapshot.build.wordnet
    examples: list[Draw] = [(None, lemma) for lemma in sys.argv[2:]]
    table = _without(nouns(index, wordnet), examples)
    pairs = pseudo_words(index, table, 60, seed=0)
    singles = monosemous(_without(table, pairs), wordnet, 60, seed=0)
    table = _without(table, pairs[30:] + singles[30:])
    uses = [
        ("tuning", pairs[:30]),
        ("apart", pairs[30:]),
        ("development", pseudo_words(index, _without(table, pairs), 60, seed=1)),
        ("tuning", singles[:30]),
        ("apart", singles[30:]),
        ("development", monosemous(_without(table, singles), wordnet, 40, seed=1)),
        ("example", examples),
    ]
    print("use\tsubcorpus\tlemmas")
    for use, draws in uses:
        for subcorpus, lemmas in draws:
            print(use, subcorpus or "", lemmas, sep="\t")


if __name__ == "__main__":
    main()
