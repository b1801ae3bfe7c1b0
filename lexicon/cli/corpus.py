"""Commands that read a corpus."""

import typer

app = typer.Typer()
