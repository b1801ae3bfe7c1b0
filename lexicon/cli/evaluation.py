"""Commands that judge models and labels, and the paper's two tasks."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Encoding, Format, FormatOption, Lang, Model
from lexicon.cli.output import note, print_frames, print_rows, printable
from lexicon.cli.similarity import LabelledTable

app = typer.Typer()

Labels = Annotated[Path, Argument(help="A table with `phrase` and `relation`.", show_default=False)]
_SHOW = Option("--show", case_sensitive=False, help="Print this table alone.")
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
    show: Annotated[EvaluationPart | None, _SHOW] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Score a model against your labels: accuracy, coverage, F1, calibration and confusion."""
    found = lexicon.evaluate(table, model=model, folds=folds, output=output, lang=lang, encoding=encoding)
    _report(found, list(EvaluationPart)[:-1], show, format)
    for line in found.notes:
        note(printable(line))
    if output:
        note(f"The plots are in {output}")


@app.command()
def agreement(
    a: Labels,
    b: Labels,
    column: Annotated[str, Option(help="The column of labels to compare.")] = "relation",
    show: Annotated[AgreementPart | None, _SHOW] = None,
    lang: Lang = "it",
    encoding: Encoding = None,
    format: FormatOption = Format.table,
) -> None:
    """Give Cohen's kappa and the confusion matrix between two labellings of the same nominals."""
    found = lexicon.agreement(a, b, column=column, lang=lang, encoding=encoding)
    _report(found, list(AgreementPart)[:-1], show, format)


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


def _report(found: Any, parts: list[Any], show: str | None, format: Format) -> None:
    """Print the part that was asked for. With no choice, a person gets `parts` and a program the summary."""
    chosen = [show] if show else parts if format is Format.table else parts[:1]
    for place, name in enumerate(chosen):
        part = getattr(found, name)
        if place and len(part):
            print()
        if not isinstance(part, Mapping):
            if len(part) or show:
                print_frames(part.rename(printable), format)
        elif format is Format.table:
            print_rows(["figure", "value"], part.items(), format)
        else:
            print_rows(list(part), [list(part.values())], format)
