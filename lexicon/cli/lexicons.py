"""Commands that build and read a lexicon."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import lexicon
from lexicon.cli.options import (
    ADJECTIVES,
    PATTERNS,
    TAGGER,
    Column,
    Creator,
    Encoding,
    Folder,
    Folders,
    Format,
    FormatOption,
    InputFormat,
    Jobs,
    Licence,
    Model,
    Quote,
    Title,
    WordnetFile,
    options_except,
)
from lexicon.cli.output import note, print_frames, print_rows
from lexicon.cli.signals import ending_at_ctrl_c, unwinding_at_kill
from lexicon.errors import InputError

if TYPE_CHECKING:
    from lexicon.rdf.stock import Parameter

app = typer.Typer()

_TERMS_ON_SCREEN = ("phrase", "termhood", "frequency", "relation", "variants", "example")


@app.command()
@unwinding_at_kill()
def build(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH...]", help="Files or folders; - is standard input. None: the reference lexicon."
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The lexicon's folder.", show_default="out")
    ] = None,
    terms: Annotated[bool, Option("--terms", help="The files list nominals, not running text.")] = False,
    add: Annotated[bool, Option("--add", help="Add the files to the lexicon that is there.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Drop the inputs of the lexicon that is there.")
    ] = False,
    lang: Annotated[str | None, Option(help="The language of the text.", show_default="it")] = None,
    min_frequency: Annotated[
        int | None, Option(min=1, help="Leave out rarer nominals.", show_default="1")
    ] = None,
    patterns: Annotated[str | None, PATTERNS] = None,
    adjectives: Annotated[bool | None, ADJECTIVES] = None,
    model: Model = None,
    wordnet: WordnetFile = None,
    base_iri: Annotated[str | None, Option(help="What the entries' IRIs start with.")] = None,
    title: Title = None,
    creator: Creator = None,
    licence: Licence = None,
    senses: Annotated[
        str | None,
        Option(metavar="N|NOUN,...", help="Add the induced senses of these nouns, or of the N commonest."),
    ] = None,
    quote: Quote = None,
    store: Annotated[bool, Option(help="Load the store now, and not at the first query.")] = True,
    tagger: Annotated[str | None, TAGGER] = None,
    encoding: Encoding = None,
    input_format: InputFormat = None,
    column: Column = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Build a lexicon from a corpus, or from a list of terms."""
    built = lexicon.build(**context.params)
    manifest = built.manifest
    words = f" from {manifest.words:,} words" if manifest.words else ""
    note(f"{manifest.entries:,} entries{words} in {built.path / 'lexicon.ttl'}")
    folder = shlex.quote(str(built.path))
    first = f"`lexicon terms {folder} --top 20`" if manifest.words else f"`lexicon query {folder} set-terms`"
    note(f"Next: {first}, or `lexicon serve {folder}` to browse it")


@app.command()
def terms(
    folder: Folder,
    top: Annotated[int | None, Option(min=1, help="List at most this many.", show_default="all")] = None,
    format: FormatOption = Format.table,
) -> None:
    """List the entries that are terms of the corpus's field, best first."""
    found = lexicon.Lexicon(folder).terms(top=top)
    print_frames(found.select(_TERMS_ON_SCREEN) if format is Format.table else found, format)


@app.command()
def show(
    folder: Folder,
    text: Annotated[
        list[str],
        Argument(metavar="PHRASE|NOUN", help="A nominal in any form, or a noun.", show_default=False),
    ],
    format: FormatOption = Format.table,
) -> None:
    """Print an entry with its glosses and attestations, or the nominals of a noun."""
    from lexicon.cli.articles import print_articles

    opened, typed = lexicon.Lexicon(folder), " ".join(text)
    if (found := opened.lookup(typed)).is_empty():
        raise InputError(f"{folder} has no entry for {typed!r}. `lexicon classify` interprets any nominal")
    if format is Format.table:
        print_articles(opened.articles(found), lambda phrase: opened.paraphrase([phrase], k=3)["paraphrase"])
    else:
        print_frames(found if format is Format.json else found.drop("attestations", "continues"), format)


