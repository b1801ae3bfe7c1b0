"""Times a build beside spaCy's parser, and again on ten times the text.

    python benchmarks/building.py SHARED [--scale] [--every N]

spaCy parses one line in N (8 by default; 1 takes minutes) in two processes, and its time is scaled up.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import lines_of, parsing_seconds, watched

import lexicon

COPIES = 10


def report(name: str, folder: Path, taken: float, memory: float, remark: str) -> None:
    manifest = lexicon.Lexicon(folder).manifest
    size = f"{manifest.words:11,} words {manifest.entries:9,} entries"
    print(f"{name:24}{size} {taken:6.1f} s {memory:5.2f} GB   {remark}", flush=True)


def beside_spacy(files: list[Path], folder: Path, every: int = 8) -> dict[str, tuple[float, float]]:
    """Build `folder` afresh with and without its store. Gives the seconds and memory of each way."""
    peer = parsing_seconds(lines_of(files), every=every, processes=2)
    print(f"{'spaCy, only parsing':60}{peer:6.1f} s")
    costs = {}
    for option, output in (("--no-store", folder.with_name("turtle")), ("--store", folder)):
        costs[option] = taken, memory = watched("build", *files, "-o", output, option)
        report(f"build {option}", output, taken, memory, f"{peer / taken:.1f} times spaCy's rate")
    return costs


def multiplied(files: list[Path], built: Path, folder: Path) -> Path:
    """Ten copies of the text. In nine, nouns with the same ending change places, which makes new nominals."""
    text, entries = "\n".join(lines_of(files)), lexicon.Lexicon(built).entries()
    endings = defaultdict(list)
    for noun in sorted({*entries["n1"], *entries["n2"]}):
        if len(noun) > 5:  # short nouns are often other words too
            endings[noun[-2:]].append(noun)
    pieces = re.split(r"(\w{6,})", text)
    folder.mkdir()
    for copy in range(COPIES):
        generator = random.Random(copy)
        swaps = {
            a: b
            for nouns in endings.values()
            for a, b in zip(nouns, generator.sample(nouns, len(nouns)), strict=True)
        }
        changed = "".join(swaps.get(piece, piece) for piece in pieces) if copy else text
        (folder / f"{copy}.txt").write_text(changed, encoding="utf-8")
    return folder


def at_scale(files: list[Path], built: Path, costs: dict[str, tuple[float, float]]) -> None:
    texts = multiplied(files, built, built.with_name("texts"))
    for option, (small_time, small_memory) in costs.items():
        output = built.with_name(f"large{option}")
        taken, memory = watched("build", texts, "-o", output, option)
        growth = f"{taken / small_time:.1f} times the time, {memory / small_memory:.2f} times the memory"
        report(f"{COPIES} times, {option}", output, taken, memory, growth)


def corpus(shared: Path) -> list[Path]:
    return sorted((shared / "italian" / "corpus").glob("*.txt.gz"))


if __name__ == "__main__":
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("shared", type=Path)
    options.add_argument("--scale", action="store_true")
    options.add_argument("--every", type=int, default=8)
    given = options.parse_args()
    with TemporaryDirectory() as scratch:
        measured = beside_spacy(corpus(given.shared), Path(scratch, "lexicon"), given.every)
        if given.scale:
            at_scale(corpus(given.shared), Path(scratch, "lexicon"), measured)
