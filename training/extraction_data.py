"""The examples of the classifier of candidates: from treebanks, the teacher's parses and our labelled tables.

A label may be partial: a tree cannot tell a nominal from a fixed phrase, and some `X` rows give no reason.
So each example says which verdicts would be right.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from lexicon.extraction.classifier import VERDICTS
from lexicon.extraction.evidence import gather_evidence
from lexicon.extraction.exclusions import names
from lexicon.extraction.fixed_phrases import fixed_phrases, overlaps
from lexicon.extraction.surroundings import surroundings
from lexicon.extraction.words import Words, candidates, written_words
from lexicon.resources.languages import Language
from lexicon.text.passages import Passage
from lexicon.text.readers import read_passages
from lexicon.text.tagging import tag_passages
from training.contexts import in_free_contexts
from training.corpora import ITALIAN, TREEBANKS, at_hand, texts_of
from training.extraction_counts import counted_slots, scaled, tally
from training.fields import places_of
from training.job import Job
from training.treebank_teacher import taught_words
from training.treebanks import harmonized

# An example's counts come from the other folds of the corpus, or they would hold the example itself.
_FOLDS = 10
_TREE, _PLACE = ["passage", "start", "pos", "head"], ["passage", "start", "phrase"]
# What syntax can say of a candidate: this, or one of the last three `VERDICTS`.
_ATTACHED = "attached"
# A text that was written with its attachments, and that the teacher does not read.
_CASES = "cases-it"


def examples(job: Job) -> tuple[pl.DataFrame, np.ndarray]:
    """The examples, with the columns of `Evidence`, and the table of counts to ship."""
    lang, labelled, parts, slots = job.lang, _labelled(job), [], [[] for _ in range(_FOLDS)]
    for name in at_hand(job, ITALIAN):
        lines, trees = texts_of(job, name), _trees(taught_words(job, name).select(_TREE).rows())
        rows = labelled.filter(source=name).with_columns(passage=pl.col("line") - 1)
        read = _read_attachments(job, name, lines)
        for fold, numbers in enumerate(np.array_split(np.arange(len(lines)), _FOLDS)):
            texts = [lines[number] for number in numbers]
            words = _tagged(texts, lang)
            slots[fold].append(counted_slots(words, lang))
            found = _candidates(texts, words, lang).with_columns(pl.col("passage") + int(numbers[0]))
            taught = _by_trees(found.join(read, on=_PLACE, how="anti"), trees, "teacher")
            for part in (taught, _by_readings(found, read), _by_labels(found, rows)):
                parts.append(part.with_columns(source=pl.lit(name), fold=fold))
            # A row that does not say its line is read in the fold that holds its phrase.
            here = (pl.col("source") == name) & pl.col("phrase").is_in(found["phrase"].implode())
            labelled = labelled.with_columns(fold=pl.coalesce("fold", pl.when(here).then(fold)))
    parts.append(_in_context(labelled.filter(pl.col("line").is_null()), lang))
    parts += [*_from_treebanks(job), _from_cases(job)]

    table = pl.concat(parts, how="diagonal_relaxed")
    places, fold = table["counts"].to_numpy(), table["fold"].to_numpy()
    total = sum(tally(np.concatenate(arrays)) for arrays in slots)
    counts = total[places]
    for number, arrays in enumerate(slots):
        counts[fold == number] -= tally(np.concatenate(arrays))[places[fold == number]]
    return table.with_columns(counts=scaled(counts)), scaled(total)


def _tagged(texts: Sequence[str], lang: Language) -> Words:
    return written_words(tag_passages([Passage("", "", None, 1, text) for text in texts], lang), lang)


def _candidates(texts: Sequence[str], words: Words, lang: Language) -> pl.DataFrame:
    """The candidates that reach the classifier, with their places and their evidence."""
    matches = candidates(words, lang, adjectives=True)
    matches = matches.filter(~names(matches, words))
    around = surroundings(matches, words)
    fixed = fixed_phrases(around, words, lang)
    first, last = words.table[matches["first"]], words.table[matches["last"]]
    spans = zip(first["passage"], first["start"], last["end"], strict=True)
    return first.select("passage", "start").with_columns(
        **gather_evidence(matches, around, fixed, words, lang)._asdict(),
        start2=last["start"],
        phrase=pl.Series([texts[passage][start:end] for passage, start, end in spans], dtype=pl.String),
        pattern=matches["pattern"],
        listed=overlaps(fixed),
    )


def _right(*verdicts: pl.Expr) -> pl.Expr:
    return pl.concat_arr(verdict.fill_null(False) for verdict in verdicts).alias("right")


def _by_trees(found: pl.DataFrame, trees: pl.DataFrame, origin: str) -> pl.DataFrame:
    """Label candidates by trees, whose `head` is the `start` of the word's head."""
    trees = trees.unique(["passage", "start"], keep="first", maintain_order=True)
    rows = found.join(trees.drop("head"), on=["passage", "start"], maintain_order="left").join(
        trees.rename({"start": "start2", "pos": "pos2"}), on=["passage", "start2"], maintain_order="left"
    )
    tags = pl.col("pos", "pos2")
    is_name = pl.any_horizontal(tags.str.contains("PROPN"))
    verdict = (
        pl.when(pl.all_horizontal(tags.str.contains("NOUN")))
        .then(pl.when(head=pl.col("start")).then(pl.lit(_ATTACHED)).otherwise(pl.lit("attachment")))
        .when(~is_name)
        .then(pl.lit("not-noun"))
    )
    return rows.with_columns(_by_syntax(verdict, is_name), origin=pl.lit(origin)).drop("pos", "pos2", "head")


