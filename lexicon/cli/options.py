"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from lexicon.errors import InputError


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


def phrases_or_table(phrases: list[str] | None, table: Path | None, example: str) -> list[str] | Path:
    """Whichever of the two was given."""
    if bool(phrases) == bool(table):
        raise InputError(f'give either phrases, such as "{example}", or --input TABLE')
    return table or phrases or []


def options_except(context: Context, *names: str) -> dict[str, Any]:
    """The command's arguments and options, less these, to pass on to its Python twin."""
    return {name: value for name, value in context.params.items() if name not in names}


FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print the rows.")]
Lang = Annotated[str, Option("--lang", help="The language of the text.")]
LexiconLang = Annotated[
    str | None, Option("--lang", help="The language of the text.", show_default="the lexicon's, or it")
]
Folder = Annotated[Path, Argument(metavar="DIR", help="A lexicon's folder.", show_default=False)]
Phrases = Annotated[
    list[str] | None, Argument(metavar="PHRASE...", help="Nominals, each in quotes.", show_default=False)
]
InputTable = Annotated[
    Path | None,
    Option("--input", help="A table with a `phrase` column, and `left` and `right` as optional context."),
]
LabelledTable = Annotated[
    Path | None, Argument(help="A table with `phrase` and `relation`.", show_default="our table")
]
Model = Annotated[Path | None, Option("--model", help="A model from `lexicon train`, in place of ours.")]
WordnetFile = Annotated[Path | None, Option("--wordnet", help="A WN-LMF wordnet, linked by ILI.")]
Encoding = Annotated[str | None, Option("--encoding", help="The files' encoding, if it cannot be told.")]
Texts = Annotated[list[Path], Argument(metavar="PATH...", help="Files or folders; - is standard input.")]
InputFormat = Annotated[
    str | None, Option("--input-format", help="The files' format, if their names hide it.")
]
Column = Annotated[str | None, Option("--column", help="The column or JSON field that holds the text.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", help="How many processes to use.", show_default="all cores")
]
Quote = Annotated[
    str | None,
    Option(
        metavar="tenth|all|none",
        help="How much of the corpus the attestations may quote.",
        show_default="as built, at first tenth",
    ),
]
ADJECTIVES = Option(
    "--adjectives/--no-adjectives",
    help="Nominals with an adjective: insufficienza renale.",
    show_default="yes, but not with the paper's patterns",
)
PATTERNS = Option(
    metavar="all|paper", help="Nominals of every shape, or only the paper's.", show_default="all"
)
TAGGER = Option("--tagger", help="`fast`, or `spacy` for spaCy's own model, which needs the extra `spacy`.")
Folders = Annotated[
    list[Path],
    Argument(metavar="DIR...", help="A lexicon's folder. Several make one graph.", show_default=False),
]
Title = Annotated[str | None, Option("--title", help="The dataset's title.")]
Creator = Annotated[
    str | None, Option("--creator", help="Who made it: a name, or an address such as an ORCID.")
]
Licence = Annotated[
    str | None, Option("--licence", "--license", help="Its licence: a URL, or a name such as CC-BY-4.0.")
]
Where = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="NAME=VALUE,...",
        help="Keep only these occurrences. Also !=, >= and <=. May be repeated.",
    ),
]
SHOW = Option("--show", case_sensitive=False, help="Print this table alone.")
