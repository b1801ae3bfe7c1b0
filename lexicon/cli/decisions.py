"""The command that lists, undoes, exports and applies decisions."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Folder, Format, FormatOption
from lexicon.cli.output import note, print_frames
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
