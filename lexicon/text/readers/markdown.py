"""Markdown, with the tables, footnotes, front matter and formulas of its common dialects."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from lexicon.text.passages import Passage
from lexicon.text.readers.documents import Reading
from lexicon.text.readers.flow import GAP
from lexicon.text.readers.html import LINE, parse, shown_passages

_FIELD = re.compile(r"""^(\w+)\s*[:=]\s*["']?(.*?)["']?\s*$""", re.MULTILINE)
_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+\n(.*?\n)\+\+\+$", re.DOTALL | re.MULTILINE)
# What site generators add: the fence of a box, a heading's anchor, and a template's tags.
_EXTENSIONS = re.compile(r"^:::.*|\{#[\w:.-]+\}|\{%.{0,300}?%\}|\{\{[<%].{0,300}?[>%]\}\}", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]+)\]\](?![(\[])")
_SHOWN_AS = {
    **dict.fromkeys(["fence", "code_block", "math_block", "math_block_label"], "<hr>"),
    **dict.fromkeys(["footnote_ref", "footnote_anchor", "front_matter"], ""),
    "math_inline": GAP,
}


def read_markdown(reading: Reading) -> Iterator[Passage]:
    """One passage for each block of prose. Code is left out, and the notes come last."""
    source = "".join(reading.whole("a Markdown file").blocks())
    source = _WIKI_LINK.sub(r"\1", _EXTENSIONS.sub("", _TOML_FRONT_MATTER.sub(r"---\n\1---", source)))
    parser, document = _parser(), reading.document
    notes: dict[str, object] = {}
    tokens = parser.parse(source, notes)
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line  # a cell has its row's
        if token.type == "front_matter":
            document = document.described(dict(_FIELD.findall(token.content)))
        elif token.nesting == 1:
            token.attrSet(LINE, line)
    return shown_passages(parse(parser.renderer.render(tokens, parser.options, notes)), document)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    for plugin in (front_matter_plugin, footnote_plugin, deflist_plugin, admon_plugin):
        parser.use(plugin)
    parser.use(attrs_plugin, spans=True)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)  # 5$ and $10 are prices
    for name, html in _SHOWN_AS.items():
        parser.add_render_rule(name, lambda *_, html=html: html)
    return parser
