"""The command that brackets long compounds and chains."""

from pathlib import Path
from typing import Annotated

import typer

from lexicon.cli.options import Encoding, Format, FormatOption, InputTable, Model
from lexicon.cli.output import print_frames
from lexicon.errors import InputError

app = typer.Typer()


@app.command()
def bracket(
    phrases: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PHRASE...", help="Up to eight nouns, each phrase in quotes.", show_default=False
        ),
    ] = None,
    input: InputTable = None,
    lexicon: Annotated[
        Path | None,
        typer.Option("--lexicon", metavar="DIR", help="Also weigh the counts of this lexicon's corpus."),
    ] = None,
    method: Annotated[
        str, typer.Option("--method", help="`hybrid`, `adjacency` or `dependency`.")
    ] = "hybrid",
    model: Model = None,
    lang: Annotated[
        str | None,
        typer.Option("--lang", help="The language of the phrases.", show_default="the lexicon's, or it"),
    ] = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give a long compound or a chain its tree, with a relation at each node."""
    from lexicon.api.bracket import bracket

    if bool(phrases) == bool(input):
        raise InputError('give either phrases, such as "riforma del mercato del lavoro", or --input TABLE')
    found = bracket(
        input or phrases or [], lang=lang, lexicon=lexicon, method=method, model=model, encoding=encoding
    )
    faults = [] if input else found.drop_nulls("error").select("phrase", "error").rows()
    if len(faults) < len(found) or input:
        print_frames(found, format)
    if faults:
        raise InputError("; ".join(f"{phrase[:80]!r} has no tree: {error}" for phrase, error in faults[:5]))
