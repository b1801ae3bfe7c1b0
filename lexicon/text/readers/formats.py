"""Which reader a file needs."""

import re
from pathlib import Path

from lexicon.errors import InputError
from lexicon.text.decoding import label, opening_text, suffix
from lexicon.text.readers.documents import DOCUMENT_TAGS, parse_tag

# Each format's module and function, which are imported only when it is read.
READERS = {
    "text": "plain:read_text",
    "conllu": "conllu:read_conllu",
    "vertical": "vertical:read_vertical",
    "tei": "xml:read_xml",
    "xml": "xml:read_xml",
    "html": "html:read_html",
    "docx": "docx:read_docx",
    "pdf": "pdf:read_pdf",
    "jsonl": "records:read_jsonl",
    "table": "records:read_column",
}
SUFFIXES = {
    **dict.fromkeys([".md", ".text"], "text"),
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
    **dict.fromkeys([".vert", ".vrt", ".tt"], "vertical"),
    **dict.fromkeys([".xml", ".tei"], "xml"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".tsv", ".csv", ".xlsx", ".xls", ".ods"], "table"),
    ".docx": "docx",
    ".pdf": "pdf",
}

_CONLLU_ROW = re.compile(r"1(?:-\d+)?(?:\t[^\t]*){7}|# (?:sent_id|text) = ")
_TOKEN_ROW = re.compile(r"\S+(?:\t[^\t ]+)+\s*$")
_JSON = re.compile(r'\[?\s*\{\s*"')
_HTML = re.compile(r"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
_HTML_FRAGMENT = re.compile(r"<(?:p|div|h[1-6]|head|meta)\b", re.IGNORECASE)


def find_format(path: Path, opening: bytes, *, encoding: str | None = None, column: str | None = None) -> str:
    """The format that the suffix tells, or else the file's opening."""
    if name := SUFFIXES.get(suffix(path)):
        return name
    if name := packed_format(opening):
        return name
    if opening.startswith((b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise InputError("RTF and old Word files cannot be read. Save it as DOCX or plain text", label(path))

    text = opening_text(opening, encoding).lstrip()
    lines = [line for line in text.splitlines()[:200] if line.strip()]
    if any(_CONLLU_ROW.match(line) for line in lines[:20]):
        return "conllu"
    if _JSON.match(text):
        return "jsonl"
    header = [name.strip('" ').lower() for name in re.split("[\t;,]", lines[0])] if lines else []
    if (column.strip().lower() in header) if column else (len(header) > 1 and _names_text(header)):
        return "table"
    return _markup_format(text, lines)


def packed_format(opening: bytes) -> str | None:
    """The format of a binary file that we can read."""
    if opening.startswith(b"%PDF-"):
        return "pdf"
    if opening.startswith(b"PK\x03\x04"):
        if b"word/" in opening:
            return "docx"
        if b"xl/" in opening or b"opendocument.spreadsheet" in opening:
            return "table"
    return None


def _names_text(header: list[str]) -> bool:
    return "text" in header and all(name.count(" ") < 2 for name in header)


def _markup_format(text: str, lines: list[str]) -> str:
    tags = [tag for line in lines if (tag := parse_tag(line))]
    rest = [line for line in lines if not parse_tag(line) and not line.startswith(("<?", "<!"))]
    if rest and sum(bool(_TOKEN_ROW.match(line)) for line in rest) > 0.7 * len(rest):
        return "vertical"
    if not text.startswith("<"):
        return "text"
    if _HTML.search(text[:2000]):
        return "html"
    if any(tag.name in ("s", "g") for tag in tags) and all(len(line.split()) == 1 for line in rest):
        return "xml" if any("</" in line for line in rest) else "vertical"
    if text.startswith(("<?xml", "<!DOCTYPE")):
        return "xml"
    if all(tag.name in DOCUMENT_TAGS for tag in tags) and not any("</" in line for line in rest):
        return "xml" if "xmlns" in text else "text"
    if _HTML_FRAGMENT.match(text):
        return "html"
    return "xml" if "</" in text else "text"
