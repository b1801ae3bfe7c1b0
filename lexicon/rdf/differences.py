"""The triples in which two of our Turtle files differ, found without parsing what they share.

Each triple stands once in a file. An empty line ends a paragraph, and a line of a block has one predicate.
"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from lexicon.rdf.pieces import pieces

_PIECE = 1 << 20


def differences(old: Path, new: Path, most: int) -> tuple[set[Quad], set[Quad]] | None:
    """The triples that only the old file has, and those that only the new one has.

    None if their prefixes differ, or more than `most` of their lines do.
    """
    header, other_header = (_cut(next(pieces(file, 1)))[0] for file in (old, new))
    if header != other_header:
        return None
    only_old: set[bytes] = set()
    only_new: set[bytes] = set()
    # The files have their paragraphs in the same order, so few wait long for their twin.
    for olds, news in zip_longest(_paragraphs(old), _paragraphs(new), fillvalue=set[bytes]()):
        olds, news = only_old | olds, only_new | news
        only_old, only_new = olds - news, news - olds
        if max(len(only_old), len(only_new)) > most:
            return None
    before, after = _lines(only_old), _lines(only_new)
    if len(before ^ after) > most:
        return None
    gone, come = (
        set(parse(b"\n".join([header, *lines]), RdfFormat.TURTLE, lenient=True))
        for lines in (before - after, after - before)
    )
    return gone - come, come - gone


def _cut(piece: bytes) -> tuple[bytes, bytes]:
    """A piece's prefixes, and its statements."""
    end = piece.index(b"\n", piece.rindex(b"\n@prefix ") + 1)
    return piece[:end], piece[end:]


def _paragraphs(file: Path) -> Iterator[set[bytes]]:
    """The paragraphs of each piece of the file."""
    for piece in pieces(file, _PIECE):
        yield set(map(bytes.strip, _cut(piece)[1].split(b"\n\n"))) - {b""}


def _lines(paragraphs: Iterable[bytes]) -> set[bytes]:
    """Each line of the paragraphs, as a whole statement."""
    found = set()
    for paragraph in paragraphs:
        for block in paragraph.removesuffix(b" .").split(b" .\n"):
            subject, _, said = block.partition(b" ")
            found |= {b"%s %s ." % (subject, line) for line in said.split(b" ;\n    ")}
    return found
