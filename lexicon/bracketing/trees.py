"""The tree of a nominal, and all the trees that a number of nouns can have."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

# Three nouns by their places, the head last, and whether the first depends on the second or on the third.
Choice = tuple[tuple[int, int, int], bool]


@dataclass(frozen=True)
class Tree:
    """Two parts, each a noun or a tree, and the relation between their heads.

    `link` is what stands between them, such as "del". `key` names the entry, in a lexicon, and `nouns`
    has the lemma of each part's head.

    >>> str(Tree(Tree("oil", "price", "POSSESSOR"), "rise", "OBJECT"))
    '[OBJECT [POSSESSOR oil price] rise]'
    """

    first: "Tree | str"
    second: "Tree | str"
    relation: str | None
    link: str = ""
    key: str | None = None
    nouns: tuple[str | None, ...] = (None, None)

    def __str__(self) -> str:
        return f"[{' '.join(filter(None, [self.relation, str(self.first), self.link, str(self.second)]))}]"

    @property
    def words(self) -> str:
        """The words, without brackets or relations."""
        first, second = (part.words if isinstance(part, Tree) else part for part in (self.first, self.second))
        return " ".join(filter(None, [first, self.link, second]))


def tree_of(nominal: Mapping[str, Any], text: str, parts: Mapping[str, Mapping[str, Any]]) -> Tree:
    """The tree of a row that is written as `text`. A part whose key `parts` lacks stays as bare words."""

    def branch(side: str, words: str) -> Tree | str:
        part = parts.get(nominal.get(side) or "")
        return tree_of(part, words, parts) if part and " " in words else words

    first, link, second = sides(nominal, text)
    branches = branch("part1", first), branch("part2", second)
    nouns = nominal.get("n1"), nominal.get("n2")
    return Tree(*branches, nominal["relation"], link, nominal["key"], nouns)


def sides(nominal: Mapping[str, Any], text: str) -> tuple[str, str, str]:
    """A nominal's words as its first side, its link and its second side.

    >>> row = dict(key="consumo-di-def-acqua-potabile", pattern="N+Pdet+N+A", part2="acqua-potabile")
    >>> sides(row | dict(prep="di", determiner="definite"), "consumo dell'acqua potabile")
    ('consumo', "dell'", 'acqua potabile')
    """
    # A key has a piece for each word, and a mark for each determiner, even one fused with its preposition.
    pieces, first, second = (
        [piece for piece in (nominal.get(name) or "").split("-") if piece not in ("", "pl")]
        for name in ("key", "part1", "part2")
    )
    pattern = nominal["pattern"]
    link = bool(nominal["prep"]) + (nominal["determiner"] in ("definite", "other"))
    if first:
        size = len(first)
    elif second or not pattern.startswith("N+"):
        size = len(pieces) - link - max(len(second), 1)
    else:
        size = 1 + bool(link and pattern.startswith("N+A+"))
    marks = [place for place, piece in enumerate(pieces) if piece in ("def", "det")]
    symbols = re.findall(r"Pdet|P\+D", pattern)
    fused = [place for place, symbol in zip(marks, symbols, strict=False) if symbol == "Pdet"]
    starts = [word.start() for word in re.finditer(r"\S+?'(?=\w)|\S+" if "P" in pattern else r"\S+", text)]

    def offset(piece: int) -> int:
        word = piece - sum(place < piece for place in fused)
        return starts[min(word, len(starts) - 1)]

    opening, closing = offset(size), offset(size + link)
    return text[:opening].strip(), text[opening:closing].strip(), text[closing:]


@cache
def shapes(size: int) -> list[tuple[int, tuple[Choice, ...]]]:
    """Each tree over `size` nouns whose head is last: the size of its first part, and its choices.

    Each constituent below the root is one attachment decision, among its own two heads and its sister's
    head. So all the trees of one size have the same number of choices.
    """
    return [(head + 1, choices) for head, choices in _trees(0, size - 1) if head is not None]


def _trees(first: int, last: int) -> Iterator[tuple[int | None, tuple[Choice, ...]]]:
    if first == last:
        yield None, ()
    for head in range(first, last):
        for inner, before in _trees(first, head):
            for rival, after in _trees(head + 1, last):
                left = () if inner is None else (((inner, head, last), True),)
                right = () if rival is None else (((head, rival, last), False),)
                yield head, (*before, *after, *left, *right)
