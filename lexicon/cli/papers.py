"""Commands that repeat the papers' experiments."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import lexicon
from lexicon.cli.options import (
    Encoding,
    Format,
    FormatOption,
    LabelledTable,
    Lang,
)
from lexicon.cli.output import note, print_frames, print_rows, printable

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

_TITLES = {
    "3": "Table 3: patterns. The paper counts its excluded candidates too",
    "5": "Table 5: relations by preposition",
    "6": "Table 6: accuracy of the baseline, and of an SVM on the two strings",
    "7": "Table 7: supersenses from the tagger",
    "8": "Table 8: supersenses from lookup",
    "gold": "Section 4.4: gold supersenses, with strings",
}


@app.command()
def celli_nissim(
    table: LabelledTable = None,
    rows: Annotated[
        int | None, Option(help="Take a sample of this size. The paper had 1700.", show_default="all")
    ] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Repeat Celli & Nissim's experiments by ten-fold cross-validation, beside their figures."""
    cells = lexicon.celli_nissim(table, rows=rows, lang=lang, encoding=encoding)
    if format is Format.table:
        _print_as_in_paper(cells)
    else:
        print_frames(cells, format)
    if cells["paper"].count():
        note("The paper's figures, in brackets or under `paper`, are for its own data: people labelled it.")
    if table is None:
        note("Our table is model-labelled, and not a random sample of a corpus. The tagger ran without it.")


def _print_as_in_paper(cells: "pl.DataFrame") -> None:
    """A grid for each of the paper's tables, with the paper's figure in brackets after ours."""
    grids: dict[str, dict[str, dict[str, str]]] = {}
    for name, row, column, here, paper in cells.rows():
        setting, _, heading = column.rpartition(": ")
        grid = grids.setdefault(_TITLES[name] + (setting and f", {setting}"), {})
        theirs = "" if paper is None else f" ({_figure(paper)})"
        grid.setdefault(row, {})[heading] = _figure(here) + theirs
    for place, (title, grid) in enumerate(grids.items()):
        print(f"\n{title}" if place else title)
        headings = [printable(heading) for heading in next(iter(grid.values()))]
        print_rows(["", *headings], ([row, *found.values()] for row, found in grid.items()), Format.table)


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}".removesuffix(".00")


@app.command()
def kim_baldwin(
    table: LabelledTable = None,
    test: Annotated[
        Path | None, Option(help="A labelled table to test on.", show_default="held-out rows")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="The page of plots.")] = Path("kim-baldwin.html"),
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Repeat Kim & Baldwin's experiments: accuracy by measure, by k, by training size and by alpha."""
    found = lexicon.kim_baldwin(table, test=test, output=output, lang=lang, encoding=encoding)
    if format is Format.table:
        found = found.filter(experiment="measure").drop("experiment", "relation")
    print_frames(found, format)
    note(f"The plots of all the experiments are in {output}")
