"""Times each stock query on our store and in rdflib's memory store, and the writing of Turtle by both.

    python benchmarks/queries.py TURTLE [ENTRIES]

ENTRIES is a Parquet file of the same lexicon's entries. rdflib needs over a kilobyte for each triple.
"""

import io
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import rdflib
from pyoxigraph import Store

from lexicon.rdf.sparql import run_query, stock_queries
from lexicon.rdf.store import load_store, open_store
from lexicon.rdf.turtle import About, write_turtle
from lexicon.resources.languages import language
from lexicon.resources.wordnet import wordnet


def seconds(work: Callable[[], object], *, tries: int = 1) -> float:
    """The least CPU time of some tries."""
    times = []
    for _ in range(tries):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    we, they = seconds(ours, tries=2), seconds(theirs)
    print(
        f"{name:26} {we * 1000:8.1f} ms   rdflib {they * 1000:8.0f} ms   {they / we:6.1f} times", flush=True
    )


def compare_queries(store: Store, graph: rdflib.Graph) -> None:
    graph.query("ASK {}")  # rdflib builds its parser on first use
    for stock in (stock for stock in stock_queries() if stock.is_portable):
        compare(
            stock.name,
            lambda text=stock.text: list(run_query(store, text).rows),
            lambda text=stock.text: list(graph.query(text)),
        )


def main(turtle: Path, entries: Path | None = None) -> None:
    graph = rdflib.Graph().parse(turtle, format="turtle")
    print(f"{len(graph):,} triples")
    with TemporaryDirectory() as folder:
        load_store(turtle, Path(folder, "store"))
        compare_queries(open_store(Path(folder, "store")), graph)
    if entries:
        lang = language("it")
        about = About(wordnet=wordnet(lang), inventory=lang.inventory)
        ours = partial(write_turtle, io.BytesIO(), [pl.read_parquet(entries)], about)
        compare("writing Turtle", ours, partial(graph.serialize, io.BytesIO(), format="turtle"))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
