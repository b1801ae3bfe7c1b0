"""Loads `lexicon serve` with 16 clients on loopback, and gives the latency of each kind of request.

    python benchmarks/serving.py DIR [SECONDS] [-- COMMAND...]

It starts the server itself. Each client asks again as soon as it has an answer, about a random entry.
The peer, in the same run, is that server sending a static file. COMMAND starts a quarter of the way in:
give a `lexicon build` of DIR, to see that a rebuild breaks nothing. The exit status is 1 after any error.
"""

import http.client
import random
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode, urlsplit

import numpy as np
import psutil
from pyoxigraph import Literal

import lexicon

CLIENTS = 16
LONGEST = 600
_LOOK_UP = """SELECT ?relation ?confidence ?frequency WHERE {{
  ?entry rdfs:label {phrase} ; frac:frequency/rdf:value ?frequency ; ontolex:sense ?sense .
  ?sense nl:relation/skos:notation ?relation ; nl:confidence ?confidence .
}}"""
Request = tuple[str, str]
Draw = Callable[[random.Random], Request]


def requests_for(folder: str) -> Draw:
    """Mostly entry pages and look-up queries, with some of what a reader does between them."""
    opened = lexicon.Lexicon(folder)
    rows, lang = opened.entries().select("key", "phrase", "n1").rows(), opened.manifest.settings.lang

    def draw(generator: random.Random) -> Request:
        key, phrase, noun = generator.choice(rows)
        query = _LOOK_UP.format(phrase=Literal(phrase, language=lang))
        paths = {
            "entry page": f"/entry/{quote(key)}",
            "look-up query": f"/sparql?{urlencode({'query': query})}",
            "noun page": f"/noun/{quote(noun)}",
            "suggestions": f"/suggestions?bare&q={quote(phrase[: generator.randint(3, 12)])}",
        }
        return generator.choices(list(paths.items()), [45, 45, 5, 5])[0]

    return draw


def load(port: int, draw: Draw, seconds: float) -> tuple[dict[str, list[float]], list[str]]:
    """The milliseconds that each request took, by kind, and the errors."""
    times, errors, end = defaultdict(list), [], time.monotonic() + seconds

    def client(seed: int) -> None:
        generator, connection = (
            random.Random(seed),
            http.client.HTTPConnection("127.0.0.1", port, timeout=30),
        )
        while (start := time.monotonic()) < end:
            kind, path = draw(generator)
            try:
                connection.request("GET", path)
                response = connection.getresponse()
                if not response.read() or response.status != 200:
                    errors.append(f"{response.status} for {path}")
            except (OSError, http.client.HTTPException) as error:
                errors.append(f"{error!r} for {path}")
                connection.close()
            times[kind].append(1000 * (time.monotonic() - start))
        connection.close()

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, [random.random() for _ in range(CLIENTS)]))
    return times, errors


def cost(server: psutil.Process) -> tuple[float, float]:
    """The CPU seconds and the megabytes of the server and its workers."""
    family = [server, *server.children()]
    return sum(sum(p.cpu_times()[:2]) for p in family), sum(p.memory_info().rss for p in family) / 1e6


def measure(url: str, server: psutil.Process, draw: Draw, seconds: float, command: list[str]) -> list[str]:
    port = urlsplit(url).port or 0
    _, errors = load(port, draw, 2)  # the workers start, and the templates are compiled
    peer, _ = load(port, lambda _: ("static file", "/static/style.css"), min(seconds / 4, 5))
    statuses: list[int] = []
    other = threading.Timer(seconds / 4, lambda: command and statuses.append(subprocess.call(command)))
    other.start()
    before, _ = cost(server)
    times, more = load(port, draw, seconds)
    after, memory = cost(server)
    ended = list(statuses)
    other.join()

    floor, count = np.percentile(peer["static file"], 95), sum(map(len, times.values()))
    print(f"{'':15}{'requests':>9}{'median ms':>11}{'95% ms':>9}{'worst ms':>10}{'95% / peer':>12}")
    for kind, taken in sorted(times.items()) + list(peer.items()):
        median, high, worst = np.percentile(taken, [50, 95, 100])
        print(f"{kind:15}{len(taken):9,}{median:11.1f}{high:9.1f}{worst:10.0f}{high / floor:12.1f}")
    print(f"{count / seconds:,.0f} requests a second, {1000 * (after - before) / count:.1f} ms of CPU each")
    print(f"{memory:,.0f} MB in all processes, {len(errors + more)} errors")
    if command:
        print(f"The command ended {'during' if ended else 'only after'} the load, with status {statuses[0]}")
    return errors + more


def main(folder: str, seconds: float, command: list[str]) -> None:
    draw = requests_for(folder)
    words = [sys.executable, "-m", "lexicon", "serve", folder, "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() or sys.exit("the server did not start")
            errors = measure(url, psutil.Process(server.pid), draw, min(seconds, LONGEST), command)
        finally:
            server.terminate()
    sys.exit("\n".join(errors[:10]) or None)


if __name__ == "__main__":
    cut = [*sys.argv, "--"].index("--")
    if cut not in (2, 3):
        sys.exit(__doc__)
    random.seed(0)
    main(sys.argv[1], float(sys.argv[2]) if cut == 3 else 60, sys.argv[cut + 1 :])
