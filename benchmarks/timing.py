"""What the speed benchmarks share: clocks, and the peers' models."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
import spacy

from lexicon.resources.languages import language
from lexicon.resources.packages import spacy_model
from lexicon.text.readers import read_passages


def seconds(work: Callable[[], object], *, tries: int = 1) -> float:
    """The least time of some tries."""
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: object) -> None:
    """Run `lexicon`, and drop what it prints."""
    words = [sys.executable, "-m", "lexicon", *map(str, arguments)]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def watched(*arguments: object) -> tuple[float, float]:
    """A command's seconds, and the peak of the gigabytes that all its processes hold together."""
    start, peak = time.perf_counter(), 0
    words = [sys.executable, "-m", "lexicon", *map(str, arguments)]
    with psutil.Popen(words, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"failed: lexicon {' '.join(words[3:])}")
    return time.perf_counter() - start, peak / 1e9


def lines_of(files: Sequence[Path]) -> list[str]:
    """The paragraphs of some texts."""
    return [passage.text for passage in read_passages(files)]


@cache
def parser(lang: str = "it") -> spacy.Language:
    """The language's spaCy pipeline without NER, loaded."""
    return spacy.load(spacy_model(language(lang).spacy_model), exclude=["ner"])


def parsing_seconds(lines: Sequence[str], *, every: int = 1, processes: int = 1, lang: str = "it") -> float:
    """How long spaCy takes only to parse the lines, from its time for one in `every`, once loaded."""
    sample, pipeline = lines[::every], parser(lang)
    taken = seconds(lambda: sum(1 for _ in pipeline.pipe(sample, batch_size=64, n_process=processes)))
    return taken * sum(map(len, lines)) / sum(map(len, sample))
