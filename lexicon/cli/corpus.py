"""Commands that read a corpus."""

import sys
from typing import Annotated

import typer
from typer import Option

import lexicon
from lexicon.cli.options import (
    ADJECTIVES,
    TAGGER,
    Column,
    Encoding,
    Format,
    FormatOption,
    InputFormat,
    Jobs,
    Lang,
    Texts,
    WordnetFile,
)
from lexicon.cli.output import print_frames

app = typer.Typer()

_ON_SCREEN = ("phrase", "n1", "prep", "n2", "pattern", "document", "line")


@app.command()
def extract(
    paths: Texts,
    keep_excluded: Annotated[
        bool, Option("--keep-excluded", help="List what is left out too, and why.")
    ] = False,
    adjectives: Annotated[bool, ADJECTIVES] = False,
    format: FormatOption = Format.table,
    lang: Lang = "it",
    tagger: Annotated[str, TAGGER] = "fast",
    encoding: Encoding = None,
    input_format: InputFormat = None,
    column: Column = None,
    jobs: Jobs = None,
) -> None:
    """List the nominals of a text, in text order and in context."""
    found = lexicon.extract_batches(
        paths,
        lang=lang,
        keep_excluded=keep_excluded,
        adjectives=adjectives,
        tagger=tagger,
        encoding=encoding,
        input_format=input_format,
        column=column,
        jobs=jobs,
    )
    if format is Format.table:
        found = (batch.select(*_ON_SCREEN, *["excluded"] * keep_excluded, "left", "right") for batch in found)
    print_frames(found, format)


@app.command()
def tag(
    paths: Texts,
    lang: Lang = "it",
    tagger: Annotated[str, TAGGER] = "fast",
    wordnet: WordnetFile = None,
    encoding: Encoding = None,
    input_format: InputFormat = None,
    column: Column = None,
    jobs: Jobs = None,
) -> None:
    """Print a text as CoNLL-U, with lemmas, parts of speech, supersenses and synsets."""
    lines = lexicon.tag(
        paths,
        lang=lang,
        tagger=tagger,
        wordnet=wordnet,
        encoding=encoding,
        input_format=input_format,
        column=column,
        jobs=jobs,
    )
    sys.stdout.writelines(f"{line}\n" for line in lines)
