"""`query`: SPARQL on a lexicon's folder, or on an endpoint."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexicon.errors import InputError
from lexicon.rdf.sparql import Result, is_url, run_query
from lexicon.views.queries import query_snapshots
from lexicon.views.snapshot import snapshot_of


def query(
    source: str | Path,
    query: str | Path,
    bindings: Mapping[str, str] | None = None,
    *,
    graph: str | None = None,
    others: Iterable[str | Path] = (),
) -> Result:
    """Run SPARQL on a lexicon's folder, or on an endpoint.

    Args:
        source: The folder, or the endpoint's URL.
        query: A stock query's name, a file, or SPARQL text.
        bindings: A value for some of the query's variables, by name.
        graph: The named graph that holds the lexicon.
        others: The folders of more lexicons, which a query on a folder also sees.

    Returns:
        The columns and the rows.

    Raises:
        QueryError: The query is malformed or refused, a binding does not fit it, or the store fails.
        InputError: The lexicon is missing or damaged.
    """
    if is_url(source):
        if others:
            raise InputError(
                "an endpoint cannot see a folder: publish both lexicons, and name both with FROM"
            )
        return run_query(source, query, bindings=bindings, graph=graph)
    snapshots = [snapshot_of(folder) for folder in (source, *others)]
    return query_snapshots(snapshots, query, bindings or {}, graph)
