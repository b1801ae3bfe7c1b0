"""A process that answers queries for the pool. Oxigraph cannot cancel one, but a process can be killed.

It reads each job as a line of JSON, and writes a line of JSON with the body's `length`, then the body.
"""

import faulthandler
import io
import json
import os
import re
import signal
import sys
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, serialize

from lexicon.building.folder import Folder
from lexicon.errors import LexiconError, QueryError
from lexicon.rdf.guards import check_query, refuse_service
from lexicon.rdf.sparql import LocalSource, result_of
from lexicon.rdf.store import open_store
from lexicon.views.snapshot import Snapshot
from lexicon.views.sparql_functions import sparql_functions

# Our own format for pages: a line of JSON for the columns, then one for each row.
ROWS = "application/x-ndjson"
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


class Job(TypedDict):
    """`types` has the media type for solutions, then for triples; None if the client takes none.

    `dataset` has the default graphs, then the named ones. `rows` is the most that `ROWS` gives.
    """

    folder: str
    store: str
    query: str
    dataset: tuple[list[str], list[str]] | None
    types: tuple[str | None, str | None]
    rows: int | None
    seconds: float
    size: int


class _Refusal(Exception):
    """An HTTP status, and the reason."""


class _Body(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            advice = "add a LIMIT, or use `lexicon query` or `lexicon export`"
            raise _Refusal(422, f"the result is past the size limit of {self._limit / 1e6:g} MB: {advice}")
        return super().write(data)


@lru_cache(maxsize=1)
def _opened(path: str, inode: int) -> LocalSource:
    return LocalSource(open_store(path))


def _answer(job: Job) -> tuple[dict[str, Any], bytes]:
    outline = check_query(job["query"])
    source = _opened(job["store"], Path(job["store"]).stat().st_ino)
    query = source.localized(outline, job["dataset"])
    if query.text != outline.text:  # the guards must see the very text that runs
        check_query(query.text)
    refuse_service(query.text)

    folder = Folder(Path(job["folder"]))

    @cache
    def snapshot() -> Snapshot:
        return Snapshot.now(folder)

    written = _written(source.answer(query, sparql_functions(snapshot)), job, source.prefixes)
    # If a build took its files away, nl:neighbour failed, and SPARQL hides a function's failure.
    if snapshot.cache_info().misses and folder.manifest().build not in Path(job["store"]).parts:
        raise OSError("the lexicon was built again during the query")
    return written


def _written(answer: Any, job: Job, prefixes: dict[str, str]) -> tuple[dict[str, Any], bytes]:
    is_graph = isinstance(answer, QueryTriples)
    if (kind := job["types"][is_graph]) is None:
        formats = "Turtle, N-Triples, JSON-LD or RDF/XML" if is_graph else "JSON, XML, CSV or TSV"
        raise _Refusal(406, f"the result can be given as {formats}, and the request takes none of them")
    head, body = {"status": 200, "type": kind, "is_graph": is_graph}, _Body(job["size"])
    if kind == ROWS:
        result = result_of(answer)
        for cells in chain([result.columns], islice(result.rows, job["rows"])):
            body.write(json.dumps(cells).encode() + b"\n")
        head["left_out"] = sum(1 for _ in result.rows)
    elif is_graph:
        named = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
        serialize(answer, body, RdfFormat.from_media_type(kind), prefixes=named)
    else:
        answer.serialize(body, QueryResultsFormat.from_media_type(kind))
    # XML cannot hold most control characters, even escaped.
    return head, _NOT_XML.sub("\ufffd".encode(), body.getvalue()) if kind.endswith("xml") else body.getvalue()


def _reply(job: Job) -> tuple[dict[str, Any], bytes]:
    try:
        return _answer(job)
    except _Refusal as refusal:
        return {"status": refusal.args[0]}, refusal.args[1].encode(errors="replace")
    except QueryError as error:
        return {"status": 400}, str(error).encode()
    except (SyntaxError, RuntimeError, ValueError) as error:
        return {"status": 400}, f"the query failed: {' '.join(str(error).split())[:200]}".encode()
    except (LexiconError, OSError) as error:
        _opened.cache_clear()
        return {"status": 503}, f"the store cannot be read: {error}".encode()


def main(jobs: BinaryIO, replies: BinaryIO) -> None:
    """Answer jobs until the server closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    replies.write(b"ready\n")
    replies.flush()
    with Path(os.devnull).open("w") as nowhere:
        for line in jobs:
            job = json.loads(line)
            # If the server itself is killed, a runaway query must still end.
            faulthandler.dump_traceback_later(job["seconds"] + 5, exit=True, file=nowhere)
            head, body = _reply(job)
            faulthandler.cancel_dump_traceback_later()
            replies.writelines([json.dumps({**head, "length": len(body)}).encode(), b"\n", body])
            replies.flush()


if __name__ == "__main__":
    main(sys.stdin.buffer, sys.stdout.buffer)
