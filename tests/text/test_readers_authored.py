"""Markdown, LaTeX, subtitles and EPUB, and the formats that are refused by name."""

import bz2

import pytest
from text.formats import archive, epub, texts

from lexicon.errors import InputError
from lexicon.text import limits
from lexicon.text.readers import read_passages

MARKDOWN = """---
title: Titolo di prova
date: 2021-03-04
---
# La casa {#casa}

Il **ferro**[^1] da _stiro_ e il prezzo del [biglietto][b] ![foto di gruppo](a.png): 5$ e $10.
Una borsa di ~~pelle~~ studio, il valore di `x` in $a + b$.<!-- nota di lavoro -->

```python
for riga in tabella:
```

    codice di prova

| sala | da ballo |
|------|----------|

!!! note ""
    La chiave della cantina

[b]: https://example.org
[^1]: Di ghisa.
"""
LATEX = r"""\documentclass[a4paper]{article}
\usepackage[italian]{babel} % lingua del testo
\newcommand{\arnese}{ferro da stiro}\def\luogo{citt\`a}
\title{La casa}\date{3 maggio 1999}
\begin{document}\maketitle
\section*{Il caff\`{e}}\label{sez:il caffè}
Il \arnese\ della \luogo{} costa il 5\% % nota del relatore
in pi\`u, cos\`{\i} il tasso\footnote{Di \emph{ghisa}.} di~\textbf{inte\-res}%
  se\index{tasso di cambio} \cite[p.~3]{rossi} di $x$ in \href{http://a.it/a%20b}{rete}.

\begin{lstlisting}
for riga in tabella: { $
\end{lstlisting}
\iffalse testo di scarto \fi
\begin{tabular}{ll} sala & da ballo \\ \end{tabular}
\begin{itemize}[nosep] \item casa \item di notte \end{itemize}
\end{document}
appunti di lavoro
"""


@pytest.mark.parametrize("name", ["a.md", "LEGGIMI"])
def test_markdown_gives_its_prose(read, name):
    passages = read(name, MARKDOWN)
    assert texts(passages) == [
        "La casa",
        "Il ferro da stiro e il prezzo del biglietto : 5$ e $10. "
        "Una borsa di studio, il valore di […] in […].",
        "sala",
        "da ballo",
        "La chiave della cantina",
        "Di ghisa.",
    ]
    assert [(passage.year, passage.line) for passage in passages[:3]] == [(2021, 5), (2021, 7), (2021, 16)]


@pytest.mark.parametrize("name", ["a.tex", "a.txt"])
def test_latex_gives_what_it_typesets(read, name):
    passages = read(name, LATEX)
    assert texts(passages) == [
        "La casa",
        "Il caffè",
        "Il ferro da stiro della città costa il 5% in più, così il tasso di interesse di […] in rete.",
        "Di ghisa.",
        *("sala", "da ballo", "casa", "di notte"),
    ]
    assert [(passage.year, passage.line) for passage in passages[1:5]] == [(1999, n) for n in (6, 7, 8, 15)]


@pytest.mark.parametrize(
    "slip", ["$", "{", "}", r"\end{quote}", r"\begin{quote}", r"\verb|$|", r"\[", r"{\`}"]
)
def test_a_slip_in_latex_costs_at_most_its_paragraph(read, slip):
    source = f"\\begin{{document}}Prima {slip} dopo.\n\nIl ferro da stiro.\\end{{document}}"
    assert texts(read("a.tex", source))[-1] == "Il ferro da stiro."


def test_latex_says_what_it_did_not_follow(read):
    with pytest.warns(UserWarning, match="give its folder.*capitolo1"):
        read("tesi.tex", r"\chapter{Premessa}\input{capitolo1}")
    with pytest.warns(UserWarning, match="uno, due, tre and 1 more"):
        read("tesi.tex", r"\chapter{Premessa}\input{uno}\input{due}\input{tre}\input{quattro}")


