"""HTML that was left in a text: the entities of a scraped record, and WikiExtractor's links."""

import re
from html import unescape

from lexicon.text.readers.documents import Document

_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});")
_NAME = (
    "(?:a|abbr|b|big|blockquote|br|center|cite|code|dd|del|div|dl|dt|em|font|h[1-6]|hr|i|img|ins|li|mark|math"
    "|nowiki|ol|p|poem|pre|q|ref|script|small|span|strike|strong|style|sub|sup|table|tbody|td"
    "|templatestyles|th|thead|tr|tt|u|ul)"
)
# One opening tag proves nothing: a <b and c> d.
_PROOF = re.compile(rf"</{_NAME}>|<(?:br|p)\s*/?>|<{_NAME}\s+[\w-]+=[\"']", re.I)
_NO_TAG = re.compile(rf"<(?!/?{_NAME}(?:\s[^<>]*)?/?>|!--)", re.I)
# Left open, these would hide the rest of the text, which then only speaks of them.
_HIDING = re.compile(r"<(script|style|code|math|del|strike)\b", re.I)
_WIKI_NOTE = re.compile(r"<ref\b[^<>]*/>|<ref\b[^<>]*>[^<>]*</ref>")


def without_html(text: str, lang: str | None = None) -> str:
    """The text with its entities read and its tags gone. A blank line stands between two blocks.

    >>> without_html("una macchina da &lt;a href='x'&gt;caff&egrave;&lt;/a&gt; & x < y")
    'una macchina da caffè & x < y'
    """
    if "&" in text:
        for _ in range(2):  # scrapers often escape twice
            text = _ENTITY.sub(_character, text)
    if "<" not in text or not _PROOF.search(text):
        return text

    from lexicon.text.readers.html import parse, shown_passages

    source = _NO_TAG.sub("&lt;", _WIKI_NOTE.sub("", text).replace("&", "&amp;"))
    closed = {name.lower() for name in re.findall(r"</(\w+)", source)}
    source = _HIDING.sub(lambda tag: tag[0] if tag[1].lower() in closed else f"&lt;{tag[1]}", source)
    passages = shown_passages(parse(source), Document("", "", lang=lang), plain=True)
    return "\n\n".join(passage.text for passage in passages)


def without_tags(text: str) -> str:
    """The text without whatever `without_html` takes for a tag, to tell other markup from it."""
    return re.sub(rf"</?{_NAME}(?:\s[^<>]*)?/?>", "", text)


def _character(entity: re.Match[str]) -> str:
    """`unescape` would also read the start of &notizie; as ¬."""
    character = unescape(entity[0])
    return character if len(character) <= 2 else entity[0]
