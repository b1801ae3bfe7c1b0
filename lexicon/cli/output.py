"""Results go to standard output, and progress to standard error."""

from __future__ import annotations

import csv
import json
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from lexicon.cli.options import Format
from lexicon.errors import InputError
from lexicon.progress import Advance

if TYPE_CHECKING:
    import polars as pl
    from rich.console import Console

_GAP = "  "
# Control characters in a corpus would drive the terminal.
_PRINTABLE = dict.fromkeys([*range(32), *range(127, 160)], " ")


def print_frames(frames: pl.DataFrame | Iterable[pl.DataFrame], format: Format) -> None:
    """Print a table, or the batches of one as they come."""
    batches: Iterator[pl.DataFrame] = iter([frames] if hasattr(frames, "columns") else frames)  # type: ignore[list-item]
    if (first := next(batches, None)) is not None:
        print_rows(first.columns, (row for batch in chain([first], batches) for row in batch.rows()), format)


def print_answers(found: pl.DataFrame, format: Format, fault: str, *, is_table: bool) -> None:
    """Print a row for each phrase. One that was typed, not read from a table, fails if it has an `error`."""
    faults = [] if is_table else found.drop_nulls("error").select("phrase", "error").rows()
    if len(faults) < len(found) or is_table:
        print_frames(found, format)
    if faults:
        raise InputError("; ".join(f"{phrase[:80]!r} {fault}: {error}" for phrase, error in faults[:5]))


def print_report(found: Any, parts: list[Any], show: str | None, format: Format) -> None:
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


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: Format) -> None:
    """Print rows under their column names. None is an empty cell."""
    if format is Format.json:
        lines = (
            json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str) for row in rows
        )
        sys.stdout.write("[")
        sys.stdout.writelines(f"{',' if place else ''}\n{line}" for place, line in enumerate(lines))
        sys.stdout.write("\n]\n")
    elif format is Format.table:
        _print_aligned(columns, list(rows))
    elif format is Format.tsv:
        csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(chain([columns], rows))
    else:
        from lexicon.text.rows import guarded

        cells = (map(guarded, row) for row in chain([columns], rows))
        csv.writer(sys.stdout, lineterminator="\n").writerows(cells)


def _print_aligned(columns: Sequence[str], rows: list[Sequence[Any]]) -> None:
    # Rich lays out a few hundred rows a second, and cuts cells to fit. A listing may have 100,000 rows.
    cells = [list(columns), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[place], int | float) for row in rows[:50]) for place in range(len(columns))]
    cells.insert(1, ["─" * width for width in widths])
    for row in cells:
        padded = zip(row, widths, numeric, strict=True)
        print(_GAP.join(cell.rjust(n) if right else cell.ljust(n) for cell, n, right in padded).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else printable(str(value))


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return text.translate(_PRINTABLE)


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    print(message, file=sys.stderr)


@contextmanager
def bars(description: str, total: float | None) -> Iterator[Advance]:
    """Show a task on standard error: as a bar on a terminal, and in a log as a line if it lasts."""
    if not sys.stderr.isatty():
        timer = threading.Timer(2, note, [f"{description}…"])
        timer.daemon = True
        timer.start()
        try:
            yield lambda amount: None
        finally:
            timer.cancel()
        return

    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=_console(), transient=True, redirect_stdout=False) as display:
        bar = display.add_task(escape(description), total=total)
        yield lambda amount: display.advance(bar, amount)


@cache
def _console() -> Console:
    from rich.console import Console

    return Console(stderr=True)
