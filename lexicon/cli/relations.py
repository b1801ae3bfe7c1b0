"""Commands that interpret nominals, and learn from labelled tables."""

import typer

app = typer.Typer()
