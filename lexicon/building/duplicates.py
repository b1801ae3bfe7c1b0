"""Lets each document of a corpus through once, whatever its name, format, encoding or line breaks."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from tempfile import TemporaryFile
from unicodedata import normalize

from lexicon.text.passages import Passage

# This many bytes of a document are held in memory. If they are new, so is the document, and it streams on.
_OPENING = 100_000
_SPACES = b" \t\n\r\v\f"


class Documents:
    """The documents that have been seen. `duplicates` has the name of each one that was passed over, with
    that of the source which has the same text.
    """

    def __init__(self) -> None:
        self.duplicates: list[tuple[str, str]] = []
        self._sources: dict[bytes, str] = {}
        self._openings: set[bytes] = set()

    def unseen(self, source: str, passages: Iterable[Passage]) -> Iterator[Passage]:
        """The passages of those documents of a source whose text is new."""
        for name, document in groupby(passages, attrgetter("document")):
            yield from self._unseen(source, name, document)

    def _unseen(self, source: str, name: str, passages: Iterator[Passage]) -> Iterator[Passage]:
        held, opening = [], bytearray()
        for passage in passages:
            held.append(passage)
            opening += _unspaced(passage)
            if len(opening) >= _OPENING:
                break
        whole = hashlib.sha1(opening, usedforsecurity=False)
        if len(opening) < _OPENING:
            yield from held if self._is_new(whole.digest(), source, name) else ()
            return

        start = hashlib.sha1(opening[:_OPENING], usedforsecurity=False).digest()
        rest = _digested(passages, whole.update)
        if start not in self._openings:
            self._openings.add(start)
            yield from chain(held, rest)
            self._sources[whole.digest()] = source
            return
        # It opens like an earlier document. Only its end can tell, so it waits on disk.
        with TemporaryFile() as spool:
            count = 0
            for passage in rest:
                pickle.dump(passage, spool)
                count += 1
            spool.seek(0)
            if self._is_new(whole.digest(), source, name):
                yield from chain(held, (pickle.load(spool) for _ in range(count)))

    def _is_new(self, digest: bytes, source: str, name: str) -> bool:
        if digest in self._sources:
            self.duplicates.append((name, self._sources[digest]))
            return False
        self._sources[digest] = source
        return True


def _digested(passages: Iterable[Passage], update: Callable[[bytes], None]) -> Iterator[Passage]:
    for passage in passages:
        update(_unspaced(passage))
        yield passage


def _unspaced(passage: Passage) -> bytes:
    return normalize("NFC", passage.text).encode("utf-8", "surrogatepass").translate(None, _SPACES)
