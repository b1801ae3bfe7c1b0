"""Finds what the training data shares with a scoring set."""

from collections.abc import Iterator
from functools import cache

import polars as pl

from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import parse_phrases
from lexicon.resources.languages import language
from training.recipes import Project, Source, read_bytes

# A shorter sentence, such as "Non lo so.", may well be written twice.
_LEAST_LETTERS = 40


def overlaps(project: Project) -> Iterator[tuple[Source, Source, list[str]]]:
    """Each table or treebank that overlaps a scoring set, that set, and the source's shared texts.

    Two phrases are the same if they have the same entry, as *oil price* and *Oil prices* do. Without DATA,
    only the repository's own tables are compared.
    """
    for scoring in filter(project.files, project.scoring_sets):
        for source in filter(project.files, project.sources.values()):
            if scoring.only and source.name not in scoring.only:
                continue
            shared = pl.Series([], dtype=pl.String)
            if source.phrases and source.phrases == scoring.phrases:
                ours, theirs = (_entries(project, each) for each in (source, scoring))
                shared = ours.filter(pl.col("entry").is_in(theirs["entry"].implode()))["phrase"]
            elif source.sentences and source.sentences == scoring.sentences:
                ours = _sentences(project, source)
                shared = ours.filter(_holds_any(ours, _sentences(project, scoring)))
            if len(shared):
                yield source, scoring, shared.unique().sort().to_list()


def scored_entries(project: Project, lang: str) -> pl.Series:
    """The entries of a language's scoring sets. A trial's DATA has none of those."""
    sets = (each for each in project.scoring_sets if each.phrases == lang)
    at_hand = (
        each for each in sets if each.table or (project.data and any(project.data.glob(str(each.data))))
    )
    return pl.concat(_entries(project, each)["entry"] for each in at_hand)


def unscored_lines(project: Project, corpus: Source) -> list[str]:
    """The lines of a corpus. One that holds a scored sentence is blank, so the rest keep their numbers.

    A corpus is other people's, and cannot be mended as a table can: ISDT has some sentences of Europarl.
    """
    lines = pl.Series(
        [line for file in project.files(corpus) for line in read_bytes(file).decode().split("\n")]
    )
    for scoring in project.scoring_sets:
        if scoring.sentences == corpus.corpus:
            lines = lines.set(_holds_any(lines, _sentences(project, scoring)), "")
    return lines.to_list()


@cache
def _entries(project: Project, source: Source) -> pl.DataFrame:
    """Each `phrase`, with its `entry`: its key, or where it is not a nominal its words in lower case."""
    phrases = project.table(source).select("phrase").unique()
    entry = (
        pl.when(pl.col("error").is_null()).then(entry_key()).otherwise(pl.col("phrase").str.to_lowercase())
    )
    return parse_phrases(phrases, language(source.phrases or "")).select("phrase", entry=entry)


def _holds_any(texts: pl.Series, sentences: pl.Series) -> pl.Series:
    """Which texts hold one of the sentences, whatever their spaces, punctuation and letter case."""
    texts, sentences = (each.str.to_lowercase().str.replace_all(r"\P{L}", "") for each in (texts, sentences))
    long = sentences.filter(sentences.str.len_chars() >= _LEAST_LETTERS)
    return pl.select(pl.lit(texts).str.contains_any(pl.lit(long).implode())).to_series()


@cache
def _sentences(project: Project, treebank: Source) -> pl.Series:
    blocks = (block for file in project.files(treebank) for block in read_bytes(file).decode().split("\n\n"))
    return pl.Series(map(_written, blocks), dtype=pl.String)


def _written(sentence: str) -> str:
    """The words of a sentence of CoNLL-U, with each contraction whole."""
    words, covered = [], 0
    for number, form, *_ in (line.split("\t") for line in sentence.splitlines() if line[:1].isdigit()):
        if "." not in number and int(number.partition("-")[0]) > covered:
            words.append(form)
            covered = int(number.rpartition("-")[2])
    return " ".join(words)
