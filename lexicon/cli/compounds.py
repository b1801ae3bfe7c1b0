"""The command that brackets long compounds and chains."""

from pathlib import Path
from typing import Annotated

import typer

import lexicon
from lexicon.cli.options import (
    Encoding,
    Format,
    FormatOption,
    InputTable,
    LexiconLang,
    Model,
    phrases_or_table,
)
from lexicon.cli.output import print_answers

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
    folder: Annotated[
        Path | None,
        typer.Option("--lexicon", metavar="DIR", help="Also weigh the counts of this lexicon's corpus."),
    ] = None,
    method: Annotated[
        str, typer.Option("--method", help="`hybrid`, `adjacency` or `dependency`.")
    ] = "hybrid",
    model: Model = None,
    lang: LexiconLang = None,
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give a long compound or a chain its tree, with a relation at each node."""
    given = phrases_or_table(phrases, input, "riforma del mercato del lavoro")
    found = lexicon.bracket(given, lang=lang, lexicon=folder, method=method, model=model, encoding=encoding)
    print_answers(found, format, "has no tree", is_table=bool(input))
