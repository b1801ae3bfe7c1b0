"""HTML, parsed as a browser parses it, however it is nested or left unclosed."""

import re
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Document, Reading
from lexicon.text.readers.flow import GAP, Flow, declared_text
from lexicon.text.readers.notes import without_typed_marks

# The parser keeps no line numbers, so each block carries its own in this attribute.
LINE = "data-source-line"

_SKIPPED = {
    *("head", "title", "script", "style", "noscript", "noembed", "noframes", "template", "iframe", "svg"),
    *("nav", "select", "datalist", "rt", "rp", "object", "video", "audio", "canvas", "del", "s", "strike"),
}
_NOT_PROSE = {"code", "math"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "legend", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "textarea", "th", "tr", "ul"),
}
# Classes that the common style sheets hide, and MediaWiki's "edit" links.
_HIDDEN_CLASSES = {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "mw-editsection"}
_HIDDEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|mso-hide\s*:\s*all", re.I
)
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.I)
_NOTE_LINK = re.compile(r"note-?ref|(?:foot|end)note-?(?:anc|link|ref)|#_(?:ftn|edn)\d", re.I)

_BLOCK_START = re.compile(rf"<(?:br|{'|'.join(_BLOCKS)})(?=[\s/>]|$)", re.I)
_LINE_ATTRIBUTE = re.compile(rf" {LINE}=\d+ ")
# XHTML closes these in their start tag. To an HTML parser they would hold the rest of the page.
_SELF_CLOSED = re.compile(rf"<(a|div|span|sup|code|textarea|{'|'.join(_SKIPPED)})(\s[^<>]*)?/>", re.I)
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')


def read_html(reading: Reading) -> Iterator[Passage]:
    """One passage for each block of text that a browser shows."""
    return page_passages("".join(declared_text(reading.whole("an HTML page"))), reading.document)


def page_passages(source: str, document: Document) -> Iterator[Passage]:
    """The passages of a whole page, with their lines and its year."""
    lines = (_numbered(line, number) for number, line in enumerate(source.split("\n"), 1))
    page = parse("\n".join(lines))
    return shown_passages(page, document.described(_dates(page)))


def _numbered(line: str, number: int) -> str:
    return _BLOCK_START.sub(lambda tag: f"{tag[0]} {LINE}={number} ", line)


def parse(source: str) -> LexborHTMLParser:
    """The page's tree. With `scripting`, a tag that is left open inside `<noscript>` ends with it."""
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", source), scripting=True)


def shown_passages(page: LexborHTMLParser, document: Document, *, plain: bool = False) -> Iterator[Passage]:
    """The passages of a parsed page. With `plain`, its line ends count as they do in a plain file."""
    flow, line, preformatted = Flow(document, []), 1, int(plain)
    # Nodes to visit, last first. A string is the end of a block with that tag.
    ahead: list[LexborNode | str] = [page.body] if page.body else []
    while ahead:
        node = ahead.pop()
        if isinstance(node, str):
            flow.end(plain=bool(preformatted))
            preformatted -= node == "pre"
        elif node.is_text_node:
            text = _LINE_ATTRIBUTE.sub("", node.text_content or "")  # in a <textarea>, tags are text
            flow.add(without_typed_marks(text), line)
            flow.flush_if_long(plain=bool(preformatted))
            line += text.count("\n")
        elif node.is_element_node:
            tag, attributes = node.tag or "", {name: value or "" for name, value in node.attributes.items()}
            line = int(given) if (given := attributes.get(LINE, "")).isdecimal() else line
            if tag in _SKIPPED or (tag != "body" and _is_hidden(attributes)) or _links_note(tag, attributes):
                continue
            if tag in _NOT_PROSE:
                flow.add(GAP, line)
            elif tag == "br":
                flow.line_break()
            elif _is_raised(tag, attributes, flow):
                flow.add_raised(node.text(), line)
            else:
                if tag in _BLOCKS:
                    flow.end(plain=bool(preformatted))
                    preformatted += tag == "pre"
                    ahead.append(tag)
                ahead += reversed(list(node.iter(include_text=True)))
        yield from flow.out
        flow.out.clear()


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return bool(attributes) and (
        attributes.get("hidden", "until-found") != "until-found"
        or attributes.get("role") in ("navigation", "doc-pagebreak", "doc-backlink")
        or attributes.get("epub:type") == "pagebreak"
        or not _HIDDEN_CLASSES.isdisjoint(attributes.get("class", "").split())
        or _HIDDEN_STYLE.search(attributes.get("style", "")) is not None
    )


def _links_note(tag: str, attributes: Mapping[str, str]) -> bool:
    telling = (attributes.get(name, "") for name in ("role", "epub:type", "class", "href"))
    return tag == "a" and any(map(_NOTE_LINK.search, telling))


def _is_raised(tag: str, attributes: Mapping[str, str], flow: Flow) -> bool:
    """A link within the page that is glued to a word is raised by a style sheet."""
    if tag == "a" and attributes.get("href", "").startswith("#") and flow.last().isalpha():
        return True
    is_styled = _RAISED_STYLE.search(attributes.get("style", "")) is not None
    return tag == "sup" or (is_styled and tag not in _BLOCKS)


def _dates(page: LexborHTMLParser) -> dict[str, str | None]:
    """The page's metadata, which may date it. Of fields with one name, the first counts."""
    fields: dict[str, str | None] = {}
    for node in page.css("meta[content], [itemprop=datePublished], time[pubdate]"):
        given = node.attributes
        name = given.get("name") or given.get("property") or given.get("itemprop")
        if name or node.tag == "time":
            fields.setdefault(name or "pubdate", given.get("content") or given.get("datetime") or node.text())
    for script in page.css('script[type="application/ld+json"]'):
        if published := _PUBLISHED.search(script.text()):
            fields.setdefault("datePublished", published[1])
    if len(times := page.css("article time[datetime]")) == 1:
        fields.setdefault("datetime", times[0].attributes["datetime"])
    return fields
