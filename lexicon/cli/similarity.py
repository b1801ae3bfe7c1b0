"""Commands that compare nominals."""

import typer

app = typer.Typer()
