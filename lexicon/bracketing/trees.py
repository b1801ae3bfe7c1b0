"""The tree of a nominal, and all the trees that a number of nouns can have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

# Three nouns by their places, the head last, and whether the first depends on the second or on the third.
Choice = tuple[tuple[int, int, int], bool]


@dataclass(frozen=True)
class Tree:
    """Two parts, each a noun or a tree, and the relation between their heads.

    `link` is what stands between them, such as "del". `key` names the entry, in a lexicon.

    >>> str(Tree(Tree("oil", "price", "POSSESSOR"), "rise", "OBJECT"))
    '[OBJECT [POSSESSOR oil price] rise]'
    """

    first: "Tree | str"
    second: "Tree | str"
    relation: str | None
    link: str = ""
    key: str | None = None

    def __str__(self) -> str:
        return f"[{' '.join(filter(None, [self.relation, str(self.first), self.link, str(self.second)]))}]"

    @property
    def words(self) -> str:
        """The words, without brackets or relations."""
        first, second = (part.words if isinstance(part, Tree) else part for part in (self.first, self.second))
        return " ".join(filter(None, [first, self.link, second]))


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
