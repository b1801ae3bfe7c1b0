"""Commands that build, read and publish a lexicon."""

import typer

app = typer.Typer()
