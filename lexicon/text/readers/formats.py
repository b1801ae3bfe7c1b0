"""Which reader a file needs."""

import re
import warnings
from pathlib import Path

from lexicon.text.decoding import label, opening_text, suffix
from lexicon.text.readers import unread
from lexicon.text.readers.documents import DOCUMENT_TAGS, NoText, parse_tag
from lexicon.text.readers.leftovers import without_tags

# Each format's module and function, which are imported only when it is read.
READERS = {
    "text": "plain:read_text",
    "conllu": "conllu:read_conllu",
    "vertical": "vertical:read_vertical",
    "tei": "xml:read_xml",
    "xml": "xml:read_xml",
    "html": "html:read_html",
    "markdown": "markdown:read_markdown",
    "latex": "latex:read_latex",
    "docx": "docx:read_docx",
    "epub": "epub:read_epub",
    "pdf": "pdf:read_pdf",
    "subtitles": "subtitles:read_subtitles",
    "tmx": "translations:read_tmx",
    "xliff": "translations:read_xliff",
    "po": "gettext:read_po",
    "jsonl": "records:read_jsonl",
    "table": "records:read_column",
}
SUFFIXES = {
    ".text": "text",
    **dict.fromkeys([".conllu", ".conll", ".conllup", ".cupt"], "conllu"),
    **dict.fromkeys([".vert", ".vrt", ".tt"], "vertical"),
    **dict.fromkeys([".xml", ".tei"], "xml"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown", ".mdx", ".mkd", ".rmd", ".qmd"], "markdown"),
    **dict.fromkeys([".tex", ".ltx", ".latex"], "latex"),
    **dict.fromkeys([".srt", ".vtt", ".ass", ".ssa", ".smi", ".sami", ".ttml", ".dfxp"], "subtitles"),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"], "xliff"),
    **dict.fromkeys([".po", ".pot"], "po"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".tsv", ".csv", ".xlsx", ".xls", ".ods"], "table"),
    ".docx": "docx",
    ".epub": "epub",
    ".pdf": "pdf",
    ".tmx": "tmx",
}

