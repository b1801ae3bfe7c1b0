"""Commands that learn from labelled tables, and judge models and labels."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import (
    SHOW,
    Encoding,
    Format,
    FormatOption,
    LabelledTable,
    Lang,
    Model,
)
from lexicon.cli.output import note, print_frames, print_report, printable

app = typer.Typer()

Labels = Annotated[Path, Argument(help="A table with `phrase` and `relation`.", show_default=False)]


class EvaluationPart(StrEnum):
    summary = "summary"
    relations = "relations"
    prepositions = "prepositions"
    calibration = "calibration"
    confusion = "confusion"
    rows = "rows"


class AgreementPart(StrEnum):
    summary = "summary"
    matrix = "matrix"
    pairs = "pairs"
    disagreements = "disagreements"


@app.command()
def train(
    table: Annotated[
        Path, Argument(help="A table with the columns `phrase` and `relation`.", show_default=False)
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model's file.", show_default=False)],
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


@app.command()
def evaluate(
    table: Labels,
    model: Model = None,
    folds: Annotated[
        int | None, Option(help="Cross-validate what `train` would learn, in this many folds.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An .html page for the confusion and calibration plots.")
    ] = None,
    show: Annotated[EvaluationPart | None, SHOW] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Score a model against your labels: accuracy, coverage, F1, calibration and confusion."""
    found = lexicon.evaluate(table, model=model, folds=folds, output=output, lang=lang, encoding=encoding)
    print_report(found, list(EvaluationPart)[:-1], show, format)
    for line in found.notes:
        note(printable(line))
    if output:
        note(f"The plots are in {output}")


@app.command()
def agreement(
    a: Labels,
    b: Labels,
    others: Annotated[
        list[Path] | None, Argument(metavar="[MORE...]", help="More such tables.", show_default=False)
    ] = None,
    column: Annotated[str, Option(help="The column of labels to compare.")] = "relation",
    show: Annotated[AgreementPart | None, SHOW] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give kappa and the confusion matrix between two or more labellings of the same nominals."""
    found = lexicon.agreement(a, b, *others or (), column=column, lang=lang, encoding=encoding)
    print_report(found, list(AgreementPart)[: 3 if others else 2], show, format)


@app.command()
def rules(
    table: LabelledTable = None,
    min_precision: Annotated[float, Option(help="Learn no rule that is right less often.")] = 0.75,
    conditions: Annotated[int, Option(help="The most conditions in a rule.")] = 3,
    verbnet: Annotated[
        bool, Option("--verbnet", help="Let rules name the classes of related verbs.")
    ] = False,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Learn readable rules from a labelled table, and test each on rows that it has not seen."""
    found = lexicon.rules(
        table,
        min_precision=min_precision,
        conditions=conditions,
        verbnet=verbnet,
        lang=lang,
        encoding=encoding,
    )
    print_frames(found.drop("relation", "conditions") if format is Format.table else found, format)
