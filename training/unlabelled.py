"""Nominals with no label, for a teacher to label. None of them is in a scoring set."""

import polars as pl

import lexicon
from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.wordnet import wordnet
from training.corpora import corpus_folder
from training.job import Job
from training.overlap import scored_entries

ENGLISH_TEXTS = ("framenet", "wordnet")
# The teacher labels about 90 phrases a second on one core.
COMPOUNDS, ADJECTIVES = 62_000, 16_000


def unlabelled(job: Job, phrases: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
    """The nominals among the phrases, once for each entry that is neither scored nor `labelled`."""
    known = pl.concat([scored_entries(job.project, job.lang.code), labelled.select(entry_key()).to_series()])
    found = parse_phrases(job.few(phrases), job.lang).filter(pl.col("error").is_null())
    return found.filter(~entry_key().is_in(known.implode()), entry_key().is_first_distinct())


def english_phrases(job: Job) -> pl.DataFrame:
    """Two-word nominals of FrameNet's sentences and WordNet's glosses, commonest first; then its lemmas."""

    def extracted() -> pl.DataFrame:
        with corpus_folder(job, ENGLISH_TEXTS) as corpus:
            return lexicon.extract(corpus, lang="en", jobs=1).select("phrase", "key")

    # Any such list will do, so the models that extract it are no inputs.
    found = job.kept("nominals", ENGLISH_TEXTS, [], extracted)
    found = found.sort(pl.len().over("key"), descending=True, maintain_order=True)
    written = (
        wordnet(job.lang).senses.select(phrase="written").filter(pl.col("phrase").str.contains("^[a-z]+ "))
    )
    phrases = pl.concat([found.select("phrase"), written]).select(pl.col("phrase").str.to_lowercase())
    return phrases.filter(pl.col("phrase").str.contains("^[a-z-]+ [a-z-]+$")).unique(maintain_order=True)


def english_compounds(job: Job, labelled: pl.DataFrame) -> pl.DataFrame:
    """Compounds of two nouns: the real ones, and then as many recombined ones as make `COMPOUNDS`."""
    phrases = pl.concat([english_phrases(job), recombined(labelled, COMPOUNDS)])
    return unlabelled(job, phrases, labelled).filter(pattern="N+N").head(COMPOUNDS)


def english_adjectives(job: Job, labelled: pl.DataFrame) -> pl.DataFrame:
    """The commonest nominals of an adjective and a noun."""
    return unlabelled(job, english_phrases(job), labelled).filter(pattern="A+N").head(ADJECTIVES)


def recombined(compounds: pl.DataFrame, size: int) -> pl.DataFrame:
    """Plausible new compounds: with *oil price*, *gas price* and *gas leak* comes *oil leak*."""
    pairs, rounds = compounds.select("n1", "n2"), []
    turn = pl.int_range(pl.len()).over("peer")
    for seed in range(3):
        shuffled = pairs.sample(fraction=1, shuffle=True, seed=seed)
        peers = shuffled.select("n1", peer=pl.col("n1").shift().over("n2")).with_columns(turn=turn)
        heads = shuffled.reverse().select("n2", peer="n1").with_columns(turn=turn)
        rounds.append(peers.join(heads, on=["peer", "turn"], maintain_order="left"))
    new = pl.concat(rounds).filter(pl.col("n1") != pl.col("n2"))
    return new.select(phrase=pl.col("n1") + " " + pl.col("n2")).unique(maintain_order=True).head(size)
