"""Commands that list or tag the nominals of a text, and build nothing."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import lexicon
from lexicon.cli.options import (
    ADJECTIVES,
    PATTERNS,
    TAGGER,
    Column,
    Encoding,
    Format,
    FormatOption,
    InputFormat,
    Jobs,
    Lang,
    Model,
    Texts,
    Where,
    WordnetFile,
    options_except,
)
from lexicon.cli.output import note, print_frames
from lexicon.errors import InputError

app = typer.Typer()

_OF_A_SHEET = ("model", "rows", "sample", "unit", "strata", "seed", "where")
_ON_SCREEN = ("phrase", "n1", "prep", "n2", "pattern", "document", "line")


@app.command()
def extract(
    context: typer.Context,
    paths: Texts,
    keep_excluded: Annotated[
        bool, Option("--keep-excluded", help="List what is left out too, and why.")
    ] = False,
    patterns: Annotated[str, PATTERNS] = "all",
    adjectives: Annotated[bool | None, ADJECTIVES] = None,
    sheet: Annotated[
        Path | None,
        Option(help="Write a sheet to label instead: .xlsx, .tsv or .csv."),
    ] = None,
    rows: Annotated[int | None, Option(help="The most rows of the sheet.", show_default="all")] = None,
    sample: Annotated[
        str | None,
        Option(
            metavar="least-sure|random|stratified",
            help="How the sheet's rows are drawn.",
            show_default="least-sure",
        ),
    ] = None,
    unit: Annotated[
        str | None,
        Option(
            metavar="types|tokens", help="A row for an entry, or for an occurrence.", show_default="types"
        ),
    ] = None,
    strata: Annotated[
        str | None,
        Option(metavar="COLUMN,...", help="What a stratified sample goes by.", show_default="subcorpus"),
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, help="Another seed draws another sample.", show_default="0")
    ] = None,
    where: Where = None,
    model: Model = None,
    format: FormatOption = Format.table,
    lang: Lang = "it",
    tagger: Annotated[str, TAGGER] = "fast",
    encoding: Encoding = None,
    input_format: InputFormat = None,
    column: Column = None,
    jobs: Jobs = None,
) -> None:
    """List the nominals of a text, in text order and in context."""
    options = options_except(context, "sheet", "format")
    of_sheet = {name: value for name in _OF_A_SHEET if (value := options.pop(name)) not in (None, (), [])}
    if sheet:
        count = len(lexicon.label_sheet(output=sheet, **of_sheet, **options))
        note(f"Wrote {sheet}: {count:,} to label. Fill in `relation`, with X for what is not a nominal.")
        if unit == "tokens" and sample in ("random", "stratified"):
            note(f"Next: lexicon compare DIR --sample {sheet}")
        else:
            note(f"Next: lexicon train {sheet} -o mine.model --lang {lang}")
        return
    if of_sheet:
        raise InputError(f"--{next(iter(of_sheet))} shapes a sheet to label: add --sheet FILE")
    found = lexicon.extract_batches(**options)
    if format is Format.table:
        found = (batch.select(*_ON_SCREEN, *["excluded"] * keep_excluded, "left", "right") for batch in found)
    print_frames(found, format)


@app.command()
def tag(
    context: typer.Context,
    paths: Texts,
    lang: Lang = "it",
    tagger: Annotated[str, TAGGER] = "fast",
    model: Model = None,
    wordnet: WordnetFile = None,
    encoding: Encoding = None,
    input_format: InputFormat = None,
    column: Column = None,
    jobs: Jobs = None,
) -> None:
    """Print a text as CoNLL-U, with lemmas, parts of speech, senses, nominals and relations."""
    sys.stdout.writelines(f"{line}\n" for line in lexicon.tag(**context.params))
