"""A query's rows, as a worker sends them for a page or a spreadsheet."""

import json
from dataclasses import dataclass

from lexicon.rdf.sparql import Value
from lexicon.web.pool import Reply


@dataclass(frozen=True)
class Table:
    """The first rows of `total`."""

    columns: tuple[str, ...]
    rows: list[tuple[Value, ...]]
    total: int
    is_graph: bool


def table(reply: Reply) -> Table:
    """Read a reply in the format `worker.ROWS`."""
    columns, *rows = (tuple(json.loads(line)) for line in reply.body.splitlines())
    return Table(columns, rows, len(rows) + reply.left_out, reply.is_graph)
