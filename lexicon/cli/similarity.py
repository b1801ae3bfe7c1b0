"""Commands that compare nominals."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Format, FormatOption, Lang
from lexicon.cli.output import note, print_frames, printable

app = typer.Typer()


def _given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The API holds the defaults, and `--help` must not import it."""
    return {name: value for name, value in options.items() if value is not None}


@app.command()
def neighbours(
    words: Annotated[list[str], Argument(metavar="PHRASE", show_default=False)],
    folder: Annotated[
        Path | None, Option("--lexicon", metavar="DIR", help="A lexicon to search.", show_default="our table")
    ] = None,
    k: Annotated[int | None, Option("-k", help="How many neighbours.", show_default="15")] = None,
    measure: Annotated[
        str | None,
        Option(help="blend, wup, lch, jcn, lin, lesk, path, vectors or random.", show_default="blend"),
    ] = None,
    alpha: Annotated[float | None, Option(help="The weight of the first noun.", show_default="0.6")] = None,
    link: Annotated[bool, Option(help="Prefer the same preposition and determiner.")] = True,
    lang: Lang = "it",
    format: FormatOption = Format.table,
) -> None:
    """List the nominals that are most like a phrase, and their vote on its relation."""
    setting = _given(k=k, measure=measure, alpha=alpha)
    found = lexicon.neighbours(" ".join(words), lexicon=folder, link=link, lang=lang, **setting)
    print_frames(found.table.drop("key") if format is Format.table else found.table, format)
    lines = [f"The wordnet lacks {noun}: it is read as {other}." for noun, other in found.read_as.items()]
    shares = ", ".join(f"{relation} {share:.0%}" for relation, share in found.vote.items())
    lines.append(
        f"Vote: {shares}" if shares else "No vote: no label is known, and predicted ones do not count."
    )
    if unlisted := len(set(found.voters["key"]) - set(found.table["key"])):
        lines.append(f"The {len(found.voters)} nearest known labels vote, {unlisted} of them not listed.")
    text = "\n".join(map(printable, lines))
    if format is Format.table:
        print(f"\n{text}")
    else:
        note(text)