def _by_readings(found: pl.DataFrame, read: pl.DataFrame) -> pl.DataFrame:
    rows, verdict = found.join(read, on=_PLACE, maintain_order="left"), pl.col("verdict")
    right = _by_syntax(verdict, verdict == "proper-noun")
    return rows.with_columns(right, origin=pl.lit("read")).drop("verdict")


def _by_syntax(verdict: pl.Expr, is_name: pl.Expr) -> pl.Expr:
    attached, listed = verdict == _ATTACHED, pl.col("listed")
    # Our table has no adjectives to teach with, and a phrase that admits one is seldom fixed.
    plain = ~pl.col("pattern").str.contains("A")
    return _right(
        attached & ~listed,
        attached & (listed | plain),
        verdict == "attachment",
        is_name,
        verdict == "not-noun",
    )


def _read_attachments(job: Job, name: str, lines: Sequence[str]) -> pl.DataFrame:
    """The `_PLACE` and `verdict` of the candidates of a text that were read. A trial has other lines."""
    rows = job.project.table(job.source("it-attachments")).filter(source=name)
    rows = rows.clear() if job.trial and name != _CASES else rows
    places = places_of(rows, lines).cast(pl.Int32)
    return rows.select("phrase", "verdict").hstack(places)


def _from_cases(job: Job) -> pl.DataFrame:
    texts = job.project.table(job.source(_CASES))["text"].to_list()
    found = _candidates(texts, _tagged(texts, job.lang), job.lang)
    return _by_readings(found, _read_attachments(job, _CASES, texts)).with_columns(source=pl.lit(_CASES))


def _by_labels(found: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
    rows = found.join(labelled.select(*_PLACE, "relation", "excluded"), on=_PLACE, maintain_order="left")
    reason, out = pl.col("excluded"), pl.col("relation") == "X"
    # The table calls an adverbial a fixed phrase, whether or not it depends on N1.
    allowed = {verdict: [verdict] for verdict in VERDICTS[1:]} | {
        "attachment": ["attachment", "fixed-phrase"]
    }
    right = _right(~out, *(out & reason.is_in(reasons).fill_null(True) for reasons in allowed.values()))
    return rows.with_columns(right, origin=pl.lit("labelled")).drop("relation")


def _labelled(job: Job) -> pl.DataFrame:
    """The rows of our table that have a context, which a verdict needs, or that are typed terms."""
    table = in_free_contexts(job).cast({"line": pl.Int32, "start": pl.Int32})
    is_placed = pl.col("line").is_not_null() | pl.col("left").is_not_null() | pl.col("right").is_not_null()
    return table.filter(is_placed | (pl.col("source") == "multiwordnet")).with_columns(
        fold=pl.lit(None, pl.Int32)
    )


def _in_context(rows: pl.DataFrame, lang: Language) -> pl.DataFrame:
    left = pl.col("left").fill_null("") + " "
    texts = rows.select(left + pl.col("phrase") + " " + pl.col("right").fill_null("")).to_series().to_list()
    rows = rows.with_columns(passage=pl.int_range(pl.len()), start=left.str.len_chars())
    rows = rows.cast({"passage": pl.Int32, "start": pl.Int32})
    found = _by_labels(_candidates(texts, _tagged(texts, lang), lang), rows)
    return found.hstack(rows.select("source", "fold")[found["passage"]])


def _from_treebanks(job: Job) -> Iterator[pl.DataFrame]:
    """The candidates that our own tagger finds in the treebanks' texts."""
    lang = job.lang
    for path in job.files(*TREEBANKS):
        passages = list(read_passages([path]))
        rows = [
            (number, word.start, word.pos, words[word.head].start if word.head >= 0 else -1)
            for number, words in enumerate(passage.words for passage in passages)
            for word in words
        ]
        forms = pl.Series([word.form for passage in passages for word in passage.words])
        trees = harmonized(_trees(rows).with_columns(form=forms), lang).select(_TREE)
        texts = [passage.text for passage in passages]
        found = _by_trees(_candidates(texts, _tagged(texts, lang), lang), trees, "treebank")
        yield found.with_columns(source=pl.lit(path.name.partition(".")[0]))


def _trees(rows: Sequence[tuple[int, int, str, int]]) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(_TREE, pl.Int32) | {"pos": pl.String}, orient="row")
