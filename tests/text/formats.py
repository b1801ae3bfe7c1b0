"""One text, written in every format and encoding that the readers take."""

import csv
import gzip
import io
import json
import re
import textwrap
import zipfile
from collections.abc import Sequence
from html import escape
from pathlib import Path

from xlsxwriter import Workbook

_TOKEN = re.compile(r"(\w+['’]?|\S)(\s*)")
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def write_formats(paragraphs: Sequence[str], folder: Path) -> dict[str, Path]:
    """Write a file for each format, and give their paths by the format's name.

    The paragraphs must fit Windows-1252. The CoNLL-U and vertical files have tokens, and no tags.
    """
    plain = "\n\n".join(paragraphs) + "\n"
    wrapped = [textwrap.wrap(text, 60, break_on_hyphens=False, break_long_words=False) for text in paragraphs]
    marked = "\n".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    header = (
        "<teiHeader><fileDesc><titleStmt><title>Testo di prova</title></titleStmt></fileDesc></teiHeader>"
    )
    runs = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    numbered = list(enumerate(paragraphs, 1))
    units = "".join(f'<tu><tuv xml:lang="it"><seg>{escape(text)}</seg></tuv></tu>' for text in paragraphs)
    files: dict[str, tuple[str, str | bytes]] = {
        "utf-8": ("txt", plain),
        "utf-8-mark": ("txt", plain.encode("utf-8-sig")),
        "utf-16": ("txt", plain.replace("\n", "\r\n").encode("utf-16")),
        "windows-1252": ("txt", plain.replace("\n", "\r\n").encode("cp1252")),
        "lines": ("txt", "\n".join(paragraphs)),
        "wrapped": ("txt", "\n\n".join("\n".join(lines) for lines in wrapped)),
        "gzip": ("txt.gz", gzip.compress(plain.encode(), mtime=0)),
        "conllu": ("conllu", "".join(map(_conllu, paragraphs))),
        "vertical": ("vert", "".join(map(_vertical, paragraphs))),
        "tei": (
            "xml",
            f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{marked}</body></text></TEI>',
        ),
        "xml": ("xml", f'<?xml version="1.0"?>\n<libro>{marked.replace("p>", "capoverso>")}</libro>'),
        "html": ("html", f"<!DOCTYPE html><html><title>Testo di prova</title><body>{marked}</body></html>"),
        "epub": ("epub", epub(*marked.split("\n"))),
        "latex": ("tex", "\\begin{document}\n" + plain.replace("&", "\\&") + "\\end{document}"),
        "subtitles": (
            "srt",
            "".join(f"{n}\n00:0{n}:00,000 --> 00:0{n}:05,000\n{t}\n\n" for n, t in numbered),
        ),
        "tmx": ("tmx", f"<tmx><body>{units}</body></tmx>"),
        "po": (
            "po",
            "".join(f'msgid "{n}"\nmsgstr {json.dumps(t, ensure_ascii=False)}\n' for n, t in numbered),
        ),
        "docx": ("docx", docx(runs)),
        "pdf": ("pdf", pdf([[line for lines in wrapped for line in [*lines, ""]]])),
        "jsonl": ("jsonl", "".join(json.dumps({"text": text}) + "\n" for text in paragraphs)),
        "tsv": ("tsv", _table(paragraphs, "\t")),
        "csv": ("csv", _table(paragraphs, ";")),
        "xlsx": ("xlsx", xlsx([["text"], *([text] for text in paragraphs)])),
    }
    folder.mkdir(parents=True, exist_ok=True)
    paths = {name: folder / f"{name}.{suffix}" for name, (suffix, _) in files.items()}
    for name, (_, content) in files.items():
        paths[name].write_bytes(content.encode() if isinstance(content, str) else content)
    return paths


def texts(passages) -> list[str]:
    """The passages' texts, with one space for any white space."""
    return [" ".join(passage.text.split()) for passage in passages]


def epub(*chapters: str) -> bytes:
    """A book of 1881 with these chapters, which are stored last first."""
    numbers = range(len(chapters))
    items = "".join(
        f'<item id="c{n}" href="c%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    package = f"<metadata><date>1881</date></metadata><manifest>{items}</manifest><spine>{spine}</spine>"
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="libro/a.opf"/></container>',
            "libro/a.opf": f"<package>{package}</package>",
            **{f"libro/c {n}.xhtml": chapters[n] for n in reversed(numbers)},
        }
    )


def docx(body: str, footnotes: str = "", styles: str = "") -> bytes:
    """A Word document with this markup in its body."""
    return archive(
        {
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
            "word/footnotes.xml": f'<w:footnotes xmlns:w="{_WORD}">{footnotes}</w:footnotes>',
            "word/styles.xml": f'<w:styles xmlns:w="{_WORD}">{styles}</w:styles>',
        }
    )


def archive(parts: dict[str, str]) -> bytes:
    """A ZIP archive of these files."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def xlsx(*sheets: Sequence[Sequence[object]]) -> bytes:
    """A workbook with these rows in its sheets."""
    with Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def pdf(pages: Sequence[Sequence[str | bytes]]) -> bytes:
    """A PDF with these lines on its pages. An empty line leaves a gap, and bytes are drawing operators."""
    kids = " ".join(f"{4 + 2 * place} 0 R" for place in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        height = max(842, 100 + 14 * len(lines))
        shown = " ".join(
            line.decode() if isinstance(line, bytes) else f"<{line.encode('cp1252').hex()}> Tj T*"
            for line in lines
        )
        content = f"BT /F1 11 Tf 14 TL 50 {height - 50} Td {shown} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 {height}] /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F1 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


def _conllu(text: str) -> str:
    tokens = enumerate(_TOKEN.findall(text), 1)
    rows = ("\t".join([str(n), form, *"_" * 7, "_" if gap else "SpaceAfter=No"]) for n, (form, gap) in tokens)
    return f"# text = {text}\n" + "\n".join(rows) + "\n\n"


def _vertical(text: str) -> str:
    rows = (escape(form, quote=False) + ("\n" if gap else "\n<g/>\n") for form, gap in _TOKEN.findall(text))
    return f"<s>\n{''.join(rows)}</s>\n"


def _table(paragraphs: Sequence[str], delimiter: str) -> str:
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(
        [("id", "text"), *enumerate(paragraphs)]
    )
    return buffer.getvalue()
