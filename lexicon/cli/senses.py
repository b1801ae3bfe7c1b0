"""Commands that show a word in its contexts, and the senses that those fall into."""

from typing import Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import Folder, Format, FormatOption
from lexicon.cli.output import note, print_frames

app = typer.Typer()


@app.command()
def concordance(
    folder: Folder,
    text: Annotated[list[str], Argument(metavar="WORD|PHRASE", show_default=False)],
    pos: Annotated[str | None, Option(help="Only as this part of speech: NOUN, VERB, ADJ...")] = None,
    sort: Annotated[str, Option(help="`text`, `left`, `right` or `phrase`.")] = "text",
    limit: Annotated[int, Option(min=0, help="Of more lines, draw this many. 0 gives all.")] = 500,
    seed: Annotated[int, Option(min=0, help="Another seed draws another sample.")] = 0,
    format: FormatOption = Format.table,
) -> None:
    """Print a word or a nominal in context, a line for each occurrence."""
    found = lexicon.Lexicon(folder).concordance(
        " ".join(text), pos=pos, sort=sort, limit=limit or None, seed=seed
    )
    print_frames(found.lines, format)
    if found.is_sample:
        note(f"A sample of {len(found.lines):,} lines of {found.total:,}: --limit 0 prints all")