SUBRIP = """1
00:00:01,000 --> 00:00:03,000
{\\an8}[musica] Ho perso la <font color="red">chiave</font> della...

2
00:00:03,100 --> 00:00:05,000
...cantina
- Anche io

3
00:01:06,000 --> 00:01:08,000
<i>di notte, col ferro da</i>
<i>stiro.</i>
"""
WEBVTT = """WEBVTT

primo
00:01.000 --> 00:03.000 align:start
<v Anna>Ho perso la <00:00:02.000><c>chiave</c> della

NOTE nota di lavoro

secondo
00:03.000 --> 00:05.000
Ho perso la chiave della
cantina
- Anche&nbsp;io

01:06.000 --> 01:08.000
di notte, col ferro da stiro.
"""
SUBSTATION = r"""[Script Info]
ScriptType: v4.00+
[V4+ Styles]
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,Ho perso la {\i1}chiave{\i0} della\Ncantina\N- Anche io
Comment: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,nota di lavoro
Dialogue: 0,0:01:06.00,0:01:08.00,Default,,0,0,0,,di notte, col ferro da stiro.
"""


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
@pytest.mark.parametrize("content", [SUBRIP, WEBVTT, SUBSTATION], ids=["srt", "vtt", "ass"])
def test_a_sentence_runs_across_cues_but_not_across_speakers_or_pauses(read, name, content):
    assert texts(read(name, content)) == [
        "Ho perso la chiave della cantina",
        "Anche io",
        "di notte, col ferro da stiro.",
    ]


def test_a_book_is_read_in_the_order_of_its_spine(read):
    passages = read("a.epub", epub("<head><title/></head><p>Uno</p>", "<p>Due</p>"))
    assert [(p.year, p.line, p.text) for p in passages] == [(1881, 1, "Uno"), (1881, 2, "Due")]


@pytest.mark.parametrize(
    ("name", "content", "format_name"),
    [
        ("a.rst", "Titolo\n======\n", "reStructuredText"),
        ("a.json", '{\n  "text": "ferro"\n}', "JSON"),
        ("a", '[{"text": "ferro"}]', "JSON"),
        ("a.doc", "{\\rtf1 ferro}", "97-2003|RTF"),
        ("a", archive({"mimetype": "application/vnd.oasis.opendocument.text"}), "OpenDocument"),
        ("a.pptx", archive({"ppt/a.xml": "<a/>"}), "presentation"),
        ("a.txt", bz2.compress(b"ferro"), "archive"),
        ("a.xml", '<?xml version="1.0"?>\n<mediawiki><page>ferro</page></mediawiki>', "MediaWiki"),
        ("a.txt", "From: a@example.org\nMIME-Version: 1.0\n\nferro", "E-mail"),
        ("a.yaml", "testo: ferro", "settings"),
    ],
    ids=range(10),
)
def test_a_known_format_that_is_not_read_is_refused_by_name(read, name, content, format_name):
    with pytest.raises(InputError, match=rf"({format_name}).* cannot be read\. \w"):
        read(name, content)


def test_a_folder_names_the_formats_that_it_skips(write, tmp_path):
    write("a.txt", "Il ferro da stiro.")
    write("b.rtf", "{\\rtf1 ferro}")
    with pytest.warns(UserWarning, match=r"skipped b\.rtf\. RTF cannot be read"):
        assert texts(read_passages(tmp_path)) == ["Il ferro da stiro."]


def test_markup_in_a_txt_file_is_reported(read):
    with pytest.warns(UserWarning, match="--input-format markdown"):
        read("a.txt", MARKDOWN)


def test_json_lines_may_be_named_json(read):
    assert texts(read("a.json", '{"text": "Uno"}\n{"text": "Due"}')) == ["Uno", "Due"]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.tex", "a.srt", "a.po", "a.pdf", "a.docx", "a.epub"])
def test_a_format_that_is_read_whole_has_a_limit(read, monkeypatch, name):
    for kind in limits.MOST_BYTES:
        monkeypatch.setitem(limits.MOST_BYTES, kind, limits.MB)
    with pytest.raises(InputError, match="may have at most 1 MB"):
        read(name, "ferro " * 200_000)
