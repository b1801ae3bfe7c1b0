"""HTML, however it is nested or left unclosed."""

from collections.abc import Iterator, Mapping

from lxml import etree

from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.flow import Flow, declared_text

_SKIPPED = {
    "title",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "math",
    "nav",
    "select",
    "rt",
    "iframe",
}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "legend", "li", "main", "ol", "p", "pre", "section", "summary"),
    *("table", "td", "textarea", "th", "tr", "ul"),
}
_DATES = {"date", "dc.date", "dcterms.date", "dcterms.issued", "article:published_time"}


def read_html(reading: Reading) -> Iterator[Passage]:
    """One passage for each block of the page's text."""
    page = _Page(Flow(reading.document, []))
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    parser.feed(b"<!DOCTYPE html>")  # it refuses a file with nothing in it
    for block in declared_text(reading):
        for line in block.encode().splitlines(keepends=True):  # the parser does not tell its line
            parser.feed(line)
            page.fed += line.endswith(b"\n")
        yield from page.flow.out
        page.flow.out.clear()
    parser.close()
    yield from page.flow.out


class _Page:
    """The parser's target."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.fed = self.line = 1
        self.skipped = self.preformatted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._pass(tag, 1)
        if tag == "br" and not self.skipped:
            self.flow.line_break()
        elif tag == "meta" and (attributes.get("name") or attributes.get("property", "")).lower() in _DATES:
            self.flow.document = self.flow.document.described({"date": attributes.get("content")})

    def end(self, tag: str) -> None:
        self._pass(tag, -1)

    def data(self, text: str) -> None:
        if not self.skipped:
            self.flow.add(text, self.line)
            self.flow.bound(plain=bool(self.preformatted))
        self.line += text.count("\n")

    def comment(self, _: str) -> None:
        self.line = self.fed

    def close(self) -> None:
        self.flow.end()

    def _pass(self, tag: str, depth: int) -> None:
        self.line = self.fed
        if tag in _SKIPPED:
            self.skipped += depth
        elif tag in _BLOCKS and not self.skipped:
            self.flow.end(plain=bool(self.preformatted))
            self.preformatted += depth * (tag == "pre")
