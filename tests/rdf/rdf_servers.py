"""Real triple stores on loopback, and a proxy of our own that stands before one to add faults."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import httpx2

from lexicon.rdf.sparql import run_query

OXIGRAPH = Path(sys.executable).with_name("oxigraph")
ALL = "SELECT ?s ?p ?o { ?s ?p ?o }"
# Virtuoso's cap on an answer. Debian's is 10,000, and the sample lexicon has more triples than this.
CAP = 500
_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 8
[SPARQL]
ResultSetMaxRows = {cap}
"""


@dataclass
class Server:
    """`root` is the server's URL, and the next two are the paths of its services."""

    root: str
    store_path: str
    query_path: str
    login: str = ""
    has_sample: bool = False

    def store(self, root=None):
        return (root or self.root).replace("//", f"//{self.login}") + self.store_path

    def query(self, root=None):
        return (root or self.root) + self.query_path

    def held(self, graph):
        return set(run_query(self.query(), ALL, graph=graph).rows)

    def drafts(self):
        query = "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } FILTER (STRSTARTS(STR(?g), 'urn:uuid:')) }"
        return [graph for (graph,) in run_query(self.query(), query).rows]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def _running(words, ready, **options):
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        try:
            assert any(ready in line for line in process.stdout)
            threading.Thread(target=process.stdout.read, daemon=True).start()
            time.sleep(0.05)
            yield
        finally:
            process.kill()


@contextmanager
def oxigraph():
    address = f"127.0.0.1:{free_port()}"
    with _running([OXIGRAPH, "serve", "--bind", address], b"Listening"):
        yield Server(f"http://{address}", "/store", "/query")


@contextmanager
def virtuoso(folder):
    port = free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(sql=free_port(), http=port, cap=CAP))
    with _running(["virtuoso-t", "+foreground"], b"Server online", cwd=folder):
        # A new database has the user dba, with that password.
        yield Server(f"http://127.0.0.1:{port}", "/sparql-graph-crud-auth", "/sparql", "dba:dba@")


class Seen(NamedTuple):
    method: str
    path: str
    authorization: str | None
    body: bytes


@dataclass
class Proxy:
    """Passes each request on, unless `fault` gives a status or a response for it. `change` edits a reply."""

    url: str = ""
    seen: list = field(default_factory=list)
    fault: object = lambda request: None
    change: object = lambda request, body: body


@contextmanager
def proxy_of(server):
    front = Proxy()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            front.seen.append(request := Seen(self.command, self.path, self.headers["Authorization"], body))
            reply = front.fault(request)
            if isinstance(reply, int):  # it echoes the request, as some error pages do
                reply = httpx2.Response(
                    reply, headers={"Location": "/elsewhere"}, text=f"{self.path} {self.headers}"
                )
            elif reply is None:
                reply = client.request(self.command, self.path, content=body, headers=dict(self.headers))
            self.send_response(reply.status_code)
            for name, value in reply.headers.items():
                if name not in ("content-length", "content-encoding", "transfer-encoding", "connection"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(front.change(request, reply.content))

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer

        def log_message(self, *arguments):
            pass

    with (
        httpx2.Client(base_url=server.root, trust_env=False, headers={"Connection": "close"}) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener,
    ):
        front.url = f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield front
        listener.shutdown()
