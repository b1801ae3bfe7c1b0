"""Commands that interpret nominals, and learn from labelled tables."""

from pathlib import Path
from typing import Annotated

import typer

import lexicon
from lexicon.cli.options import (
    Encoding,
    Format,
    FormatOption,
    InputTable,
    Lang,
    Model,
    Phrases,
    WordnetFile,
    phrases_or_table,
)
from lexicon.cli.output import note, print_answers, printable

app = typer.Typer()


@app.command()
def classify(
    phrases: Phrases = None,
    input: InputTable = None,
    model: Model = None,
    wordnet: WordnetFile = None,
    inventory: Annotated[
        str | None,
        typer.Option(
            help="Answer in celli-nissim, barker-szpakowicz, levi, warren, o-seaghdha, nastase-szpakowicz, "
            "girju or lauer.",
            show_default="the model's own",
        ),
    ] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Say what relation holds inside each nominal, and what its nouns mean."""
    given = phrases_or_table(phrases, input, "statua di pietra")
    found = lexicon.classify(
        given, lang=lang, model=model, wordnet=wordnet, inventory=inventory, encoding=encoding
    )
    print_answers(found, format, "is not a nominal", is_table=bool(input))


@app.command()
def train(
    table: Annotated[
        Path, typer.Argument(help="A table with the columns `phrase` and `relation`.", show_default=False)
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's file.", show_default=False)],
    lang: Lang = "it",
    encoding: Encoding = None,
) -> None:
    """Learn relations from your own labels, in any inventory."""
    done = lexicon.train(table, output, lang=lang, encoding=encoding)
    for line, fault in done.skipped[:10]:
        note(f"Skipped line {line}: {fault}")
    if len(done.skipped) > 10:
        note(f"Skipped {len(done.skipped) - 10:,} more lines")
    counts = printable(", ".join(f"{relation} {rows:,}" for relation, rows in done.relations.items()))
    inventory = done.inventory or "your own inventory"
    note(f"Learned from {sum(done.relations.values()):,} rows, in {inventory}: {counts}")
    note(f"Next: lexicon classify PHRASE --model {done.model}")
