"""Writes the English text on which sense induction is measured: python -m benchmarks.english_corpus FOLDER

Reuters-21578 is for research, and the Brown Corpus for non-commercial use. They are only scored on.
"""

import re
import sys
from pathlib import Path

from lexicon.resources.packages import nltk_corpus
from training.corpora import english_texts
from training.job import Job
from training.recipes import Project


def brown_text(file: Path) -> str:
    """A sample as running text, without its tags."""
    text = " ".join(word.rpartition("/")[0] for word in file.read_text().split())
    return re.sub(r" ([,.;:?!)])", r"\1", text).replace("`` ", '"').replace(" ''", '"')


if __name__ == "__main__":
    subcorpora = {
        "reuters": [file.read_text("latin-1") for file in sorted(nltk_corpus("reuters").glob("t*/*"))],
        "brown": map(brown_text, sorted(nltk_corpus("brown").glob("c[a-r][0-9][0-9]"))),
        "framenet": english_texts(Job(Project(), Project().recipe("en/induction")), "framenet"),
    }
    for name, texts in subcorpora.items():
        (folder := Path(sys.argv[1], name)).mkdir(parents=True)
        (folder / f"{name}.txt").write_text("\n\n".join(texts), encoding="utf-8")