@app.command(context_settings={"allow_extra_args": True})
def query(
    context: typer.Context,
    source: Annotated[
        str | None, Argument(metavar="DIR|URL", help="A lexicon, or a SPARQL endpoint.")
    ] = None,
    text: Annotated[str | None, Argument(metavar="NAME|FILE|TEXT", help="The query.")] = None,
    bind: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Fill one of the query's variables.")
    ] = None,
    graph: Annotated[str | None, Option(help="The named graph that holds the lexicon.")] = None,
    others: Annotated[
        list[Path] | None,
        Option("--with", metavar="DIR", help="Ask this lexicon too."),
    ] = None,
    describe: Annotated[bool, Option("--list", help="Describe the stock queries.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Ask a lexicon a question in SPARQL."""
    if describe:
        queries = lexicon.stock_queries()
        rows = [(stock.name, stock.description, _as_bindings(stock.variables)) for stock in queries]
        print_rows(("name", "question", "bind"), rows, format)
        return
    if source is None or text is None:
        raise InputError(
            "give a lexicon and a query, as in `lexicon query out set-terms`; --list names the queries"
        )
    if faulty := [*context.args, *(pair for pair in bind or () if "=" not in pair)]:
        raise InputError(f"give a value as --bind NAME=VALUE, as in --bind noun=casa, not {faulty[0]!r}")
    bindings = dict(pair.split("=", 1) for pair in bind or ())
    with ending_at_ctrl_c():
        result = lexicon.query(source, text, bindings, graph=graph, others=others or ())
        first = list(islice(result.rows, 1))
        print_rows(result.columns, chain(first, result.rows), format)
    for stock in lexicon.stock_queries():
        if stock.name == text:
            _explain_variables(stock.variables, bindings, has_rows=bool(first))


def _explain_variables(variables: Sequence["Parameter"], bound: Iterable[str], *, has_rows: bool) -> None:
    """Say what a stock query takes if it found nothing, and which of its variables kept their examples."""
    if variables and not has_rows:
        taken = "; ".join(f"{variable.name}, {variable.description}" for variable in variables)
        note(f"No rows. It takes {taken}.")
    if unbound := [variable for variable in variables if variable.name not in map(str.lower, bound)]:
        note(f"With {_as_bindings(unbound)}. --bind changes that.")


def _as_bindings(variables: Iterable["Parameter"]) -> str:
    return " ".join(f"{variable.name}={shlex.quote(variable.example)}" for variable in variables)


@app.command()
@unwinding_at_kill()
def export(
    context: typer.Context,
    folders: Folders,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A file.", show_default="standard output")
    ] = None,
    format: Annotated[
        str | None,
        Option(
            help="turtle, ntriples, jsonld, rdfxml, wn-lmf, graphml, tbx, tbx-2008, tsv, csv or xlsx.",
            show_default="by suffix, or turtle",
        ),
    ] = None,
    top: Annotated[
        int | None, Option(min=1, help="Only this many terms, best first. A table is then a glossary.")
    ] = None,
    all_columns: Annotated[
        bool, Option("--all-columns", help="With --top, the full table in place of the glossary.")
    ] = False,
    min_confidence: Annotated[float, Option(help="Leave out the senses with a lower confidence.")] = 0,
    min_frequency: Annotated[int, Option(help="Leave out rarer nominals.")] = 0,
    reviewed: Annotated[
        bool, Option("--reviewed", help="Only what you have confirmed or corrected.")
    ] = False,
    quote: Quote = None,
    title: Title = None,
    creator: Creator = None,
    licence: Licence = None,
) -> None:
    """Write a lexicon, with your corrections, for another tool."""
    if output is None and (format or "").lower() == "xlsx" and sys.stdout.isatty():
        raise InputError("a workbook needs a file: add -o lexicon.xlsx")
    options = options_except(context, "folders", "output")
    lexicon.Lexicon(folders[0]).export(output or sys.stdout.buffer, others=folders[1:], **options)
