"""Times a build beside spaCy's parser, in each language; then adding a page, and ten times the text.

    python benchmarks/building.py SHARED [--scale] [--every N]

With --scale, one file of the Italian corpus is built, and then ten times as much.
spaCy parses one line in N (8 by default; 1 takes minutes) in two processes, and its time is scaled up.
"""

import argparse
import random
import re
from collections import defaultdict
from functools import partial
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import command, lines_of, parsing_seconds, seconds, watched

import lexicon

COPIES = 10
ENGLISH = (
    "pairs/gimp-en.jsonl.gz",
    *(f"terms/{name}.jsonl.gz" for name in ("wind", "dressage", "corruption")),
)


def report(name: str, folder: Path, taken: float, memory: float, remark: str) -> None:
    manifest = lexicon.Lexicon(folder).manifest
    size = f"{manifest.words:11,} words {manifest.entries:9,} entries"
    disk = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
    print(f"{name:24}{size} {taken:6.1f} s {memory:5.2f} GB {disk:6,.0f} MB on disk   {remark}", flush=True)


def beside_spacy(
    files: list[Path], folder: Path, every: int = 8, lang: str = "it"
) -> dict[str, tuple[float, float]]:
    """Build `folder` afresh with and without its store. Gives the seconds and memory of each way."""
    peer = parsing_seconds(lines_of(files), every=every, processes=2, lang=lang)
    print(f"{'spaCy, only parsing':60}{peer:6.1f} s")
    costs = {}
    for option, output in (("--no-store", folder.with_name(f"{folder.name}-turtle")), ("--store", folder)):
        costs[option] = taken, memory = watched("build", *files, "-o", output, option, "--lang", lang)
        report(f"build {option}", output, taken, memory, f"{peer / taken:.1f} times spaCy's rate")
    return costs


def add_a_page(text: Path, folder: Path, whole: float) -> None:
    """Add the first 500 words of a text, and ask a query. `whole` is the time of the lexicon's build."""
    page = folder.with_name("page.txt")
    page.write_text(" ".join(" ".join(lines_of([text])).split()[:500]), encoding="utf-8")
    taken, memory = watched("build", page, "--add", "-o", folder)
    taken += seconds(partial(command, "query", folder, "nominals-of-noun"))
    report("--add, and a query", folder, taken, memory, f"{taken / whole:.2f} of the build's time")


def time_queries(folder: Path) -> None:
    """Each stock query as a whole command."""
    times = {
        each.name: seconds(partial(command, "query", folder, each.name)) for each in lexicon.stock_queries()
    }
    print(
        ", ".join(f"{name} {taken:.2f} s" for name, taken in sorted(times.items(), key=itemgetter(1))),
        flush=True,
    )


def multiplied(files: list[Path], built: Path, folder: Path) -> Path:
    """Ten copies of the text. In nine, nouns with the same ending change places, which makes new nominals."""
    text, entries = "\n".join(lines_of(files)), lexicon.Lexicon(built).entries()
    endings = defaultdict(list)
    for noun in sorted({*entries["n1"], *entries["n2"]} - {None}):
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
        files, built = corpus(given.shared), Path(scratch, "it")
        if given.scale:
            files = [file for file in files if file.name.startswith("wikipedia")]
            at_scale(files, built, beside_spacy(files, built, given.every))
        else:
            whole, _ = beside_spacy(files, built, given.every)["--store"]
            time_queries(built)
            add_a_page(given.shared / "terms/waste-dev.jsonl.gz", built, whole)
            beside_spacy([given.shared / name for name in ENGLISH], Path(scratch, "en"), 2, "en")
