"""The triples in which two of our Turtle files differ, found without parsing what they share.

Each triple stands once in a file. An empty line ends a paragraph, and a line of a block has one predicate.
"""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from lexicon.rdf.pieces import pieces

_PIECE = 8 << 20


def differences(old: Path, new: Path, most: int) -> tuple[set[Quad], set[Quad]] | None:
    """The triples that only the old file has, and those that only the new one has.

    None if their prefixes differ, or more than `most` of their lines do.
    """
    header, other_header = (next(_paragraphs(file)) for file in (old, new))
    if header != other_header:
        return None
    old_hashes, new_hashes = (set(map(hash, _paragraphs(file))) for file in (old, new))
    if max(len(old_hashes - new_hashes), len(new_hashes - old_hashes)) > most:
        return None
    before, after = _lines(old, new_hashes), _lines(new, old_hashes)
    if len(before ^ after) > most:
        return None
    gone, come = (
        set(parse(b"\n".join([header, *lines]), RdfFormat.TURTLE, lenient=True))
        for lines in (before - after, after - before)
    )
    return gone - come, come - gone


def _paragraphs(file: Path) -> Iterator[bytes]:
    """The prefixes come first, as a paragraph of their own."""
    for piece in pieces(file, _PIECE):
        end = piece.index(b"\n", piece.rindex(b"\n@prefix ") + 1)
        yield from filter(None, map(bytes.strip, [piece[:end], *piece[end:].split(b"\n\n")]))


def _lines(file: Path, shared: set[int]) -> set[bytes]:
    """Each line of the paragraphs whose hashes are not `shared`, as a whole statement."""
    found = set()
    for paragraph in _paragraphs(file):
        if hash(paragraph) not in shared:
            for block in paragraph.removesuffix(b" .").split(b" .\n"):
                subject, _, said = block.partition(b" ")
                found |= {b"%s %s ." % (subject, line) for line in said.split(b" ;\n    ")}
    return found
