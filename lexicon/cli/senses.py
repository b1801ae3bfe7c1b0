"""Commands that show a word in its contexts, and the senses that those fall into."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Folder, Format, FormatOption
from lexicon.cli.output import note, print_frames, printable

if TYPE_CHECKING:
    import polars as pl

    from lexicon.views.senses import Senses

app = typer.Typer()

Pos = Annotated[str | None, Option(help="Only as this part of speech: NOUN, VERB, ADJ...")]
Sort = Annotated[str, Option(help="Sort lines by `text`, `left`, `right` or `phrase`.")]
Limit = Annotated[int, Option(min=0, help="Of more occurrences, draw this many. 0 takes all.")]
Seed = Annotated[int, Option(min=0, help="Another seed draws another sample.")]


class View(StrEnum):
    senses = "senses"
    lines = "lines"
    nominals = "nominals"
    subcorpus = "subcorpus"
    year = "year"
    document = "document"


@app.command()
def concordance(
    folder: Folder,
    text: Annotated[
        list[str],
        Argument(metavar="WORD|PHRASE", help="A word or a nominal, in any form.", show_default=False),
    ],
    pos: Pos = None,
    sort: Sort = "text",
    limit: Limit = 500,
    seed: Seed = 0,
    format: FormatOption = Format.table,
) -> None:
    """Print a word or a nominal in context, a line for each occurrence."""
    opened = lexicon.Lexicon(folder)
    found = opened.concordance(" ".join(text), pos=pos, sort=sort, limit=limit or None, seed=seed)
    _print_lines(found.lines, format)
    if set(found.lemmas) - {" ".join(text).strip().lower()}:
        note(f"These are the lines of every form of {' and '.join(map(repr, found.lemmas))}")
    if found.is_sample:
        note(f"A sample of {len(found.lines):,} of {found.total:,} occurrences: --limit 0 takes all")


@app.command()
def senses(
    folder: Folder,
    word: Annotated[str, Argument(help="A word, in any form.", show_default=False)],
    show: Annotated[
        View, Option(help="The senses; their lines or nominals; or their shares in each part of the corpus.")
    ] = View.senses,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also draw the graph in 3D, in this HTML file.")
    ] = None,
    method: Annotated[str, Option(help="`contexts`, or the paper's `plain` procedure.")] = "contexts",
    detail: Annotated[float, Option(help="1 or 2 gives finer senses, and -1 coarser.")] = 0,
    pos: Pos = None,
    sort: Sort = "text",
    limit: Limit = 5000,
    seed: Seed = 0,
    format: FormatOption = Format.table,
) -> None:
    """Induce a word's senses from the corpus, and name them."""
    found = lexicon.Lexicon(folder).senses(
        word, pos=pos, method=method, detail=detail, limit=limit or None, seed=seed
    )
    if output:
        found.write_html(output)
    if show is View.lines:
        _print_lines(found.lines(sort=sort), format)
    elif show is not View.senses:
        print_frames(found.nominals() if show is View.nominals else found.shares(show.value), format)
    elif format is Format.table:
        _print_senses(found)
    else:
        table = found.table.drop("ratios")
        joined = [table[name].list.join(", ") for name in ("collocates", "substitutes")]
        print_frames(table if format is Format.json else table.with_columns(joined), format)
    if found.is_sample:
        note(f"{found.extent}: --limit 0 takes all")


def _print_lines(lines: pl.DataFrame, format: Format) -> None:
    if format is Format.table:
        left = lines["left"].str.pad_start(max(lines["left"].str.len_chars()))
        lines = lines.with_columns(left).drop("subcorpus", "year")
    print_frames(lines, format)


def _print_senses(found: Senses) -> None:
    lines = found.lines(each=3)
    print(printable(f"{found.lemma} ({found.pos}): {found.extent.lower()}"))
    for sense in found.table.iter_rows(named=True):
        facts = [f"{sense['occurrences']:,} occurrences, {sense['share']:.0%}", *found.remarks(sense)]
        print("\n" + printable(f"{sense['sense']}. {sense['label']}  ({'; '.join(facts)})"))
        examples = lines.filter(sense=sense["sense"]).select("left", "phrase", "right").iter_rows()
        details = [
            ("meaning", "  ".join(filter(None, [sense["supersense"], sense["synset"], sense["gloss"]]))),
            ("collocates", ", ".join(sense["collocates"][:10])),
            ("substitutes", ", ".join(sense["substitutes"])),
            *(("", f"{left[-40:]:>40} [{word}] {right[:40]}") for left, word, right in examples),
        ]
        for name, text in details:
            if text:
                print(printable(f"   {name:<12}{text}"))
