"""Commands that take a lexicon to publication: its decisions, its translations, and the triple store."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import (
    Creator,
    Encoding,
    Folder,
    Folders,
    Format,
    FormatOption,
    InputTable,
    Licence,
    Phrases,
    Quote,
    Title,
    options_except,
    phrases_or_table,
)
from lexicon.cli.output import note, print_frames
from lexicon.cli.signals import unwinding_at_kill
from lexicon.errors import InputError, counted

app = typer.Typer()


@app.command()
def decisions(
    folder: Folder,
    phrase: Annotated[
        list[str] | None, Argument(metavar="[PHRASE]", help="Only this entry's, or this noun's.")
    ] = None,
    undo: Annotated[list[int] | None, Option(metavar="NUMBER", help="Take this decision back.")] = None,
    apply: Annotated[
        Path | None,
        Option(metavar="FILE|DIR", help="Take the decisions of an export, or of another lexicon."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Export those in force, as TSV, CSV or XLSX.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """List who decided what, and when. Undo a decision, or carry them to another lexicon."""
    opened, has_task = lexicon.Lexicon(folder), undo or apply or output
    if phrase and has_task:
        raise InputError("a phrase only narrows the list: leave it out with --undo, --apply or -o")
    for number in undo or ():
        note(f"Undid decision {number}. `--undo {opened.undo(number)}` brings it back")
    if apply:
        note(f"Took {counted(opened.apply_decisions(apply), 'new decision')}")
    if output:
        opened.export_decisions(output)
    if not has_task:
        found = opened.decisions(" ".join(phrase) if phrase else None)
        print_frames(found.drop("action", "key") if format is Format.table else found, format)


@app.command()
def translate(
    folder: Folder,
    other: Annotated[
        Path, Option("--with", metavar="DIR", help="A lexicon of another language.", show_default=False)
    ],
    phrases: Phrases = None,
    input: InputTable = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give each nominal's equivalent in another lexicon. With no phrase, each term's."""
    given = phrases_or_table(phrases, input, "layer mask") if phrases or input else None
    print_frames(lexicon.translate(folder, given, other=other, encoding=encoding), format)


@app.command()
def publish(
    context: typer.Context,
    folders: Folders,
    url: Annotated[
        str, Argument(help="The triple store's Graph Store Protocol address.", show_default=False)
    ],
    graph: Annotated[str | None, Option(help="The named graph to fill.", show_default="the base IRI")] = None,
    update_url: Annotated[
        str | None, Option(help="Its SPARQL update address.", show_default="found beside the URL")
    ] = None,
    quote: Quote = None,
    title: Title = None,
    creator: Creator = None,
    licence: Licence = None,
) -> None:
    """Load a lexicon into a named graph of a triple store."""
    options = options_except(context, "folders")
    with unwinding_at_kill():
        lexicon.Lexicon(folders[0]).publish(others=folders[1:], **options)
    note(f"Published {', '.join(map(str, folders))}")
