"""One more decision and the next query, with no earlier decisions and with 50,000.

python benchmarks/decisions.py LEXICON [DECISIONS]

It works on a copy. Each measure is made in a process of its own, whose peak memory it gives.
"""

import itertools
import random
import resource
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import lexicon

_TRIES = 40


def fill(folder: Path, count: int) -> None:
    """Write a sheet of confirmations, rejections and new relations, and have the store take it in."""
    built, chance = lexicon.Lexicon(folder), random.Random(0)
    keys = built.entries()["key"].unique().sort().to_list()
    chance.shuffle(keys)
    cells = (
        ["confirm\t"] * 14 + ["reject\t"] * 3 + [f"\t{relation}" for relation in built.manifest.relations[:3]]
    )
    rows = (f"{key}\t{chance.choice(cells)}\n" for key in itertools.islice(itertools.cycle(keys), count))
    (folder / "corrections.tsv").write_text("phrase\taction\trelation\n" + "".join(rows), encoding="utf-8")
    started = time.perf_counter()
    built.query("relations-by-preposition").to_polars()
    print(
        f"a sheet of {count:,} rows, taken in once: {time.perf_counter() - started:.1f} s, {_peak():.2f} GB"
    )


def measure(folder: Path, keys: list[tuple[str, str]]) -> None:
    built = lexicon.Lexicon(folder)

    def in_the_sheet(key: str) -> None:
        with (folder / "corrections.tsv").open("a", encoding="utf-8") as sheet:
            sheet.write(f"{key}\tconfirm\n")

    ways: dict[str, Callable[[str], object]] = {
        "confirm": lambda key: built.correct(key, "confirm"),
        "reject": lambda key: built.correct(key, "reject"),
        "a new relation": lambda key: built.correct(key, relation=built.manifest.relations[0]),
        "a row in the sheet": in_the_sheet,
    }
    entries = iter(keys)
    for name, decide in ways.items():
        times = []
        for key, noun in itertools.islice(entries, _TRIES):
            started = time.perf_counter()
            decide(key)
            built.query("nominals-of-noun", noun=noun).to_polars()
            times.append(time.perf_counter() - started)
        print(
            f"  {name}: median {statistics.median(times):.2f} s, longest but the first {max(times[1:]):.2f} s"
        )
    print(f"  peak {_peak():.2f} GB")


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _apart(work: Callable[..., None], *arguments: object) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(work, *arguments).result()


def main(source: str, count: str = "50000") -> None:
    entries = lexicon.Lexicon(source).entries().filter(sense=1).sort("key")
    keys = entries.sample(4 * _TRIES, seed=0, shuffle=True).select("key", "n2").rows()
    for earlier in 0, int(count):
        with TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(source, Path(scratch, "copy")))
            print(f"{len(entries):,} entries, {earlier:,} earlier decisions", flush=True)
            if earlier:
                _apart(fill, folder, earlier)
            _apart(measure, folder, keys)


if __name__ == "__main__":
    main(*sys.argv[1:])
