"""Remakes the hybrid bracketer's weights.

    python -m training.bracketing training/brackets-en.tsv --lang en --corpus REUTERS BROWN
    python -m training.bracketing TREEBANK... --lang it --corpus TEXT...

The examples are a table of `phrase`, `bracketing` and `source`, or the three-noun chains of treebanks.
Each is seen twice, with the corpus's counts and without, since a user may have no corpus.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from lexicon.bracketing.chains import read_chains
from lexicon.bracketing.counts import count_pairs
from lexicon.bracketing.evidence import gather_evidence
from lexicon.bracketing.models import WEIGHTS, Bracketer
from lexicon.building.shards import batches
from lexicon.extraction import patterns
from lexicon.extraction.keys import entry_key
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.words import candidates, written_words
from lexicon.resources.languages import Language, language
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages
from training.linear import vectorized, write_weights


def occurrences(paths: Sequence[Path], lang: Language) -> Iterator[pl.DataFrame]:
    for batch in batches([read_passages(paths)]):
        passages = [passage for _, passage in batch]
        yield find_occurrences(tag_passages(passages, lang), passages, lang).with_columns(entry_key())


def treebank_chains(path: Path, lang: Language) -> pl.DataFrame:
    """Each two nominals that share a noun, where the third noun depends on the first or on the second."""
    words = written_words(tag_passages(list(read_passages([path])), lang), lang)
    matches = patterns.describe(candidates(words, lang, adjectives=False), words.table, lang)
    ends = {
        f"{name}_{end}": words.table[name].gather(matches[end])
        for name in ("token", "head", "pos")
        for end in ("first", "last")
    }
    pairs = matches.with_columns(**ends).filter(pos_first="NOUN", pos_last="NOUN")
    chains = pairs.filter(pl.col("head_last") == pl.col("token_first")).join(
        pairs.select(rest=pl.col("form").str.replace(r"^\S+", ""), last="first", governor="head_last"),
        on="last",
    )
    governor = pl.col("governor")
    side = (
        pl.when(governor == pl.col("token_first")).then(pl.lit("left")).when(governor == pl.col("token_last"))
    )
    return chains.select(
        phrase=pl.col("form") + pl.col("rest"),
        bracketing=side.then(pl.lit("right")),
        source=pl.lit(path.name.split("-")[0]),
    ).drop_nulls()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--lang", required=True)
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    args = parser.parse_args()
    lang = language(args.lang)
    table = (
        pl.concat(
            pl.read_csv(path, separator="\t") if path.suffix == ".tsv" else treebank_chains(path, lang)
            for path in args.examples
        )
        .sort(pl.all())
        .unique("phrase", keep="first", maintain_order=True)
    )
    chains, _ = read_chains(table["phrase"], lang)
    chains = chains.filter(pl.len().over("chain") == 3)
    table = table[chains["chain"].unique(maintain_order=True)]
    rows = np.arange(len(chains)).reshape(-1, 3).T[:: -1 if main_pattern(lang).head_first else 1]
    triples = {noun: pl.Series(places) for noun, places in zip("abc", rows, strict=True)}
    counts, _ = count_pairs(occurrences(args.corpus, lang))
    evidence = pl.concat(gather_evidence(chains, triples, lang, known) for known in (None, counts))

    inner = np.tile(
        (table["bracketing"] == ("right" if main_pattern(lang).head_first else "left")).to_numpy(), 2
    )
    (inputs, names), model = vectorized(evidence), LogisticRegression(C=0.1, max_iter=2000)
    sources = np.tile(table["source"].to_numpy(), 2)
    said = {"commonest": np.ones(len(inner), dtype=np.bool_)}
    said |= {name: Bracketer(lang, method=name).odds(evidence) > 0 for name in ("adjacency", "dependency")}
    said["hybrid, each source held out"] = cross_val_predict(
        model, inputs, inner, groups=sources, cv=LeaveOneGroupOut()
    )
    for name, guesses in said.items():
        without, with_counts = (guesses == inner).reshape(2, -1).mean(axis=1)
        print(
            f"{name}: {without:.3f}, and {with_counts:.3f} with the corpus's counts, on {len(table)} phrases"
        )
    write_weights(model.fit(inputs, inner), names, lang.file(WEIGHTS), least=0.02)


if __name__ == "__main__":
    main()
