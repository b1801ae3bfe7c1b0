"""Commands that judge models and labels, and the paper's two tasks."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import SHOW, Encoding, Format, FormatOption, Lang, Model
from lexicon.cli.output import note, print_frames, print_report, print_rows, printable
from lexicon.cli.similarity import LabelledTable

app = typer.Typer()

Labels = Annotated[Path, Argument(help="A table with `phrase` and `relation`.", show_default=False)]
_TITLES = {
    "3": "Table 3: patterns. The paper counts its excluded candidates too",
    "5": "Table 5: relations by preposition",
    "6": "Table 6: accuracy of the baseline, and of an SVM on the two strings",
    "7": "Table 7: supersenses from the tagger",
    "8": "Table 8: supersenses from lookup",
    "gold": "Section 4.4: gold supersenses, with strings",
}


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
def preposition(
    n1: Annotated[str, Argument(help="The first noun.", show_default=False)],
    n2: Annotated[str, Argument(help="The second noun.", show_default=False)],
    relation: Annotated[str, Option(help="CE, IS, LL, OP or RR, or its name.", show_default=False)],
    lang: Lang = "it",
    format: FormatOption = Format.table,
) -> None:
    """Pick the preposition that says a relation between two nouns."""
    print_frames(lexicon.preposition(n1, n2, relation=relation, lang=lang), format)


@app.command()
def celli_nissim(
    table: LabelledTable = None,
    rows: Annotated[
        int | None, Option(help="Take a sample of this size. The paper had 1700.", show_default="all")
    ] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Repeat Celli & Nissim's experiments by ten-fold cross-validation, beside their figures."""
    cells = lexicon.celli_nissim(table, rows=rows, lang=lang, encoding=encoding)
    if format is not Format.table:
        print_frames(cells, format)
    else:
        grids: dict[str, dict[str, dict[str, str]]] = {}
        for name, row, column, here, paper in cells.rows():
            setting, _, heading = column.rpartition(": ")
            grid = grids.setdefault(_TITLES[name] + (setting and f", {setting}"), {})
            grid.setdefault(row, {})[heading] = _figure(here) + (
                "" if paper is None else f" ({_figure(paper)})"
            )
        for place, (title, grid) in enumerate(grids.items()):
            print(f"\n{title}" if place else title)
            headings = [printable(heading) for heading in next(iter(grid.values()))]
            print_rows(["", *headings], ([row, *found.values()] for row, found in grid.items()), format)
    if cells["paper"].count():
        note("The paper's figures, in brackets or under `paper`, are for its own data: people labelled it.")
    if table is None:
        note("Our table is model-labelled, and not a random sample of a corpus. The tagger ran without it.")


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}".removesuffix(".00")
