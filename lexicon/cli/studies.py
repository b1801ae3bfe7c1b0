"""Commands for a study: comparing the parts of a corpus, and stating the method."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import lexicon
from lexicon.cli.options import SHOW, Folder, Format, FormatOption, Where
from lexicon.cli.output import note, print_report, printable

app = typer.Typer()


class ComparisonPart(StrEnum):
    table = "table"
    parts = "parts"
    summary = "summary"
    typical = "typical"
    examples = "examples"


class MethodPart(StrEnum):
    layers = "layers"
    resources = "resources"
    summary = "summary"
    citations = "citations"


@app.command()
def compare(
    context: typer.Context,
    folder: Folder,
    by: Annotated[str, Option(metavar="subcorpus|year", help="The parts to compare.")] = "subcorpus",
    label: Annotated[
        str, Option(help="What to count: relation, phrase_type, frame, pattern, prep, entry and more.")
    ] = "relation",
    where: Where = None,
    measure: Annotated[
        str, Option(metavar="share|per-million", help="What the effect size and the test compare.")
    ] = "share",
    top: Annotated[
        int, Option(min=0, help="The most values. The others are counted together. 0 keeps all.")
    ] = 30,
    sample: Annotated[
        Path | None, Option(help="A random sample that you have labelled, to correct the estimates.")
    ] = None,
    entry_labels: Annotated[
        bool,
        Option(
            "--entry-labels",
            help="Count the entries' labels, with tables and decisions, and not the classifier's.",
        ),
    ] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="An .html page for the plot.")] = None,
    show: Annotated[ComparisonPart | None, SHOW] = None,
    format: FormatOption = Format.table,
) -> None:
    """Count relations, patterns or entries by subcorpus or year, and test the differences."""
    options = {
        name: value for name, value in context.params.items() if name not in ("folder", "show", "format")
    }
    options["top"] = top or None
    found = lexicon.compare(folder, **options)
    print_report(found, list(ComparisonPart)[:3], show, format)
    for line in found.notes:
        note(printable(line))
    if output:
        note(f"The plot is in {output}")


@app.command()
def method(
    folder: Folder, show: Annotated[MethodPart | None, SHOW] = None, format: FormatOption = Format.table
) -> None:
    """Print how a lexicon was made, for a paper: versions, resources, accuracy, and what to cite."""
    found = lexicon.Lexicon(folder).method()
    if show or format is not Format.table:
        print_report(found, list(MethodPart), show, format)
    else:
        print("\n".join(map(printable, str(found).split("\n"))))
