"""TEI's `<choice>` and `<app>`, which offer several readings of one stretch of text."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.parsers.expat import XMLParserType

ALTERNATIVES = ("choice", "app")

_EDITED = ("lem", "corr", "reg", "expan", "ex")
_UNEDITED = ("sic", "orig", "abbr", "am")
_NO_READINGS = ("note", "wit", "witdetail")
_CERTAINTIES = {"high": 0, "medium": 1, "low": 3}


class Text(NamedTuple):
    text: str
    line: int


class Node(NamedTuple):
    """An element that was read ahead."""

    name: str
    attributes: dict[str, str]
    line: int
    children: list["Node | Text"]


def local_name(name: str) -> str:
    """An element's name in lower case, without its prefix."""
    return name.rpartition(":")[2].lower()


def read_ahead(parser: XMLParserType, root: Node, then: Callable[[Node], None]) -> None:
    """Take over the parser until the element that has just started ends, and hand the whole of it on."""
    handlers = parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler
    open_nodes = [root]

    def start(name: str, attributes: dict[str, str]) -> None:
        node = Node(local_name(name), attributes, parser.CurrentLineNumber, [])
        open_nodes[-1].children.append(node)
        open_nodes.append(node)

    def end(_: str) -> None:
        open_nodes.pop()
        if not open_nodes:
            parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = handlers
            then(root)

    def text(data: str) -> None:
        open_nodes[-1].children.append(Text(data, parser.CurrentLineNumber))

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text


def chosen(alternatives: Node) -> list["Node | Text"]:
    """The contents of one reading: the editor's, or else the first of the most certain that has text."""
    if "from" in alternatives.attributes:  # the text that it varies stands elsewhere
        return []
    offered = list(_offered(alternatives))
    readings = [node for node in offered if node.name not in _NO_READINGS]
    if not readings:
        return alternatives.children
    best = min(readings, key=_rank)
    contents = best.children if best.name in (*_UNEDITED, "rdg") else [best]
    return [*contents, *(node for node in offered if node.name == "note")]


def _offered(parent: Node) -> Iterator[Node]:
    for child in parent.children:
        if isinstance(child, Node):
            yield from _offered(child) if child.name == "rdggrp" else [child]


def _rank(reading: Node) -> tuple[bool, bool, bool, int]:
    certainty = _CERTAINTIES.get(reading.attributes.get("cert", ""), 2)
    return reading.name not in _EDITED, not reading.children, reading.name in _UNEDITED, certainty
