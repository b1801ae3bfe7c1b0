"""Times `annotate` beside spaCy's parser: on one sentence at a time, and on a long text.

python benchmarks/annotating.py SHARED
"""

import sys
from functools import partial
from pathlib import Path
from statistics import median

from timing import lines_of, parser, parsing_seconds, seconds

import lexicon

SENTENCES = 40

if __name__ == "__main__":
    lines = lines_of([Path(sys.argv[1], "italian", "corpus", "wikipedia.txt.gz")])
    sentences = [line for line in lines if 60 < len(line) < 200][:SENTENCES]
    lexicon.annotate(sentences)
    ours, theirs = (
        1000 * median(seconds(partial(work, sentence)) for sentence in sentences)
        for work in (lexicon.annotate, parser())
    )
    print(f"One sentence, warm: {ours:.0f} ms, and spaCy's parse {theirs:.0f} ms")
    text, peer = "\n\n".join(lines), parsing_seconds(lines, every=8, processes=2)
    taken = seconds(lambda: lexicon.annotate(text))
    print(f"{len(text.split()):,} words: {taken:.1f} s, {peer / taken:.1f} times spaCy's rate")
