"""The texts that `extract` and `tag` read."""

from collections.abc import Iterator
from typing import Any

from lexicon import progress
from lexicon.building.shards import followed
from lexicon.text.passages import Passage
from lexicon.text.readers import find_sources, read_source
from lexicon.text.readers.sources import Paths


def read_texts(paths: Paths, **reading: Any) -> Iterator[Iterator[Passage]]:
    """The passages of each file, with a progress bar. The options are those of `read_source`."""
    sources = find_sources(paths, encoding=reading["encoding"])
    with progress.task("Tagging", sum(source.size for source in sources) or None) as advance:
        for source in sources:
            yield followed(read_source(source, **reading), source.size, advance)
