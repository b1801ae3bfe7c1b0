"""The running text that models learn from. All of it allows commercial use."""

import html
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lexicon
from lexicon.errors import ResourceError
from lexicon.resources.cache import cached
from lexicon.resources.framenet import CORPUS
from lexicon.resources.languages import Language
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.wordnet import synsets
from lexicon.senses.induction.index import Index
from lexicon.text.passages import Passage
from lexicon.text.readers import read_passages
from training.job import Job
from training.recipes import Source, digest
from training.semcor import running_text, semcor_files, tagged_words

_TRIAL_PASSAGES = 200
# Each Italian text, and the share of its lines that the teacher reads: one in so many.
ITALIAN = {
    "news": 1,
    "parliament": 4,
    "novels": 16,
    "manual": 3,
    "waste": 1,
    "clinic-it": 1,
    "agronomy-it": 1,
    "accounting-it": 3,
    "statistics-it": 5,
    "networks-it": 3,
}
ENGLISH = ("framenet", "semcor", "manual-en", "accounting-en", "astronomy-en", "chemistry-en", "mechanics-en")
ENGLISH += ("economics-en", "politics-en", "networks-en", "clinic-en", "sailing-en")
# ISDT and VIT are for scoring, and are never read here.
TREEBANKS = ("markit", "parlamint", "pud")


def at_hand(job: Job, names: Iterable[str]) -> list[str]:
    """The sources that this run reads. A trial downloads no Debian package."""
    return [name for name in names if not (job.trial and job.source(name).debian)]


def texts_of(job: Job, name: str) -> list[str]:
    """The lines of a corpus, blank ones too, or the paragraphs of any other source."""
    if job.source(name).corpus:
        return job.lines(name)
    return job.few([passage.text for passage in field_passages(job, name, job.lang)], _TRIAL_PASSAGES)


def field_passages(job: Job, name: str, lang: Language) -> list[Passage]:
    """The paragraphs of one of the recipe's sources, each on one line."""
    source = job.source(name)

    def numbered(texts: Iterable[str]) -> list[Passage]:
        return [Passage(name, "", None, number, text) for number, text in enumerate(texts, 1)]

    if source.table:
        found = numbered(job.project.table(source)["text"])
    elif source.corpus:
        found = numbered(job.lines(name))
    elif source.release:
        found = numbered(english_texts(job, name))
    else:
        files = _debian_files(source) if source.debian else job.files(name)
        found = list(read_passages(files, lang=lang.code))
    return [
        passage._replace(text=text, words=None)
        for passage in found
        if (text := " ".join(passage.text.split()))
    ]


def _debian_files(source: Source) -> list[Path]:
    package = str(source.debian)

    def unpack(draft: Path) -> None:
        try:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=draft, check=True)
            subprocess.run(["dpkg-deb", "--extract", next(draft.glob("*.deb")), draft / "all"], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise ResourceError(f"{source.name} needs apt-get and Debian 12's {package}: {error}") from error
        for number, file in enumerate(sorted((draft / "all").glob(source.paths))):
            file.rename(draft / f"text-{number:04}-{file.name}")
        shutil.rmtree(draft / "all")
        next(draft.glob("*.deb")).unlink()

    name = f"debian-{source.name}-{digest([package.encode(), source.paths.encode()])}"
    return sorted(cached(name, unpack).glob("text-*"))


def english_texts(job: Job, name: str) -> list[str]:
    """The samples, glosses or sentences of one of NLTK's sources."""
    if name == "semcor":
        return [running_text(tagged_words(file)) for file in job.few(semcor_files(), 4)]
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
        for name in at_hand(job, names):
            (folder := Path(scratch, name)).mkdir()
            gap = "\n" if job.source(name).corpus else "\n\n"
            (folder / f"{name}.txt").write_text(gap.join(texts_of(job, name)), encoding="utf-8")
        yield Path(scratch)


def corpus_entries(job: Job) -> pl.DataFrame:
    """The first occurrence of each entry of the Italian corpora."""
    with corpus_folder(job, list(ITALIAN)) as corpus:
        return lexicon.extract(corpus, lang=job.lang.code, patterns="paper", jobs=1).unique(
            "key", keep="first", maintain_order=True
        )


@contextmanager
def indexed(job: Job) -> Iterator[Index]:
    """The index of the language's texts."""
    with (
        corpus_folder(job, {"it": list(ITALIAN), "en": ENGLISH}[job.lang.code]) as corpus,
        TemporaryDirectory() as scratch,
    ):
        # Only the index is wanted, so few entries need be interpreted and written.
        options = {"lang": job.lang.code, "store": False, "min_frequency": 1 if job.trial else 50, "jobs": 1}
        built = lexicon.build(corpus, Path(scratch, "out"), patterns="paper", **options)
        yield built.snapshot().index
