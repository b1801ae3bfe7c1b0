"""Times each feature through the command line, Python and HTTP, on a small and a large input, beside a peer.

    python benchmarks/speed.py SHARED [--scale]

Small is the sample text, and large the whole shared corpus. Times are the best of three, in milliseconds.
Python and HTTP have the lexicon open already. The ratio is the peer's time over Python's.
"""

import argparse
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import building
import httpx2
import neighbours
import polars as pl
from timing import command, lines_of, parsing_seconds, seconds

import lexicon
import queries
from lexicon.resources.languages import language

PHRASE, NOUN, CHAIN = "busto di granito", "casa", "chiusura della scuola del paese"
TABLE_ROWS = 50_000


@dataclass(frozen=True)
class Feature:
    """One job, as each interface asks for it. `peer` gives the seconds that another tool takes for it."""

    name: str
    arguments: tuple[object, ...]
    python: Callable[[], object]
    http: str | None = None
    peer: tuple[str, Callable[[], float]] | None = None


def features(built: lexicon.Lexicon, text: Path, lines: list[str], phrases: Path) -> Iterator[Feature]:
    """`text` is one file of the corpus, and `lines` all of it."""
    folder, entry = built.path, built.entries().row(0, named=True)
    own, listed = (
        text.read_text("utf-8").splitlines(),
        pl.read_csv(phrases, separator="\t")["phrase"].to_list(),
    )
    parse = "spaCy's parse", partial(parsing_seconds, own, every=len(own) // 2000 + 1)
    scan = (
        "a regular expression",
        lambda: seconds(lambda: [re.findall(r"\bcas[ae]\b", line) for line in lines]),
    )
    yield Feature("extract", ("extract", text, "--format", "tsv"), partial(lexicon.extract, text), peer=parse)
    yield Feature("tag", ("tag", text), lambda: sum(1 for _ in lexicon.tag(text)), peer=parse)
    yield Feature(
        f"classify {len(listed):,}",
        ("classify", "--input", phrases, "--format", "tsv"),
        partial(lexicon.classify, phrases),
        f"/api/classify?phrase={listed[0]}" if len(listed) == 1 else None,
        ("spaCy's parse", partial(parsing_seconds, listed, every=len(listed) // 5000 + 1)),
    )
    yield Feature(
        "show",
        ("show", folder, entry["phrase"]),
        lambda: built.articles(built.lookup(entry["phrase"])),
        f"/entry/{entry['key']}",
    )
    yield Feature("search", (), partial(built.search, "cas"), "/api/search?q=cas")
    stock = next(query.text for query in lexicon.stock_queries() if query.name == "nominals-of-noun")
    yield Feature(
        "query",
        ("query", folder, "nominals-of-noun"),
        lambda: list(built.query("nominals-of-noun").rows),
        f"/sparql?{httpx2.QueryParams(query=stock)}",
    )
    yield Feature(
        "neighbours",
        ("neighbours", PHRASE, "--lexicon", folder),
        partial(built.neighbours, PHRASE),
        f"/api/neighbours?phrase={PHRASE}",
    )
    yield Feature("concordance", ("concordance", folder, NOUN), partial(built.concordance, NOUN), peer=scan)
    if len(lines) > len(own):
        plain = "the paper's procedure", lambda: seconds(partial(built.senses, NOUN, method="plain"))
        yield Feature(
            "senses", ("senses", folder, NOUN), partial(built.senses, NOUN), f"/senses/{NOUN}", plain
        )
    yield Feature(
        "bracket", ("bracket", CHAIN, "--lexicon", folder), partial(lexicon.bracket, CHAIN, lexicon=built)
    )
    yield Feature(
        "paraphrase",
        ("paraphrase", PHRASE, "--lexicon", folder),
        partial(lexicon.paraphrase, PHRASE, lexicon=built),
    )
    yield Feature(
        "export, filtered",
        ("export", folder, "--min-confidence", 0.5),
        lambda: built.export(io.BytesIO(), min_confidence=0.5),
    )


def compare(built: lexicon.Lexicon, text: Path, lines: list[str], phrases: Path) -> None:
    print(f"\n{built.manifest.entries:,} entries")
    print(f"{'':20}{'command':>9}{'Python':>9}{'HTTP':>9}{'peer':>9}{'ratio':>8}")
    with (
        lexicon.serving(built.path) as url,
        httpx2.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):

        def get(path: str) -> None:
            client.get(path).raise_for_status()

        for feature in features(built, text, lines, phrases):
            ways = (
                partial(command, *feature.arguments) if feature.arguments else None,
                feature.python,
                partial(get, feature.http) if feature.http else None,
            )
            times = [way and seconds(way, tries=3) for way in ways]
            row = "".join(f"{taken * 1000:9,.0f}" if taken else " " * 9 for taken in times)
            if feature.peer:
                name, theirs = feature.peer[0], feature.peer[1]()
                row += f"{theirs * 1000:9,.0f}{theirs / times[1]:8.1f}  {name}"
            print(f"{feature.name:20}{row}".rstrip(), flush=True)


def main(shared: Path, scratch: Path, *, scale: bool) -> None:
    files, sample = building.corpus(shared), language("it").file("sample.txt")
    small = lexicon.build(sample, scratch / "small")
    costs = building.beside_spacy(files, scratch / "large")
    large = lexicon.Lexicon(scratch / "large")
    print(f"lexicon --help: {seconds(partial(command, '--help'), tries=3):.2f} s")

    one, many, news = scratch / "one.tsv", scratch / "many.tsv", scratch / "news.txt"
    one.write_text(f"phrase\n{PHRASE}\n", encoding="utf-8")
    large.entries().sample(TABLE_ROWS, seed=0).select("phrase").write_csv(many, separator="\t")
    news.write_text("\n".join(lines_of([file for file in files if "news" in file.name])), encoding="utf-8")
    compare(small, sample, sample.read_text("utf-8").splitlines(), one)
    compare(large, news, lines_of(files), many)

    print("\nWord similarity beside NLTK")
    neighbours.rate()
    print("\nThe news corpus's lexicon beside rdflib")
    queries.main(lexicon.build(news, scratch / "news").path)
    if scale:
        building.at_scale(files, large.path, costs)


if __name__ == "__main__":
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("shared", type=Path)
    options.add_argument("--scale", action="store_true")
    given = options.parse_args()
    with TemporaryDirectory() as folder:
        main(given.shared, Path(folder), scale=given.scale)