_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+<([\w:.-]+)[\s>]", re.DOTALL
)
_ROOTS = {"tmx": "tmx", "xliff": "xliff", "tt": "subtitles", "sami": "subtitles"}
_OPENINGS = {
    "subtitles": re.compile(
        r"WEBVTT|\[Script Info\]|(?:\d+\s*\n)?\d+:\d\d:\d\d[,.]\d+ *--> *\d|\{\d+\}\{\d+\}"
    ),
    "po": re.compile(r'(?:#.*\n|\s)*+msg(?:id|ctxt) "'),
    "latex": re.compile(
        r"(?:%.*\n|\s)*+\\(?:documentclass|begin|chapter|(?:sub)*section|usepackage)\*?[\[{]"
    ),
}
_CONLLU_ROW = re.compile(r"1(?:-\d+)?(?:\t[^\t]*){7}|# (?:sent_id|text|global\.columns) = ")
_TOKEN_ROW = re.compile(r"\S+(?:\t(?:[^\t ]+|[^\s=]+=\S+(?: [^\s=]+=\S+)+))+\s*$")
_JSON_LINE = re.compile(r'\{ *"')
_WIKIEXTRACTOR = re.compile(r'<doc id="[^"]*" (?:revid="[^"]*" )?url="[^"]*" title=')
_HTML = re.compile(r"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"<(?:p|div|h[1-6]|head|meta)\b", re.IGNORECASE)
_MARKDOWN_SIGNS = [
    re.compile(sign, re.MULTILINE)
    for sign in (
        r"^#{1,6} \S",
        r"^```",
        r"\[[^\[\]\n]+\]\(\S+\)",
        r"\*\*\w[^*\n]*\*\*",
        r"^\|? ?:?-{3,}:? ?\|",
    )
]
_CLUES = ("`", "**", "](", "\\", "[[", "==", "::", ".. _", "---", "[source")
_LATEX_SIGN = re.compile(r"\\(?:emph|textbf|textit|cite|footnote|begin|section)\{")


def find_format(path: Path, opening: bytes, *, encoding: str | None = None, column: str | None = None) -> str:
    """The format that the suffix tells, or else the file's opening. One that we do not read is refused."""
    named = SUFFIXES.get(suffix(path))
    if named not in (None, "xml", "vertical"):
        return named
    if packed := packed_format(opening):
        return packed

    text = opening_text(opening, encoding).lstrip()
    root = match[1].lower() if (match := _ROOT.match(text)) else None
    is_json_lines = _JSON_LINE.match(text) and suffix(path) != ".ipynb"
    refused = None if is_json_lines else unread.by_suffix(suffix(path))
    if refused := refused or unread.by_content(opening, text, root):
        raise NoText(refused.reason, label(path))
    if root in _ROOTS:
        return _ROOTS[root]

    lines = [line for line in text.splitlines()[:200] if line.strip()]
    untagged = [
        line for line in lines if "<" not in line or not (parse_tag(line) or line.startswith(("<?", "<!")))
    ]
    if any(_CONLLU_ROW.match(line) for line in untagged[:50]) and (not named or _are_numbered(untagged)):
        return "conllu"
    if _WIKIEXTRACTOR.match(text) and not _are_tokens(untagged):
        return "text"
    if named:
        return named
    if is_json_lines:
        return "jsonl"
    if opened := next((name for name, pattern in _OPENINGS.items() if pattern.match(text)), None):
        return opened
    header = [name.strip('" ').lower() for name in re.split("[\t;,]", lines[0])] if lines else []
    if (column.strip().lower() in header) if column else (len(header) > 1 and _names_text(header)):
        return "table"
    name = _markup_format(text, lines, untagged)
    return _light_markup(text, path) if name == "text" else name


def packed_format(opening: bytes) -> str | None:
    """The format of a binary file that we can read."""
    if opening.startswith(b"%PDF-"):
        return "pdf"
    if opening.startswith(b"PK\x03\x04"):
        if b"application/epub+zip" in opening[:200]:
            return "epub"
        if re.search(rb"\0word/", opening):
            return "docx"
        if re.search(rb"\0xl/", opening) or b"opendocument.spreadsheet" in opening[:200]:
            return "table"
    return None


def _names_text(header: list[str]) -> bool:
    return "text" in header and all(name.count(" ") < 2 for name in header)


def _are_tokens(lines: list[str]) -> bool:
    return sum(bool(_TOKEN_ROW.match(line)) for line in lines if "\t" in line) > 0.7 * len(lines)


def _are_numbered(lines: list[str]) -> bool:
    rows = [line for line in lines if not line.startswith("#")]
    return sum(line[0].isdecimal() for line in rows) > 0.7 * len(rows)


def _markup_format(text: str, lines: list[str], untagged: list[str]) -> str:
    tags = [tag for line in lines if "<" in line and (tag := parse_tag(line))]
    if _are_tokens(untagged):
        return "vertical"
    if not text.startswith("<"):
        return "text"
    if _HTML.search(text[:2000]):
        return "html"
    if any(tag.name in ("s", "g") for tag in tags) and all(len(line.split()) == 1 for line in untagged):
        return "xml" if any("</" in line for line in untagged) else "vertical"
    if text.startswith(("<?xml", "<!DOCTYPE")):
        return "xml"
    if all(tag.name in DOCUMENT_TAGS for tag in tags):
        # Between the lines that separate documents, a link or some emphasis does not make a text XML.
        rest = [without_tags(line) if tags and not line.startswith("<") else line for line in untagged]
        if not any("</" in line for line in rest):
            return "xml" if "xmlns" in text else "text"
    if _HTML_FRAGMENT.match(text) and "<s>" not in text:  # in a corpus a sentence, in HTML struck-out text
        return "html"
    return "xml" if "</" in text else "text"


def _light_markup(text: str, path: Path) -> str:
    """The format of a text that may have markup in it. The suffix .txt is believed, with a warning."""
    if not any(clue in text for clue in _CLUES):  # the patterns are slow, for a folder of many small files
        return "text"
    likely = "markdown" if sum(bool(sign.search(text)) for sign in _MARKDOWN_SIGNS) > 1 else None
    likely = likely or ("latex" if len(_LATEX_SIGN.findall(text)) > 1 else None)
    if likely and suffix(path) != ".txt":
        return likely
    notice = f"{label(path)}: read as plain text"
    if likely:
        warnings.warn(f"{notice}. If it is {likely}, pass --input-format {likely}", stacklevel=3)
    for other in unread.unread_formats():
        if other.signs and len(re.findall(other.signs, text, re.MULTILINE)) > 1:
            warnings.warn(f"{notice}, but it looks like {other.name}. {other.cure}", stacklevel=3)
    return "text"
