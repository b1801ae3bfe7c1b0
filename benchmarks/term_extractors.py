"""Times `lexicon terms` from raw text beside textacy's TextRank, with the F1 of each against people's lists.

    pip install textacy
    python benchmarks/term_extractors.py SHARED

Both times include loading the models. textacy's list is cut where its F1 is best, which a user could not do.
"""

import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from terms import CORPORA, f1, listed, plain
from timing import command, lines_of, parser, seconds

import lexicon


def textacy_terms(corpus: Path, lang: str) -> list[str]:
    """The multiword terms of each paragraph, by their summed scores."""
    from textacy.extract.keyterms import textrank

    scores = Counter[str]()
    for paragraph in parser(lang).pipe(lines_of([corpus])):
        scores.update(dict(textrank(paragraph, normalize="lower", topn=1.0)))
    return [term for term, _ in scores.most_common() if " " in term]


def compare(shared: Path, name: str, folder: Path) -> None:
    corpus, lang = shared / f"terms/{name}.jsonl.gz", CORPORA[name]
    gold = plain("|".join((shared / f"terms/{name}.terms.txt").read_text(encoding="utf-8").splitlines()))
    ours = seconds(partial(command, "build", corpus, "-o", folder, "--lang", lang, "--no-store"))
    ours += seconds(partial(command, "terms", folder))
    start = perf_counter()
    ranked = subprocess.check_output([sys.executable, __file__, corpus, lang], text=True).splitlines()
    theirs = perf_counter() - start
    best = max(f1(plain("|".join(ranked[:cut])), gold) for cut in range(50, len(ranked) + 50, 50))
    own = f1(listed(lexicon.Lexicon(folder)), gold)
    print(f"{name:12} F1 {own:.2f} in {ours:.1f} s; textacy {best:.2f} in {theirs:.1f} s")


if __name__ == "__main__":
    if len(sys.argv) == 3:  # the peer runs as a process of its own, as we do
        print("\n".join(textacy_terms(Path(sys.argv[1]), sys.argv[2])))
    else:
        for each in CORPORA:
            with TemporaryDirectory() as scratch:
                compare(Path(sys.argv[1]), each, Path(scratch))
