"""Commands for a study: comparing the parts of a corpus, analysing its network, and stating the method."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import lexicon
from lexicon.cli.options import (
    SHOW,
    Folder,
    Format,
    FormatOption,
    Where,
    options_except,
)
from lexicon.cli.output import note, print_frames, print_report, printable
from lexicon.errors import InputError

app = typer.Typer()

# How many entries the overview of `graph` checks against their neighbours.
_CHECKED_IN_OVERVIEW = 5000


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
    options = options_except(context, "folder", "show", "format")
    options["top"] = top or None
    found = lexicon.compare(folder, **options)
    print_report(found, list(ComparisonPart)[:3], show, format)
    for line in found.notes:
        note(printable(line))
    if output:
        note(f"The plot is in {output}")


@app.command()
def graph(
    folder: Folder,
    hubs: Annotated[bool, Option("--hubs", help="The nouns that occur in the most nominals.")] = False,
    communities: Annotated[
        bool, Option("--communities", help="Groups of nouns that combine with each other.")
    ] = False,
    path: Annotated[
        tuple[str, str] | None,
        Option(metavar="NOUN NOUN", help="The shortest chain of nominals between two nouns."),
    ] = None,
    disagreements: Annotated[
        bool, Option("--disagreements", help="Labels that their neighbours outvote.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .graphml file, or an .html page.")
    ] = None,
    view: Annotated[str, Option(help="What to write: nouns, synsets, kinds or neighbours.")] = "nouns",
    k: Annotated[int, Option("-k", min=1, help="How many neighbours each nominal has in that view.")] = 5,
    around: Annotated[str | None, Option(metavar="NOUN", help="Only the nominals of this noun.")] = None,
    limit: Annotated[int, Option(min=1, help="The most rows of each list.")] = 15,
    min_confidence: Annotated[float, Option(help="Leave out the senses with a lower confidence.")] = 0,
    min_frequency: Annotated[int, Option(help="Leave out rarer nominals.")] = 0,
    format: FormatOption = Format.table,
) -> None:
    """Analyse a lexicon as a network, or write it for Gephi or a browser. With no choice, an overview."""
    chosen = hubs or communities or path or disagreements or output
    overview = not chosen and format is Format.table
    if format is not Format.table and hubs + communities + bool(path) + disagreements > 1:
        raise InputError(
            f"{format} holds one table: choose one of --hubs, --communities, --path and --disagreements"
        )
    networks = lexicon.Networks(
        folder, around=around, min_confidence=min_confidence, min_frequency=min_frequency
    )
    if output:
        networks.write(output, view.lower(), k=k)
        note(f"Wrote {output}")
    tables = {}
    if hubs or not chosen:
        tables["Hubs"] = networks.hubs(limit)
    if communities or overview:
        tables["Communities"] = networks.communities(limit)
    if path:
        tables["Path"] = networks.path(*path)
    if disagreements:
        tables["Disagreements"] = networks.disagreements(limit)
    if overview:
        title = f"Disagreements, among the {_CHECKED_IN_OVERVIEW:,} most frequent entries at most"
        tables[title] = networks.disagreements(limit, among=_CHECKED_IN_OVERVIEW)
    _print_tables(tables, format)


def _print_tables(tables: dict[str, Any], format: Format) -> None:
    for place, (title, table) in enumerate(tables.items()):
        if len(tables) > 1:
            print(f"\n{title}" if place else title)
        print_frames(table, format)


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
