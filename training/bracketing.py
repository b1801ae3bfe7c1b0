"""Makes the hybrid bracketer.

The examples are a table of `phrase`, `bracketing` and `source`, or the three-noun chains of treebanks.
Each is seen twice, with the corpus's counts and without, since a user may have no corpus.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from lexicon.bracketing.chains import chains_of
from lexicon.bracketing.counts import count_pairs
from lexicon.bracketing.evidence import gather_evidence
from lexicon.bracketing.models import Bracketer
from lexicon.building.shards import batches
from lexicon.extraction import patterns
from lexicon.extraction.keys import entry_key
from lexicon.extraction.modifiers import NOUN
from lexicon.extraction.occurrences import find_occurrences
from lexicon.extraction.phrases import parse_phrases
from lexicon.extraction.shapes import main_pattern
from lexicon.extraction.spans import Spans
from lexicon.extraction.words import candidates, written_words
from lexicon.resources.languages import Language
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages
from training.corpora import TREEBANKS, corpus_folder
from training.job import Job
from training.linear import as_weights, vectorized

# The texts whose counts of pairs the examples are seen with.
CORPORA = {"it": ("news", "parliament"), "en": ("framenet", "semcor", "wordnet")}


def occurrences(corpus: Path, lang: Language) -> Iterator[pl.DataFrame]:
    for batch in batches([read_passages([corpus], lang=lang.code)]):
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


def make(job: Job) -> None:
    lang = job.lang
    if "en-brackets" in job.recipe.inputs:
        table = job.table("en-brackets")
    else:
        table = pl.concat(treebank_chains(path, lang) for path in job.files(*TREEBANKS))
    table = table.sort(pl.all()).unique("phrase", keep="first", maintain_order=True)
    table = parse_phrases(table, lang).filter(pl.col("members").list.len() == 3)
    chains, _ = chains_of(Spans.of(table, main_pattern(lang).head_first))
    has_three_nouns = chains.count(chains.members["kind"] == NOUN) == 3
    table, chains = table.filter(has_three_nouns), chains[has_three_nouns]
    rows = (chains.first + np.arange(3)[:, None])[:: -1 if chains.head_first else 1]
    triples = {noun: pl.Series(places) for noun, places in zip("abc", rows, strict=True)}
    with corpus_folder(job, CORPORA[lang.code]) as corpus:
        counts, _ = count_pairs(occurrences(corpus, lang))
    evidence = pl.concat(gather_evidence(chains.members, triples, lang, known) for known in (None, counts))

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
    job.save(as_weights(model.fit(inputs, inner), names, least=0.02))
