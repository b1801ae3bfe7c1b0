"""Times each stock query on our store and in rdflib's memory store, and the writing of Turtle by both.

    python benchmarks/queries.py DIR

rdflib needs over a kilobyte for each triple.
"""

import io
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rdflib
from pyoxigraph import Store
from timing import seconds

import lexicon
from lexicon.rdf.sparql import run_query
from lexicon.rdf.stock import stock_queries
from lexicon.rdf.turtle import write_turtle
from lexicon.views.stores import store_of
from lexicon.views.turtle import batches

PATIENCE = 45


def _give_up(*where: object) -> None:
    raise TimeoutError


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    """rdflib is stopped after `PATIENCE` seconds: it reads some queries as a cross product."""
    we = seconds(ours, tries=2)
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(PATIENCE)
    try:
        they, bound = seconds(theirs), ""
    except TimeoutError:
        they, bound = PATIENCE, " or more"
    finally:
        signal.alarm(0)
    times = f"{we * 1000:8.1f} ms   rdflib {they * 1000:8.0f} ms   {they / we:6.1f} times{bound}"
    print(f"{name:26} {times}", flush=True)


def compare_queries(store: Store, graph: rdflib.Graph) -> None:
    graph.query("ASK {}")  # rdflib builds its parser on first use
    for stock in (stock for stock in stock_queries() if stock.is_portable):
        compare(
            stock.name,
            lambda text=stock.text: list(run_query(store, text).rows),
            lambda text=stock.text: list(graph.query(text)),
        )


def main(folder: Path) -> None:
    built = lexicon.Lexicon(folder)
    graph, snapshot = rdflib.Graph().parse(folder / "lexicon.ttl"), built.snapshot()
    print(f"{len(graph):,} triples")
    compare_queries(store_of(snapshot), graph)
    compare(
        "writing Turtle",
        lambda: write_turtle(io.BytesIO(), batches(snapshot), snapshot.about),
        partial(graph.serialize, io.BytesIO(), format="turtle"),
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
