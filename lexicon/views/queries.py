"""SPARQL on the stores of one or more snapshots."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from lexicon.rdf.sparql import Result, run_query
from lexicon.rdf.stock import query_text, stock_queries
from lexicon.views.snapshot import Snapshot
from lexicon.views.sparql_functions import sparql_functions
from lexicon.views.stores import store_of


def query_snapshots(
    snapshots: Sequence[Snapshot], query: str | Path, bindings: Mapping[str, str], graph: str | None = None
) -> Result:
    """Run a query on the triples of all the snapshots. A stock query takes its `phrase` in any form."""
    text = query_text(query)  # a mistake in the name should not wait for a store to load
    store, functions = store_of(snapshots[0], snapshots[1:]), sparql_functions(lambda: snapshots[0])
    result = run_query(store, text, bindings=bindings, graph=graph, functions=functions)
    name = next((name for name in bindings if name.lstrip("?$") == "phrase"), None)
    if name is None or all(text != stock.text for stock in stock_queries()):
        return result
    if (first := next(result.rows, None)) is not None:
        return Result(result.columns, chain([first], result.rows))
    # Only a phrase that gave nothing as typed pays for the tables.
    from lexicon.views.catalogue import Catalogue

    for snapshot in snapshots:
        bindings = {**bindings, name: Catalogue(snapshot).canonical_form(bindings[name])}
    return run_query(store, text, bindings=bindings, graph=graph, functions=functions)
