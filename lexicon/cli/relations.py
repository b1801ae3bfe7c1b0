"""Commands that interpret nominals, and learn from labelled tables."""

from typing import Annotated

import typer

from lexicon.cli.options import Encoding, Format, FormatOption, InputTable, Lang, Model, WordnetFile
from lexicon.cli.output import print_frames
from lexicon.errors import InputError

app = typer.Typer()


@app.command()
def classify(
    phrases: Annotated[
        list[str] | None,
        typer.Argument(metavar="PHRASE...", help="Nominals, each in quotes.", show_default=False),
    ] = None,
    input: InputTable = None,
    model: Model = None,
    wordnet: WordnetFile = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Say what relation holds inside each nominal, and what its nouns mean."""
    from lexicon.classification import classify

    if bool(phrases) == bool(input):
        raise InputError('give either phrases, such as "statua di pietra", or --input TABLE')
    found = classify(input or phrases or [], lang=lang, model=model, wordnet=wordnet, encoding=encoding)
    faults = [] if input else found.drop_nulls("error").select("phrase", "error").rows()
    if len(faults) < len(found) or input:
        print_frames(found, format)
    if faults:
        raise InputError("; ".join(f"{phrase[:80]!r} is no nominal: {error}" for phrase, error in faults[:5]))
