"""Measures sense induction: python -m benchmarks.senses LEXICON [tuning|apart] [--supersenses]

LEXICON is built from SHARED/italian/corpus, or from what `benchmarks.english_corpus` writes.
Each figure stands beside the plain procedure's.
"""

import argparse
import time
from collections.abc import Callable
from unittest import mock

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from benchmarks.pseudo_words import Case, drawn_cases
from lexicon import Lexicon
from lexicon.extraction.labelled import TABLE
from lexicon.resources.wordnet import SUPERSENSES, Wordnet
from lexicon.senses.induction.index import Numbers, sample
from lexicon.senses.induction.inducer import METHODS, induce
from lexicon.senses.priors import sense_priors
from lexicon.senses.tagger import SenseTagger

Method = Callable[[Numbers], Numbers]
_NOUNS_COMPARED = 60


def methods(lexicon: Lexicon) -> dict[str, Method]:
    """Each way to cluster. None is told the word, so the wordnet cannot say how many senses it has."""
    index, nouns = lexicon.snapshot().index, lexicon.snapshot().build.wordnet

    def induced(method: str) -> Method:
        return lambda positions: (
            induce(index, positions, nouns, None, method=method).occurrences["sense"].to_numpy()
        )

    return {method: induced(method) for method in METHODS}


def clustering(lexicon: Lexicon, cases: list[Case]) -> None:
    """Pseudo-words must come apart, and nouns with one sense stay whole."""
    for name, method in methods(lexicon).items():
        start = time.process_time()
        found = [(case.truth, method(case.positions)) for case in cases]
        seconds = (time.process_time() - start) / len(cases)
        rand = [adjusted_rand_score(truth, senses) for truth, senses in found if truth.any()]
        whole = [np.bincount(senses).max() >= 0.9 * len(senses) for truth, senses in found if not truth.any()]
        error = np.std(rand, ddof=1) / len(rand) ** 0.5
        print(
            f"{name:8} adjusted Rand index {np.mean(rand):.3f} ± {error:.3f} on {len(rand)} pseudo-words; "
            f"{sum(whole)} of {len(whole)} nouns whole; {seconds:.2f} s of CPU a word"
        )


def tagged_fairly(nouns: Wordnet, table: pl.DataFrame, rows: pl.DataFrame, parity: int) -> pl.DataFrame:
    """The tagger counts this very table's labels, so on even lines it is given only the odd lines'."""
    others = table.filter(pl.col("line").cast(pl.Int64) % 2 != parity)
    uses = pl.concat(others.select(lemma=f"n{slot}", supersense=f"supersense{slot}") for slot in (1, 2))
    codes = pl.col("supersense").cast(pl.Enum(SUPERSENSES), strict=False).to_physical()
    counts = (
        uses.with_columns(codes)
        .drop_nulls()
        .group_by("lemma", "supersense")
        .agg(prior=pl.len().cast(pl.Float32))
    )
    with mock.patch("lexicon.senses.candidates._labelled_uses", return_value=counts):
        return SenseTagger(nouns).tag_nominals(
            rows.filter(pl.col("line") % 2 == parity).select("n1", "prep", "n2")
        )


def supersenses(lexicon: Lexicon) -> None:
    """How often a nominal's induced sense has the labelled supersense, beside the sense tagger."""
    snapshot = lexicon.snapshot()
    nouns = snapshot.build.wordnet
    table = nouns.lang.table(TABLE).filter(pl.col("relation") != "X").drop_nulls("line")
    stored = snapshot.build.scan("occurrences").select("key", "line", "start", source="subcorpus")
    rows = table.cast({"line": pl.Int64, "start": pl.UInt32}).join(
        stored.collect(), on=["source", "line", "start"]
    )
    rows = rows.sort(pl.col("line") % 2, maintain_order=True)
    tagged = pl.concat(tagged_fairly(nouns, table, rows, parity) for parity in (0, 1))
    uses = pl.concat(
        rows.select("key", lemma=f"n{slot}", label=f"supersense{slot}", tagger=tagged[f"supersense{slot}"])
        for slot in (1, 2)
    )
    frequent = uses.group_by("lemma").len().filter(pl.col("len") >= 30).sort("lemma")["lemma"]
    lemmas = frequent.gather(sample(len(frequent), _NOUNS_COMPARED, 0))
    found = []
    for lemma in lemmas:
        senses = lexicon.senses(lemma, pos="NOUN", limit=2000)
        chosen = senses.nominals().join(senses.table.select("sense", induced="supersense"), on="sense")
        found.append(uses.filter(lemma=lemma).join(chosen.select("key", "induced"), on="key"))
    scored = pl.concat(found)
    first = sense_priors(nouns, scored["lemma"]).unique("noun", keep="first").sort("noun")
    scored = scored[first["noun"]].with_columns(first=pl.Series(SUPERSENSES).gather(first["supersense"]))
    print(f"Supersenses of {len(scored):,} uses of {len(lemmas)} nouns in model-labelled nominals:")
    for name in ("induced", "tagger", "first"):
        print(f"  {name:8} {scored[name].eq_missing(scored['label']).mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon")
    parser.add_argument("use", nargs="?", default="apart", choices=["tuning", "development", "apart"])
    parser.add_argument("--supersenses", action="store_true", help="Compare with the sense tagger instead.")
    arguments = parser.parse_args()
    lexicon = Lexicon(arguments.lexicon)
    if arguments.supersenses:
        supersenses(lexicon)
        return
    cases = drawn_cases(lexicon.snapshot())
    clustering(lexicon, [case for case in cases if case.use == arguments.use])
    for word in (case.lemmas[0] for case in cases if case.use == "example" and arguments.use == "apart"):
        for method in METHODS:
            print(f"\n{word}, {method}")
            for sense in lexicon.senses(word, method=method).table.iter_rows(named=True):
                print(f"  {sense['occurrences']:4} {sense['label']}: {', '.join(sense['collocates'][:6])}")


if __name__ == "__main__":
    main()
