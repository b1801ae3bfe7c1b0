"""The running text that models learn from. English is NLTK's, and Italian is under DATA."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lexicon
from lexicon.resources.framenet import CORPUS
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.wordnet import synsets
from lexicon.senses.induction.index import Index
from training.job import Job

# Each Italian corpus, and the share of its lines that a teacher reads: one in so many.
ITALIAN = {"news": 1, "wikipedia": 1, "parliament": 1, "novels": 6, "medicine": 2, "manual": 2}
# ISDT and VIT are for scoring, and are never read here.
TREEBANKS = ("markit", "parlamint", "partut", "postwita", "pud")


def reuters_files(job: Job) -> list[Path]:
    return job.few(sorted(nltk_corpus("reuters").glob("t*/*")), 100)


def brown_files(job: Job) -> list[Path]:
    return job.few(sorted(nltk_corpus("brown").glob("c[a-r][0-9][0-9]")), 4)


def reuters_text(file: Path) -> str:
    """A story. Its first line is its headline."""
    return file.read_text(encoding="latin-1")


def brown_text(file: Path) -> str:
    """A sample as running text, without its tags."""
    text = " ".join(word.rpartition("/")[0] for word in file.read_text().split())
    return re.sub(r" ([,.;:?!)])", r"\1", text).replace("`` ", '"').replace(" ''", '"')


def english_texts(job: Job, name: str) -> list[str]:
    """The stories, samples, glosses or sentences of one of the English sources."""
    if name == "reuters":
        return list(map(reuters_text, reuters_files(job)))
    if name == "brown":
        return list(map(brown_text, brown_files(job)))
    if name == "wordnet":
        return job.few(synsets()["gloss"]).to_list()
    files = sorted(file for part in ("lu", "fulltext") for file in (nltk_corpus(CORPUS) / part).glob("*.xml"))
    found = {
        text
        for file in job.few(files, 30)
        for text in re.findall(rb"<text>([^<]*)</text>", file.read_bytes())
    }
    return sorted({html.unescape(text.decode()) for text in found})


@contextmanager
def corpus_folder(job: Job, names: Sequence[str]) -> Iterator[Path]:
    """A scratch folder with a subcorpus for each source. WordNet gives glosses, and FrameNet sentences."""
    with TemporaryDirectory() as scratch:
        for name in names:
            (folder := Path(scratch, name)).mkdir()
            files = job.files(name)
            text = "\n".join(job.lines(name)) if files else "\n\n".join(english_texts(job, name))
            (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        yield Path(scratch)


def corpus_entries(job: Job) -> pl.DataFrame:
    """The first occurrence of each entry of the Italian corpora."""
    with corpus_folder(job, list(ITALIAN)) as corpus:
        return lexicon.extract(corpus, lang=job.lang.code, patterns="paper", jobs=1).unique(
            "key", keep="first", maintain_order=True
        )


def induction_corpus(job: Job) -> Sequence[str]:
    """The sources on which a language's induction is trained and measured."""
    return {"it": tuple(ITALIAN), "en": ("reuters", "brown", "framenet")}[job.lang.code]


@contextmanager
def indexed(job: Job) -> Iterator[Index]:
    """The index of the `induction_corpus`."""
    with corpus_folder(job, induction_corpus(job)) as corpus, TemporaryDirectory() as scratch:
        # Only the index is wanted, so few entries need be interpreted and written.
        options = {"lang": job.lang.code, "store": False, "min_frequency": 1 if job.trial else 50, "jobs": 1}
        built = lexicon.build(corpus, Path(scratch, "out"), patterns="paper", **options)
        yield built.snapshot().index
