"""Writes the English text of NLTK's data, a subcorpus to a folder: python -m training.english_text FOLDER"""

import html
import re
import sys
from pathlib import Path

from lexicon.resources.framenet import CORPUS
from lexicon.resources.packages import nltk_corpus
from training.tagger_english import brown_files, texts


def framenet_sentences() -> list[str]:
    """The sentences that FrameNet annotates, each once."""
    files = [file for part in ("lu", "fulltext") for file in (nltk_corpus(CORPUS) / part).glob("*.xml")]
    found = {text for file in files for text in re.findall(rb"<text>([^<]*)</text>", file.read_bytes())}
    return sorted({html.unescape(text.decode()) for text in found})


def main() -> None:
    subcorpora = {
        "reuters": [file.read_text("latin-1") for file in sorted(nltk_corpus("reuters").glob("t*/*"))],
        "brown": list(texts())[-len(brown_files()) :],
        "framenet": framenet_sentences(),
    }
    for name, passages in subcorpora.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.txt").write_text("\n\n".join(passages), encoding="utf-8")


if __name__ == "__main__":
    main()
